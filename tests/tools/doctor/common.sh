# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034 # for the tests
. tests/tools/common.sh

unset "${!CL_@}" "${!OCL_@}" "${!ACL_@}" ACLHOST_VISIBLE_BOARDS
# What doctor is started through, such as setpriv.
through=()

# examine ARGUMENT...: sets $status, and $findings to lines of "SEVERITY ID: CAUSE => NEXT STEP".
# The shell takes the JSON apart by itself, because jq is slow to start in a guest.
examine() {
	local text='"(([^"\]|\\.)*)"' rest finding

	finding='^,? ?\{"id": "([a-z-]+)", "severity": "([a-z]+)", "cause": '$text', "next": (null|'$text')\}'
	status=0 findings=''
	json=$("${through[@]}" build/bin/aclhost doctor --json "$@" 2>/dev/null) || status=$?
	rest=${json#*[}
	while [[ $rest =~ $finding ]]; do
		findings+="${BASH_REMATCH[2]} ${BASH_REMATCH[1]}: ${BASH_REMATCH[3]} => ${BASH_REMATCH[6]}"$'\n'
		rest=${rest:${#BASH_REMATCH[0]}}
	done
}

# found NAME REGEX: one of the findings starts with a match. A problem must fail the command.
found() {
	local line result=1

	while read -r line; do
		[[ $line =~ ^$2 && ($line != problem* || $status == 1) ]] && result=0
	done <<<"$findings"
	tap_result $result "$1" "expected: $2"$'\n'"status $status: $findings"
}

# not_found NAME REGEX
not_found() {
	local result=0

	[[ $findings == *'note aocx-only'* && ! $findings =~ $2 ]] || result=1
	tap_result $result "$1" "not expected: $2"$'\n'"$findings"
}

# finds NAME REGEX ARGUMENT...
finds() {
	examine "${@:3}"
	found "$1" "$2"
}

# describing NAME TEXT: a small image for the kit in the scratch folder, with that autodiscovery.
describing() {
	build/tests/mkaocx --stub --section ".acl.autodiscovery=$2" a10 "$scratch/$1"
}

head='23 12 5555555555555555555555555555555555555555 a10gx'
memory='1 7 DDR 2 1 2 0 2147483648 0 0 0'
kernel_entry='26 KERNEL 0 128 0 0 0 1 1 1 0 0 0 0 0 0 1 1 1 3 1 1 1 0 0 1 0'

# For tests that take the system apart.
need_guest() {
	[[ -d /run/vm ]] || {
		echo "$0: run this through tests/vm/run" >&2
		exit 2
	}
}

# install_module FILE: the guest's /lib/modules then has this module alone, or none for ''.
install_module() {
	local folder

	folder=/lib/modules/$(uname -r)
	rm -rf "$folder"
	mkdir "$folder"
	[[ -z $1 ]] || cp "$1" "$folder/aclhost.ko"
	depmod 2>/dev/null
}
