// SPDX-License-Identifier: MIT
/* The variables that change what the runtime or our library does. */
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "tools/cmd/doctor/child.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/registry.h"

/* Jobs do run in this compiler mode, if their design is on the board already. */
#define PRELOADED_MODE 3

static void add_variable(enum severity severity, enum finding_id id, const char *name,
			 const char *effect)
{
	finding_add(severity, id, NEXT_STEP("unset %s", name), "%s=%s: %s", name, getenv(name),
		    effect);
}

/* The name under which a setting is made. The runtime prefers the newer, even an empty one. */
static const char *setting(const char *newer, const char *older)
{
	if (getenv(newer))
		return newer;
	return getenv(older) ? older : NULL;
}

#define SETTING(stem) setting(stem "_INTELFPGA", stem "_ALTERA")

static void check_compiler_mode(void)
{
	static const char *const effects[] = {
		[1] = "the runtime starts the offline compiler on a program made from source, which ends in CL_BUILD_PROGRAM_FAILURE (-11), and it programs no board",
		[2] = "the runtime looks for a cached binary of a program made from source, and without one gives CL_BUILD_PROGRAM_FAILURE (-11) and no log",
		[PRELOADED_MODE] =
			"the runtime neither checks nor loads the aocx, and knows only the kernels already on the board; any other gives CL_INVALID_KERNEL_NAME (-46), \"not built for any devices\"",
	};
	const char *name = SETTING("CL_CONTEXT_COMPILER_MODE");
	const char *value = name ? getenv(name) : NULL;
	char *end;
	long mode;

	if (!value)
		return;
	mode = strtol(value, &end, 10);
	if (end == value || *end || mode < 0 || mode >= (long)ARRAY_SIZE(effects))
		add_variable(
			PROBLEM, ID_ENV_COMPILER_MODE, name,
			"this is no mode for a board; clCreateContext gives CL_INVALID_VALUE (-30) for one that the runtime does not know");
	else if (mode)
		finding_add(
			mode == PRELOADED_MODE ? WARNING : PROBLEM, ID_ENV_COMPILER_MODE,
			NEXT_STEP(
				"unset %s%s", name,
				mode == PRELOADED_MODE
					? ", or first load the aocx with 'aclhost program BOARD FILE.aocx'"
					: ", and load an aocx with clCreateProgramWithBinary"),
			"%s=%ld: %s", name, mode, effects[mode]);
}

const char *preloaded_by(void)
{
	const char *name = SETTING("CL_CONTEXT_COMPILER_MODE");
	const char *value = name ? getenv(name) : NULL;

	return value && strtol(value, NULL, 10) == PRELOADED_MODE ? name : NULL;
}

static void check_other_devices(void)
{
	const char *offline = SETTING("CL_CONTEXT_OFFLINE_DEVICE");
	const char *const simulators[] = {
		SETTING("CL_CONTEXT_MPSIM_DEVICE"),
		SETTING("CL_CONTEXT_MSIM_DEVICE"),
		getenv("INTELFPGA_SIM_DEVICE_SPEC_DIR") ? "INTELFPGA_SIM_DEVICE_SPEC_DIR" : NULL,
	};
	const char *const emulators[] = { "CL_CONTEXT_EMULATOR_DEVICE_INTELFPGA",
					  "CL_CONTEXT_EMULATOR_DEVICE_ALTERA" };

	if (offline && variable(offline))
		add_variable(PROBLEM, ID_ENV_OFFLINE_DEVICE, offline,
			     *variable(offline) == '+'
				     ? "the runtime adds a dummy device, and aborts when it is used"
				     : "the runtime shows one dummy device and hides the boards");
	for (size_t i = 0; i < ARRAY_SIZE(simulators); i++)
		if (simulators[i])
			add_variable(
				PROBLEM, ID_ENV_SIMULATOR, simulators[i],
				"the simulator replaces every board, and without its library the platform vanishes");
	for (size_t i = 0; i < ARRAY_SIZE(emulators); i++)
		if (getenv(emulators[i]))
			add_variable(
				WARNING, ID_ENV_EMULATOR, emulators[i],
				"aocl refuses commands for boards, and runtimes older than 2022 may show the emulator in their place");
}

static void check_preload(struct software *software)
{
	const char *source = variable("LD_PRELOAD") ? "LD_PRELOAD" : "/etc/ld.so.preload";
	g_autofree char *origin = g_strconcat("preloaded by ", source, NULL);
	const void *call = dlsym(RTLD_DEFAULT, "aocl_mmd_get_offline_info");

	/* What is preloaded into programs is preloaded into us. */
	if (call)
		check_linked_library(software, file_at(call), ID_ENV_PRELOAD, origin,
				     NEXT_STEP("take it out of %s", source));
}

void check_variables(struct software *software)
{
	const char *skip = "ACL_PCIE_PROGRAM_SKIP_BOARDNAME_CHECK";
	const char *folder = getenv(BOARDS_VARIABLE);

	check_compiler_mode();
	check_other_devices();
	if (getenv(skip))
		add_variable(
			WARNING, ID_ENV_SKIP_BOARD_CHECK, skip,
			"the runtime no longer refuses an aocx that was built for another board");
	/* A folder that cannot be read has its finding among those of the .fcd files. */
	if (folder && *folder != '/' && !access(folder, F_OK))
		add_variable(WARNING, ID_ENV_BOARD_PATH, BOARDS_VARIABLE,
			     "this replaces " BOARDS_DEFAULT ", and is no absolute path");
	else if (folder)
		note_add(ID_ENV_BOARD_PATH, BOARDS_VARIABLE "=%s replaces " BOARDS_DEFAULT ".",
			 folder);
	check_preload(software);
}
