# SPDX-License-Identifier: MIT
# What the udev rules and the board package take from the table of boards.

BOARD_TABLE := driver/uapi/boards.def
# board_columns EXPRESSION: that expression for each row, without its quotes.
board_columns = $(subst ",,$(shell $(CC) -E -P -x c $(BOARD_TABLE) \
	-D'ACLHOST_BOARD(t, f, d, v, s, g, b, package, older, library, ...)=$(1)' 2>/dev/null))

UDEV_RULES := build/udev/70-aclhost.rules udev/70-aclhost-usb-blaster.rules
all: $(UDEV_RULES)

build/udev/70-aclhost.rules: udev/70-aclhost.rules.in $(BOARD_TABLE)
	@mkdir -p $(@D)
	awk -v rows='$(call board_columns,package:older)' '!/@OLDER@/ { print; next } \
		{ for (i = 1; i <= split(rows, row, " "); i++) if (split(row[i], name, ":") && name[2]) { \
			line = $$0; sub("@PACKAGE@", name[1], line); sub("@OLDER@", name[2], line); print line } }' \
		$< >$@
