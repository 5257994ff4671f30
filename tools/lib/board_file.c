// SPDX-License-Identifier: MIT
#include "tools/lib/board_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "driver/uapi/map.h"
#include "tools/lib/file.h"
#include "tools/lib/output.h"

#define SUFFIX ".board"
#define ANY_SUFFIX ".[bB][oO][aA][rR][dD]"
#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
/* The module's parameter has no way to hold them. */
#define RESERVED_SIGNS "\"\\|;"
#define ARRIA10_DEVICE 0x2494
#define STRATIX10_DEVICE 0x5170
#define MAX_MEMORY (1024 * GIB)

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
	g_auto(GStrv) paths = folder_paths(BOARD_FOLDER, "*" ANY_SUFFIX);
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
	if (type->flags & ACLHOST_BOARD_PROGRAM_OPT_IN)
		g_string_append(text, "checked = yes\n");
	if (type->bsp)
		g_string_append_printf(text, "bsp = %s\n", type->bsp);
	return g_string_free(text, FALSE);
}

static bool is_name(const char *text)
{
	return isalnum((unsigned char)*text) && !text[strspn(text, NAME_LETTERS)];
}

static bool is_plain(const char *text)
{
	g_autofree char *escaped = text_printable(text);

	return !strcmp(escaped, text);
}

static int check_texts(const struct board_type *type, struct error *error)
{
	const char *const given[] = { type->description, type->vendor, type->library, type->fpga };

	for (size_t i = 0; i < ARRAY_SIZE(given); i++) {
		const char *text = given[i];

		if (strpbrk(text, RESERVED_SIGNS) || !is_plain(text))
			return error_set(error, EINVAL, "leave that out",
					 "'%s' has a control character or one of %s", text,
					 RESERVED_SIGNS);
	}
	if (!is_name(type->package) || strchr(type->library, '/'))
		return error_set(
			error, EINVAL, "use letters, digits, '_' and '-'",
			"the package is missing, or it or the library is not a plain name");
	if (type->bsp && !is_plain(type->bsp))
		return error_set(error, EINVAL, "rename the folder",
				 "the BSP's path has a control character");
	return 0;
}

static int check_numbers(const struct board_type *type, struct error *error)
{
	uint32_t class = type->ids.class & ACLHOST_PCI_CLASS_MASK;

	if (!type->family || !type->ids.subsystem_vendor || !type->memory_size)
		return error_set(error, EINVAL, "a board file needs all three",
				 "the family, the subsystem or the memory is missing");
	if (type->ids.vendor != ACLHOST_PCI_VENDOR || type->ids.subsystem_vendor > UINT16_MAX ||
	    (class != ACLHOST_PCI_CLASS && class != ACLHOST_PCI_OLD_CLASS))
		return error_set(
			error, EINVAL,
			NEXT_STEP("aclhost drives only the vendor %04x with the class %06x or %06x",
				  ACLHOST_PCI_VENDOR, ACLHOST_PCI_CLASS, ACLHOST_PCI_OLD_CLASS),
			"no reference design has the PCI vendor %04x with the class %06x",
			type->ids.vendor, type->ids.class);
	if (type->memory_size % MIB || type->memory_size > MAX_MEMORY)
		return error_set(error, EINVAL,
				 NEXT_STEP("give whole MiB, up to %s, as in '8 GiB'",
					   size_format(MAX_MEMORY).text),
				 "a memory of %s is not possible",
				 size_format(type->memory_size).text);
	if ((type->version || type->version_like) &&
	    (!type->version || type->version == UINT32_MAX ||
	     type->version_like < ACL_VERSION_OLDEST || type->version_like > ACL_VERSION_NEWEST))
		return error_set(
			error, EINVAL,
			NEXT_STEP("give both version and version_like, the latter from %#x to %#x",
				  ACL_VERSION_OLDEST, ACL_VERSION_NEWEST),
			"the version %#x is not said to be like one that we know", type->version);
	return 0;
}

/* A vendor's header need not name the device ID, which the row then supplies. */
static const struct board_type *row_with_ids(const struct board_type *type)
{
	struct pci_ids ids = type->ids;

	if (ids.device == ACLHOST_ANY_ID)
		ids.device =
			type->family == ACLHOST_FAMILY_ARRIA10 ? ARRIA10_DEVICE : STRATIX10_DEVICE;
	return board_row_of_ids(&ids);
}

/* Other cards have the kits' IDs, so for a kit the package must agree too. */
static void choose_name(struct board_type *type, const struct board_type *row)
{
	if (row && (row->flags & ACLHOST_BOARD_OPT_IN || !strcmp(row->package, type->package))) {
		strcpy(type->name, row->name); /* NOLINT(clang-analyzer-security.*): of one size */
		return;
	}
	snprintf(type->name, sizeof(type->name), "%.15s", type->package);
	for (char *letter = type->name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
}

/* Cards of one maker share a package, and a long package is cut. */
static bool name_is_anothers(const struct board_type *type, const struct board_type *row)
{
	const struct board_type *other = board_type_named(type->name);

	if (!other || (row && !strcmp(row->name, type->name)))
		return false;
	return !other->from_file || other->ids.subsystem_vendor != type->ids.subsystem_vendor ||
	       other->ids.subsystem_device != type->ids.subsystem_device;
}

static void inherit(struct board_type *type, const struct board_type *row)
{
	type->risk = row->risk;
	if (row->risk)
		type->flags |=
			type->is_checked ? ACLHOST_BOARD_PROGRAM_OPT_IN : ACLHOST_BOARD_OPT_IN;
	if (strcasecmp(type->name, row->name) != 0)
		return;
	memcpy(type->title, row->title, sizeof(type->title));
	memcpy(type->older_package, row->older_package, sizeof(type->older_package));
	if (!strcmp(type->older_package, type->package))
		memcpy(type->older_package, row->package, sizeof(type->older_package));
	type->variant_prefix = row->variant_prefix;
	type->flash = row->flash;
	type->flash_variants = row->flash_variants;
}

int board_file_complete(struct board_type *type, struct error *error)
{
	const struct board_type *row, *namesake;
	int ret;

	type->ids.vendor = type->ids.vendor ?: ACLHOST_PCI_VENDOR;
	type->ids.device = type->ids.device ?: ACLHOST_ANY_ID;
	type->ids.class = type->ids.class ?: ACLHOST_PCI_CLASS;
	ret = check_numbers(type, error) ?: check_texts(type, error);
	if (ret)
		return ret;
	row = row_with_ids(type);
	if (row && row->flags & ACLHOST_BOARD_REFUSED)
		return error_set(error, EOPNOTSUPP, "keep the vendor's driver for it",
				 "this is the %s, which aclhost does not drive, because %s",
				 row->title, row->risk);
	if (!*type->name) {
		choose_name(type, row);
		if (name_is_anothers(type, row))
			snprintf(type->name + strnlen(type->name, 10), sizeof("_0000"), "_%04x",
				 type->ids.subsystem_device & UINT16_MAX);
	}
	namesake = board_row_named(type->name);
	if (!is_name(type->name) || (namesake && namesake != row))
		return error_set(
			error, EINVAL, "rename the file",
			"'%s' is not a plain name, or is that of a built-in board with other IDs",
			type->name);

	type->from_file = true;
	if (!*type->description)
		snprintf(type->description, sizeof(type->description), "%s", type->package);
	if (!*type->fpga)
		snprintf(type->fpga, sizeof(type->fpga),
			 type->family == ACLHOST_FAMILY_ARRIA10 ? "*10A*" : "*1S*");
	snprintf(type->title, sizeof(type->title), "%s card", type->package);
	if (row)
		inherit(type, row);
	return 0;
}

static bool ids_overlap(uint32_t one, uint32_t other)
{
	return one == other || one == ACLHOST_ANY_ID || other == ACLHOST_ANY_ID;
}

int board_file_admit(const struct board_type *type, struct error *error)
{
	for_each_board_type(other)
		if (other->from_file && strcmp(other->name, type->name) != 0 &&
		    other->ids.subsystem_vendor == type->ids.subsystem_vendor &&
		    other->ids.subsystem_device == type->ids.subsystem_device &&
		    ids_overlap(other->ids.device, type->ids.device) &&
		    !((other->ids.class ^ type->ids.class) & ACLHOST_PCI_CLASS_MASK))
			return error_set(
				error, EEXIST,
				NEXT_STEP("keep one, or run 'aclhost adopt --remove %s'",
					  other->name),
				"%s has the same PCI IDs, so their cards cannot be told apart",
				board_file_path(other->name));
	if (!board_type_add(type))
		return error_set(error, E2BIG, "remove one from " BOARD_FOLDER,
				 "there may be only %d board files", ACLHOST_MAX_GIVEN_TYPES);
	return 0;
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

static bool is_yes(const char *text)
{
	return !strcasecmp(text, "yes");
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
		type->flags = is_yes(value) ? ACLHOST_BOARD_SENSOR : 0;
	if (!strcasecmp(key, "checked"))
		type->is_checked = is_yes(value);
	if (!strcasecmp(key, "temperature") || !strcasecmp(key, "checked"))
		return unless(is_yes(value) || !strcasecmp(value, "no"), "yes or no");
	if (!strcasecmp(key, "version") || !strcasecmp(key, "version_like"))
		return unless(read_hex(value, UINT32_MAX,
				       strchr(key, '_') ? &type->version_like : &type->version),
			      "a word such as 0xa0c7c1e6");
	if (strcasecmp(key, "bsp") != 0)
		return "one of the keys family, device, subsystem, class, memory, temperature, package, description, vendor, library, fpga, version, version_like, checked and bsp";
	g_free((char *)type->bsp);
	type->bsp = g_strdup(value);
	return NULL;
}

/* Drops a comment after the value, and quotes around it. In free text, a # may be meant. */
static char *bare_value(const char *key, char *value)
{
	const bool is_free = !strcasecmp(key, "description") || !strcasecmp(key, "vendor") ||
			     !strcasecmp(key, "bsp");
	char *end =
		*value == '"' || (*value == '\'' && !is_free) ? strchr(value + 1, *value) : NULL;

	if (end && strchr("#;", end[1 + strspn(end + 1, BLANKS)])) {
		*end = '\0';
		return value + 1;
	}
	if (!is_free)
		value[strcspn(value, "#;")] = '\0';
	return g_strstrip(value);
}

/* Files are read more than once in a run. */
static void warn_of_repeat(GHashTable *seen, const char *name, const char *key, const char *value)
{
	char *lower = g_ascii_strdown(key, -1);
	const char *before = g_hash_table_lookup(seen, lower);
	g_autofree char *warning = g_strdup_printf(
		"%s gives '%s' twice, and the later '%s' counts; delete one of the two lines",
		board_file_path(name), lower, value);

	if (before && strcmp(before, value) != 0 && !g_quark_try_string(warning))
		warn_user("%s", g_intern_string(warning));
	g_hash_table_insert(seen, lower, g_strdup(value));
}

/* Not GKeyFile, which needs a [group], minds the case of keys, and refuses a byte order mark. */
static int parse_text(struct board_type *type, const char *name, const char *text,
		      struct error *error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_auto(GStrv) lines = g_strsplit(text, strchr(text, '\n') ? "\n" : "\r", -1);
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
		char *entry = line;
		g_auto(GStrv) pair = NULL;
		const char *expected;
		char *value;

		number++;
		if (g_str_has_prefix(entry, BYTE_ORDER_MARK))
			entry += strlen(BYTE_ORDER_MARK);
		if (!*g_strstrip(entry) || *entry == '#')
			continue;
		pair = g_strsplit(entry, "=", 2);
		if (!pair[1])
			return error_set(error, EINVAL, "write a key, '=' and a value",
					 "line %u, '%.64s', is not understood", number, entry);
		value = bare_value(g_strstrip(pair[0]), g_strstrip(pair[1]));
		warn_of_repeat(seen, name, pair[0], value);
		expected = read_value(type, pair[0], value);
		if (expected)
			return error_set(error, EINVAL, NEXT_STEP("write %s", expected),
					 "line %u, '%.64s' = '%.100s', is not understood", number,
					 pair[0], value);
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
	return parse_text(type, name, text->str, error);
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
	int ret = folder_read(BOARD_FOLDER, "[!.]*" ANY_SUFFIX, &paths, error);

	for_each_board_type(type)
		g_free((char *)type->bsp);
	board_types_reset();
	for_each_string(path, paths) {
		int loaded = load(path, ret ? &later : error);

		ret = ret ?: loaded;
	}
	return ret;
}
