// SPDX-License-Identifier: MIT
/* The .fcd files, read as the runtime reads them, and how their libraries go together. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/cmd/doctor/mmd.h"
#include "tools/lib/allocate.h"
#include "tools/lib/registry.h"

#define MAX_LINES 64
#define INSTALL "run 'sudo aclhost install'"

struct entry {
	struct library library;
	struct path fcd;
};

struct survey {
	struct software *software;
	size_t earlier_faults;
	int files, lines, count;
	struct entry entries[MAX_LINES];
};

static struct path removal(const char *fcd)
{
	return ends_with(fcd, "/" OWN_FCD)
		       ? path_of(INSTALL ", which writes it anew")
		       : path_of("remove that line from %s ('sudo aclhost install' sets the vendor's libraries aside)",
				 fcd);
}

/* Returns whether there is a library to try. The runtime takes the line as it stands. */
static bool check_spelling(const struct software *software, const char *fcd,
			   const struct text_line *line)
{
	size_t size = line->raw.size - (line->raw.data[line->raw.size - 1] == '\n');
	struct doctor *doctor = software->doctor;
	const char *name = line->word;

	if (!size)
		return false;
	if (!*name || *name == '#') {
		finding_add(doctor, FINDING_WARNING, "fcd-comment", "remove that line",
			    "%s has a %s, which the runtime tries to load, printing an error", fcd,
			    *name ? "comment" : "line of blanks or CRLF");
		return false;
	}
	if (size != strlen(name) || strstr(name, " #") || strstr(name, "\t#")) {
		finding_add(doctor, software->grave, "fcd-spelling",
			    "leave only the library's path on the line, and end it with LF alone",
			    "%s has %s '%s', so the runtime cannot load it", fcd,
			    size == strlen(name)	       ? "a comment in"
			    : line->raw.data[size - 1] == '\r' ? "a CRLF line end after"
							       : "a blank beside",
			    name);
		return false;
	}
	if (strchr(name, '/') && access(name, R_OK)) {
		int code = errno;

		finding_add(doctor, software->grave, "fcd-dead-path",
			    PATH("make it readable (in a container, mount it), or %s",
				 removal(fcd).name),
			    "%s names %s: %s", fcd, name, strerror(code));
		return false;
	}
	if (*name != '/')
		finding_add(
			doctor, FINDING_WARNING, "fcd-relative", "write its absolute path",
			"%s names %s without a full path, so what is loaded depends on each job's %s",
			fcd, name,
			strchr(name, '/')
				? "working folder"
				: "LD_LIBRARY_PATH, and ACL_HAL_DEBUG can lose the platform");
	return true;
}

static void check_line(struct survey *survey, const char *fcd, const struct text_line *line)
{
	struct entry *entry = &survey->entries[survey->count];
	struct software *software = survey->software;

	if (!check_spelling(software, fcd, line))
		return;
	check_library(software, &entry->library, line->word, PATH("named in %s", fcd),
		      removal(fcd).name);
	entry->fcd = path_of("%s", fcd);
	if (entry->library.kind == LIBRARY_SUPPORT)
		text_print(&software->support, "%s\n", line->word);
	survey->count += entry->library.kind == LIBRARY_MMD;
}

static void check_file(struct survey *survey, const char *fcd)
{
	const struct software *software = survey->software;
	struct stat status;
	struct error error;
	struct text text;
	int ret = stat(fcd, &status) ? -errno : file_read(fcd, &text, &error);

	/* Whoever can change the file chooses what the runtime loads. */
	child_will_load(fcd);
	if (ret == -EISDIR)
		return;
	survey->files++;
	if (ret || !S_ISREG(status.st_mode)) {
		finding_add(software->doctor, software->grave, "fcd-unreadable",
			    "make it a small text file that all can read, or remove it",
			    "cannot read %s: %s; at such a file the runtime gives up on the folder",
			    fcd, ret ? strerror(-ret) : "not a regular file");
		return;
	}
	for_each_line(line, &text) {
		if (*line.raw.data == '\n')
			continue;
		if (++survey->lines <= MAX_LINES)
			check_line(survey, fcd, &line);
		else if (survey->lines == MAX_LINES + 1)
			finding_add(
				software->doctor, FINDING_WARNING, "fcd-too-long",
				"remove the lines that name no board's library",
				"the .fcd files have over %d lines; the rest, from %s on, is not checked",
				MAX_LINES, fcd);
	}
}

static void check_folder(struct survey *survey, const char *folder)
{
	struct error error;
	glob_t found;
	int ret = folder_list(folder, "*.fcd", &found, &error);

	child_will_load(folder);
	if (ret)
		finding_add(survey->software->doctor, survey->software->grave, "fcd-unreadable",
			    "let all users read that folder", "cannot list %s: %s", folder,
			    strerror(-ret));
	for (size_t i = 0; i < found.gl_pathc; i++)
		check_file(survey, found.gl_pathv[i]);
	globfree(&found);
}

/* Returns whether it adds boards to those of the entries before it. */
static bool check_repeats(const struct survey *survey, const struct entry *entry)
{
	const struct software *software = survey->software;
	const struct library *library = &entry->library;

	for (const struct entry *earlier = survey->entries; earlier < entry; earlier++) {
		const struct library *other = &earlier->library;
		const struct entry *spare =
			ends_with(entry->fcd.name, "/" OWN_FCD) ? earlier : entry;
		struct path remedy = path_of("keep one: remove the line from %s", spare->fcd.name);

		if (!strcmp(library->file.name, other->file.name))
			finding_add(
				software->doctor, software->grave, "fcd-twice",
				!strcmp(entry->fcd.name, earlier->fcd.name)
					? "keep one line, in a folder that is read once"
					: remedy.name,
				"%s is named in %s and again in %s, so each board is listed twice",
				library->file.name, earlier->fcd.name, entry->fcd.name);
		else if (library->own == other->own &&
			 (library->own || libraries_overlap(library, other)))
			finding_add(
				software->doctor, software->grave, "fcd-two-copies", remedy.name,
				"%s (in %s) and %s (in %s) serve the same boards, so each is listed twice",
				other->file.name, earlier->fcd.name, library->file.name,
				entry->fcd.name);
		else
			continue;
		return false;
	}
	return true;
}

/* Returns whether it has boards of its own, as the 520N's has until we are given that board. */
static bool check_beside_ours(const struct survey *survey, const struct entry *entry,
			      const struct library *own)
{
	const struct software *software = survey->software;
	const struct library *library = &entry->library;

	if (!own || library->own)
		return true;
	if (!libraries_overlap(library, own) &&
	    (!library->types || library_has_cards(software, library)))
		return true;
	finding_add(
		software->doctor, library->count ? software->grave : FINDING_WARNING, "fcd-vendor",
		removal(entry->fcd.name).name,
		"%s, named in %s, is registered beside aclhost's library for the same boards, and adds %d false device%s",
		library->file.name, entry->fcd.name, library->count, plural(library->count));
	return false;
}

static void check_together(const struct survey *survey, const char *folder)
{
	const struct entry *end = survey->entries + survey->count;
	struct software *software = survey->software;
	const struct library *own = NULL;
	int boards = 0;

	for (const struct entry *entry = survey->entries; entry < end && !own; entry++)
		own = entry->library.own ? &entry->library : NULL;
	/* A faulty library has its finding, with the same next step. */
	for (const struct entry *entry = survey->entries; entry < end; entry++)
		if (!entry->library.faulty && check_repeats(survey, entry) &&
		    check_beside_ours(survey, entry, own))
			boards += entry->library.count;
	if (boards > MMD_MAX_BOARDS)
		finding_add(
			software->doctor, software->grave, "fcd-too-many",
			"remove the libraries that list boards which are not there",
			"the registered libraries list %d boards, and the runtime crashes on over %d",
			boards, MMD_MAX_BOARDS);
	/* A file or library that is at fault may be ours. */
	if (!own && findings_count(software->doctor, software->grave) == survey->earlier_faults)
		finding_add(software->doctor, software->grave,
			    survey->files ? "fcd-not-ours" : "fcd-none",
			    getenv(BOARDS_VARIABLE) ? "unset " BOARDS_VARIABLE
						      ", or run 'aclhost install' with it set"
						    : INSTALL,
			    "%s in %s or " BOARDS_LEGACY "%s",
			    survey->files ? "no .fcd gives the runtime aclhost's library"
					  : "there is no .fcd",
			    folder,
			    survey->count ? "" : ", so the platform vanishes (error -1001)");
	if (*software->linked.name)
		return;
	software->libraries = survey->count;
	software->boards = boards;
}

static void check_folders(struct software *software, const char *legacy, const char *folder)
{
	struct survey *survey = allocated(calloc(1, sizeof(*survey)));

	survey->software = software;
	survey->earlier_faults = findings_count(software->doctor, software->grave);
	if (legacy)
		check_folder(survey, legacy);
	check_folder(survey, folder);
	if (legacy || survey->files)
		check_together(survey, folder);
	free(survey);
}

void check_fcds(struct software *software)
{
	const char *const *folders = registry_folders();

	/* To the runtime, an empty variable names the top folder. */
	check_folders(software, BOARDS_LEGACY,
		      getenv(BOARDS_VARIABLE) && !variable(BOARDS_VARIABLE) ? "/" : *folders);
	/* Only some of oneAPI's runtimes read the others, so their faults are warnings. */
	while (*++folders) {
		struct software other = { software->doctor, .grave = FINDING_WARNING };

		check_folders(&other, NULL, *folders);
		offers_free(&other);
	}
}
