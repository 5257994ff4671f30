# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for aclhost. All that it knows of commands and options comes from --help.

_aclhost_offer() {
	mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# _aclhost_section TITLE: the lines under that title, up to the next blank one.
_aclhost_section() {
	sed -n "/^$1:/,/^\$/{/^ /p}" <<<"$help"
}

_aclhost_options() {
	_aclhost_section Options | sed -nE 's/^  (-([^ ]| [^ ])*).*/\1/p' | grep -oE -- '--[a-z0-9-]+'
}

# _aclhost_takes OPTION TEXT: succeeds if TEXT shows the option with a value, and sets $kind.
_aclhost_takes() {
	local value='([A-Z]+|[a-z0-9.]+(\|[a-z0-9.]+)+)'

	[[ $1 == --?* && $2 =~ "$1 "$value ]] && kind=${BASH_REMATCH[1]}
}

# Sets $kind to the usage line's word for the operand at the cursor.
_aclhost_operand() {
	local i place=0 operands

	for ((i = 2; i < cword; i++)); do
		if _aclhost_takes "${words[i]}" "$options"; then
			i=$((i + 1))
		elif [[ ${words[i]} != -* ]]; then
			place=$((place + 1))
		fi
	done
	mapfile -t operands < <(sed -E 's/--[a-z0-9-]+ [A-Z]+//g; q' <<<"$help" |
		grep -oE 'BOARD(]?\.\.\.)?|FILE')
	kind=${operands[place]-}
	[[ $kind || ${operands[*]} != *... ]] || kind=BOARD
}

_aclhost() {
	local cur prev words cword help options kind=

	_init_completion -s || return
	if ((cword == 1)); then
		help=$("$1" --help 2>/dev/null)
		_aclhost_offer "$(_aclhost_section Commands | awk '{ print $1 }')"
		[[ $cur != -* ]] || _aclhost_offer "$(_aclhost_options)"
		return 0
	fi

	help=$("$1" "${words[1]}" --help 2>/dev/null) || return 0
	options=$(_aclhost_section Options)
	if _aclhost_takes "$prev" "$options"; then
		# The usage line may spell out the choices.
		_aclhost_takes "$prev" "$help"
	elif [[ $cur == -* ]]; then
		_aclhost_offer "$(_aclhost_options) --help"
	elif [[ ${words[cword]} != --*=* ]]; then
		_aclhost_operand
	fi
	case $kind in
	BOARD*) _aclhost_offer "$("$1" diagnose --probe 2>/dev/null)" ;;
	FILE | PROGRAM | LIBRARY) _filedir ;;
	DIR) _filedir -d ;;
	*'|'*) _aclhost_offer "${kind//|/ }" ;;
	esac
}

complete -F _aclhost aclhost
