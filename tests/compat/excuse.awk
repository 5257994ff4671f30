# SPDX-License-Identifier: MIT
# Reads the list of corrected checks, and then a job's TAP. A listed failure becomes a skip with its
# reason. An entry that excuses nothing is a failure, so that the list stays true.

FILENAME != "-" {
	split($0, field, / *\| */)
	if (field[1] == job)
		reason[field[2]] = field[3]
	next
}

/^not ok / {
	name = $0
	sub(/^not ok [0-9]+ /, "", name)
	if (name in reason) {
		used[name] = 1
		$0 = "ok " $3 " " job ": " name " # SKIP " reason[name]
	}
}

{ print }

END {
	for (name in reason)
		if (!(name in used) && reason[name] !~ /^at times/)
			print "Bail out! " job ": '" name "' did not fail; take it off tests/compat/corrected"
}
