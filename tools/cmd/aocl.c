// SPDX-License-Identifier: MIT
/* The package's libexec entries are links to this program. aocl passes them fixed arguments. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "tools/command.h"
#include "tools/lib/board_env.h"
#include "tools/lib/registry.h"

static char *words[7] = { "aclhost" };
static int word_count = 1;

static void add(const char *word)
{
	words[word_count++] = (char *)word;
}

/* The one whose entry was started: ROOT/linux64/libexec/ENTRY. */
static const char *package(void)
{
	g_autofree char *folder = g_path_get_dirname((const char *)getauxval(AT_EXECFN));
	g_autofree char *root = g_build_filename(folder, "../..", NULL);

	return g_intern_string(root);
}

static int usage(const char *synopsis)
{
	struct error error;

	error_report(error_set(&error, EINVAL, NULL, "usage: %s", synopsis), &error);
	return EXIT_USAGE;
}

static int diagnose(int count, char **given)
{
	bool probe = count && !strcmp(given[0], "-probe");

	if (count > probe + 1)
		return usage("diagnose [-probe] [BOARD]");
	add("diagnose");
	if (probe)
		add("--probe");
	if (count > probe)
		add(given[probe]);
	return 0;
}

/* The aocx holds the fpga.bin, and the board name that we check. */
static int program(int count, char **given)
{
	if (count != 3)
		return usage("program BOARD FPGA.BIN AOCX");
	add("program");
	add("--");
	add(given[0]);
	add(given[2]);
	return 0;
}

/* The vendor's entry asks nothing, so neither do we where the checks leave no doubt. */
static int flash(int count, char **given)
{
	if (count != 2)
		return usage("flash BOARD FPGA.BIN");
	add("flash");
	add("--trust-kit");
	add("--");
	add(given[0]);
	add(given[1]);
	return 0;
}

static int initialize(int count, char **given)
{
	g_autofree char *root = NULL, *image = NULL;
	struct error error;

	if (count != 2)
		return usage("initialize BOARD VARIANT");
	if (error_report(path_resolve(package(), &root, &error)
				 ?: board_env_base_image(root, given[1], &image, &error),
			 &error))
		return EXIT_FAILURE;
	add("program");
	add("--any-board-name");
	add("--");
	add(given[0]);
	add(g_intern_string(image));
	return 0;
}

/* Whether the package that aocl is installing names the older library. */
static bool aocl_registers_14(void)
{
	g_autofree char *path =
		g_build_filename(getenv(PACKAGE_VARIABLE) ?: package(), "board_env.xml", NULL);
	g_autofree char *xml = file_text(path);

	return strstr(xml, LIBRARY_14 "</mmdlib>");
}

/* aocl 17.1 writes the .fcd from board_env.xml after we have run, unless we fail. */
static int stop_old_aocl(void)
{
	g_autofree char *own = NULL;
	struct error error;

	error_report(
		package_find(NULL, &own, &error)
			?: error_set(&error, EINVAL,
				     NEXT_STEP("run 'aocl install %s" PACKAGE_14 "'", own),
				     "aocl would register a library that is too new for this SDK"),
		&error);
	return EXIT_FAILURE;
}

/* aocl passes its own arguments on to these two, a path and -f, and has dealt with them. */
static int install(int count, char **given)
{
	const char *sdk = getenv("INTELFPGAOCLSDKROOT");
	bool old_sdk = sdk && sdk_has_own_list(sdk);

	(void)count, (void)given;
	if (old_sdk && !aocl_registers_14())
		return stop_old_aocl();
	add("install");
	add("--package");
	add(package());
	if (old_sdk) {
		add("--sdk");
		add(sdk);
	}
	return 0;
}

static int uninstall(int count, char **given)
{
	(void)count, (void)given;
	add("uninstall");
	return 0;
}

static const struct {
	const char *name;
	int (*translate)(int count, char **given);
} entries[] = {
	{ "diagnose", diagnose },     { "program", program }, { "flash", flash },
	{ "initialize", initialize }, { "install", install }, { "uninstall", uninstall },
};

int aocl_translate(int *argc, char ***argv)
{
	for (size_t i = 0; *argc && i < ARRAY_SIZE(entries); i++) {
		char **given = *argv + 1;
		int status;

		if (strcmp(basename(**argv), entries[i].name) != 0)
			continue;
		/* Asking for help must not install or remove anything. */
		if (*given && (!strcmp(*given, "--help") || !strcmp(*given, "-h"))) {
			add(entries[i].translate == initialize ? "program" : entries[i].name);
			add("--help");
			status = 0;
		} else {
			status = entries[i].translate(*argc - 1, given);
		}
		*argc = word_count;
		*argv = words;
		return status;
	}
	return 0;
}
