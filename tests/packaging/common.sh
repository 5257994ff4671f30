# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What the installation tests share. They change the system, so they run only in the guest.
# shellcheck source=tests/lib/tap.sh
source tests/lib/tap.sh

[[ -d /run/vm ]] || {
	echo "$0 runs only under tests/vm/run" >&2
	exit 2
}

PATH=/run/standin:/usr/local/bin:/usr/sbin:/usr/bin
parts=$PWD/build/tests/packaging
version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)
running=$(uname -r)
second=$(<build/deps/linux-6.12/release)
boards=/opt/Intel/OpenCL/Boards
settings=/etc/modprobe.d/aclhost.conf
vendor=aclpci_a10_ref_drv

export LANG=C LC_ALL=C DEBIAN_FRONTEND=noninteractive
# Emulated compiles are slow enough without debugging information and optimised tools.
export KCFLAGS=-g0 CFLAGS=-O0
# Each open of a host's file costs a round trip. A touched file moves into the guest's memory.
xargs touch -c <"$parts/hot"

# logged NAME COMMAND...: like tap_check, but shows the output and keeps it in $output.
logged() {
	local status=0

	output=$("${@:2}" 2>&1) || status=$?
	echo "# at $SECONDS s: ${output//$'\n'/$'\n'# }"
	((status == 0)) || tail -n 20 /var/lib/dkms/aclhost/*/build/make.log
	tap_result $status "$1"
}

# One compile under DKMS for each kind of package is enough.
: "${ACLHOST_STANDIN=all}"

# stands_in STEP: whether ACLHOST_STANDIN spares this step its compile, which counts as a skip.
stands_in() {
	[[ " ${ACLHOST_STANDIN-} " =~ \ (all|$1)\  ]] || return
	tap_skip "the compile of the step '$1'" "ACLHOST_STANDIN: the host's build is copied"
}

# next_compile STEP KERNEL
next_compile() {
	rm -rf /run/standin
	stands_in "$1" || return 0
	mkdir /run/standin
	cat >/run/standin/make <<-EOF
		#!/bin/sh
		case \$* in
		*M=*clean) ;;
		*M=*) cp ${PWD@Q}/build/guest/$2/driver/aclhost.ko driver ;;
		*) exec /usr/bin/make "\$@" ;;
		esac
	EOF
	chmod +x /run/standin/make
}

# add_headers KERNEL [ROOT]
add_headers() {
	tar -xf "$parts/linux-$1.tar" --keep-directory-symlink -C "${2:-/}"
}

# Leaves out the host's kernels and software, and the kernel's own modules, which slow depmod down.
prepare_system() {
	local folder

	for folder in /boot /opt /usr/local /usr/src /lib/modules; do
		mount -t tmpfs -o mode=755 empty $folder
	done
	mount -t tmpfs -o mode=755 dpkg /var/lib/dpkg
	cp -r "$parts"/dpkg/* /var/lib/dpkg
	logged 'DKMS installs' dpkg -i "$parts/dkms.deb"
}

plant_vendor() {
	mkdir -p $boards /opt/a10_ref/linux64/lib /etc/udev/rules.d
	touch /opt/a10_ref/linux64/lib/libaltera_a10_ref_mmd.so
	echo /opt/a10_ref/linux64/lib/libaltera_a10_ref_mmd.so >$boards/a10_ref.fcd
	echo /opt/a10_ref >$boards/installed_packages
	install -D -m 644 -t "/lib/modules/$running/extra" build/guest/vendor/$vendor.ko
	depmod 2>/dev/null
	modprobe $vendor
	/lib/systemd/systemd-udevd --daemon 2>/dev/null
	tap_equal "the vendor's stack has the board" "$vendor a10_ref.fcd" "$(owner)"
}

# Prints the module that drives the board, and the registered libraries.
owner() {
	local module

	module=$(readlink /sys/bus/pci/devices/0000:01:00.0/driver/module)
	echo "${module##*/} $(cd $boards && echo *.fcd)"
}

# The MOK pair is DKMS's own, and the group stays, as is usual. So do the shared folders of a prefix.
snapshot() {
	{
		find /etc/{modprobe.d,udev} /opt /lib/modules /var/lib/dkms ! -name 'mok.*'
		printf '%s\n' /etc/*[^-] /usr/{bin,lib,lib/udev/rules.d,src,share/doc}/* /var/lib/*
		find /usr/local ! -type d -o -name 'aclhost*'
		find /opt /etc/modprobe.d /etc/udev /lib/modules/*/{extra,modules.dep,modules.alias} \
			-type f -exec cksum {} + 2>/dev/null
	} | sort
}

# as_user GROUP_OPTION COMMAND...: runs COMMAND in /run/job, with the checkout hidden.
as_user() {
	# shellcheck disable=SC2016 # the inner shell expands them
	unshare -m sh -c 'mount -t tmpfs hidden "$0" && cd /run/job && exec "$@"' "$PWD" \
		setpriv --reuid nobody --regid nogroup "$1" env -i PATH="$PATH" "${@:2}" 2>&1
}

check_vector_add() {
	local add=(./mmd_vector_add "$(<$boards/aclhost.fcd)" vector_add.aocx)
	local right='acla10_ref0\)?: all 1000000 sums are right$'

	install -D -t /run/job build/examples/{mmd_,}vector_add build/images/a10/vector_add.aocx
	tap_match 'a user of the group adds vectors' "$right" "$(as_user --groups=aclhost "${add[@]}")"
	tap_equal 'a user outside it cannot open the board' denied \
		"$(as_user --clear-groups sh -c 'test -c /dev/acla10_ref0 -a ! -w /dev/acla10_ref0 &&
			echo denied')"
	if [[ -z ${INTEL_OPENCL_RUNTIME-} ]]; then
		tap_skip "Intel's runtime finds the library" 'INTEL_OPENCL_RUNTIME is not set'
		return
	fi
	realpath "$INTEL_OPENCL_RUNTIME" >/run/job/intel.icd
	tap_match "Intel's runtime finds the library" "$right" \
		"$(as_user --groups=aclhost OCL_ICD_VENDORS=/run/job ./vector_add vector_add.aocx)"
}

# check_module VERSION KERNEL
check_module() {
	tap_match "DKMS has version $1 alone for $2" "^aclhost/$1, ${2/+/.}, x86_64: installed$" \
		"$(dkms status -m aclhost -k "$2")"
	tap_match 'it fits that kernel' "^${2/+/.} " "$(modinfo -k "$2" -F vermagic aclhost)"
	tap_equal 'it is signed' 'DKMS module signing key' "$(modinfo -k "$2" -F signer aclhost)"
}

check_installed() {
	check_module "$version" "$running"
	tap_equal 'our stack has the board' 'aclhost aclhost.fcd' "$(owner)"
	udevadm settle
	check_vector_add
}

# As a boot does it: udev meets the board, with no module loaded.
check_boot() {
	echo 'options aclhost stall_seconds=7' >>$settings
	tap_check 'the idle module unloads' rmmod aclhost
	udevadm control --reload
	udevadm trigger --settle --action=add /sys/bus/pci/devices/0000:01:00.0
	udevadm settle
	tap_equal 'udev loads it by PCI ID' 'aclhost aclhost.fcd' "$(owner)"
	tap_check "and not the vendor's" test ! -e /sys/module/$vendor
	tap_equal 'with its settings' 7 "$(</sys/module/aclhost/parameters/stall_seconds)"
}

# check_upgrade COMMAND...
check_upgrade() {
	local before

	aclhost install --mmd 14.1 >/dev/null
	before=$(stat -c %i /sys/module/aclhost && cat $settings $boards/aclhost.fcd)
	next_compile upgrade 6.1
	logged 'an upgrade succeeds with the board open' "$@" 3<>/dev/acla10_ref0
	tap_equal 'it keeps the loaded module and the settings' "$before" \
		"$(stat -c %i /sys/module/aclhost && cat $settings $boards/aclhost.fcd)"
	tap_match 'the tool is the new one' " $version.1$" "$(aclhost --version)"
	check_module "$version.1" "$running"
	check_vector_add
}

# The hook is what Debian's package of headers runs.
check_second_kernel() {
	add_headers 6.12
	next_compile kernel 6.12
	logged 'a second kernel arrives' /etc/kernel/header_postinst.d/dkms "$second"
	check_module "$version.1" "$second"
}

# check_purge SNAPSHOT COMMAND...
check_purge() {
	logged 'the purge succeeds' "${@:2}"
	tap_equal "the vendor's stack has the board again" "$vendor a10_ref.fcd" "$(owner)"
	tap_check "the second kernel's module is gone" test ! -e "/lib/modules/$second/updates"
	rm -rf {/lib/modules/,/boot/config-}"$second" /usr/{src,lib}/linux-*-6.12*
	tap_equal 'the files are those of before' '' "$(diff <(echo "$1") <(snapshot))"
}
