/* SPDX-License-Identifier: MIT */
/* The lines of a file that others wrote. They are compared without blanks, but copied with them. */
#ifndef TOOLS_INSTALL_LINES_H
#define TOOLS_INSTALL_LINES_H

#include "tools/lib/file.h"

struct file_line {
	struct span raw;  /* with its line end */
	const char *word; /* without the blanks around it; it lasts until exit */
};

bool lines_next(const GString *text, struct file_line *line);
/* NOLINTBEGIN(bugprone-macro-parentheses): name is declared here */
#define for_each_file_line(name, text) \
	for (struct file_line name = { 0 }; lines_next(text, &(name));)
/* NOLINTEND(bugprone-macro-parentheses) */

bool lines_have(const GString *text, const char *word);
/* These start a new line. The second leaves out a blank line, and one that the text has. */
void lines_add(GString *text, struct span raw);
void lines_add_once(GString *text, const struct file_line *line);

static inline struct span lines_span(const GString *text)
{
	return (struct span){ text->str, text->len };
}

#endif
