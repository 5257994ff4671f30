# SPDX-License-Identifier: MIT
# usage: awk -f plot.awk RESULTS >FILE.svg
# Draws the sweep: rate against size, a panel for each family and direction.

BEGIN {
	FS = "|"
	WIDTH = 340; HEIGHT = 180; TOP_GB = 7; LAST_POWER = 26
	split("a10 s10", family, " ")
	split("write read", direction, " ")
	split("6.71 6.62", link, " ")
	split("4 B,64 B,1 KiB,16 KiB,256 KiB,4 MiB,64 MiB", size_label, ",")
	split("link vendor safe fast", stack, " ")
	split("link limit,vendor,aclhost safe,aclhost fast", legend, ",")
	split("#777777 #d55e00 #56b4e9 #004488", colour, " ")
}

$3 == "sweep" {
	count[$1, $2]++
	size[$1, $2, count[$1, $2]] = $4
	rates[$1, $2, count[$1, $2]] = $5
}

function x(bytes) {
	return left + WIDTH * (log(bytes) / log(2) - 2) / (LAST_POWER - 2)
}

function y(gb) {
	return top + HEIGHT * (1 - gb / TOP_GB)
}

function text(at_x, at_y, anchor, words) {
	printf "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", at_x, at_y, anchor, words
}

function line(points, stroke, width) {
	printf "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%d\"/>\n", points,
	       stroke, width
}

function panel(f, d,    i, s, rate, points) {
	text(left, top - 8, "start", f " " direction[d] ", GB/s")
	for (i = 0; i <= TOP_GB; i++) {
		line(left "," y(i) " " left + WIDTH "," y(i), "#e4e4e4", 1)
		text(left - 8, y(i) + 4, "end", i)
	}
	for (i = 1; i in size_label; i++)
		text(x(2 ^ (4 * i - 2)), y(0) + 16, "middle", size_label[i])
	line(left "," y(link[d]) " " left + WIDTH "," y(link[d]), colour[1], 2)
	for (s = 2; s in stack; s++) {
		points = ""
		for (i = 1; i <= count[stack[s], f]; i++) {
			split(rates[stack[s], f, i], rate, " ")
			points = points " " x(size[stack[s], f, i]) "," y(rate[d] / 1000)
			too_fast += rate[d] / 1000 > link[d]
		}
		if (points) {
			line(points, colour[s], 2)
			drawn[s] = 1
		}
	}
}

END {
	print "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"820\" height=\"530\"" \
	      " font-family=\"sans-serif\" font-size=\"12\">"
	print "<rect width=\"820\" height=\"530\" fill=\"white\"/>"
	text(40, 20, "start", "Modelled rate against transfer size, 4 KiB pages. Not measured on a board.")
	for (n = 0; n < 4; n++) {
		left = 40 + 400 * (n % 2)
		top = 60 + 235 * int(n / 2)
		panel(family[int(n / 2) + 1], n % 2 + 1)
	}
	drawn[1] = 1
	for (n = 1; n in stack; n++) {
		if (!(n in drawn))
			continue
		left = 40 + 140 * entries++
		line(left ",514 " left + 24 ",514", colour[n], 2)
		text(left + 30, 518, "start", legend[n])
	}
	print "</svg>"
	if (too_fast)
		print "bench: the sweep has a rate above the link's limit" >"/dev/stderr"
	exit too_fast > 0
}
