// SPDX-License-Identifier: MIT
#include "tools/cmd/install/package.h"

#include <ftw.h>
#include <string.h>
#include <unistd.h>

#include "tools/install/lines.h"
#include "tools/lib/board_env.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"
#include "tools/lib/runtime_search.h"

/* aocl does not probe the boards of an older package. */
#define OLDEST_VERSION "15.1"

struct job {
	const struct board_env *bsp;
	const char *own, *to, *package, *library;
	const char *former_hardware; /* where an earlier run made its link lead */
};

/* These paths are few, and last until exit. */
static const char *path_in(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_intern_string(path);
}

/* Empty if it is no link. */
static const char *target_of(const char *path)
{
	g_autofree char *target = g_file_read_link(path, NULL);

	return g_intern_string(target ?: "");
}

static int in_the_way(const char *path, struct error *error)
{
	return error_set(error, EEXIST, "move it, or choose a new folder",
			 "%s is in the way, as another package or a file of yours", path);
}

static int put_link(const char *path, const char *target, struct error *error)
{
	return file_mode(path) && !*target_of(path) ? in_the_way(path, error)
						    : file_link(path, target, error);
}

/* Whether an earlier run made it: a link to the entry of that name in the BSP of that time. */
static bool is_former_link(const struct job *job, const char *path)
{
	const char *target = target_of(path), *name = basename(target);

	return name - target > 1 && !strcmp(name, basename(path)) &&
	       !strncmp(job->former_hardware, target, (size_t)(name - target));
}

static int remove_former_links(const struct job *job, struct error *error)
{
	g_auto(GStrv) found = NULL;
	int ret = folder_read(job->package, "*", &found, error);

	for_each_string(path, found)
		if (!ret && strcmp(basename(path), "hardware") != 0 && is_former_link(job, path))
			ret = file_remove(path, error);
	return ret;
}

/* The compiler also looks beside the hardware folder, for the BSP's IP and scripts. */
static bool is_linked_by_name(const char *entry)
{
	static const char *const others[] = { "board_env.xml", "linux64", "hardware", NULL };

	return !g_strv_contains(others, basename(entry));
}

static int check_hardware_links(const struct job *job, char *const *entries, struct error *error)
{
	const char *hardware = path_in(job->package, "hardware");

	if (file_mode(hardware) && !*target_of(hardware))
		return in_the_way(hardware, error);
	for_each_string(entry, entries) {
		const char *path = path_in(job->package, basename(entry));

		if (is_linked_by_name(entry) && file_mode(path) &&
		    strcmp(target_of(path), entry) != 0 && !is_former_link(job, path))
			return in_the_way(path, error);
	}
	return 0;
}

static int link_hardware(const struct job *job, char *const *entries, struct error *error)
{
	const char *hardware = path_in(job->bsp->root, job->bsp->hardware);
	int ret = remove_former_links(job, error);

	for_each_string(entry, entries)
		if (!ret && is_linked_by_name(entry))
			ret = put_link(path_in(job->package, basename(entry)), entry, error);
	return ret ?: put_link(path_in(job->package, "hardware"), hardware, error);
}

/* The vendor's names lead to the chosen library; all else, to its like in our own package. */
static int link_software(const struct job *job, const char *part, const char *pattern,
			 struct error *error)
{
	const char *folder = path_in(job->package, part);
	g_auto(GStrv) found = NULL;
	int ret = folder_read(path_in(job->own, part), pattern, &found, error);

	ret = ret ?: folder_make(folder, NULL, error);
	for_each_string(path, found) {
		const char *target = vendor_library_types(basename(path)) ? job->library : path;

		ret = ret ?: put_link(path_in(folder, basename(path)), target, error);
	}
	return ret;
}

static int write_board_env(const struct job *job, struct error *error)
{
	const char *version = job->bsp->version, *library = job->library;
	g_autoptr(GString) pattern = NULL, text = g_string_new(NULL);
	int ret = file_load(path_in(job->own, "board_env.xml"), &pattern, error);

	if (strverscmp(version, OLDEST_VERSION) < 0)
		version = OLDEST_VERSION;
	for_each_file_line(line, pattern) {
		if (strstr(line.word, "<board_env "))
			g_string_append_printf(
				text, "<board_env version=\"%s\" name=\"aclhost\">\n", version);
		else if (strstr(line.word, "<hardware "))
			g_string_append_printf(
				text, "  <hardware dir=\"hardware\" default=\"%s\"></hardware>\n",
				job->bsp->variant);
		else if (strstr(line.word, "<mmdlib>"))
			g_string_append_printf(text, "    <mmdlib>%%b/linux64/lib/%s</mmdlib>\n",
					       library);
		else if (strstr(line.word, "<linklibs>"))
			g_string_append_printf(text, "    <linklibs>-l:%s</linklibs>\n", library);
		else
			lines_add(text, line.raw);
	}
	return ret ?: file_save(path_in(job->package, "board_env.xml"), lines_span(text), error);
}

static GString *modulefile_lines(const char *to)
{
	g_autoptr(GString) word = g_string_new(NULL);
	GString *text = g_string_new(NULL);

	for (const char *next = to; *next; next++)
		g_string_append_printf(word, "%s%c", strchr(" \"$;[]{}\\", *next) ? "\\" : "",
				       *next);
	g_string_printf(text,
			"#%%Module1.0\n"
			"module-whatis \"aclhost in place of one vendor BSP's library\"\n"
			"setenv " PACKAGE_VARIABLE " %1$s/aclhost\n"
			"setenv " BOARDS_VARIABLE " %1$s/fcd\n"
			"prepend-path LD_LIBRARY_PATH %1$s/aclhost/linux64/lib\n"
			"setenv " LIST_18_VARIABLE " %1$s/fcd\n",
			word->str);
	return text;
}

/*
 * One that is there is kept, with whatever the user has added, if it has all our lines. That of
 * release 0.1.0 lacks one, and gains it.
 */
static int compose_modulefile(const struct job *job, GString **text, struct error *error)
{
	g_autoptr(GString) wanted = modulefile_lines(job->to);
	const char *path = path_in(job->to, "modulefile");
	int ret = file_load(path, text, error);

	for_each_file_line(line, wanted) {
		if (ret || lines_have(*text, line.word))
			continue;
		if (file_mode(path) && !g_str_has_prefix(line.word, "setenv " LIST_18_VARIABLE " "))
			return in_the_way(path, error);
		lines_add(*text, line.raw);
	}
	return ret;
}

/* Ours goes first, so that uninstall, which has no record of this, leaves the rest as it was. */
static int list_first(const char *path, const char *own, bool (*is_own)(const char *),
		      struct error *error)
{
	g_autoptr(GString) now = NULL, text = g_string_new(own);
	int ret = file_load(path, &now, error);

	g_string_append_c(text, '\n');
	for_each_file_line(line, now)
		if (!is_own(line.word))
			lines_add(text, line.raw);
	return ret ?: file_save(path, lines_span(text), error);
}

static int find_file(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)walk;
	return type != FTW_D && !strstr(basename(path), LIBRARY_18 ".aclhost-");
}

static int check_places(const struct job *job, struct error *error)
{
	const char *root = job->bsp->root, *package = job->package;
	const char *hardware = path_in(root, job->bsp->hardware);
	/* This link is made first, and tells a package of ours. Any other must hold no file. */
	const char *mark = target_of(path_in(package, LIBRARY_FOLDER LIBRARY_18));

	if (!access(path_in(root, LIBRARY_FOLDER LIBRARY_18), F_OK))
		return error_set(error, EINVAL, "name the vendor's BSP", "%s is aclhost's package",
				 root);
	if (access(path_in(hardware, "."), R_OK))
		return error_set(error, ENOENT, "install the BSP's hardware files",
				 "cannot read %s: %m", hardware);
	if (strpbrk(job->to, ":,"))
		return error_set(error, EINVAL, "choose another folder",
				 "search paths and aocl split '%s' at ':' or ','", job->to);
	if (!strcmp(job->to, root))
		return in_the_way(root, error);
	if (!strcmp(package, job->own) ||
	    (*mark != '/' && nftw(package, find_file, 8, FTW_PHYS) > 0))
		return in_the_way(package, error);
	return 0;
}

/* Nothing is written until all that may be in the way has been checked. */
static int make(const struct job *job, struct error *error)
{
	const char *fcd = path_in(job->to, "fcd");
	const char *library = path_in(path_in(job->package, LIBRARY_FOLDER), job->library);
	g_autoptr(GString) modulefile = NULL;
	g_auto(GStrv) entries = NULL;
	int ret = check_places(job, error) ?: folder_read(job->bsp->root, "[!.]*", &entries, error);

	ret = ret ?: check_hardware_links(job, entries, error);
	ret = ret ?: compose_modulefile(job, &modulefile, error);

	ret = ret ?: link_software(job, "linux64/lib", LIBRARY_18, error);
	ret = ret ?: link_software(job, "linux64/lib", "[!.]*", error);
	ret = ret ?: link_software(job, "linux64/libexec", "[!.]*", error);
	ret = ret ?: link_hardware(job, entries, error);
	ret = ret ?: write_board_env(job, error);
	ret = ret ?: folder_make(fcd, NULL, error);
	ret = ret ?: list_first(path_in(fcd, OWN_FCD), library, is_own_library, error);
	ret = ret ?: list_first(path_in(fcd, PACKAGE_LIST), job->package, is_own_package, error);
	return ret ?: file_save(path_in(job->to, "modulefile"), lines_span(modulefile), error);
}

/* The version does not tell the Standard edition. An SDK keeps its own BSPs in board/. */
static const char *library_for(const struct board_env *bsp)
{
	g_auto(GStrv) runtimes = runtimes_find(path_in(bsp->root, "../.."), NULL);

	if (strverscmp(bsp->version, "18.1") < 0 || runtimes_want_mmd_14(runtimes))
		return LIBRARY_14;
	return LIBRARY_18;
}

int package_make(const char *given_bsp, const char *given_to, const char *library,
		 struct error *error)
{
	g_autofree char *own = NULL, *to = NULL;
	g_auto(BoardEnv) bsp = { 0 };
	struct job job;
	int ret = package_find(NULL, &own, error) ?: board_env_read(&bsp, given_bsp, error);

	ret = ret ?: path_resolve(given_to, &to, error);
	if (!ret && file_mode(to))
		ret = path_check_folder(to, error);
	if (ret)
		return ret;
	job = (struct job){
		.bsp = &bsp,
		.own = own,
		.to = to,
		.package = path_in(to, "aclhost"),
		.library = library ?: library_for(&bsp),
		.former_hardware = target_of(path_in(to, "aclhost/hardware")),
	};
	ret = make(&job, error);
	if (ret)
		return ret;
	if (*bsp.flaw.cause)
		warn_user("the BSP's board_env.xml was read only up to %s", bsp.flaw.cause);
	if (!bsp.types)
		warn_user("%s is not a BSP that aclhost knows; its boards may not work", bsp.root);
	registry_warn(path_in(to, "fcd"), OWN_FCD, "remove that line");
	registry_warn(BOARDS_LEGACY, "",
		      "the runtime always reads it; have root run 'aclhost install'");
	say("Made %s with %s. Use it with 'module load %s/modulefile'.", job.package, job.library,
	    to);
	return 0;
}
