// SPDX-License-Identifier: MIT
/* aclhost install */
#include <string.h>
#include <unistd.h>

#include "tools/cmd/install/next_step.h"
#include "tools/cmd/install/package.h"
#include "tools/command.h"
#include "tools/install/host.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"
#include "tools/lib/runtime_search.h"
#include "tools/lib/unbound.h"

extern const struct command adopt_command;

static struct host_goal goal;
static bool yes;
static const char *given_bsp, *given_to, *given_package, *given_runtime, *given_sdk;

static void report_runtimes(char *const *runtimes)
{
	const bool older = g_str_has_suffix(host_library(), LIBRARY_14);

	for_each_string(file, runtimes) {
		struct runtime_release release = runtime_of(file);

		say("Found %s: %s.%s", runtime_title(release), file,
		    release.needs_mmd_14 && older ? " It needs " LIBRARY_14 ", which is registered."
						  : "");
		if (release.needs_mmd_14 && !older)
			warn_user(
				"%s does not load the library that --mmd 18.1 chose; 'aclhost install --mmd 14.1' serves every runtime",
				file);
	}
}

static bool needs_opt_in(const struct board_type *type)
{
	return type->flags & (ACLHOST_BOARD_OPT_IN | ACLHOST_BOARD_PROGRAM_OPT_IN);
}

/* A script that gives --enable has made its choice. */
static int confirm_opt_ins(struct error *error)
{
	int ret = 0;

	for_each_board_type(type)
		if (!ret && board_type_bit(type) & goal.enable && !module_enables(type, false))
			ret = confirm(line_format("With this opt-in, the %s %s.", type->title,
						  opt_in_risk(type).text)
					      .text,
				      yes || !has_terminal(), error);
	return ret;
}

static void report(char *const *runtimes)
{
	static const char advice[] =
		"it stays until the aclhost module has such a board and root runs 'aclhost install' again";

	registry_warn(BOARDS_LEGACY, "", advice);
	for_each_string(folder, host_folders()) {
		registry_warn(folder, OWN_FCD, advice);
		say("Registered %s in %s.", goal.package, folder);
	}
	if (goal.sdk)
		say("Listed it for the aocl of %s.", goal.sdk);
	report_runtimes(runtimes);
	if (goal.runtime)
		say("Registered %s with the OpenCL loader.", goal.runtime);
	for_each_board_type(type)
		if (board_type_bit(type) & goal.enable && needs_opt_in(type))
			say("The %s is opted in by a file in " MODPROBE_FOLDER ".", type->title);
}

/* adopt shows what it has found, asks, and ends with the next step. */
static int finish(struct error *error)
{
	const char *bsp = has_terminal() && !geteuid() && !goal.no_module ? bsp_to_adopt() : NULL;
	int ret = -ECANCELED;

	if (bsp) {
		say("A card here needs adopting, and its BSP is %s.", bsp);
		ret = adopt_command.run((char *[]){ (char *)bsp, NULL }, error);
	}
	if (ret != -ECANCELED)
		return ret;
	next_step_print(given_sdk);
	return 0;
}

/* A later SDK reads a list that we write in any case. */
static int find_sdk(struct error *error)
{
	g_autofree char *sdk = NULL, *commands = NULL, *runtime = NULL;
	int ret = path_resolve(given_sdk, &sdk, error);

	if (ret)
		return ret;
	commands = g_strconcat(sdk, SDK_COMMANDS, NULL);
	if (access(commands, R_OK))
		return error_set(error, ENOENT, "name the folder that INTELFPGAOCLSDKROOT names",
				 "cannot read %s: %m", commands);
	runtime = g_strconcat(sdk, RUNTIME_IN_SDK, NULL);
	goal.sdk_runtime = g_intern_string(runtime);
	if (sdk_has_own_list(sdk)) {
		goal.sdk = g_intern_string(sdk);
		goal.library = goal.library ?: LIBRARY_14;
	}
	return 0;
}

static int check_package(const char *package, struct error *error)
{
	g_autofree char *newer = g_strconcat(package, LIBRARY_FOLDER LIBRARY_18, NULL);
	g_autofree char *older = g_strconcat(package, LIBRARY_FOLDER LIBRARY_14, NULL);

	if (geteuid() || (!path_is_exposed(newer) && !path_is_exposed(older)))
		return 0;
	return error_set(
		error, EPERM, "make the package as root, in a folder that only root can change",
		"another user can change %s, and so run code in every OpenCL program", package);
}

static int run(char *const *operands, struct error *error)
{
	g_autofree char *package = NULL, *runtime = NULL;
	g_auto(GStrv) runtimes = NULL;
	struct host_types types;
	int ret;

	(void)operands;
	if (given_bsp)
		return package_make(given_bsp, given_to, goal.library, error);
	ret = package_find(given_package, &package, error) ?: check_package(package, error);
	if (!ret && given_sdk)
		ret = find_sdk(error);
	if (!ret && given_runtime)
		ret = host_find_runtime(given_runtime, &runtime, error);
	ret = ret ?: confirm_opt_ins(error) ?: host_open(error);
	if (ret)
		return ret;
	runtimes = runtimes_find(given_sdk, runtime);
	goal.package = g_intern_string(package);
	goal.runtime = g_intern_string(runtime);
	goal.runtimes = runtimes;
	goal.needs_14 = runtimes_want_mmd_14(runtimes);
	ret = host_close(host_apply(&goal, &types, error), error);
	if (ret)
		return ret;
	report(runtimes);
	return finish(error);
}

static int set_interface(const char *value, struct error *error)
{
	if (!strcmp(value, "18.1"))
		goal.library = LIBRARY_18;
	else if (!strcmp(value, "14.1"))
		goal.library = LIBRARY_14;
	else
		return error_set(error, EINVAL, NULL, "--mmd is 18.1 or 14.1, not '%.64s'", value);
	return 0;
}

static int enable_type(const char *name, struct error *error)
{
	const struct board_type *type = board_type_named(name);

	if (!type || type->flags & ACLHOST_BOARD_REFUSED)
		return error_set(error, EINVAL,
				 NEXT_STEP("give one of %s", board_type_names().text),
				 "there is no type of board '%.64s'", name);
	goal.enable |= board_type_bit(type);
	return 0;
}

static int enable_520n(const char *value, struct error *error)
{
	(void)value;
	return enable_type("520n", error);
}

static int check_usage(char *const *operands, struct error *error)
{
	(void)operands;
	if (!given_bsp != !given_to)
		return error_set(error, EINVAL, "give both", "--bsp and --to go together");
	if (given_bsp &&
	    (goal.enable || goal.require_module || given_package || given_runtime || given_sdk))
		return error_set(error, EINVAL, "give it only --to and --mmd",
				 "--bsp changes nothing on the host");
	if (goal.force && !given_runtime)
		return error_set(error, EINVAL, "give both, or neither",
				 "--force is for --runtime");
	if (goal.no_module && goal.require_module)
		return error_set(error, EINVAL, NULL,
				 "give --no-module or --require-module, not both");
	return 0;
}

const struct command install_command = {
	.name = "install",
	.summary = "Register the library with Intel's runtime and aocl",
	.details = "Loads the module, in place of an idle one that is too old, and sets the "
		   "vendor's module and library aside for the "
		   "boards that it then has. What was set aside for other boards comes back. It names "
		   "the runtimes that it finds, and registers the library that they load. It ends with the next step, and at a terminal offers to adopt a card that needs it. After "
		   "a run that fails, run it again to finish, or 'aclhost uninstall' to go back. "
		   "Without root, use --bsp, or name a folder of your own in ACL_BOARD_VENDOR_PATH.",
	.examples = "aclhost install\n"
		    "aclhost install --enable 520n\n"
		    "aclhost install --runtime /opt/intelFPGA_pro/19.1/hld/host/linux64/lib/libalteracl.so\n"
		    "aclhost install --bsp /opt/bsp/a10_ref --to ~/aclhost-a10\n",
	.options = {
		{ "enable", "TYPE",
		  "Accept this type of board's risk from now on: an inferred register map, or for an "
		  "adopted 520N, partial reconfiguration. It states the risk, and asks at a terminal. It can be repeated.",
		  .parse = enable_type },
		{ "enable-520n", NULL, "The same as --enable 520n.", .parse = enable_520n },
		{ "yes", NULL, "Do not ask before an opt-in.", .flag = &yes },
		{ "mmd", "18.1|14.1",
		  "The library's interface. Without this, it is 14.1 if a runtime here needs that.",
		  .parse = set_interface },
		{ "runtime", "LIBRARY",
		  "Also write the ICD file for this libalteracl.so, which is Intel's runtime. "
		  "It must be able to read the boards' designs.",
		  .text = &given_runtime },
		{ "force", NULL, "Register that runtime, whatever designs the boards have.",
		  .flag = &goal.force },
		{ "sdk", "DIR",
		  "Serve this SDK's runtime too, and list the package in the SDK if it keeps a list "
		  "of its own, as 17.1 does.",
		  .text = &given_sdk },
		{ "no-module", NULL, "Load and unload nothing.", .flag = &goal.no_module },
		{ "require-module", NULL, "Fail without the module, even if there is no board.",
		  .flag = &goal.require_module },
		{ "package", "DIR", "Register a package that --bsp made.", .text = &given_package },
		{ "bsp", "DIR",
		  "Only make a package, an .fcd and an environment module for this vendor BSP. "
		  "It needs --to, and no root.",
		  .text = &given_bsp },
		{ "to", "DIR", "Where --bsp puts what it makes.", .text = &given_to },
	},
	.check_usage = check_usage,
	.run = run,
};
