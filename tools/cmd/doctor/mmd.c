// SPDX-License-Identifier: MIT
#include "tools/cmd/doctor/mmd.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/binary.h"
#include "tools/lib/registry.h"

#define OLDEST_VERSION "14.0"
#define NEWEST_VERSION "24.2"
#define OLD_PADDING 32 /* of the vendor's libraries up to 18.1 Standard */

enum flaw {
	FLAW_NONE,
	FLAW_LOAD,
	FLAW_SYMBOL,
	FLAW_QUERY,
	FLAW_VERSION,
	FLAW_PROGRAMMING,
	FLAW_NO_BOARDS,
	FLAW_PADDED,
	FLAW_NAMES,
	FLAW_CRASH,
};

static const char *const finding_ids[] = {
	[FLAW_LOAD] = "mmd-load",
	[FLAW_SYMBOL] = "mmd-symbol",
	[FLAW_QUERY] = "mmd-query",
	[FLAW_VERSION] = "mmd-version",
	[FLAW_PROGRAMMING] = "mmd-programming",
	[FLAW_NO_BOARDS] = "mmd-no-boards",
	[FLAW_PADDED] = "mmd-padded",
	[FLAW_NAMES] = "mmd-names",
	[FLAW_CRASH] = "mmd-crash",
};

/* The child's answer. */
struct probe {
	struct library library;
	enum flaw flaw;
	struct line cause;
};

struct question {
	const struct software *software;
	const char *name;
	struct probe *probe;
};

#define fail(probe, kind, ...) ((probe)->flaw = (kind), (probe)->cause = line_format(__VA_ARGS__))

static void judge_version(struct probe *probe, const struct mmd *mmd)
{
	const char *version = loader_version(mmd);

	if (!isdigit((unsigned char)*version) || !strchr(version, '.') ||
	    strverscmp(version, OLDEST_VERSION) < 0 || strverscmp(version, NEWEST_VERSION) > 0)
		fail(probe, FLAW_VERSION,
		     "reports MMD version '%.40s', and the runtime aborts unless that is from " OLDEST_VERSION
		     " to 2024.2",
		     mmd->version);
	else if (mmd->keeps_memory ? !mmd->program : !mmd->reprogram)
		fail(probe, FLAW_PROGRAMMING,
		     "lacks aocl_mmd_%sprogram, which its version %.40s calls for, so programs crash when they load an aocx",
		     mmd->keeps_memory ? "" : "re", mmd->version);
	else if (mmd->keeps_memory && mmd->reprogram)
		fail(probe, FLAW_PROGRAMMING,
		     "exports aocl_mmd_reprogram, with which the runtime fails to load an aocx under version %.40s",
		     mmd->version);
}

static void ask_names(struct probe *probe, const struct mmd *mmd)
{
	struct library *library = &probe->library;

	if (mmd->get_offline_info(AOCL_MMD_BOARD_NAMES, sizeof(library->names), library->names,
				  NULL)) {
		fail(probe, FLAW_QUERY, "fails to list its boards, which can crash the runtime");
		library->names[0] = '\0';
	}
}

static void identify(struct library *library, const char *name, const struct mmd *mmd)
{
	g_auto(Binary) binary = { 0 };

	/* By the file that answers, since the vendor's names can be links to ours or wrappers. */
	binary_read(&binary, file_at(mmd->get_offline_info).name);
	library->own = !strcmp(binary.soname, LIBRARY_18) || !strcmp(binary.soname, LIBRARY_14);
	if (!library->own)
		library->types = vendor_library_types(basename(name)) |
				 vendor_library_types(basename(library->file.name)) |
				 vendor_library_types(binary.soname);
}

static void note_interface(struct interface *interface, const struct mmd *mmd)
{
	snprintf(interface->version, sizeof(interface->version), "%.15s", loader_version(mmd));
	interface->reprograms = mmd->reprogram;
	interface->shares_memory = dlsym(mmd->library, "aocl_mmd_shared_mem_alloc") &&
				   dlsym(mmd->library, "aocl_mmd_shared_mem_free");
}

static void run_probe(void *job)
{
	const struct question *question = job;
	struct probe *probe = question->probe;
	struct library *library = &probe->library;
	struct mmd mmd = { 0 };
	const char *missing;

	load_support(question->software);
	mmd.library = dlopen(question->name, RTLD_NOW);
	if (!mmd.library) {
		fail(probe, FLAW_LOAD, "does not load: %.600s", dlerror());
		return;
	}
	library->file = file_of(mmd.library);
	missing = loader_bind(&mmd);
	if (!mmd.get_offline_info) {
		library->kind = LIBRARY_SUPPORT;
		return;
	}
	identify(library, question->name, &mmd);
	if (missing) {
		fail(probe, FLAW_SYMBOL, "lacks %s, so the runtime drops it or crashes", missing);
		return;
	}
	library->kind = LIBRARY_MMD;
	if (loader_ask_version(&mmd))
		fail(probe, FLAW_QUERY, "fails to tell its version, so the runtime aborts");
	else
		judge_version(probe, &mmd);
	note_interface(&library->interface, &mmd);
	ask_names(probe, &mmd);
}

static bool as_bool(const bool *stored)
{
	return *(const unsigned char *)stored;
}

static void check_answer(struct probe *probe)
{
	struct library *library = &probe->library;
	char names[MMD_TEXT_SIZE], *rest;

	end_text(probe->cause.text);
	end_text(library->file.name);
	end_text(library->interface.version);
	end_text(library->names);
	probe->flaw = MIN((unsigned int)probe->flaw, FLAW_CRASH);
	library->own = as_bool(&library->own);
	library->interface.reprograms = as_bool(&library->interface.reprograms);
	library->interface.shares_memory = as_bool(&library->interface.shares_memory);
	library->padded = false;
	library->count = 0;
	memcpy(names, library->names, sizeof(names));
	for (char *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
		library->count++;
}

static bool lists(const char *names, const char *name)
{
	return strstr(PATH(";%s;", names), PATH(";%s;", name));
}

bool libraries_overlap(const struct library *one, const struct library *other)
{
	struct path names = path_of("%s", one->names);

	for (char *rest = names.name, *name; (name = strsep(&rest, ";"));)
		if (*name && lists(other->names, name))
			return true;
	return false;
}

static void judge_names(const struct software *software, struct probe *probe)
{
	size_t cards = software->doctor->inventory.count;
	struct library *library = &probe->library;
	struct path names = path_of("%s", library->names);

	library->padded = (library->count == OLD_PADDING || library->count == MMD_MAX_BOARDS) &&
			  (size_t)library->count > cards && !library->own;
	if (library->own && !library->count && software->doctor->usable)
		fail(probe, FLAW_NO_BOARDS, "lists no board, so programs get CL_DEVICE_NOT_FOUND");
	if (library->padded)
		fail(probe, FLAW_PADDED,
		     "pads its list to %d names, so programs see %d devices for %zu card%s, and a context over all of them fails",
		     library->count, library->count, cards, plural((long)cards));
	for (char *rest = names.name; rest && !probe->flaw;) {
		const char *name = strsep(&rest, ";");

		if (*name && !span_trim(span_of(name)).size)
			fail(probe, FLAW_NAMES, "lists a blank name, which adds a false device");
		else if (*name && rest && lists(rest, name))
			fail(probe, FLAW_NAMES, "lists %.80s twice, which adds a false device",
			     name);
	}
}

void check_library(struct software *software, struct library *library, const char *name,
		   const char *origin, const char *remedy)
{
	struct probe probe = { .library.kind = LIBRARY_UNUSABLE };
	struct question question = { software, name, &probe };
	struct child child;

	child_will_load(name);
	if (!child_run(&child, run_probe, &question, &probe, sizeof(probe)))
		fail(&probe, FLAW_CRASH, "%s when it was loaded and asked for its boards",
		     child.failure.text);
	check_answer(&probe);
	if (!probe.flaw)
		judge_names(software, &probe);
	*library = probe.library;
	library->faulty = probe.flaw;
	if (library->kind == LIBRARY_MMD && !probe.flaw)
		offer_library(software, library, name, origin, remedy);

	if (probe.flaw)
		finding_add(software->doctor, software->grave, finding_ids[probe.flaw],
			    probe.flaw == FLAW_LOAD
				    ? PATH("install what it needs (ldd shows that), or %s", remedy)
				    : remedy,
			    "%s, %s, %s%s", name, origin, probe.cause.text,
			    child_quote(&child).text);
	else if (*child_quote(&child).text)
		finding_add(software->doctor, FINDING_WARNING, "mmd-output",
			    library->own ? "do as it says" : PATH("heed that, or %s", remedy),
			    "%s, %s, writes into the output of every OpenCL program%s", name,
			    origin, child_quote(&child).text);
}

bool library_has_cards(const struct software *software, const struct library *library)
{
	const struct inventory *inventory = &software->doctor->inventory;
	bool found = false;

	for (size_t i = 0; i < inventory->count; i++) {
		const struct card *card = &inventory->cards[i];

		if (!(board_type_bit(card->type) & library->types))
			continue;
		if (card->state != CARD_OTHER_DRIVER && card->state != CARD_UNSUPPORTED)
			return false;
		found = true;
	}
	return found;
}

void check_linked_library(struct software *software, const char *name, const char *id,
			  const char *origin, const char *remedy)
{
	struct doctor *doctor = software->doctor;
	struct library library;
	bool stray;

	check_library(software, &library, name, origin, remedy);
	software->linked = path_of("%s", name);
	software->libraries = 1;
	software->boards = library.padded ? 0 : library.count;
	stray = library.padded || (library.types && !library_has_cards(software, &library));
	/* That it is there at all is the cause, so the finding about its padding goes. */
	doctor->count -= library.padded;
	if (library.own)
		finding_add(doctor, FINDING_NOTE, "mmd-linked", NULL,
			    "%s, %s, is aclhost's library; no .fcd is read.", name, origin);
	else
		finding_add(
			doctor, stray ? FINDING_PROBLEM : FINDING_WARNING, id, remedy,
			"%s, %s, is %s MMD: it overrides every .fcd, so aclhost's library is not used%s",
			name, origin, library.types ? "the vendor's" : "another",
			library.padded ? PATH(", and programs see %d devices", library.count) : "");
}
