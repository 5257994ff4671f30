// SPDX-License-Identifier: MIT
#include "tools/bsp/search.h"

#include <string.h>

#include "tools/bsp/assessment.h"
#include "tools/lib/registry.h"
#include "tools/lib/sysfs.h"
#include "tools/lib/unbound.h"

/* Each is read whole, and an .fcd file can be of any length. */
#define MAX_CANDIDATES 32

static void add_candidate(GPtrArray *roots, const char *given)
{
	g_autofree char *root = given && *given ? realpath(given, NULL) : NULL;

	if (root && !is_own_package(root) && roots->len < MAX_CANDIDATES)
		strings_add_once(roots, root);
}

/* The vendor's installer has listed its BSP, or named a library in it, which may be set aside. */
static void add_registered(GPtrArray *roots, const char *folder)
{
	g_autofree char *list = g_build_filename(folder, PACKAGE_LIST, NULL);
	g_auto(GStrv) listed = file_lines(list), files = folder_paths(folder, "*.fcd*");

	for_each_string(root, listed)
		add_candidate(roots, root);
	for_each_string(file, files) {
		g_auto(GStrv) libraries = file_lines(file);

		for_each_string(library, libraries) {
			char *end = g_strrstr(library, LIBRARY_FOLDER);

			if (!end)
				continue;
			*end = '\0';
			add_candidate(roots, library);
		}
	}
}

/* Cards of several makers have a kit's IDs, so the name of the bound driver counts most. */
static int likeness(const char *root, const struct pci_ids *ids, const char *driver)
{
	struct assessment found;
	struct error ignored;
	int score = 0;

	if (!bsp_assess(&found, root, &ignored)) {
		const struct board_type *type = &found.type;
		g_autofree char *its_driver = g_strconcat("aclpci_", type->package, NULL);
		bool has_ids = type->ids.subsystem_vendor == ids->subsystem_vendor &&
			       type->ids.subsystem_device == ids->subsystem_device;

		if (!strcmp(driver, its_driver))
			score = 2 + has_ids;
		else if (!g_str_has_prefix(driver, "aclpci_"))
			score = has_ids;
	}
	assessment_clear(&found);
	return score;
}

const char *bsp_of_card(const char *address)
{
	g_autofree char *driver = sysfs_read("pci", address, "driver");
	const struct pci_ids ids = sysfs_pci_ids(address);
	g_autoptr(GPtrArray) roots = strings_new();
	const char *best = NULL;
	int best_score = 0;

	add_candidate(roots, getenv(PACKAGE_VARIABLE));
	for (const char *const *folder = registry_folders(); *folder; folder++)
		add_registered(roots, *folder);
	add_registered(roots, BOARDS_LEGACY);
	add_registered(roots, LIST_18_DEFAULT);
	for (guint i = 0; i < roots->len; i++) {
		int score = likeness(roots->pdata[i], &ids, driver);

		if (score > best_score) {
			best_score = score;
			best = g_intern_string(roots->pdata[i]);
		}
	}
	return best;
}

bool advice_is_to_adopt(const struct error *problem)
{
	return strstr(problem->next, " " BSP_FOLDER "'");
}

/* As a word of the shell, within the single quotes of a message. */
static char *shell_word(const char *path)
{
	GString *word = g_string_new(NULL);

	for (; *path; path++)
		g_string_append_printf(
			word, "%s%c", strchr(" !\"#$&'()*;<>?[\\]`{|}~", *path) ? "\\" : "", *path);
	return g_string_free(word, FALSE);
}

void bsp_name_in_advice(const char *address, struct error *problem)
{
	const char *root = advice_is_to_adopt(problem) ? bsp_of_card(address) : NULL;
	g_autofree char *word = root ? shell_word(root) : NULL;
	g_auto(GStrv) parts = g_strsplit(problem->next, BSP_FOLDER, 2);

	if (root)
		error_format(problem, NEXT_STEP("%s%s%s", parts[0], word, parts[1]), "%s",
			     problem->cause);
}

void bsp_name_for_cards(struct inventory *inventory)
{
	for_each_card(card, inventory)
		bsp_name_in_advice(card->id.address, &card->problem);
}
