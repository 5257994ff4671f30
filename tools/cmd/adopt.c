// SPDX-License-Identifier: MIT
/* aclhost adopt */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "tools/bsp/assessment.h"
#include "tools/cmd/install/next_step.h"
#include "tools/command.h"
#include "tools/install/host.h"
#include "tools/lib/board_file.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"

static bool dry_run, yes, removing;

/* As text, since many readers of JSON lose the low bits of a large number. */
static void json_hex(const char *key, bool known, uint64_t number)
{
	json_text(key, known ? line_format("0x%" PRIx64, number).text : NULL);
}

static void print_constant(const struct constant *constant)
{
	json_object(NULL);
	json_text("name", constant->name);
	json_text("outcome", constant->outcome == OUTCOME_NOT_FOUND
				     ? "not-found"
				     : outcome_name(constant->outcome));
	json_hex("theirs", constant->theirs.state == VALUE_KNOWN, constant->theirs.number);
	json_hex("ours", true, constant->ours);
	json_bool("refuses", constant->refuses);
	json_text("effect", constant->effect);
	json_end();
}

static void print_variant(const struct variant *variant)
{
	json_object(NULL);
	json_text("name", variant->name);
	json_text("device_model", variant->device);
	json_number("memory_bytes", (int64_t)variant->memory_size);
	json_end();
}

static void print_type(const struct board_type *type)
{
	g_autofree char *text = type ? board_file_format(type) : NULL;
	g_auto(GStrv) lines = lines_of(text ?: "");

	json_text("type", type ? type->name : NULL);
	json_text("file", type ? board_file_path(type->name) : NULL);
	json_array("lines");
	for_each_string(line, lines)
		json_text(NULL, line);
	json_end();
}

/* Each pointer may be NULL. */
static void print_json(const char *result, const struct assessment *found,
		       const struct board_type *type, const struct error *problem)
{
	json_object(NULL);
	json_text("result", result);
	json_text("verdict", found ? verdict_name(found->verdict) : NULL);
	json_text("bsp", found ? found->env.root : NULL);
	json_text("header", found ? found->header_path : NULL);
	json_array("variants");
	for (size_t i = 0; found && i < found->variant_count; i++)
		print_variant(&found->variants[i]);
	json_end();
	json_array("constants");
	for (size_t i = 0; found && i < found->comparison.count; i++)
		print_constant(&found->comparison.constants[i]);
	json_end();
	json_array("remarks");
	for (size_t i = 0; found && i < found->remarks->len; i++)
		json_text(NULL, found->remarks->pdata[i]);
	json_end();
	print_type(type);
	json_problem("problem", problem);
	json_end();
}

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

static char *warning_for(const struct assessment *found)
{
	if (found->type.flags & ACLHOST_BOARD_OPT_IN)
		return g_strdup_printf(
			"The register map is UNVERIFIED, so the driver takes the card only after 'aclhost install --enable %s'.",
			found->type.name);
	return g_strdup_printf(
		"%sOnce aclhost is installed, its driver writes to every such card here, and the vendor's module and library are set aside.",
		found->verdict == VERDICT_UNVERIFIED
			? "The register map is UNVERIFIED, and a wrong one can hang the host. "
			: "");
}

static int store(const struct assessment *found, struct error *error)
{
	g_autofree char *warning = warning_for(found);

	fflush(stdout);
	return need_root(error) ?: confirm(warning, yes, error) ?: change_host(&found->type, error);
}

/* The key "result" of the JSON. */
static const char *result_name(int ret, const char *done)
{
	if (ret)
		return "failed";
	return dry_run ? "dry-run" : done;
}

static int act_on(const struct assessment *found, struct error *error)
{
	const struct board_type *type = assessment_allows(found) ? &found->type : NULL;
	int ret = 0;

	if (!as_json)
		assessment_print(found, dry_run, stdout);
	if (!type) {
		*error = found->problem;
		ret = -ENOTSUP;
	} else if (!dry_run) {
		ret = store(found, error);
	}
	if (as_json)
		print_json(result_name(ret, "adopted"), found, type, ret ? error : NULL);
	else if (!ret && dry_run)
		say("Nothing was changed.");
	else if (!ret)
		say("Adopted as %s, in %s.", type->name, board_file_path(type->name));
	if (!ret && !dry_run && !as_json && *host_library())
		next_step_print(NULL);
	return ret;
}

static int adopt(const char *folder, struct error *error)
{
	struct assessment found;
	int ret = bsp_assess(&found, folder, error) ?: act_on(&found, error);

	assessment_clear(&found);
	return ret;
}

/* The BSP may be gone by now, or have moved. */
static const struct board_type *find_adopted(const char *given)
{
	const struct board_type *type = board_type_named(given);
	g_autofree char *folder = NULL;
	struct assessment found;
	struct error ignored;

	if (type && type->from_file)
		return type;
	if (path_resolve(given, &folder, &ignored))
		return NULL;
	for_each_board_type(each)
		if (each->from_file && !g_strcmp0(each->bsp, folder))
			return each;
	if (!bsp_assess(&found, given, &ignored) && assessment_allows(&found))
		type = board_type_named(found.type.name);
	assessment_clear(&found);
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
				 "'%s' is neither an adopted type nor the BSP of one", given);
	/* The table changes under way. */
	type = *found;
	type.bsp = NULL;
	if (!dry_run)
		ret = need_root(error) ?: change_host(found, error);
	if (as_json)
		print_json(result_name(ret, "removed"), NULL, &type, ret ? error : NULL);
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
		   "headers are read as data, and nothing in it is run.\n"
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
