# SPDX-License-Identifier: MIT
# usage: awk -f table.awk -v markdown=FILE RESULTS SKIPPED ROWS
# Prints each row against its target, writes the same as tables, and fails on any miss.

BEGIN {
	FS = "|"
	split("a10 s10", family, " ")
	heading["opencl"] = "Through the runtime, modelled"
	heading["direct"] = "Through the MMD's calls, modelled"
}

FILENAME == ARGV[1] {
	result[$1, $2, $3, $4, $5] = $6
	measured[$1, $2] = 1
	next
}

FILENAME == ARGV[2] {
	print
	skipped++
	next
}

function shown(values,    count, value, i, text) {
	count = split(values, value, " ")
	for (i = 1; i <= count; i++)
		text = text (i > 1 ? " / " : "") \
		       sprintf(value[i] ^ 2 < 25 ? "%.2f" : value[i] < 1000 ? "%.1f" : "%.0f", value[i])
	return count ? text : "-"
}

# The sign makes more the better in all comparisons.
function falls_behind(ours, theirs) {
	if (lead == ">0")
		return sign * ours <= sign * theirs
	return sign * ours < sign * theirs * (1 + sign * lead / 100)
}

# Gives nothing for a good row.
function verdict(f, ours, theirs,    count, our, their, limits, limit, i, miss, above) {
	count = split(ours, our, " ")
	if (!count || (lead != "-" && theirs == "" && ("vendor", family[f]) in measured))
		return "NOT MEASURED"
	split(theirs, their, " ")
	limit = split(target[2], limits, "/") > 1 ? limits[f] : limits[1]
	for (i = 1; i <= count; i++) {
		if (limit != "-" && (i == 1 || target[3] != "median"))
			miss += sign * our[i] < sign * limit
		if (lead != "-" && theirs != "")
			miss += falls_behind(our[i], their[i])
		above += unit == "% of link" && (our[i] > 100 || their[i] > 100)
	}
	return above ? "ABOVE THE LINK" : miss ? "MISS" : ""
}

function goal(    text) {
	if (target[2] == "-")
		text = "In " unit
	else
		text = (sign > 0 ? "≥ " : "≤ ") target[2] (unit ~ /^%/ ? "" : " ") unit \
		       (target[3] ? ", " target[3] : "")
	if (lead == "-")
		return text
	return text ", " (lead == "0" ? "not behind" : lead == ">0" ? "ahead" : lead "% ahead")
}

function begin_table(program,    f) {
	printf "%s| %s | Target |", table ? "\n" : "", heading[program] >markdown
	for (f = 1; f in family; f++)
		printf " %s aclhost | %s vendor |", family[f], family[f] >markdown
	print "\n|---|---|---|---|---|---|" >markdown
	printf "%-21s %-22s %-18s %s\n", program, "aclhost", "vendor", "target"
	table = program
}

{
	split($3, measurement, " ")
	if (measurement[1] != table)
		begin_table(measurement[1])
	split($5, target, " ")
	sign = target[1] == ">=" ? 1 : -1
	lead = $6
	unit = $7
	line = "| " $8 " | " goal() " |"
	for (f = 1; f in family; f++) {
		ours = result["aclhost", family[f], $2, $3, $4]
		theirs = result["vendor", family[f], $2, $3, $4]
		fault = verdict(f, ours, theirs)
		faults += fault != ""
		uncompared += !fault && lead != "-" && theirs == ""
		printf "%-17s %-3s %-22s %-18s %s%s\n", $1, family[f], shown(ours), shown(theirs),
		       goal(), fault ? "  <-- " fault : ""
		line = line " " (fault ? "**" shown(ours) ": " tolower(fault) "**" : shown(ours))
		line = line " | " shown(theirs) " |"
	}
	print line >markdown
}

END {
	print "Modelled figures, not those of a board."
	printf "%d missed, %d not compared for lack of the vendor's stack, %d rows skipped\n", faults,
	       uncompared, skipped
	exit faults > 0
}
