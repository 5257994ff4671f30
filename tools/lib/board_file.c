// SPDX-License-Identifier: MIT
#include "tools/lib/board_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "tools/lib/allocate.h"
#include "tools/lib/file.h"
#include "tools/lib/size.h"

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

struct path board_file_path(const char *name)
{
	struct path path = path_of(BOARD_FOLDER "/%s" SUFFIX, name);
	struct error ignored;
	glob_t found;

	folder_list(BOARD_FOLDER, "*" SUFFIX, &found, &ignored);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!strcasecmp(found.gl_pathv[i], path.name))
			path = path_of("%s", found.gl_pathv[i]);
	globfree(&found);
	return path;
}

static struct line id_text(uint32_t id)
{
	return id == ACLHOST_ANY_ID ? line_format("any") : line_format("%04x", id);
}

void board_file_print(const struct board_type *type, struct text *text)
{
	*text = (struct text){ 0 };
	text_print(text, "# A board for aclhost. After a change, run 'aclhost install'.\n");
	text_print(text, "family = %s\ndevice = %s\nsubsystem = %04x:%s\nclass = %06x\n",
		   families[type->family], id_text(type->ids.device).text,
		   type->ids.subsystem_vendor, id_text(type->ids.subsystem_device).text,
		   type->ids.class);
	text_print(text, "memory = %s\ntemperature = %s\n", size_format(type->memory_size).text,
		   type->flags & ACLHOST_BOARD_SENSOR ? "yes" : "no");
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (*((const char *)type + texts[i].offset))
			text_print(text, "%s = %s\n", texts[i].key,
				   (const char *)type + texts[i].offset);
	if (type->version)
		text_print(text, "version = %#x\nversion_like = %#x\n", type->version,
			   type->version_like);
	if (type->bsp)
		text_print(text, "bsp = %s\n", type->bsp);
}

static char *trimmed(char *text)
{
	struct span span = span_trim(span_of(text));

	text += span.size ? span.data - text : 0;
	text[span.size] = '\0';
	return text;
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

	return text && read_hex(trimmed(vendor), UINT16_MAX, &ids->subsystem_vendor) &&
	       read_id(trimmed(text), &ids->subsystem_device);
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
	free((char *)type->bsp);
	type->bsp = allocated(strdup(value));
	return NULL;
}

int board_file_parse(struct board_type *type, const char *name, const struct text *text,
		     struct error *error)
{
	unsigned int number = 0;

	*type = (struct board_type){ 0 };
	if (!*name ||
	    snprintf(type->name, sizeof(type->name), "%s", name) >= (int)sizeof(type->name))
		return error_set(error, EINVAL, "rename the file",
				 "the name must have from 1 to %zu characters",
				 sizeof(type->name) - 1);
	for (char *letter = type->name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	for_each_line(line, text) {
		char *value =
			line.word +
			(starts_with(line.word, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
		const char *key = trimmed(strsep(&value, "=")), *expected;

		number++;
		if (*key == '#' || (!*key && !value))
			continue;
		expected = value ? read_value(type, key, trimmed(value)) : "a key, '=' and a value";
		if (expected)
			return error_set(error, EINVAL, NEXT_STEP("write %s", expected),
					 "line %u, '%.64s', is not understood", number, key);
	}
	return board_file_complete(type, error);
}

static int load(const char *path, struct error *error)
{
	struct path name =
		path_of("%.*s", (int)(strlen(basename(path)) - strlen(SUFFIX)), basename(path));
	struct board_type type;
	struct text text;
	int ret = file_read(path, &text, error);

	if (ret)
		return ret;
	ret = board_file_parse(&type, name.name, &text, error) ?: board_file_admit(&type, error);
	if (!ret)
		return 0;
	free((char *)type.bsp);
	return error_wrap(error, -ret, "%.300s: ", path);
}

int board_files_load(struct error *error)
{
	struct error later;
	glob_t found;
	int ret = folder_list(BOARD_FOLDER, "[!.]*" SUFFIX, &found, error);

	for_each_board_type(type)
		free((char *)type->bsp);
	board_types_reset();
	for (size_t i = 0; i < found.gl_pathc; i++) {
		int loaded = load(found.gl_pathv[i], ret ? &later : error);

		ret = ret ?: loaded;
	}
	globfree(&found);
	return ret;
}
