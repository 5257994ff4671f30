# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts use the variables
# For a guest with two boards of different types, given in the order in which the library lists them.
. tests/lib/common.sh

export MMD_LIBRARY=$PWD/build/lib/libaclhost_mmd.so
PATH=$PWD/tests/quartus/bin:$PATH
readonly JOB=build/tests/faults/job LOG=/run/faults.log
readonly STALLED="the DMA engine stalled; run 'aclhost reset acl"

# choose INDEX: the board that the other functions mean.
choose() {
	local nodes=(/sys/bus/pci/drivers/aclhost/*/aclhost/*) folder

	index=$1
	folder=${nodes[index]}
	name=${folder##*/} other_name=${nodes[1 - index]##*/}
	export ACLHOST_TEST_BOARD=$name
	folder=${folder%/aclhost/*}
	address=${folder##*/}
	device=/sys/bus/pci/devices/$address
	printf -v port '0000:00:%02x.0' $((index + 8))
	case $name in
	acla10*) type=a10 ;;
	acls10*) type=s10 ;;
	*) type=520n ;;
	esac
}

# For tests that hold the engine up only to set the scene, however slow the guest is.
tolerate_held_engine() {
	echo $PATIENCE >/sys/module/aclhost/parameters/stall_seconds
	trap 'echo 5 >/sys/module/aclhost/parameters/stall_seconds' EXIT
}

statistic() {
	echo "$(<"/sys/class/aclhost/$name/statistics/$1")"
}

# start ROLE: runs a job up to its first pause. Its messages go to $LOG.
start() {
	coproc RUNNING { exec $JOB "$1" 2>$LOG; }
	job=$!
	exec {from_job}<&"${RUNNING[0]}" {to_job}>&"${RUNNING[1]}"
	eval "exec ${RUNNING[1]}>&-"
	paused
}

paused() {
	read -r -t $PATIENCE -u "$from_job" _ || {
		cat $LOG
		return 1
	}
}

go_on() {
	(echo >&"$to_job")
}

# Ends the job's input and returns its status.
finish() {
	exec {to_job}>&-
	wait "$job" || {
		cat $LOG
		return 1
	}
	exec {from_job}<&-
}

# said REGEX: the job was told of failures, and each message gave this cause.
said() {
	local line count=0

	while read -r line; do
		[[ $line == *': cannot '* ]] || continue
		[[ $line =~ $1 ]] || {
			echo "wrong cause: $line"
			return 1
		}
		count=$((count + 1))
	done <$LOG
	((count)) || {
		echo "no failure in: $(<$LOG)"
		return 1
	}
}

# listed REGEX: matches what 'aclhost list' says of the board after its name, as one line.
listed() {
	local list words

	# After a suspend, the guest can start no program that it has not run before.
	read -r -d '' -a words < <(aclhost list "$name")
	list=${words[*]}
	list=${list// Next:/;}
	list=${list//' \ '/ }
	[[ $list =~ ${name}[^$'\n']*$1 ]] || {
		echo "wanted $1 for $name in: $list"
		return 1
	}
}

is_well() {
	listed ' free' && $JOB work && (($(statistic pinned_bytes) == 0))
}

is_stalled() {
	listed " fault .* $STALLED" && [[ $($JOB work 2>&1) == *$STALLED* ]]
}

reset_cures() {
	aclhost reset "$name" && is_well
}

jtag_cures() {
	aclhost program "$name" "build/images/$type/vector_add.aocx" && is_well
}
