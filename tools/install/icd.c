// SPDX-License-Identifier: MIT
/* The ICD file, by which the OpenCL loader finds Intel's runtime. */
#include <string.h>
#include <unistd.h>

#include "mmd/core/design.h"
#include "mmd/core/image/autodiscovery.h"
#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/rename.h"
#include "tools/install/steps.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"
#include "tools/lib/runtime_search.h"

#define ROM_HEAD_SIZE 256

int host_find_runtime(const char *given, char **runtime, struct error *error)
{
	int ret;

	if (geteuid())
		return error_set(error, EPERM, "run this with sudo",
				 "only root can change " ICD_FOLDER);
	if (path_is_exposed(given))
		return error_set(
			error, EPERM, "copy it as root to /usr/local/lib, and name the copy",
			"another user can change %s, and so run code in every OpenCL program",
			given);
	ret = path_resolve(given, runtime, error);
	if (ret)
		return ret;
	if (access(*runtime, R_OK))
		return error_set(error, ENOENT, "give the path of " RUNTIME_LIBRARY,
				 "cannot read %s: %m", *runtime);
	if (!is_runtime(*runtime))
		return error_set(error, ELIBBAD, "give the path of " RUNTIME_LIBRARY,
				 "%s is not Intel's FPGA runtime for this processor", *runtime);
	return 0;
}

/* The first other runtime that is registered, or NULL. The caller frees it. */
static char *displaced_by(const char *runtime)
{
	g_auto(GStrv) names = runtimes_in_icd_files();

	for_each_string(name, names) {
		g_autofree char *real = realpath(name, NULL);

		if (!strchr(name, '/') || (real && strcmp(real, runtime) != 0))
			return g_strdup(name);
	}
	return NULL;
}

/* 0 if it cannot be told. The claim does not wait, so as never to come between two of a job's. */
static uint32_t design_version(const struct card *card)
{
	char head[ROM_HEAD_SIZE + 1] = "";
	struct error ignored;
	struct board board;
	bool read;

	if (card->state != CARD_FREE || board_open(&board, &card->id, &ignored))
		return 0;
	read = !board_claim(&board, 0, &ignored) && !design_probe(&board, &ignored) &&
	       design_read_rom(&board, head, ROM_HEAD_SIZE);
	board_close(&board);
	return read ? autodiscovery_head(span_of(head)).version : 0;
}

/* version is that of the card's design, or 0. */
static int check_card(const struct card *card, uint32_t version, const char *runtime,
		      struct error *error)
{
	const struct runtime_release release = runtime_of(runtime);
	g_autofree char *other = displaced_by(runtime);

	if (version && runtime_reads(release, version) == READS_NOT)
		return error_set(
			error, ENOEXEC,
			"use the runtime of the SDK that compiled the design, or first load another with 'aclhost program', or add --force",
			"%s was not registered: the design on %s has autodiscovery version %u, and %s reads %s, so programs would abort",
			runtime, card_label(card), version, runtime_title(release),
			runtime_versions(release));
	if (!version && other)
		return error_set(
			error, EBUSY,
			"try again when 'aclhost list' shows the board as free, or add --force",
			"%s was not registered in place of %s: it may not read the design on %s, which cannot be checked now (%s)",
			runtime, other, card_label(card), card_state_name(card->state));
	return 0;
}

/* Without sysfs, as in an image's chroot, there is no board to ask. */
static void find_cards_to_check(const struct host_goal *goal, struct inventory *inventory)
{
	struct error ignored;

	if (!goal->force)
		inventory_take(inventory, &ignored);
}

int icd_check(const struct host_goal *goal, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	int ret = 0;

	find_cards_to_check(goal, &inventory);
	for_each_card(card, &inventory)
		if (!ret && card_has_info(card))
			ret = check_card(card, design_version(card), goal->runtime, error);
	return ret;
}

static int check_all_cards(const struct host_goal *goal, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };

	find_cards_to_check(goal, &inventory);
	for_each_card(card, &inventory) {
		uint32_t version = design_version(card);
		int ret = check_card(card, version, goal->runtime, error);

		if (ret)
			return ret;
		if (!version || runtime_reads(runtime_of(goal->runtime), version) != READS)
			warn_user(
				"%s is not known to read the design on %s; check with 'aclhost doctor'",
				goal->runtime, card_label(card));
	}
	return 0;
}

/* A second entry would list each board twice, or have two runtimes compete for it. */
static bool entry_must_go(const char *line, bool gone, const void *context)
{
	(void)context;
	return gone || names_runtime(line);
}

int icd_register(const struct host_goal *goal, struct error *error)
{
	g_autofree char *line = g_strconcat(goal->runtime, "\n", NULL);
	g_autofree char *other = displaced_by(goal->runtime);
	const struct renaming others = { ".icd", ICD_ENTRY, .must_go = entry_must_go };
	const struct edit own = { line, .must_go = edit_any_line };
	int ret = check_all_cards(goal, error) ?: record_make_folder(ICD_FOLDER, error);

	ret = ret ?: edit_file(ICD_FOLDER "/" ICD_ENTRY, &own, error);
	ret = ret ?: rename_files(ICD_FOLDER, &others, error);
	if (!ret && other)
		warn_user(
			"programs now get %s in place of %s, and images of another SDK may not work with it; 'aclhost uninstall' restores the first entries",
			goal->runtime, other);
	return ret;
}

/* As the vendor does. Each user then gets the runtime of the SDK whose script they have sourced. */
int icd_register_by_name(const struct host_goal *goal, struct error *error)
{
	const struct edit own = { RUNTIME_LIBRARY "\n", .must_go = edit_any_line };
	g_auto(GStrv) registered = runtimes_in_icd_files();
	int ret;

	if (*registered || !*goal->runtimes)
		return 0;
	ret = record_make_folder(ICD_FOLDER, error)
		      ?: edit_file(ICD_FOLDER "/" ICD_ENTRY, &own, error);
	if (!ret)
		say("Registered " RUNTIME_LIBRARY " with the OpenCL loader.");
	return ret;
}

/* Our own entry is on record. */
int icd_restore(struct error *error)
{
	return rename_files(ICD_FOLDER, &(struct renaming){ ".icd", .except = ICD_ENTRY }, error);
}
