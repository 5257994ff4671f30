# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034 # for the tests
# Restarts the test with an empty /opt, /etc, /sys and /var/lib of its own, and subject to file modes.
if [[ ${1-} != --contained ]]; then
	if ! unshare --map-root-user --mount true 2>/dev/null; then
		printf 'ok 1 %s # SKIP needs user namespaces\n1..1\n' "$0"
		exit
	fi
	exec unshare --map-root-user --mount \
		setpriv --bounding-set -sys_module,-dac_override,-dac_read_search "$0" --contained
fi
. tests/tools/doctor/common.sh
. tests/tools/advice/follow.sh

PATH=$PWD/build/bin:$PATH
beside='no-card|module-[a-z-]+'
unset CONDA_PREFIX VIRTUAL_ENV OPENCL_VENDOR_PATH LD_LIBRARY_PATH SUDO_UID
export SYSTEMD_DEVICE_VERIFY_SYSFS=0 FAKE_TRACE=$scratch/trace

: >"$FAKE_TRACE"
fakes=$(realpath build/tests/tools/doctor/fakes)
own=$fakes/own/libaclhost_mmd.so
vendor=$fakes/vendor/libaltera_a10_ref_mmd.so
other=$fakes/libother_mmd.so
runtime=$fakes/libalteracl.so
placeholders[LIBRARY]=$runtime
boards=/opt/Intel/OpenCL/Boards
legacy=/opt/Intel/OpenCL_boards
vendors=/etc/OpenCL/vendors

# The runtime may lie in /opt.
[[ -z ${INTEL_OPENCL_RUNTIME-} || $0 != */runtime ]] ||
	cp "$INTEL_OPENCL_RUNTIME" "$scratch/libalteracl.so"
cp /etc/ld.so.cache "$scratch"
for place in /opt /etc /sys /var/lib; do
	mount -t tmpfs -o mode=755 none $place || exit
done
cp "$scratch/ld.so.cache" /etc
mkdir -p /sys/bus/pci/devices /etc/modprobe.d

# A sound installation, for one board.
reset() {
	rm -rf /opt/* /etc/OpenCL /var/lib/aclhost
	mkdir -p $boards $legacy $vendors
	echo "$own" >$boards/aclhost.fcd
	echo "$runtime" >$vendors/Altera.icd
}
reset

# only NAME IDS ARGUMENT...: these are all the warnings and problems of the software, in order.
only() {
	examine "${@:3}"
	[[ $findings == *'note aocx-only'* ]] || findings="problem env-doctor-failed: $findings"
	local ids
	ids=$(sed -En 's/^(warning|problem) ((env|exe|fcd|icd|mmd|runtime)-[a-z-]*):.* => .+/\2/p' \
		<<<"$findings" | paste -sd ' ')
	[[ $ids == "$2" ]]
	tap_result $? "$1" "expected: $2"$'\n'"$findings"
}

finish() {
	tap_equal "no board was opened, and no program run" "" "$(cat "$FAKE_TRACE" 2>&1)"
	reset
	build/examples/mmd_vector_add "$other" build/images/a10/vector_add.aocx &>/dev/null
	"$fakes/plain" &>/dev/null
	tap_match "either would have left a trace" $'^open other0\nrun' "$(<"$FAKE_TRACE")"
	tap_done
}
