# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034 # for the tests
. tests/tools/common.sh

readonly MARKS=build/tests/tools/scrub/marks
readonly PCI=/sys/bus/pci

# lacks NAME REGEX TEXT
lacks() {
	[[ $3 && ! $3 =~ $2 ]]
	tap_result $? "$1" "found: ${BASH_REMATCH[0]-no text at all}"
}
