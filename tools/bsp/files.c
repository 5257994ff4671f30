// SPDX-License-Identifier: MIT
#include "tools/bsp/files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/paths.h"

#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define INF_START "VEN_1172&DEV_"
#define INF_MIDDLE "&SUBSYS_"

static int flawed(const char *path, int ret, struct error *error)
{
	struct error flaw = *error;

	return error_set(error, -ret,
			 "restore it from the vendor's BSP, or write a board file by hand",
			 "%.600s: %.300s", path, flaw.cause);
}

static int read_text(const char *path, struct text *text, struct error *error)
{
	int ret = file_read(path, text, error);

	if (ret != -EFBIG)
		return ret;
	error_format(error, NULL, "it is larger than %d KiB", TEXT_LIMIT >> 10);
	return flawed(path, ret, error);
}

static int read_header(struct survey *survey, const char *path, struct error *error)
{
	struct text text;
	int ret = read_text(path, &text, error);

	if (ret)
		return ret;
	ret = header_read(&survey->header, text_span(&text), error);
	return ret ? flawed(path, ret, error) : 0;
}

static int read_headers(struct survey *survey, struct error *error)
{
	static const char *const places[] = { "/linux64/driver", "" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		struct path folder = path_of("%s%s", survey->bsp.root.name, places[i]);
		struct path path = path_of("%s/" CONSTANTS_FILE, folder.name);

		/* A header that we may not see must not pass for none. */
		if (access(path.name, F_OK) && errno == ENOENT)
			continue;
		survey->header_path = path;
		return read_header(survey, path.name, error)
			       ?: read_header(survey, PATH("%s/hw_host_channel.h", folder.name),
					      error);
	}
	return 0;
}

static int read_variant(struct survey *survey, const char *path, struct error *error)
{
	struct variant *variant = &survey->variants[survey->variant_count];
	struct text text;
	int ret;

	if (survey->variant_count == MAX_VARIANTS)
		return error_set(error, E2BIG, "write a board file by hand",
				 "%.600s has more than %d variants", survey->bsp.root.name,
				 MAX_VARIANTS);
	ret = read_text(path, &text, error);
	if (ret)
		return ret;
	ret = variant_parse(variant, text_span(&text), error);
	if (ret)
		return flawed(path, ret, error);
	snprintf(variant->name, sizeof(variant->name), "%.63s", basename(folder_of(path).name));
	survey->variant_count++;
	return 0;
}

static int read_variants(struct survey *survey, struct error *error)
{
	glob_t found;
	int ret = folder_list(PATH("%s/%s", survey->bsp.root.name, survey->bsp.hardware.name),
			      "[!.]*/board_spec.xml", &found, error);

	for (size_t i = 0; !ret && i < found.gl_pathc; i++)
		ret = read_variant(survey, found.gl_pathv[i], error);
	globfree(&found);
	return ret;
}

int survey_read_files(struct survey *survey, const char *folder, struct error *error)
{
	struct bsp *bsp = &survey->bsp;
	int ret = bsp_read(bsp, folder, error);

	if (ret && ret != -ENOENT)
		return ret;
	if (!ret)
		return read_variants(survey, error) ?: read_headers(survey, error);
	/* The driver's folder alone still shows the register map. */
	return read_headers(survey, error) ?: *survey->header_path.name ? 0 : ret;
}

/* Counts the cards that differ from the one before. */
static size_t inf_cards(struct text *text, struct pci_ids *ids)
{
	size_t size = 0, count = 0;

	/* This makes UTF-16 readable. */
	for (size_t i = 0; i < text->size; i++)
		if (text->data[i])
			text->data[size++] = text->data[i];
	text->size = size;
	text->data[size] = '\0';
	for_each_line(line, text) {
		char *at;
		uint32_t device, subsystem;

		line.word[strcspn(line.word, ";")] = '\0';
		at = strcasestr(line.word, INF_START);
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

bool survey_read_inf(const struct survey *survey, struct pci_ids *ids)
{
	struct error ignored;
	size_t count = 0;
	struct text text;
	glob_t found;

	folder_list(survey->bsp.root.name, "windows64/driver/*.[iI][nN][fF]", &found, &ignored);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!file_read(found.gl_pathv[i], &text, &ignored))
			count += inf_cards(&text, ids);
	globfree(&found);
	return count == 1;
}
