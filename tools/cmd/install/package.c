// SPDX-License-Identifier: MIT
#include "tools/cmd/install/package.h"

#include <ftw.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/board_env.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"
#include "tools/lib/registry.h"
#include "tools/lib/runtime_search.h"

/* aocl does not probe the boards of an older package. */
#define OLDEST_VERSION "15.1"

struct job {
	struct bsp bsp;
	struct path own, to, package;
	struct path former_hardware; /* where an earlier run made its link lead */
	const char *library;
};

static int in_the_way(const char *path, struct error *error)
{
	return error_set(error, EEXIST, "move it, or choose a new folder",
			 "%.600s is in the way, as another package or a file of yours", path);
}

static int put_link(const char *path, const char *target, struct error *error)
{
	struct stat like = { .st_mode = S_IFLNK, .st_uid = geteuid(), .st_gid = getegid() };
	mode_t mode = file_status(path, NULL).st_mode;

	return mode && !S_ISLNK(mode) ? in_the_way(path, error)
				      : file_put(path, span_of(target), &like, error);
}

/* Whether an earlier run made it: a link to the entry of that name in the BSP of that time. */
static bool is_former_link(const struct job *job, const char *path)
{
	struct path target;

	file_status(path, &target);
	return *folder_of(target.name).name && !strcmp(basename(target.name), basename(path)) &&
	       starts_with(job->former_hardware.name, PATH("%s/", folder_of(target.name).name));
}

static int remove_former_links(const struct job *job, struct error *error)
{
	glob_t found;
	int ret = folder_list(job->package.name, "*", &found, error);

	for (size_t i = 0; !ret && i < found.gl_pathc; i++)
		if (!ends_with(found.gl_pathv[i], "/hardware") &&
		    is_former_link(job, found.gl_pathv[i]))
			ret = file_remove(found.gl_pathv[i], error);
	globfree(&found);
	return ret;
}

/*
 * The compiler also looks beside the hardware folder, for the BSP's IP and scripts. Without act,
 * this only looks for what is in the way.
 */
static int link_hardware(const struct job *job, bool act, struct error *error)
{
	struct path hardware = path_of("%s/hardware", job->package.name), target;
	glob_t found;
	int ret = folder_list(job->bsp.root.name, "[!.]*", &found, error);

	if (!ret && file_status(hardware.name, &target).st_mode && !*target.name)
		ret = in_the_way(hardware.name, error);
	for (size_t i = 0; !ret && i < found.gl_pathc; i++) {
		const char *entry = found.gl_pathv[i];
		struct path path = path_of("%s/%s", job->package.name, basename(entry));

		if (ends_with(entry, "/board_env.xml") || ends_with(entry, "/linux64") ||
		    ends_with(entry, "/hardware"))
			continue;
		if (act)
			ret = put_link(path.name, entry, error);
		else if (file_status(path.name, &target).st_mode &&
			 strcmp(target.name, entry) != 0 && !is_former_link(job, path.name))
			ret = in_the_way(path.name, error);
	}
	globfree(&found);
	if (ret || !act)
		return ret;
	return put_link(hardware.name, PATH("%s/%s", job->bsp.root.name, job->bsp.hardware.name),
			error);
}

/* The vendor's names lead to the chosen library; all else, to its like in our own package. */
static int link_software(const struct job *job, const char *part, const char *pattern,
			 struct error *error)
{
	struct path folder = path_of("%s/linux64/%s", job->package.name, part);
	glob_t found;
	int ret = folder_list(PATH("%s/linux64/%s", job->own.name, part), pattern, &found, error)
			  ?: folder_make(folder.name, NULL, error);

	for (size_t i = 0; !ret && i < found.gl_pathc; i++) {
		const char *name = basename(found.gl_pathv[i]);

		ret = put_link(PATH("%s/%s", folder.name, name),
			       vendor_library_types(name) ? job->library : found.gl_pathv[i],
			       error);
	}
	globfree(&found);
	return ret;
}

static int write_board_env(const struct job *job, struct error *error)
{
	const char *version = job->bsp.version.name, *library = job->library;
	struct text pattern, text = { 0 };
	int ret = file_read(PATH("%s/board_env.xml", job->own.name), &pattern, error);

	for_each_line(line, &pattern) {
		if (strstr(line.word, "<board_env "))
			text_print(&text, "<board_env version=\"%s\" name=\"aclhost\">\n",
				   strverscmp(version, OLDEST_VERSION) < 0 ? OLDEST_VERSION
									   : version);
		else if (strstr(line.word, "<hardware "))
			text_print(&text,
				   "  <hardware dir=\"hardware\" default=\"%s\"></hardware>\n",
				   job->bsp.variant.name);
		else if (strstr(line.word, "<mmdlib>"))
			text_print(&text, "    <mmdlib>%%b/linux64/lib/%s</mmdlib>\n", library);
		else if (strstr(line.word, "<linklibs>"))
			text_print(&text, "    <linklibs>-l:%s</linklibs>\n", library);
		else
			text_add(&text, line.raw);
	}
	return ret ?: file_write(PATH("%s/board_env.xml", job->package.name), &text, error);
}

static void print_modulefile(const char *to, struct text *text)
{
	char word[2 * PATH_MAX + 1];
	size_t used = 0;

	for (const char *next = to; *next; next++) {
		if (strchr(" \"$;[]{}\\", *next))
			word[used++] = '\\';
		word[used++] = *next;
	}
	word[used] = '\0';
	text_print(text,
		   "#%%Module1.0\n"
		   "module-whatis \"aclhost in place of one vendor BSP's library\"\n"
		   "setenv " PACKAGE_VARIABLE " %1$s/aclhost\n"
		   "setenv " BOARDS_VARIABLE " %1$s/fcd\n"
		   "prepend-path LD_LIBRARY_PATH %1$s/aclhost/linux64/lib\n"
		   "setenv " LIST_18_VARIABLE " %1$s/fcd\n",
		   word);
}

/*
 * One that is there is kept, with whatever the user has added, if it has all our lines. That of the
 * first release lacks one, and gains it.
 */
static int write_modulefile(const struct job *job, bool act, struct error *error)
{
	struct path path = path_of("%s/modulefile", job->to.name);
	bool exists = file_status(path.name, NULL).st_mode;
	struct text text = { 0 }, now;
	int ret = file_read(path.name, &now, error);

	print_modulefile(job->to.name, &text);
	for_each_line(line, &text) {
		if (ret || text_has(&now, line.word))
			continue;
		if (exists && !starts_with(line.word, "setenv " LIST_18_VARIABLE " "))
			return in_the_way(path.name, error);
		text_add(&now, line.raw);
	}
	return ret || !act ? ret : file_write(path.name, &now, error);
}

/* Ours goes first, so that uninstall, which has no record of this, leaves the rest as it was. */
static int list_first(const struct job *job, const char *name, const char *own,
		      bool (*is_own)(const char *), struct error *error)
{
	struct path path = path_of("%s/fcd/%s", job->to.name, name);
	struct text now, text = { 0 };
	int ret = file_read(path.name, &now, error);

	text_print(&text, "%s\n", own);
	for_each_line(line, &now)
		if (!is_own(line.word))
			text_add(&text, line.raw);
	return ret ?: file_write(path.name, &text, error);
}

static int find_file(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)walk;
	return type != FTW_D && !strstr(basename(path), LIBRARY_18 ".aclhost-");
}

static int check_places(const struct job *job, struct error *error)
{
	const char *root = job->bsp.root.name, *package = job->package.name;
	struct path mark;

	if (!access(PATH("%s" LIBRARY_FOLDER LIBRARY_18, root), F_OK))
		return error_set(error, EINVAL, "name the vendor's BSP",
				 "%.600s is aclhost's package", root);
	if (access(PATH("%s/%s/.", root, job->bsp.hardware.name), R_OK))
		return error_set(error, ENOENT, "install the BSP's hardware files",
				 "cannot read %.400s/%.200s: %m", root, job->bsp.hardware.name);
	if (strpbrk(job->to.name, ":,"))
		return error_set(error, EINVAL, "choose another folder",
				 "search paths and aocl split '%.600s' at ':' or ','",
				 job->to.name);
	if (!strcmp(job->to.name, root))
		return in_the_way(root, error);
	/* This link is made first, and tells a package of ours. Any other must hold no file. */
	file_status(PATH("%s" LIBRARY_FOLDER LIBRARY_18, package), &mark);
	if (!strcmp(package, job->own.name) ||
	    (*mark.name != '/' && nftw(package, find_file, 8, FTW_PHYS) > 0))
		return in_the_way(package, error);
	return link_hardware(job, false, error) ?: write_modulefile(job, false, error);
}

static int make(const struct job *job, struct error *error)
{
	int ret = link_software(job, "lib", LIBRARY_18, error);

	ret = ret ?: link_software(job, "lib", "[!.]*", error);
	ret = ret ?: link_software(job, "libexec", "[!.]*", error);
	ret = ret ?: remove_former_links(job, error);
	ret = ret ?: link_hardware(job, true, error);
	ret = ret ?: write_board_env(job, error);
	ret = ret ?: folder_make(PATH("%s/fcd", job->to.name), NULL, error);
	ret = ret
		      ?: list_first(job, OWN_FCD,
				    PATH("%s" LIBRARY_FOLDER "%s", job->package.name, job->library),
				    is_own_library, error);
	ret = ret ?: list_first(job, PACKAGE_LIST, job->package.name, is_own_package, error);
	return ret ?: write_modulefile(job, true, error);
}

/* The version does not tell the Standard edition. An SDK keeps its own BSPs in board/. */
static const char *library_for(const struct bsp *bsp)
{
	struct text runtimes = { 0 };

	runtimes_search(&runtimes, PATH("%s/../..", bsp->root.name));
	if (strverscmp(bsp->version.name, "18.1") < 0 || runtimes_need_mmd_14(&runtimes))
		return LIBRARY_14;
	return LIBRARY_18;
}

int package_make(const char *bsp, const char *to, const char *library, struct error *error)
{
	struct job job;
	int ret = find_package(NULL, &job.own, error) ?: bsp_read(&job.bsp, bsp, error);

	ret = ret ?: absolute_path(to, &job.to, error);
	if (ret)
		return ret;
	job.package = path_of("%s/aclhost", job.to.name);
	job.library = library ?: library_for(&job.bsp);
	file_status(PATH("%s/hardware", job.package.name), &job.former_hardware);
	ret = check_places(&job, error) ?: make(&job, error);
	if (ret)
		return ret;
	if (*job.bsp.flaw.cause)
		warn_user("the BSP's board_env.xml was read only up to %s", job.bsp.flaw.cause);
	if (!job.bsp.types)
		warn_user("%s is not a BSP that aclhost knows; its boards may not work",
			  job.bsp.root.name);
	registry_warn(PATH("%s/fcd", job.to.name), OWN_FCD, "remove that line");
	registry_warn(BOARDS_LEGACY, "",
		      "the runtime always reads it; have root run 'aclhost install'");
	say("Made %s with %s. Use it with 'module load %s/modulefile'.", job.package.name,
	    job.library, job.to.name);
	return 0;
}
