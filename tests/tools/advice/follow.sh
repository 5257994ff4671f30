# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Does what a message says. HOW is one of:
#   NUMBER...   those of its steps: the quoted commands, "unset NAME" and "set NAME=VALUE"
#   REGEX CODE  for advice in prose: it must match, and CODE gets what REGEX has captured

# What a reader would put in for the words in capitals.
declare -A placeholders=([BOARD]=acla10_ref0 [FILE.aocx]=build/images/a10/vector_add.aocx)
# Doctor's arguments, and a regex of the findings that are beside the point.
asked=() beside='^$'

sudo() {
	"$@"
}

run_step() {
	local command=${1//\'/} word

	for word in "${!placeholders[@]}"; do
		command=${command// "$word"/ ${placeholders[$word]}}
	done
	echo "\$ $command"
	eval "${command/#set /export }"
}

# follow MESSAGE HOW...
follow() {
	local steps number

	if [[ $2 != [1-9] ]]; then
		[[ $1 =~ $2 ]] || return
		set -- "${BASH_REMATCH[@]:1}" "$3"
		eval "${*: -1}"
		return
	fi
	mapfile -t steps < <(grep -oP "'(sudo|aclhost|echo) [^']*'|\bunset [A-Z_]+|\bset [A-Z_]+=[\w:]+" <<<"$1")
	for number in "${@:2}"; do
		[[ ${steps[number - 1]-} ]] && run_step "${steps[number - 1]}" || return
	done
}

# Sets $complaints to doctor's warnings and problems.
# shellcheck disable=SC2154 # examine sets $findings
complain() {
	examine "${asked[@]}"
	[[ $findings == *'note aocx-only'* ]] || findings="problem doctor-failed: $findings"
	complaints=$(grep -v -e '^note ' -e '^$' <<<"$findings" | grep -Ev "^[a-z]+ ($beside):")
}

# cures NAME REGEX [HOW...]: doctor has one finding, which starts with a match and, as a problem,
# fails the command. After its first step, or HOW, there is none.
# shellcheck disable=SC2154 # the tests have a scratch folder
cures() {
	local before result=1

	(($# > 2)) || set -- "$@" 1
	complain
	before=$complaints
	: >"$scratch/steps"
	if [[ $before =~ ^$2 && $before != *$'\n'* && ($before != problem* || $status == 1) ]] &&
		follow "$before" "${@:3}" &>"$scratch/steps"; then
		complain
		[[ $complaints ]] || result=0
	fi
	tap_result $result "$1" "expected: $2"$'\n'"$before"$'\n'"$(<"$scratch/steps")"$'\n'"after: $complaints"
}

# cure ID [HOW...]
cure() {
	cures "$1 is cured" "[a-z]+ $1:" "${@:2}"
}
