# SPDX-License-Identifier: MIT
# usage: awk -f plot.awk RESULTS >FILE.svg
# Draws a write and a read against their size: the rate, and the time saved, for each family.

BEGIN {
	FS = "|"
	WIDTH = 340; HEIGHT = 180; LINK_GB = 6.665
	split("a10 s10", family, " ")
	split("Arria 10 kit,Stratix 10 kit", family_name, ",")
	sizes = split("64 256 1K 4K 16K 64K 256K 1M 4M 16M 64M", size, " ")
	colour["link limit"] = "#777777"; colour["vendor"] = "#d55e00"; colour["aclhost"] = "#004488"
}

$3 == "default" && $4 ~ /^opencl pair / && $5 == "time" {
	us[$1, $2, substr($4, length("opencl pair ") + 1)] = $6
}

function x(i) {
	return left + WIDTH * (i - 1) / (sizes - 1)
}

function y(value) {
	return top + HEIGHT * (1 - value / most)
}

function text(at_x, at_y, anchor, words) {
	printf "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", at_x, at_y, anchor, words
}

function line(points, stroke, width) {
	printf "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%d\"/>\n", points,
	       stroke, width
}

function axes(title, highest, step,    i, label) {
	most = highest
	text(left, top - 8, "start", title)
	for (i = 0; i <= most; i += step) {
		line(left "," y(i) " " left + WIDTH "," y(i), "#e4e4e4", 1)
		text(left - 8, y(i) + 4, "end", i)
	}
	for (i = 1; i <= sizes; i += 2) {
		label = size[i]
		if (!sub(/[KM]/, " &iB", label))
			label = label " B"
		text(x(i), y(0) + 16, "middle", label)
	}
}

function rates(stack, f,    i, points) {
	for (i = 1; i <= sizes; i++)
		if ((stack, f, size[i]) in us)
			points = points " " x(i) "," y(2 * 16 * 4 ^ i / us[stack, f, size[i]] / 1000)
	line(points, colour[stack], 2)
}

function savings(f,    i, points) {
	for (i = 1; i <= sizes; i++)
		if (("aclhost", f, size[i]) in us && ("vendor", f, size[i]) in us)
			points = points " " x(i) "," \
				 y(100 - 100 * us["aclhost", f, size[i]] / us["vendor", f, size[i]])
	line(points, colour["aclhost"], 2)
}

END {
	print "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"820\" height=\"530\"" \
	      " font-family=\"sans-serif\" font-size=\"12\">"
	print "<rect width=\"820\" height=\"530\" fill=\"white\"/>"
	text(40, 20, "start", "A write and a read through the runtime, with default settings." \
	     " Modelled, and not measured on a board.")
	for (n = 1; n in family; n++) {
		top = 60 + 235 * (n - 1)
		left = 40
		axes(family_name[n] ": GB/s", 7, 1)
		line(left "," y(LINK_GB) " " left + WIDTH "," y(LINK_GB), colour["link limit"], 2)
		rates("vendor", family[n])
		rates("aclhost", family[n])
		left = 440
		axes(family_name[n] ": percent of the vendor's time saved", 80, 10)
		savings(family[n])
	}
	split("aclhost,vendor,link limit", legend, ",")
	for (n = 1; n in legend; n++) {
		left = 140 * n - 100
		line(left ",514 " left + 24 ",514", colour[legend[n]], 2)
		text(left + 30, 518, "start", legend[n])
	}
	print "</svg>"
}
