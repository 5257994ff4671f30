// SPDX-License-Identifier: MIT
#include "tools/lib/registry.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "tools/lib/paths.h"
#include "tools/lib/say.h"
#include "tools/lib/vendor.h"

const char *const *registry_folders(void)
{
	static const char *folders[3];
	const char *given = getenv(BOARDS_VARIABLE);
	bool replaced = given && *given;

	folders[0] = replaced ? given : BOARDS_DEFAULT;
	folders[1] = replaced || access(BOARDS_ONEAPI, F_OK) ? NULL : BOARDS_ONEAPI;
	return folders;
}

/* Unlike /proc/self/exe, AT_EXECFN works in a bare chroot. */
int find_package(const char *given, struct path *package, struct error *error)
{
	char program[PATH_MAX];
	int ret;

	if (!realpath((const char *)getauxval(AT_EXECFN), program))
		return file_error("find", "this program", error);
	ret = absolute_path(given ?: PATH("%s/../lib/aclhost", folder_of(program).name), package,
			    error);
	if (!ret && access(PATH("%s" LIBRARY_FOLDER LIBRARY_18, package->name), R_OK))
		return error_set(error, ENOENT, "install aclhost again",
				 "cannot read aclhost's library in %.600s: %m", package->name);
	return ret;
}

/* By the file that it leads to, since the vendor's names can be links to ours. */
bool is_own_library(const char *path)
{
	char real[PATH_MAX];
	const char *name = basename(*path == '/' && realpath(path, real) ? real : path);

	return !strcmp(name, LIBRARY_18) || !strcmp(name, LIBRARY_14);
}

/* The name also tells one that has been deleted. */
bool is_own_package(const char *root)
{
	return *root && (ends_with(root, "/aclhost") || ends_with(root, "/aclhost/") ||
			 ends_with(root, "/aclhost" PACKAGE_14) ||
			 !access(PATH("%s" LIBRARY_FOLDER LIBRARY_18, root), F_OK));
}

/* Later SDKs leave the list to another of their modules. */
bool sdk_has_own_list(const char *sdk)
{
	struct error ignored;
	struct text source;

	file_read(PATH("%s" SDK_COMMANDS, sdk), &source, &ignored);
	return strstr(source.data, "/" PACKAGE_LIST "\"");
}

void registry_warn(const char *folder, const char *except, const char *advice)
{
	struct error ignored;
	struct text text;
	glob_t found;

	folder_list(folder, "*.fcd", &found, &ignored);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (!strcmp(basename(found.gl_pathv[i]), except))
			continue;
		file_read(found.gl_pathv[i], &text, &ignored);
		for_each_line(line, &text)
			if (is_own_library(line.word) || vendor_library_types(basename(line.word)))
				warn_user("%s still names %s; %s", found.gl_pathv[i], line.word,
					  advice);
	}
	globfree(&found);
}
