// SPDX-License-Identifier: MIT
#include "tools/bsp/files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/file.h"

#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define INF_START "VEN_1172&DEV_"
#define INF_MIDDLE "&SUBSYS_"

/* Adds the file's name and the next step to a parser's error. */
static int blame_file(const char *path, int ret, struct error *error)
{
	error_prefix(error, "%s: ", path);
	error_advise(error, "restore it from the vendor's BSP, or write a board file by hand");
	return ret;
}

static int read_header(struct assessment *found, const char *path, struct error *error)
{
	g_autoptr(GString) text = NULL;
	int ret = file_load(path, &text, error);

	if (ret)
		return ret;
	ret = header_read(&found->header, (struct span){ text->str, text->len }, error);
	return ret ? blame_file(path, ret, error) : 0;
}

static int read_headers(struct assessment *found, struct error *error)
{
	static const char *const places[] = { "linux64/driver", "" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		g_autofree char *folder = g_build_filename(found->env.root, places[i], NULL);
		g_autofree char *constants = g_build_filename(folder, CONSTANTS_FILE, NULL);
		g_autofree char *channels = g_build_filename(folder, "hw_host_channel.h", NULL);

		/* A header that we may not see must not pass for none. */
		if (access(constants, F_OK) && errno == ENOENT)
			continue;
		found->header_path = g_strdup(constants);
		return read_header(found, constants, error) ?: read_header(found, channels, error);
	}
	return 0;
}

static int read_variant(struct assessment *found, const char *path, struct error *error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autoptr(GString) text = NULL;
	struct variant *variant;
	int ret = file_load(path, &text, error);

	if (ret)
		return ret;
	variant = &found->variants[found->variant_count++];
	ret = variant_parse(variant, (struct span){ text->str, text->len }, error);
	variant->name = g_path_get_basename(folder);
	return ret ? blame_file(path, ret, error) : 0;
}

static int read_variants(struct assessment *found, struct error *error)
{
	g_autofree char *folder = g_build_filename(found->env.root, found->env.hardware, NULL);
	g_auto(GStrv) paths = NULL;
	int ret = folder_read(folder, "[!.]*/board_spec.xml", &paths, error);

	found->variants = g_new(struct variant, g_strv_length(paths));
	for (size_t i = 0; !ret && paths[i]; i++)
		ret = read_variant(found, paths[i], error);
	return ret;
}

int bsp_read_files(struct assessment *found, const char *folder, struct error *error)
{
	int ret = board_env_read(&found->env, folder, error);

	if (!ret)
		return read_variants(found, error) ?: read_headers(found, error);
	if (ret != -ENOENT || !*found->env.root)
		return ret;
	/* The driver's folder alone still shows the register map. */
	return read_headers(found, error) ?: found->header_path ? 0 : ret;
}

/* Counts the cards that differ from the one before. */
static size_t inf_cards(GString *text, struct pci_ids *ids)
{
	g_auto(GStrv) lines = NULL;
	size_t size = 0, count = 0;

	/* This makes UTF-16 readable. */
	for (size_t i = 0; i < text->len; i++)
		if (text->str[i])
			text->str[size++] = text->str[i];
	lines = lines_of(g_string_truncate(text, size)->str);
	for_each_string(line, lines) {
		uint32_t device, subsystem;
		char *at;

		line[strcspn(line, ";")] = '\0';
		at = strcasestr(line, INF_START);
		if (!at || fnmatch(INF_START HEX4 INF_MIDDLE HEX4 HEX4 "*", at, FNM_CASEFOLD))
			continue;
		device = (uint32_t)strtoul(at + strlen(INF_START), &at, 16);
		subsystem = (uint32_t)strtoul(at + strlen(INF_MIDDLE), NULL, 16);
		count += ids->device != device || ids->subsystem_device != subsystem >> 16 ||
			 ids->subsystem_vendor != (subsystem & 0xffff);
		ids->device = device;
		ids->subsystem_vendor = subsystem & 0xffff;
		ids->subsystem_device = subsystem >> 16;
	}
	return count;
}

bool bsp_read_inf(const struct assessment *found, struct pci_ids *ids)
{
	g_auto(GStrv) paths = folder_paths(found->env.root, "windows64/driver/*.[iI][nN][fF]");
	size_t count = 0;

	for_each_string(path, paths) {
		g_autoptr(GString) text = NULL;
		struct error ignored;

		if (!file_load(path, &text, &ignored))
			count += inf_cards(text, ids);
	}
	return count == 1;
}
