# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# A made-up vendor's BSP. Its numbers are those of docs/dev/hardware.md, and not taken from map.h.

constants=linux64/driver/hw_pcie_constants.h
channels=linux64/driver/hw_host_channel.h

# dma_constants WAY BASE FIFO
dma_constants() {
	local name offset=0

	for name in RC_@_DESC_BASE_{LOW,HIGH} EP_@_FIFO_BASE_{LOW,HIGH} \
		@_{LAST_PTR,TABLE_SIZE,CONTROL,INT_CONTROL}; do
		echo "ACL_PCIE_DMA_${name/@/$1} $(($2 + offset))"
		offset=$((offset + 4))
	done
	echo "ACL_PCIE_DMA_$1_FIFO_BASE $3ULL"
	echo "ACL_PCIE_DMA_ONCHIP_$1_FIFO_BASE_LO $(($3 & 0xffffffff))u"
	echo "ACL_PCIE_DMA_ONCHIP_$1_FIFO_BASE_HI $(($3 >> 32))"
}

# channel_constants NUMBER INDEX
channel_constants() {
	local name offset=$((0x20 + $1 * 0x100))

	for name in TXS_ADDR_{LOW,HIGH} "HOST_$2" LOGIC_EN IP_ADDR_{HIGH,LOW} BUF_SIZE; do
		echo "ACL_HOST_CHANNEL_$1_$name $offset"
		offset=$((offset + 4))
	done
	echo "ACL_HOST_CHANNEL_$1_DMA_ADDR 0x100000000"
}

# card_constants FAMILY PACKAGE SUBSYSTEM_VENDOR SUBSYSTEM_DEVICE
card_constants() {
	local register window=0xc870 registers=(VERSIONID=cfc0 KERNEL_CSR=4000 PCI_CRA=0
		PCIE_KERNELPLL_RECONFIG=b000 UNIPHYRESET=cfd0 UNIPHYSTATUS=cfe0 PRBASEID=cf80
		PRCONTROLLER=cf00 CADEID=cf70 QUARTUSVER=d000 HOSTCH_VERSION=d100)

	[[ $1 == a10 ]] || window=0xc800 registers+=(PRREGIONFREEZE=cf40)
	for register in "${registers[@]}"; do
		echo "ACL_${register%=*}_BAR MAIN_BAR"
		echo "ACL_${register%=*}_OFFSET 0x${register#*=}"
	done
	dma_constants RD 0 0x7fffffff0000
	dma_constants WR 0x100 0x7fffffff2000
	printf '%s %s\n' ACL_BOARD_PKG_NAME "\"$2\"" ACL_VENDOR_NAME '"Acme Boards"' \
		ACL_BOARD_NAME "\"Acme $1 card\"" ACL_PCI_INTELFPGA_VENDOR_ID 0x1172 \
		ACL_PCI_CLASSCODE 0x120001 ACL_PCI_SUBSYSTEM_VENDOR_ID "$3" \
		ACL_PCI_SUBSYSTEM_DEVICE_ID "$4" ACL_VERSIONID 0xA0C7C1E6 \
		ACL_HOST_CTRL_BAR MAIN_BAR ACL_PCI_GLOBAL_MEM_BAR MAIN_BAR \
		ACL_PCIE_MEMWINDOW_BAR '/* shared */ MAIN_BAR' \
		PCIE_CRA_IRQ_STATUS 0xcf90 PCIE_CRA_IRQ_ENABLE 0xcfa0 ACL_PCIE_KERNEL_IRQ_VEC 0 \
		ACL_PCIE_MEMWINDOW_CRA $window ACL_PCIE_MEMWINDOW_BASE 0x10000 \
		ACL_PCIE_MEMWINDOW_SIZE '(0x10000)' ACL_QUARTUSVER_ROM_SIZE 32 \
		ACL_PCIE_HAS_TEMP_SENSOR 1 ACL_PCIE_TEMP_SENSOR_ADDRESS 0xcff0 \
		ACL_PCIE_DMA_INTERNAL_BAR 0 ACL_PCIE_DMA_INTERNAL_CTR_BASE 0 \
		ACL_PCIE_DMA_ENABLE_INT 0xffff ACL_PCIE_DMA_TABLE_SIZE 128 \
		ACL_PCIE_DMA_RESET_ID 255 DMA_ALIGNMENT_BYTES '64 // bytes'
}

# make_variant FOLDER FAMILY GIB
make_variant() {
	local device=10ax115n3f40e2sg bank=$(($3 << 29))

	[[ $2 == a10 ]] || device=1sg280hu2f50e2vg
	mkdir -p "$1"
	printf '<interface name="board" address="0x%x" size="0x%x"/>\n' 0 $bank $bank $bank |
		cat <(echo "<board><compile><auto_migrate platform_type='$2_ref'/></compile>
			<device device_model='${device}_dm.xml'/><global_mem name='DDR'>") - \
			<(echo '</global_mem><interfaces><interface type="irq"/></interfaces></board>') \
			>"$1/board_spec.xml"
}

# make_card_bsp FOLDER FAMILY PACKAGE SUBSYSTEM_VENDOR SUBSYSTEM_DEVICE GIB
make_card_bsp() {
	mkdir -p "$1"/linux64/{driver,lib}
	: >"$1/linux64/lib/libacme_$3_mmd.so"
	make_variant "$1/hardware/main" "$2" "$6"
	echo "<board_env version='19.1' name='$3'><hardware dir='hardware' default='main'/>
		<platform name='linux64'><mmdlib>%b/linux64/lib/libacme_$3_mmd.so</mmdlib></platform>
		</board_env>" >"$1/board_env.xml"
	{
		printf '%s\n' '/* Acme' ' * #define ACL_VERSIONID_OFFSET 1 */' '#ifndef ACME_H' \
			'#define ACME_H' '#ifdef WINDOWS' '# define MAIN_BAR 1' '#else' \
			"# define MAIN_BAR \\" '	4' '#endif'
		card_constants "${@:2:4}" | sed 's/^/#define /'
		echo '#endif'
	} | sed 's/$/\r/' >"$1/$constants"
	{
		printf '%s %s\n' HOSTCH_BASE 0xc700 HOSTCH_CONTROL_ADDR_PUSH 0 HOSTCH_CONTROL_ADDR_PULL 4 \
			ACL_HOST_CHANNEL_BAR 0 ACL_HOST_CHANNEL_CTR_BASE 0 ACL_HOSTCH_TWO_CHANNELS 0xa10c1
		channel_constants 0 ENDP
		channel_constants 1 FRONTP
	} | sed 's/^/#define /' >"$1/$channels"
}

# set_constant FOLDER NAME [VALUE]: without a value, the header no longer has it.
set_constant() {
	printf '#undef %s\n' "$2" >>"$1/$constants"
	[[ $# == 2 ]] || printf '#define %s %s\n' "$2" "$3" >>"$1/$constants"
}
