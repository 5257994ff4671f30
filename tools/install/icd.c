// SPDX-License-Identifier: MIT
/* The ICD file, by which the OpenCL loader finds Intel's runtime. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mmd/core/design.h"
#include "mmd/core/image/autodiscovery.h"
#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"
#include "tools/lib/runtime_search.h"

/* 'aocl link-config' looks for this very name. */
#define ENTRY ICD_FOLDER "/Altera.icd"
#define ROM_HEAD_SIZE 256

int host_find_runtime(const char *given, struct path *runtime, struct error *error)
{
	int ret;

	if (geteuid())
		return error_set(error, EPERM, "run this with sudo",
				 "only root can change " ICD_FOLDER);
	if (path_is_exposed(given))
		return error_set(
			error, EPERM, "copy it as root to /usr/local/lib, and name the copy",
			"another user can change %.600s, and so run code in every OpenCL program",
			given);
	ret = absolute_path(given, runtime, error);
	if (ret)
		return ret;
	if (access(runtime->name, R_OK))
		return error_set(error, ENOENT, "give the path of " RUNTIME_LIBRARY,
				 "cannot read %.600s: %m", runtime->name);
	if (!is_runtime(runtime->name))
		return error_set(error, ELIBBAD, "give the path of " RUNTIME_LIBRARY,
				 "%.600s is not Intel's FPGA runtime for this processor",
				 runtime->name);
	return 0;
}

/* The first other runtime that is registered, or an empty path. */
static struct path displaced_by(const char *runtime)
{
	struct text names = { 0 };
	struct path real;

	runtimes_registered(&names);
	for_each_line(name, &names)
		if (!strchr(name.word, '/') ||
		    (realpath(name.word, real.name) && strcmp(real.name, runtime) != 0))
			return path_of("%s", name.word);
	return (struct path){ "" };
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

static int check_card(const struct card *card, const char *runtime, bool last, struct error *error)
{
	const struct runtime_release release = runtime_of(runtime);
	const struct path other = displaced_by(runtime);
	const uint32_t version = design_version(card);

	if (version && runtime_reads(release, version) == READS_NOT)
		return error_set(
			error, ENOEXEC,
			"use the runtime of the SDK that compiled the design, or first load another with 'aclhost program', or add --force",
			"%.400s was not registered: the design on %s has autodiscovery version %u, and %.40s reads %.40s, so programs would abort",
			runtime, card_label(card), version, runtime_title(release),
			runtime_versions(release));
	/* Our module may yet get the card in this run. */
	if (!version && *other.name && (last || card_has_info(card)))
		return error_set(
			error, EBUSY,
			"try again when 'aclhost list' shows the board as free, or add --force",
			"%.300s was not registered in place of %.300s: it may not read the design on %s, which cannot be checked now (%s)",
			runtime, other.name, card_label(card), card_state_name(card->state));
	if (last && (!version || runtime_reads(release, version) != READS))
		warn_user("%s is not known to read the design on %s; check with 'aclhost doctor'",
			  runtime, card_label(card));
	return 0;
}

int icd_check(const struct host_goal *goal, bool last, struct error *error)
{
	struct inventory inventory;
	struct error ignored;
	int ret = 0;

	/* Without sysfs, as in an image's chroot, there is no board to ask. */
	if (!goal->runtime || goal->force || inventory_take(&inventory, &ignored))
		return 0;
	for (size_t i = 0; !ret && i < inventory.count; i++)
		ret = check_card(&inventory.cards[i], goal->runtime, last, error);
	inventory_free(&inventory);
	return ret;
}

/* A second entry would list each board twice, or have two runtimes compete for it. */
static bool entry_must_go(const char *line, bool gone, const void *context)
{
	(void)context;
	return gone || names_runtime(line);
}

int icd_register(const char *runtime, struct error *error)
{
	struct path line = path_of("%s\n", runtime), other = displaced_by(runtime);
	glob_t found = { 0 };
	int ret = record_make_folder(ICD_FOLDER, error);

	ret = ret ?: edit_file(ENTRY, &(struct edit){ line.name, .must_go = edit_any_line }, error);
	ret = ret ?: folder_list(ICD_FOLDER, "*.icd", &found, error);
	for (size_t i = 0; !ret && i < found.gl_pathc; i++)
		if (strcmp(found.gl_pathv[i], ENTRY) != 0)
			ret = edit_file(found.gl_pathv[i],
					&(struct edit){ .must_go = entry_must_go }, error);
	globfree(&found);
	if (!ret && *other.name)
		warn_user(
			"programs now get %s in place of %s, and images of another SDK may not work with it; 'aclhost uninstall' restores the first entries",
			runtime, other.name);
	return ret;
}
