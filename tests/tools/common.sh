# SPDX-License-Identifier: MIT
# shellcheck shell=bash
. tests/lib/common.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# succeeds NAME REGEX ARGUMENT...: the tool exits with 0, and its output matches.
succeeds() {
	local output status=0

	output=$(build/bin/aclhost "${@:3}" 2>&1) || status=$?
	[[ $3 != list ]] || output=$(unwrap_text <<<"$output")
	tap_match "$1" "^status 0: .*$2" "status $status: $output"
}

# fails STATUS NAME REGEX ARGUMENT...: the tool prints one matching line, on stderr.
fails() {
	local output status=0

	output=$(build/bin/aclhost "${@:4}" 2>&1 >"$scratch/stdout") || status=$?
	[[ $output != *$'\n'* && ! -s $scratch/stdout ]] || status+=' and stray output'
	tap_match "$2" "^status $1: aclhost: .*$3" "status $status: $output"
}

# Has the process $holder claim the first board until let_go.
hold() {
	coproc HOLDER { exec build/tests/lib/holder; }
	holder=$! holder_input=${HOLDER[1]}
	read -r -t 60 -u "${HOLDER[0]}" _
}

let_go() {
	exec {holder_input}>&-
	wait "$holder"
}

# fake_runtime FILE RELEASE [14]: a stand-in whose file tells that release, and needs MMD 14.1 or not.
fake_runtime() {
	mkdir -p "${1%/*}"
	LC_ALL=C sed "s/Version 2025\.0/Version $(printf %-6s "$2")/g" \
		build/tests/tools/doctor/fakes/libalteracl.so >"$1"
	echo aocl_mmd_reprogram >>"$1"
	[[ ${3-} ]] || echo aocl_mmd_program >>"$1"
}

# embed OUTPUT FILE...: links a program with these files in it, as Intel's SYCL compiler does.
# SECTION names another section for them, and LINK holds an option for the compiler.
embed() {
	{
		printf '.section "%s","a"\n' "${SECTION:-__CLANG_OFFLOAD_BUNDLE__sycl-spir64_fpga}"
		printf '.incbin "%s"\n' "${@:2}"
		printf '.text\n.globl main\nmain: ret\n.section .note.GNU-stack,""\n'
	} | gcc ${LINK:+"$LINK"} -x assembler -o "$1" -
}

# drop_sections PROGRAM: clears e_shoff, e_shnum and e_shstrndx, as sstrip does.
drop_sections() {
	dd if=/dev/zero of="$1" bs=1 seek=40 count=8 conv=notrunc status=none
	dd if=/dev/zero of="$1" bs=1 seek=60 count=4 conv=notrunc status=none
}
