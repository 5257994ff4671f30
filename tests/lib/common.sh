# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What all shell tests share. They run from the repository's root.
. tests/lib/tap.sh

readonly PATIENCE=120
# shellcheck disable=SC2034 # for the tests
nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# await COMMAND...: until it succeeds.
await() {
	local deadline=$((SECONDS + PATIENCE))

	until "$@"; do
		((SECONDS < deadline)) || {
			echo "# gave up waiting for: $*"
			return 1
		}
		sleep 0.1
	done
}

# knob INDEX NAME [VALUE]: prints or sets a knob of that modelled board.
# knob INDEX await NAME: waits until it is not 0.
# knob list NAME...: prints a line for each board.
knob() {
	build/tests/modelctl "$@"
}

# address_of BOARD
address_of() {
	basename "$(realpath "/sys/class/aclhost/$1/device")"
}

# hold_programming INDEX: the board's next partial reconfiguration does not end until its knob
# pr_hold is 0, or the driver gives up. "knob INDEX await pr_words" returns once it has begun.
hold_programming() {
	knob "$1" pr_words 0 && knob "$1" pr_hold 1
}

# typed ANSWER COMMAND...: its output at a terminal, where somebody types that answer.
typed() {
	local answer=$1

	shift
	SHELL=/bin/bash script --quiet --return --command "${*@Q}" /dev/null <<<"$answer" | tr -d '\r'
}

# Joins the lines that a table or a report has wrapped, for a match of a whole sentence.
unwrap_text() {
	sed -z 's/ \\\n */ /g; s/\n  \+/ /g'
}
