// SPDX-License-Identifier: MIT
#include "tools/lib/board_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tools/lib/file.h"
#include "tools/lib/output.h"

#define SUFFIX ".board"
#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const char *const families[] = {
	[ACLHOST_FAMILY_ARRIA10] = "arria10",
	[ACLHOST_FAMILY_STRATIX10] = "stratix10",
};

#define TEXT_KEY(key)                                                                         \
	{                                                                                     \
#key, offsetof(struct board_type, key), sizeof(((struct board_type *)0)->key) \
	}

static const struct {
	const char *key;
	size_t offset, size;
} texts[] = { TEXT_KEY(package), TEXT_KEY(description), TEXT_KEY(vendor), TEXT_KEY(library),
	      TEXT_KEY(fpga) };

const char *board_file_path(const char *name)
{
	g_autofree char *wanted = g_strdup_printf(BOARD_FOLDER "/%s" SUFFIX, name);
	g_auto(GStrv) paths = folder_paths(BOARD_FOLDER, "*" SUFFIX);
	const char *found = wanted;

	for_each_string(path, paths)
		if (!strcasecmp(path, wanted))
			found = path;
	return g_intern_string(found);
}

static char *id_text(uint32_t id)
{
	return id == ACLHOST_ANY_ID ? g_strdup("any") : g_strdup_printf("%04x", id);
}

char *board_file_format(const struct board_type *type)
{
	GString *text =
		g_string_new("# A board for aclhost. After a change, run 'aclhost install'.\n");
	g_autofree char *device = id_text(type->ids.device);
	g_autofree char *subsystem_device = id_text(type->ids.subsystem_device);

	g_string_append_printf(text,
			       "family = %s\ndevice = %s\nsubsystem = %04x:%s\nclass = %06x\n",
			       families[type->family], device, type->ids.subsystem_vendor,
			       subsystem_device, type->ids.class);
	g_string_append_printf(text, "memory = %s\ntemperature = %s\n",
			       size_format(type->memory_size).text,
			       type->flags & ACLHOST_BOARD_SENSOR ? "yes" : "no");
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (*((const char *)type + texts[i].offset))
			g_string_append_printf(text, "%s = %s\n", texts[i].key,
					       (const char *)type + texts[i].offset);
	if (type->version)
		g_string_append_printf(text, "version = %#x\nversion_like = %#x\n", type->version,
				       type->version_like);
	if (type->bsp)
		g_string_append_printf(text, "bsp = %s\n", type->bsp);
	return g_string_free(text, FALSE);
}

static bool read_hex(const char *text, uint32_t most, uint32_t *number)
{
	char *end;
	unsigned long long value = strtoull(text, &end, 16);

	*number = (uint32_t)value;
	return isxdigit((unsigned char)*text) && !*end && value <= most;
}

static bool read_id(const char *text, uint32_t *id)
{
	*id = ACLHOST_ANY_ID;
	return !strcasecmp(text, "any") || read_hex(text, UINT16_MAX, id);
}

/* "Arria 10" will do. */
static bool read_family(char *text, enum aclhost_family_id *family)
{
	char *end = text;

	for (const char *next = text; *next; next++)
		if (!strchr(BLANKS, *next))
			*end++ = *next;
	*end = '\0';
	for (*family = ACLHOST_FAMILY_ARRIA10; *family < ARRAY_SIZE(families); ++*family)
		if (!strcasecmp(text, families[*family]))
			return true;
	return false;
}

static bool read_subsystem(char *text, struct pci_ids *ids)
{
	char *vendor = strsep(&text, ":");

	return text && read_hex(g_strstrip(vendor), UINT16_MAX, &ids->subsystem_vendor) &&
	       read_id(g_strstrip(text), &ids->subsystem_device);
}

static bool read_sensor(const char *text, unsigned int *flags)
{
	*flags = strcasecmp(text, "yes") ? 0 : ACLHOST_BOARD_SENSOR;
	return *flags || !strcasecmp(text, "no");
}

static const char *unless(bool good, const char *expected)
{
	return good ? NULL : expected;
}

/* Returns NULL, or what was expected. */
static const char *read_value(struct board_type *type, const char *key, char *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (!strcasecmp(key, texts[i].key))
			return unless((size_t)snprintf((char *)type + texts[i].offset,
						       texts[i].size, "%s", value) < texts[i].size,
				      "a shorter text");
	if (!strcasecmp(key, "family"))
		return unless(read_family(value, &type->family), "arria10 or stratix10");
	if (!strcasecmp(key, "device"))
		return unless(read_id(value, &type->ids.device), "an ID such as 2494, or any");
	if (!strcasecmp(key, "subsystem"))
		return unless(read_subsystem(value, &type->ids), "two IDs such as 198a:3852");
	if (!strcasecmp(key, "class"))
		return unless(read_hex(value, 0xffffff, &type->ids.class),
			      "a class such as 120001");
	if (!strcasecmp(key, "memory"))
		return unless(size_parse(value, &type->memory_size), "a size such as 8 GiB");
	if (!strcasecmp(key, "temperature"))
		return unless(read_sensor(value, &type->flags), "yes or no");
	if (!strcasecmp(key, "version") || !strcasecmp(key, "version_like"))
		return unless(read_hex(value, UINT32_MAX,
				       strchr(key, '_') ? &type->version_like : &type->version),
			      "a word such as 0xa0c7c1e6");
	if (strcasecmp(key, "bsp") != 0)
		return "one of the keys family, device, subsystem, class, memory, temperature, package, description, vendor, library, fpga, version, version_like and bsp";
	g_free((char *)type->bsp);
	type->bsp = g_strdup(value);
	return NULL;
}

int board_file_parse(struct board_type *type, const char *name, const char *text,
		     struct error *error)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	unsigned int number = 0;

	*type = (struct board_type){ 0 };
	if (!*name ||
	    snprintf(type->name, sizeof(type->name), "%s", name) >= (int)sizeof(type->name))
		return error_set(error, EINVAL, "rename the file",
				 "the name must have from 1 to %zu characters",
				 sizeof(type->name) - 1);
	for (char *letter = type->name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	for_each_string(line, lines) {
		char *value =
			line +
			(g_str_has_prefix(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
		const char *key = g_strstrip(strsep(&value, "=")), *expected;

		number++;
		if (*key == '#' || (!*key && !value))
			continue;
		expected =
			value ? read_value(type, key, g_strstrip(value)) : "a key, '=' and a value";
		if (expected)
			return error_set(error, EINVAL, NEXT_STEP("write %s", expected),
					 "line %u, '%.64s', is not understood", number, key);
	}
	return board_file_complete(type, error);
}

static int parse_file(struct board_type *type, const char *path, const GString *text,
		      struct error *error)
{
	g_autofree char *name = g_strndup(basename(path), strlen(basename(path)) - strlen(SUFFIX));

	/* Zero bytes at the very end hide nothing. */
	for (size_t i = strlen(text->str); i < text->len; i++)
		if (text->str[i] && !g_ascii_isspace(text->str[i]))
			return error_set(error, EINVAL, "save it as UTF-8",
					 "it has zero bytes, as a text in UTF-16 does");
	return board_file_parse(type, name, text->str, error);
}

static int load(const char *path, struct error *error)
{
	g_autoptr(GString) text = NULL;
	struct board_type type = { 0 };
	int ret = file_load(path, &text, error);

	if (ret)
		return ret;
	ret = parse_file(&type, path, text, error) ?: board_file_admit(&type, error);
	if (!ret)
		return 0;
	g_free((char *)type.bsp);
	return error_wrap(error, -ret, "%s: ", path);
}

int board_files_load(struct error *error)
{
	g_auto(GStrv) paths = NULL;
	struct error later;
	int ret = folder_read(BOARD_FOLDER, "[!.]*" SUFFIX, &paths, error);

	for_each_board_type(type)
		g_free((char *)type->bsp);
	board_types_reset();
	for_each_string(path, paths) {
		int loaded = load(path, ret ? &later : error);

		ret = ret ?: loaded;
	}
	return ret;
}

/* The forms with fixed buffers, until their last callers are converted. */
void board_file_print(const struct board_type *type, struct text *text)
{
	g_autofree char *content = board_file_format(type);

	*text = (struct text){ 0 };
	text_add(text, span_of(content));
}
