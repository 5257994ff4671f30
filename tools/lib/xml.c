// SPDX-License-Identifier: MIT
#include "tools/lib/xml.h"

#include <err.h>
#include <errno.h>
#include <expat.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/image/kinds.h"

struct walk {
	XML_Parser parser;
	const struct xml_visitor *visitor;
	void *context;
	const char *refusal;
	int depth;
	GString *text;
};

/* expat may still call a handler after this. */
static void refuse(struct walk *walk, const char *why)
{
	walk->refusal = why;
	XML_StopParser(walk->parser, XML_FALSE);
}

static void on_start(void *data, const char *name, const char **attributes)
{
	struct walk *walk = data;

	g_string_truncate(walk->text, 0);
	if (++walk->depth > XML_MAX_DEPTH)
		refuse(walk, "the elements are nested too deeply");
	else
		walk->visitor->start(&(struct xml_element){ name, .attributes = attributes },
				     walk->context);
}

static void on_text(void *data, const char *text, int length)
{
	struct walk *walk = data;

	g_string_append_len(walk->text, text, length);
}

static void on_end(void *data, const char *name)
{
	struct walk *walk = data;

	walk->depth--;
	if (!walk->refusal)
		walk->visitor->end(&(struct xml_element){ name, .text = walk->text->str },
				   walk->context);
	g_string_truncate(walk->text, 0);
}

/* Without entities of its own, a text cannot expand to fill the memory. */
static void on_doctype(void *data, const char *name, const char *system, const char *public,
		       int has_declarations)
{
	(void)name, (void)system, (void)public;
	if (has_declarations)
		refuse(data, "a DOCTYPE with declarations is not supported");
}

int xml_walk(struct span text, const struct xml_visitor *visitor, void *context,
	     struct error *error)
{
	struct walk walk = { .visitor = visitor, .context = context };
	int ret = 0;

	if (text.size > XML_MAX_SIZE)
		return error_set(error, EFBIG, NULL, "the XML is larger than %d MiB",
				 XML_MAX_SIZE >> 20);
	walk.parser = XML_ParserCreate(NULL);
	if (!walk.parser)
		errx(EXIT_FAILURE, "out of memory; " MORE_MEMORY);
	walk.text = g_string_new(NULL);
	XML_SetUserData(walk.parser, &walk);
	XML_SetElementHandler(walk.parser, on_start, on_end);
	XML_SetCharacterDataHandler(walk.parser, on_text);
	XML_SetStartDoctypeDeclHandler(walk.parser, on_doctype);
	if (XML_Parse(walk.parser, text.data, (int)text.size, XML_TRUE) != XML_STATUS_OK)
		ret = error_set(error, EINVAL, NULL, "line %lu: %s",
				XML_GetCurrentLineNumber(walk.parser),
				walk.refusal ?: XML_ErrorString(XML_GetErrorCode(walk.parser)));
	if (XML_GetErrorCode(walk.parser) == XML_ERROR_NO_MEMORY)
		errx(EXIT_FAILURE, "out of memory; " MORE_MEMORY);
	XML_ParserFree(walk.parser);
	g_string_free(walk.text, TRUE);
	return ret;
}

const char *xml_attribute(const struct xml_element *element, const char *name)
{
	for (const char **pair = element->attributes; *pair; pair += 2)
		if (!strcmp(pair[0], name))
			return pair[1];
	return NULL;
}
