// SPDX-License-Identifier: MIT
/* The .fcd files, read as the runtime reads them, and how their libraries go together. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/cmd/doctor/child.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/mmd_loader.h"
#include "tools/lib/registry.h"

/* Each line costs a process, so a stray text file must not be tried to its end. */
#define MAX_LINES 256
#define INSTALL "run 'sudo aclhost install'"

/* What one runtime would read. */
struct registrations {
	struct software *software;
	unsigned int earlier_faults;
	int files, lines;
	GPtrArray *mmds; /* those of software->libraries that the files name */
};

static char *removal(const char *fcd)
{
	if (g_str_has_suffix(fcd, "/" OWN_FCD))
		return g_strdup(INSTALL ", which writes it anew");
	return g_strdup_printf(
		"remove that line from %s ('sudo aclhost install' sets the vendor's libraries aside)",
		fcd);
}

/* Returns whether there is a library to try. The runtime takes the line as it stands. */
static bool check_spelling(const struct software *software, const char *fcd, const char *line)
{
	g_autofree char *name = g_strstrip(g_strdup(line));
	const char *flaw = NULL;

	if (!*name || *name == '#') {
		finding_add(WARNING, ID_FCD_COMMENT, "remove that line",
			    "%s has a %s, which the runtime tries to load, printing an error", fcd,
			    *name ? "comment" : "line of blanks or CRLF");
		return false;
	}
	if (g_str_has_suffix(line, "\r"))
		flaw = "a CRLF line end after";
	else if (!g_str_equal(line, name))
		flaw = "a blank beside";
	else if (strstr(name, " #") || strstr(name, "\t#"))
		flaw = "a comment in";
	if (flaw)
		finding_add(software->severity, ID_FCD_SPELLING,
			    "leave only the library's path on the line, and end it with LF alone",
			    "%s has %s '%s', so the runtime cannot load it", fcd, flaw, name);
	return !flaw;
}

static void check_name(struct registrations *found, const char *fcd, const char *name)
{
	g_autofree char *origin = g_strconcat("named in ", fcd, NULL);
	g_autofree char *remedy = removal(fcd);
	struct software *software = found->software;
	struct library *library;

	if (strchr(name, '/') && access(name, R_OK)) {
		const char *reason = g_strerror(errno);

		finding_add(software->severity, ID_FCD_DEAD_PATH,
			    NEXT_STEP("make it readable (in a container, mount it), or %s", remedy),
			    "%s names %s: %s", fcd, name, reason);
		return;
	}
	if (*name != '/')
		finding_add(
			WARNING, ID_FCD_RELATIVE, "write its absolute path",
			"%s names %s without a full path, so what is loaded depends on each job's %s",
			fcd, name,
			strchr(name, '/')
				? "working folder"
				: "LD_LIBRARY_PATH, and ACL_HAL_DEBUG can lose the platform");
	library = check_library(software, name, origin, remedy);
	library->fcd = g_intern_string(fcd);
	if (library->is_support)
		strings_add_once(software->support, name);
	if (library->is_mmd)
		g_ptr_array_add(found->mmds, library);
}

static void check_file(struct registrations *found, const char *fcd)
{
	const struct software *software = found->software;
	g_autoptr(GString) content = NULL;
	struct stat status;
	struct error error;
	int ret = stat(fcd, &status) ? -errno : 0;

	/* Whoever can change the file chooses what the runtime loads. */
	child_will_load(fcd);
	if (!ret && S_ISDIR(status.st_mode))
		return;
	found->files++;
	if (!ret && S_ISREG(status.st_mode))
		ret = file_load(fcd, &content, &error);
	if (ret || !content) {
		finding_add(software->severity, ID_FCD_UNREADABLE,
			    "make it a small text file that all can read, or remove it",
			    "cannot read %s: %s; at such a file the runtime gives up on the folder",
			    fcd, ret ? strerror(-ret) : "not a regular file");
		return;
	}
	for (char *rest = content->str, *line;
	     found->lines <= MAX_LINES && (line = strsep(&rest, "\n"));) {
		if (!*line)
			continue;
		if (++found->lines > MAX_LINES)
			finding_add(
				WARNING, ID_FCD_TOO_LONG,
				"remove the lines that name no board's library",
				"the .fcd files have over %d lines; the rest, from %s on, is not checked",
				MAX_LINES, fcd);
		else if (check_spelling(software, fcd, line))
			check_name(found, fcd, line);
	}
}

static void check_folder(struct registrations *found, const char *folder)
{
	g_auto(GStrv) paths = NULL;
	struct error error;
	int ret = folder_read(folder, "*.fcd", &paths, &error);

	child_will_load(folder);
	if (ret)
		finding_add(found->software->severity, ID_FCD_UNREADABLE,
			    "let all users read that folder", "cannot list %s: %s", folder,
			    strerror(-ret));
	for_each_string(path, paths)
		check_file(found, path);
}

static bool share_a_board(const struct library *one, const struct library *other)
{
	for_each_string(name, one->names)
		if (g_strv_contains((const char *const *)other->names, name))
			return true;
	return false;
}

/* Returns whether it adds boards to those of the libraries before it. */
static bool check_repeats(const struct registrations *found, const struct library *library)
{
	for (void *const *each = found->mmds->pdata; *each != library; each++) {
		const struct library *earlier = *each;
		const struct library *spare =
			g_str_has_suffix(library->fcd, "/" OWN_FCD) ? earlier : library;
		g_autofree char *next =
			g_strconcat("keep one: remove the line from ", spare->fcd, NULL);

		if (g_str_equal(library->file, earlier->file))
			finding_add(
				library->severity, ID_FCD_TWICE,
				g_str_equal(library->fcd, earlier->fcd)
					? "keep one line, in a folder that is read once"
					: next,
				"%s is named in %s and again in %s, so each board is listed twice",
				library->file, earlier->fcd, library->fcd);
		else if (library->own == earlier->own &&
			 (library->own || share_a_board(library, earlier)))
			finding_add(
				library->severity, ID_FCD_TWO_COPIES, next,
				"%s (in %s) and %s (in %s) serve the same boards, so each is listed twice",
				earlier->file, earlier->fcd, library->file, library->fcd);
		else
			continue;
		return false;
	}
	return true;
}

/* Returns whether it has boards of its own, as the 520N's has until we are given that board. */
static bool check_beside_ours(const struct software *software, const struct library *library,
			      const struct library *own)
{
	if (!own || library->own)
		return true;
	if (!share_a_board(library, own) &&
	    (!library->types || library_has_cards(software, library)))
		return true;
	finding_add(
		library->count ? library->severity : WARNING, ID_FCD_VENDOR, library->remedy,
		"%s, named in %s, is registered beside aclhost's library for the same boards, and adds %d false device%s",
		library->file, library->fcd, library->count, plural(library->count));
	return false;
}

static const struct library *own_library(const GPtrArray *mmds)
{
	for (unsigned int i = 0; i < mmds->len; i++) {
		const struct library *library = mmds->pdata[i];

		if (library->own)
			return library;
	}
	return NULL;
}

static void check_together(const struct registrations *found, const char *folder)
{
	const struct library *own = own_library(found->mmds);
	struct software *software = found->software;
	int boards = 0;

	for (unsigned int i = 0; i < found->mmds->len; i++) {
		const struct library *library = found->mmds->pdata[i];

		/* A faulty library has its finding, with the same next step. */
		if (!library->faulty && check_repeats(found, library) &&
		    check_beside_ours(software, library, own))
			boards += library->count;
	}
	if (boards > MMD_MAX_BOARDS)
		finding_add(
			software->severity, ID_FCD_TOO_MANY,
			"remove the libraries that list boards which are not there",
			"the registered libraries list %d boards, and the runtime crashes on over %d",
			boards, MMD_MAX_BOARDS);
	/* A file or library that is at fault may be ours. */
	if (!own && findings_count(software->severity) == found->earlier_faults)
		finding_add(software->severity, found->files ? ID_FCD_NOT_OURS : ID_FCD_NONE,
			    getenv(BOARDS_VARIABLE) ? "unset " BOARDS_VARIABLE
						      ", or run 'aclhost install' with it set"
						    : INSTALL,
			    "%s in %s or " BOARDS_LEGACY "%s",
			    found->files ? "no .fcd gives the runtime aclhost's library"
					 : "there is no .fcd",
			    folder,
			    found->mmds->len ? "" : ", so the platform vanishes (error -1001)");
	if (software->linked)
		return;
	software->has_mmd = found->mmds->len;
	software->boards = boards;
}

static void check_folders(struct software *software, const char *legacy, const char *folder)
{
	g_autoptr(GPtrArray) mmds = g_ptr_array_new();
	struct registrations found = { software, findings_count(software->severity), .mmds = mmds };

	if (legacy)
		check_folder(&found, legacy);
	check_folder(&found, folder);
	if (legacy || found.files)
		check_together(&found, folder);
}

/* Only some of oneAPI's runtimes read it, so its faults are warnings. */
static void check_other_folder(struct doctor *doctor, const char *folder)
{
	g_autoptr(GPtrArray) libraries = libraries_new();
	g_autoptr(GPtrArray) support = strings_new();
	struct software other = { doctor, WARNING, .support = support, .libraries = libraries };

	check_folders(&other, NULL, folder);
}

void check_fcds(struct software *software)
{
	const char *const *folders = registry_folders();

	software->severity = software->linked ? WARNING : PROBLEM;
	/* To the runtime, an empty variable names the top folder. */
	check_folders(software, BOARDS_LEGACY,
		      getenv(BOARDS_VARIABLE) && !variable(BOARDS_VARIABLE) ? "/" : *folders);
	while (*++folders)
		check_other_folder(software->doctor, *folders);
}
