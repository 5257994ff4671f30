// SPDX-License-Identifier: MIT
/* aclhost install */
#include <string.h>
#include <unistd.h>

#include "tools/cmd/install/package.h"
#include "tools/command.h"
#include "tools/install/host.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"
#include "tools/lib/registry.h"
#include "tools/lib/runtime_search.h"

static struct host_goal goal;
static const char *given_bsp, *given_to, *given_package, *given_runtime, *given_sdk;

static struct text runtimes;

static void report_runtimes(void)
{
	const bool older = ends_with(host_library().name, LIBRARY_14);
	struct text registered = { 0 };

	for_each_line(file, &runtimes) {
		struct runtime_release release = runtime_of(file.word);

		say("Found %s: %s.%s", runtime_title(release), file.word,
		    release.needs_mmd_14 && older ? " It needs " LIBRARY_14 ", which is registered."
						  : "");
		if (release.needs_mmd_14 && !older)
			warn_user(
				"%s does not load the library that --mmd 18.1 chose; 'aclhost install --mmd 14.1' serves every runtime",
				file.word);
	}
	runtimes_registered(&registered);
	if (!registered.size)
		say("No ICD file names Intel's runtime; give --runtime the " RUNTIME_LIBRARY
		    " of the SDK that compiled your images.");
	else if (!runtimes.size)
		say("Intel's runtime is registered, but its file was not found; name its SDK with --sdk.");
}

static void report(const struct host_types *types)
{
	static const char advice[] =
		"it stays until the aclhost module has such a board and root runs 'aclhost install' again";

	registry_warn(BOARDS_LEGACY, "", advice);
	for_each_line(folder, host_folders()) {
		registry_warn(folder.word, OWN_FCD, advice);
		say("Registered %s in %s.", goal.package, folder.word);
	}
	if (goal.sdk)
		say("Listed it for the aocl of %s.", goal.sdk);
	report_runtimes();
	if (goal.runtime)
		say("Registered %s with the OpenCL loader.", goal.runtime);
	for_each_board_type(type)
		if (board_type_bit(type) & goal.enable && type->flags & ACLHOST_BOARD_OPT_IN)
			say("The %s is opted in by a file in " MODPROBE_FOLDER ".", type->title);
	if (types->wrong_module)
		say("The loaded module is too old for this library; 'aclhost install' on the host replaces it.");
	else if (types->driven)
		say("The aclhost module drives boards here; test them with 'aclhost diagnose'.");
	else
		say("No board is ready here; see 'aclhost list'.");
}

/* A later SDK reads a list that we write in any case. */
static int find_sdk(struct error *error)
{
	static struct path sdk;
	int ret = absolute_path(given_sdk, &sdk, error);

	if (!ret && access(PATH("%s" SDK_COMMANDS, sdk.name), R_OK))
		return error_set(error, ENOENT, "name the folder that INTELFPGAOCLSDKROOT names",
				 "cannot read %.600s" SDK_COMMANDS ": %m", sdk.name);
	if (!ret && sdk_has_own_list(sdk.name)) {
		goal.sdk = sdk.name;
		goal.library = goal.library ?: LIBRARY_14;
	}
	return ret;
}

static int check_package(const char *package, struct error *error)
{
	if (geteuid() || (!path_is_exposed(PATH("%s" LIBRARY_FOLDER LIBRARY_18, package)) &&
			  !path_is_exposed(PATH("%s" LIBRARY_FOLDER LIBRARY_14, package))))
		return 0;
	return error_set(
		error, EPERM, "make the package as root, in a folder that only root can change",
		"another user can change %.600s, and so run code in every OpenCL program", package);
}

static int run(char *const *operands, struct error *error)
{
	static struct path package, runtime;
	struct host_types types;
	int ret;

	(void)operands;
	if (given_bsp)
		return package_make(given_bsp, given_to, goal.library, error);
	ret = find_package(given_package, &package, error) ?: check_package(package.name, error);
	if (!ret && given_sdk)
		ret = find_sdk(error);
	if (!ret && given_runtime) {
		ret = host_find_runtime(given_runtime, &runtime, error);
		goal.runtime = runtime.name;
	}
	ret = ret ?: host_open(error);
	if (ret)
		return ret;
	goal.package = package.name;
	runtimes_search(&runtimes, given_sdk);
	if (goal.runtime)
		runtimes_add(&runtimes, goal.runtime);
	goal.needs_14 = runtimes_need_mmd_14(&runtimes);
	ret = host_close(host_converge(&goal, &types, error), error);
	if (!ret)
		report(&types);
	return ret;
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
		   "the runtimes that it finds, and registers the library that they load. After "
		   "a run that fails, run it again to finish, or 'aclhost uninstall' to go back. "
		   "Without root, use --bsp, or name a folder of your own in ACL_BOARD_VENDOR_PATH.",
	.examples = "aclhost install --enable-520n\n"
		    "aclhost install --runtime /opt/intelFPGA_pro/19.1/hld/host/linux64/lib/libalteracl.so\n"
		    "aclhost install --bsp /opt/bsp/a10_ref --to ~/aclhost-a10\n",
	.options = {
		{ "enable", "TYPE",
		  "Drive this type of board too, from now on, although its register map is "
		  "inferred. 'aclhost list' names the type and the risk. It can be repeated.",
		  .parse = enable_type },
		{ "enable-520n", NULL,
		  "Drive the BittWare 520N too, from now on. Its register map is inferred. The "
		  "vendor's library also polls the core voltage (SmartVID) and aclhost does not; "
		  "the effect is unknown.",
		  .parse = enable_520n },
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
		/* The first release took this abbreviation, which --runtime would make ambiguous. */
		{ "r", NULL, "Short for --require-module.", .flag = &goal.require_module },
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
