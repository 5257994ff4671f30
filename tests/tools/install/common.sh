# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034 # for the tests
. tests/tools/common.sh

unset ACL_BOARD_VENDOR_PATH AOCL_BOARD_PACKAGE_ROOT AOCL_INSTALLED_PACKAGES_ROOT INTELFPGAOCLSDKROOT
unset ALTERAOCLSDKROOT
boards=/opt/Intel/OpenCL/Boards
oneapi=/opt/Intel/OpenCLFPGA/oneAPI/Boards
legacy=/opt/Intel/OpenCL_boards
package=$(realpath build/lib/aclhost)
library=$package/linux64/lib/libaclhost_mmd.so
interrupt=$PWD/build/tests/tools/install/interrupt.so
places=(/opt /var/lib /etc/modprobe.d /etc/udev/rules.d)

# Empty folders in place of the system's. Only for a guest or a mount namespace.
hide_system() {
	local place

	for place in "${places[@]}"; do
		mount -t tmpfs -o mode=755 none "$place" || exit
	done
	[[ ! -d /etc/OpenCL ]] || mount -t tmpfs -o mode=755 none /etc/OpenCL || exit
}

wipe() {
	find "${places[@]}" -mindepth 1 -delete
}

# Names, types, modes, owners, link targets and contents.
snapshot() {
	find "${places[@]}" -printf '%p %y %m %U:%G %l\n' -type f -exec cksum {} + | sort
}

# make_bsp FOLDER LIBRARY [VERSION]
make_bsp() {
	mkdir -p "$1"/{hardware/a10gx,ip,linux64/lib}
	: >"$1/linux64/lib/$2"
	printf '%s\r\n' "<board_env name='bsp' version = \"${3-20.3}\">" \
		'<!-- <hardware dir="hardware" default="old_variant"/> -->' \
		'<hardware default="a10gx"' '  dir="hardware"/>' \
		"<mmdlib>%b/linux64/lib/$2</mmdlib>" '</board_env>' >"$1/board_env.xml"
}

# The kit's and the 520N's vendor stacks and another maker's, in files of every ordinary shape.
plant_vendors() {
	mkdir -p "$boards" "$legacy"
	make_bsp /opt/a10 libaltera_a10_ref_mmd.so
	make_bsp /opt/520n libbitt_s10_pcie_mmd.so
	printf ' /opt/a10/linux64/lib/libaltera_a10_ref_mmd.so \r\n\r\n' >"$boards/any name.fcd"
	chmod 664 "$boards/any name.fcd"
	printf '/opt/520n/linux64/lib/libbitt_s10_pcie_mmd.so\n' >"$boards/bitt.fcd"
	printf '/opt/other/libother_mmd.so\n' >"$boards/a10_ref.fcd"
	printf '/opt/gone/linux64/lib/libaltera_a10_ref_mmd.so\nlibother_mmd.so' >/opt/mixed
	ln -s /opt/mixed "$legacy/mixed.fcd"
	printf '/opt/a10/ \r\n\n/opt/gone\n/opt/520n\r\n/opt/other' >"$boards/installed_packages"
}

# The lines that the runtime would load.
visible() {
	grep -hs '[[:alnum:]]' "$legacy"/*.fcd "$boards"/*.fcd | tr -d ' \r' | sed 's|.*/||' |
		LC_ALL=C sort | paste -sd ' '
}

# Whether the runtime has a library for the kit.
kit_is_served() {
	[[ $(visible) =~ aclhost_mmd|a10_ref_mmd ]]
}
