// SPDX-License-Identifier: MIT
/* Asking one MMD library what the runtime asks it at the start. No board is opened. */
#include <dlfcn.h>
#include <limits.h>
#include <string.h>

#include "tools/cmd/doctor/child.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/binary.h"
#include "tools/lib/mmd_loader.h"
#include "tools/lib/registry.h"

#define OLD_PADDING 32 /* of the vendor's libraries up to 18.1 Standard */

struct probe {
	const char *name;
	const GPtrArray *support;
	struct answer {
		char load_error[PATH_MAX];
		char file[PATH_MAX];
		/* The one with the MMD's calls. It differs if the library is a wrapper. */
		char answering_file[PATH_MAX];
		char missing_call[64];
		char version[16];
		char names[MMD_TEXT_SIZE];
		int reprograms, shares_memory;
	} answer;
};

static void run_probe(void *job)
{
	struct probe *probe = job;
	struct answer *answer = &probe->answer;
	struct mmd mmd = { 0 };
	const char *missing;

	load_all(probe->support);
	mmd.library = dlopen(probe->name, RTLD_NOW);
	if (!mmd.library) {
		set_text(answer->load_error, dlerror());
		return;
	}
	set_text(answer->file, file_of(mmd.library));
	missing = loader_bind(&mmd);
	if (!mmd.get_offline_info)
		return;
	set_text(answer->answering_file, file_at(mmd.get_offline_info));
	if (missing) {
		set_text(answer->missing_call, missing);
		return;
	}
	loader_ask_version(&mmd);
	set_text(answer->version, loader_version(&mmd));
	answer->reprograms = !!mmd.reprogram;
	answer->shares_memory = dlsym(mmd.library, "aocl_mmd_shared_mem_alloc") &&
				dlsym(mmd.library, "aocl_mmd_shared_mem_free");
	if (mmd.get_offline_info(AOCL_MMD_BOARD_NAMES, sizeof(answer->names), answer->names, NULL))
		*answer->names = '\0';
}

/* By the file that answers, since the vendor's names can be links to ours or wrappers. */
static void identify(struct library *library, const char *answering_file)
{
	g_auto(Binary) binary = { 0 };

	binary_read(&binary, answering_file);
	library->own = !strcmp(binary.soname, LIBRARY_18) || !strcmp(binary.soname, LIBRARY_14);
	if (!library->own)
		library->types = vendor_library_types(basename(library->name)) |
				 vendor_library_types(basename(library->file)) |
				 vendor_library_types(binary.soname);
}

static void take_answer(struct library *library, struct answer *answer, size_t cards)
{
	GPtrArray *names = strings_new();

	end_text(answer->load_error);
	end_text(answer->file);
	end_text(answer->answering_file);
	end_text(answer->missing_call);
	end_text(answer->version);
	end_text(answer->names);

	library->file = g_intern_string(answer->file);
	library->is_support = *answer->file && !*answer->answering_file;
	library->is_mmd = *answer->answering_file && !*answer->missing_call;
	if (*answer->answering_file)
		identify(library, answer->answering_file);
	library->version = g_intern_string(answer->version);
	library->reprograms = answer->reprograms;
	library->shares_memory = answer->shares_memory;

	for (char *rest = answer->names, *name; (name = strsep(&rest, ";"));)
		if (*name)
			g_ptr_array_add(names, g_strdup(name));
	library->count = (int)names->len;
	library->names = strings_finish(names);
	library->padded = (library->count == OLD_PADDING || library->count == MMD_MAX_BOARDS) &&
			  (size_t)library->count > cards && !library->own;
}

static void add_fault(struct library *library, enum finding_id id, const char *next,
		      const char *cause, const struct child *child)
{
	library->faulty = true;
	finding_add(library->severity, id, next, "%s, %s, %s%s", library->name, library->origin,
		    cause, child->quote);
}

static void try_library(const struct software *software, struct library *library)
{
	g_autofree struct probe *probe = g_new0(struct probe, 1);
	const struct answer *answer = &probe->answer;
	g_autofree char *cause = NULL;
	g_auto(Child) child = { 0 };
	bool returned;

	probe->name = library->name;
	probe->support = software->support;
	child_will_load(library->name);
	returned = child_run(&child, run_probe, probe, &probe->answer, sizeof(*answer));
	take_answer(library, &probe->answer, software->doctor->inventory.count);

	if (!returned) {
		cause = g_strdup_printf("%s when it was loaded and asked for its boards",
					child.end);
		add_fault(library, ID_MMD_CRASH, library->remedy, cause, &child);
	} else if (*answer->load_error) {
		cause = g_strdup_printf("does not load: %.600s", answer->load_error);
		add_fault(
			library, ID_MMD_LOAD,
			NEXT_STEP("install what it needs (ldd shows that), or %s", library->remedy),
			cause, &child);
	} else if (*answer->missing_call) {
		cause = g_strdup_printf("lacks %s, so the runtime drops it or crashes",
					answer->missing_call);
		add_fault(library, ID_MMD_SYMBOL, library->remedy, cause, &child);
	} else if (library->own && !library->count && software->doctor->usable) {
		add_fault(library, ID_MMD_NO_BOARDS, library->remedy,
			  "lists no board, so programs get CL_DEVICE_NOT_FOUND", &child);
	} else if (library->own && *child.quote) {
		finding_add(WARNING, ID_MMD_OUTPUT, "do as it says",
			    "%s, %s, writes into the output of every OpenCL program%s",
			    library->name, library->origin, child.quote);
	}
}

static void free_library(void *data)
{
	struct library *library = data;

	g_strfreev(library->names);
	g_free(library);
}

GPtrArray *libraries_new(void)
{
	return g_ptr_array_new_with_free_func(free_library);
}

static struct library *add_library(struct software *software, const char *name, const char *origin,
				   const char *remedy)
{
	struct library *library = g_new0(struct library, 1);

	library->name = g_intern_string(name);
	library->origin = g_intern_string(origin);
	library->remedy = g_intern_string(remedy);
	library->severity = software->severity;
	g_ptr_array_add(software->libraries, library);
	try_library(software, library);
	library->faulty |= library->padded;
	return library;
}

struct library *check_library(struct software *software, const char *name, const char *origin,
			      const char *remedy)
{
	struct library *library = add_library(software, name, origin, remedy);
	const size_t cards = software->doctor->inventory.count;

	if (library->padded)
		finding_add(
			library->severity, ID_MMD_PADDED, remedy,
			"%s, %s, pads its list to %d names, so programs see %d devices for %zu card%s, and a context over all of them fails",
			name, origin, library->count, library->count, cards, plural(cards));
	return library;
}

bool library_has_cards(const struct software *software, const struct library *library)
{
	bool found = false;

	for_each_card(card, &software->doctor->inventory) {
		if (!(board_type_bit(card->type) & library->types))
			continue;
		if (card->state != CARD_OTHER_DRIVER && card->state != CARD_UNSUPPORTED)
			return false;
		found = true;
	}
	return found;
}

/* That it is there at all is the cause, so its padding gets no finding of its own. */
void check_linked_library(struct software *software, const char *name, enum finding_id id,
			  const char *origin, const char *remedy)
{
	const struct library *library = add_library(software, name, origin, remedy);
	const bool stray =
		library->padded || (library->types && !library_has_cards(software, library));
	g_autofree char *devices = g_strdup_printf(", and programs see %d devices", library->count);

	software->linked = library->name;
	software->has_mmd = true;
	software->boards = library->padded ? 0 : library->count;
	if (library->own)
		note_add(ID_MMD_LINKED, "%s, %s, is aclhost's library; no .fcd is read.", name,
			 origin);
	else
		finding_add(
			stray ? PROBLEM : WARNING, id, remedy,
			"%s, %s, is %s MMD: it overrides every .fcd, so aclhost's library is not used%s",
			name, origin, library->types ? "the vendor's" : "another",
			library->padded ? devices : "");
}

/* NULL where we know of no limit below that of the open runtimes. */
static const char *newest_version(struct runtime_release release)
{
	if (release.needs_mmd_14)
		return "14.1";
	return release.number && release.number <= RELEASE(19, 1) ? "18.1" : NULL;
}

/* How to get a library that the runtime loads. For g_free(). */
static char *way_to_runtime(const struct software *software, const struct library *library)
{
	g_autofree char *package = NULL;
	struct error ignored;

	if (!library->own || !software->doctor->runtime.needs_mmd_14)
		return g_strdup(library->remedy);
	if (library->fcd)
		return g_strdup(
			variable(BOARDS_VARIABLE)
				? "repeat the 'aclhost install' that wrote this .fcd, with --mmd 14.1"
				: "run 'sudo aclhost install --mmd 14.1'");
	return g_strdup_printf("run the program with LD_PRELOAD=%s" LIBRARY_FOLDER LIBRARY_14,
			       package_find(NULL, &package, &ignored) ? "PREFIX/lib/aclhost"
								      : package);
}

static void check_demands_on(const struct software *software, const struct library *library)
{
	const struct runtime_release release = software->doctor->runtime;
	g_autofree char *next = way_to_runtime(software, library);
	const char *newest = newest_version(release);

	if (newest && strverscmp(library->version, newest) > 0)
		finding_add(library->severity, ID_MMD_VERSION, next,
			    "%s, %s, reports MMD version %s%s, and %s loads none above %s",
			    library->name, library->origin, library->version,
			    release.needs_mmd_14 && !library->reprograms
				    ? " and lacks aocl_mmd_reprogram"
				    : "",
			    runtime_title(release), newest);
	else if (release.number && release.number < FIRST_OPEN_RELEASE && !library->shares_memory)
		finding_add(
			library->severity, ID_MMD_SYMBOL, next,
			"%s, %s, lacks aocl_mmd_shared_mem_alloc or aocl_mmd_shared_mem_free, without which %s does not load it",
			library->name, library->origin, runtime_title(release));
}

void check_demands(const struct software *software)
{
	for (unsigned int i = 0; i < software->libraries->len; i++) {
		const struct library *library = software->libraries->pdata[i];

		if (library->is_mmd && !library->faulty)
			check_demands_on(software, library);
	}
}
