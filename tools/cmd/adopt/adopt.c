// SPDX-License-Identifier: MIT
/* aclhost adopt */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tools/cmd/adopt/json.h"
#include "tools/command.h"
#include "tools/install/host.h"
#include "tools/lib/board_file.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"

static bool dry_run, yes, removing;
static struct survey survey;

static int need_root(struct error *error)
{
	if (geteuid())
		return error_set(error, EPERM, "use sudo, or --dry-run",
				 "only root can change the host's boards");
	return 0;
}

/* The installer tells its steps on stdout, which --json keeps for the object. */
static int change_host(const struct board_type *type, struct error *error)
{
	int out = as_json ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : -1, ret;
	struct host_types types;

	if (out >= 0)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	ret = host_open(error)
		      ?: host_close(removing ? host_disown(type, error)
					     : host_adopt(type, &types, error),
				    error);
	fflush(stdout);
	if (out >= 0) {
		dup2(out, STDOUT_FILENO);
		close(out);
	}
	return ret;
}

static struct line warning(const struct board_type *type)
{
	if (type->flags & ACLHOST_BOARD_OPT_IN)
		return line_format(
			"This stores the board file. The driver still takes the card only after 'aclhost install --enable %s'.",
			type->name);
	return line_format(
		"%sOnce aclhost is installed, its driver writes to every such card here, and the vendor's module and library are set aside.",
		survey.verdict == VERDICT_UNVERIFIED
			? "The register map is UNVERIFIED, and a wrong one can hang the host. "
			: "");
}

static int store(struct error *error)
{
	fflush(stdout);
	return need_root(error) ?: confirm(warning(&survey.type).text, yes, error)
				?: change_host(&survey.type, error);
}

static int adopt(const char *folder, struct error *error)
{
	int ret = survey_take(&survey, folder, error);

	if (ret)
		return ret;
	if (!as_json)
		survey_print(&survey, stdout);
	if (!survey_can_adopt(&survey)) {
		*error = survey.problem;
		ret = -ENOTSUP;
	} else if (!dry_run) {
		ret = store(error);
	}
	if (as_json)
		adopt_print_json(ret	   ? "failed"
				 : dry_run ? "dry-run"
					   : "adopted",
				 &survey, survey_can_adopt(&survey) ? &survey.type : NULL,
				 ret ? error : NULL);
	else if (!ret && dry_run)
		say("Nothing was changed.");
	else if (!ret)
		say("Adopted as %s; 'aclhost list' shows its cards.", survey.type.name);
	return ret;
}

/* The BSP may be gone by now, or have moved. */
static const struct board_type *find_adopted(const char *given)
{
	const struct board_type *type = board_type_named(given);
	struct error ignored;
	struct path folder;

	if (type && type->from_file)
		return type;
	if (absolute_path(given, &folder, &ignored))
		return NULL;
	for_each_board_type(each)
		if (each->from_file && each->bsp && !strcmp(each->bsp, folder.name))
			return each;
	if (survey_take(&survey, given, &ignored) || !survey_can_adopt(&survey))
		return NULL;
	type = board_type_named(survey.type.name);
	return type && type->from_file ? type : NULL;
}

static int disown(const char *given, struct error *error)
{
	const struct board_type *found = find_adopted(given);
	struct board_type type;
	int ret = 0;

	if (!found)
		return error_set(error, ENOENT,
				 NEXT_STEP("give the NAME of a file %s", board_file_path("NAME")),
				 "'%.600s' is neither an adopted type nor the BSP of one", given);
	/* The table changes under way. */
	type = *found;
	type.bsp = NULL;
	if (!dry_run)
		ret = need_root(error) ?: change_host(found, error);
	if (as_json)
		adopt_print_json(ret	   ? "failed"
				 : dry_run ? "dry-run"
					   : "removed",
				 NULL, &type, ret ? error : NULL);
	else if (!ret)
		say(dry_run ? "Would remove %s." : "%s is no longer adopted.", type.name);
	return ret;
}

static int run(char *const *operands, struct error *error)
{
	return (removing ? disown : adopt)(operands[0], error);
}

const struct command adopt_command = {
	.name = "adopt",
	.operands = { "DIR" },
	.summary = "Drive another maker's card, from the facts in its BSP",
	.details = "DIR is the top folder of the vendor's BSP, for a card that is built on Intel's "
		   "a10_ref or s10_ref. Its board_env.xml, board_spec.xml files and driver's "
		   "headers are read as data, up to 64 KiB each, and nothing in it is run.\n"
		   "Every BAR, offset, version word and DMA constant is compared with the driver's. "
		   "A card with another register map is refused. Any other gets a board file in "
		   "/etc/aclhost, and is from then on driven like a card that aclhost knows.",
	.examples = "aclhost adopt --dry-run /opt/bsp/de10_pro\n"
		    "sudo aclhost adopt /opt/bsp/de10_pro\n"
		    "sudo aclhost adopt --remove de10_pro\n",
	.options = {
		{ "dry-run", NULL, "Only compare. This needs no root and no card.",
		  .flag = &dry_run },
		{ "yes", NULL, "Do not ask first.", .flag = &yes },
		{ "remove", NULL,
		  "Delete the board file, and give the cards back to the vendor's stack. DIR may "
		  "also be the name of the type.",
		  .flag = &removing },
		JSON_OPTION,
	},
	.run = run,
};
