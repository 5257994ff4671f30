# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # the variables are shared with common.sh and matrix
# What can befall a board. EVENT causes it, and EVENT_ends undoes it if it does not end by itself.

readonly REMOVED='was removed or unbound' LINK='the PCIe link is down' BUS='a PCIe error was reported'

declare -rA CAUSE=(
	[unbind]=$REMOVED [unplug]=$REMOVED [surprise]="$REMOVED|$LINK"
	[dead_link]=$LINK [link_drop]=$LINK [reported_drop]="$BUS|$LINK"
	[nonfatal]=$BUS [fatal]=$BUS
	[reset]='was reset while in use' [bus_reset]='was reset while in use'
	[suspend]='the host was suspended'
)

# These cut the engine off. It is held still, so that it is sure to have work then.
readonly CUTTING=' surprise dead_link link_drop reported_drop fatal '

is_bound() {
	[[ -e /dev/$name && -e /sys/class/aclhost/$name ]]
}

is_gone() {
	[[ ! -e $device ]]
}

unbind() {
	echo "$address" >/sys/bus/pci/drivers/aclhost/unbind
}

unbind_ends() {
	echo "$address" >/sys/bus/pci/drivers/aclhost/bind
}

# QEMU takes the board out of a slot that is switched off.
unplug() {
	local slot

	for slot in /sys/bus/pci/slots/*; do
		[[ $(<"$slot/address") != "${address%.*}" ]] || echo 0 >"$slot/power"
	done
	is_gone
}

is_out_of_qemu() {
	! knob "$index" violations &>/dev/null
}

unplug_ends() {
	await is_out_of_qemu && tests/vm/monitor device_add \
		"aclhost-model,id=board$index,bus=port$index,index=$index,board=$type" &&
		await is_bound && knob "$index" surprise_down_survivable 1
}

mask_surprise_down() {
	setpci -s "$port" ECAP_AER+4.l=20 "ECAP_AER+8.l=$1:20"
}

# Needs hotplug=1. A slot that is made for this does not report the drop as an error.
surprise() {
	knob "$index" link_down 1 && await is_gone
}

surprise_ends() {
	knob "$index" link_down 0 && await is_bound && mask_surprise_down 0 && listed ' Gen3 x8,'
}

dead_link() {
	knob "$index" all_ones 1
}

dead_link_ends() {
	listed " fault .* $LINK" && knob "$index" all_ones 0
}

# Unlike a dead link, this resets configuration space, and the link returns at Gen1.
link_drop() {
	knob "$index" link_down 1
}

# link_drop_ends [CHECK]: CHECK, or is_well, claims the board, which retrains its link.
link_drop_ends() {
	listed " fault .* $LINK" && knob "$index" link_down 0 && mask_surprise_down 0 &&
		listed ' Gen1 x8,' && "${1:-is_well}" && listed ' Gen3 x8,'
}

has_logged() {
	[[ $(dmesg) =~ $1 ]]
}

# Needs surprise_down_survivable=1. The kernel gives the device up, as its link stays down.
reported_drop() {
	knob "$index" link_down 1 && await has_logged 'device recovery failed'
}

reported_drop_ends() {
	knob "$index" link_down 0 && listed ' fault.*rescan' && unbind && ! unbind_ends &&
		has_logged 'error failed; remove the device and rescan' && echo 1 >"$device/remove" &&
		echo 1 >/sys/bus/pci/rescan && await is_bound
}

# Before a case, so that the event itself is quick.
prepare() {
	[[ $1 != suspend ]] || return 0
	dmesg -C
	case $1 in
	surprise | link_drop) mask_surprise_down 20 ;;
	# QEMU reports nothing without SERR, which only firmware sets. The monitor is slow at first.
	*fatal*) setpci -s "$address" COMMAND=100:100 && tests/vm/monitor info version ;;
	esac
}

bus_error() {
	tests/vm/monitor pcie_aer_inject_error "board$index" "$1" &&
		await has_logged "$2.*device recovery successful"
}

nonfatal() {
	bus_error POISON_TLP '\(Non-Fatal\)'
}

fatal() {
	bus_error MALF_TLP '\(Fatal\)'
}

reset() {
	echo 1 >"$device/reset"
}

bus_reset() {
	echo bus >"$device/reset_method" && reset && echo default >"$device/reset_method"
}

# See tests/faults/suspend.
suspend() {
	echo 0 >/sys/module/suspend/parameters/pm_test_delay && echo devices >/sys/power/pm_test &&
		echo freeze >/sys/power/state
}
