# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034 # for the tests
# For a guest with an a10, an s10 and a 520N.
. tests/tools/guest.sh

readonly KIT=0000:01:00.0 S10=0000:02:00.0 N520=0000:03:00.0
writes=0

# take COMMAND...: sets $report, and counts in $writes the runs that wrote a register.
take() {
	local before

	before=$(knob list register_writes) || before=unknown
	report=$("$@" 2>&1) || report="exit status $?"
	[[ $(knob list register_writes) == "$before" ]] || writes=$((writes + 1))
}

# shows NAME HEADING REGEX: that part of $report matches, up to its configuration space.
shows() {
	tap_match "$1" "$3" "$(sed -n "/^== $2/,\${/^\(00: .*\)\?\$/q;p}" <<<"$report")"
}
