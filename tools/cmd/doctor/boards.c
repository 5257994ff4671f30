// SPDX-License-Identifier: MIT
/* Each board's holder, health and design, and how the images fit it. The kernels are never reset.
 */
#include <errno.h>

#include "mmd/core/design.h"
#include "mmd/core/heat.h"
#include "mmd/core/program/jtag.h"
#include "mmd/core/program/program.h"
#include "mmd/core/select.h"
#include "tools/cmd/doctor/doctor.h"

#define OLDEST_CSR 3
#define NEWEST_CSR 5

#define RELOAD "load an image from the runtime's SDK with 'aclhost program BOARD FILE.aocx'"
#define FOR_THE_BASE "compile it with the board package of the board's base"

/* Without a misfit, choice says how the image would be loaded. */
struct fit {
	struct error misfit;
	struct program_choice choice;
};

struct seen_board {
	const char *name;
	char *rom;
	struct autodiscovery design; /* complete only for a free, healthy board */
	struct error no_jtag;	     /* what rules that method out, if anything is known to */
	struct error no_partial;     /* likewise */
	struct fit *fits;	     /* for each image */
};

static bool read_design(const struct doctor *doctor, const struct board *board,
			struct seen_board *seen)
{
	g_autofree char *subject = g_strdup_printf("%s: the loaded design's ROM", seen->name);
	enum severity severity;
	struct error error;
	int ret;

	seen->rom = g_malloc0(AUTODISCOVERY_MAX_SIZE);
	if (!design_read_rom(board, seen->rom, AUTODISCOVERY_MAX_SIZE))
		*seen->rom = '\0';
	ret = description_parse(&seen->design, span_of(seen->rom), &error);
	severity = severity_of_damage(seen->design.version);
	check_version(doctor, seen->design.version, ID_ROM_VERSION, subject,
		      "programs abort when they open the board",
		      "use the runtime of the SDK that compiled it, or " RELOAD);
	if (ret && (ret != -EPROTONOSUPPORT || !seen->design.version))
		finding_add(severity, ID_ROM_DAMAGED, RELOAD, "%s is empty or malformed, %s",
			    subject,
			    severity == PROBLEM ? "and Intel's runtime aborts on it"
						: "so it is not checked further");
	return !ret;
}

static void check_csr(const struct board *board, const struct autodiscovery *design)
{
	uint32_t version;

	/* What the runtimes of older designs take is not known. */
	if (design->version == AUTODISCOVERY_VERSION && design->kernel_count &&
	    design_csr_version(board, design->kernels->address, &version) &&
	    (version < OLDEST_CSR || version > NEWEST_CSR))
		finding_add(
			PROBLEM, ID_CSR_VERSION, RELOAD,
			"%s: the loaded kernels' registers have version %u, not %d to %d, and Intel's runtime aborts when it launches one",
			board->id.name, version, OLDEST_CSR, NEWEST_CSR);
}

static void check_design(const struct doctor *doctor, const struct board *board,
			 struct seen_board *seen)
{
	const struct autodiscovery *design = &seen->design;
	struct error error;

	if (board->info.caps & ACLHOST_CAP_CLOCK_UNSET)
		finding_add(
			PROBLEM, ID_CLOCK_UNSET,
			NEXT_STEP("load the image again with 'aclhost program %s FILE.aocx'",
				  seen->name),
			"%s: the kernel clock is unset or wrong for the loaded design, so no kernel starts until that is loaded anew",
			seen->name);
	if (design_probe(board, &error)) {
		finding_add_error(PROBLEM, ID_KERNEL_INTERFACE, NULL, &error);
		return;
	}
	if (!read_design(doctor, board, seen))
		return;
	note_add(ID_BOARD, "%s at %s: variant %.*s, design %.*s%swith %s.", seen->name,
		 board->id.address, span_width(design->board), design->board.data,
		 MIN(span_width(design->hash), SHORT_HASH),
		 design->hash.size ? design->hash.data : "", design->hash.size ? " " : "",
		 kernel_names(design).text);
	check_csr(board, design);
}

static void check_board(const struct doctor *doctor, struct board *board, struct seen_board *seen)
{
	struct error error, heat;
	/* Without waiting, so as never to take the board from between two of a job's claims. */
	int ret = board_claim(board, 0, &error);

	if (ret == -EBUSY && doctor->takes_free)
		note_add(ID_BOARD_HELD, "%s.", error.cause);
	else if (ret == -EBUSY)
		finding_add(WARNING, ID_BOARD_HELD, doctor->free ? TAKE_A_FREE_BOARD : error.next,
			    "%s, so a program that takes it gets CL_DEVICE_NOT_AVAILABLE (-2)",
			    error.cause);
	if (board_too_hot(board, &heat))
		finding_add_error(board_check_heat(board, &error) ? PROBLEM : WARNING, ID_BOARD_HOT,
				  seen->name, &heat);
	if (board->info.fault) {
		board_explain_fault(&board->info, &error);
		finding_add_error(PROBLEM, ID_BOARD_FAULT, seen->name, &error);
	} else if (!ret) {
		check_design(doctor, board, seen);
	} else if (ret != -EBUSY) {
		finding_add_error(PROBLEM, ID_BOARD_FAULT, NULL, &error);
	}
}

/* Returns whether the board is still there. */
static bool visit(const struct doctor *doctor, const struct board_id *id, struct seen_board *seen)
{
	struct program_options options = {
		.any_board_name = getenv("ACL_PCIE_PROGRAM_SKIP_BOARDNAME_CHECK"),
	};
	struct board board;
	struct error error;

	if (board_open(&board, id, &error)) {
		finding_add_error(PROBLEM, ID_NO_NODE, id->name, &error);
		return false;
	}
	seen->name = id->name;
	seen->fits = g_new0(struct fit, doctor->images->len);
	check_board(doctor, &board, seen);
	if (program_check_opt_in(&board, &seen->no_partial) && !doctor->images->len)
		finding_add_error(WARNING, ID_NOT_ENABLED, NULL, &seen->no_partial);
	if (!jtag_check_allowed(&board, &seen->no_jtag))
		quartus_find("quartus_pgm", NULL, &seen->no_jtag);
	for (unsigned int i = 0; i < doctor->images->len; i++) {
		const struct given_image *file = doctor->images->pdata[i];

		options.label = file->label;
		if (file->design.complete)
			program_fit(&board, &file->image, &options, &seen->fits[i].choice,
				    &seen->fits[i].misfit);
	}
	board_close(&board);
	return true;
}

static bool same_memories(const struct autodiscovery *left, const struct autodiscovery *right)
{
	if (left->memory_count != right->memory_count)
		return false;
	for (uint32_t i = 0; i < left->memory_count; i++) {
		const struct design_memory *a = &left->memories[i], *b = &right->memories[i];

		if (a->type != b->type || a->banks != b->banks || a->size != b->size ||
		    (a->name.size && b->name.size && !span_equals(a->name, b->name)))
			return false;
	}
	return true;
}

static bool fits(const struct given_image *file, const struct seen_board *board)
{
	return !*board->fits[file->index].misfit.cause &&
	       (!board->design.complete || same_memories(&file->design, &board->design));
}

static bool is_loaded(const struct given_image *file, const struct seen_board *board)
{
	return board->design.complete && board->design.hash.size &&
	       span_equals(file->design.hash, board->design.hash);
}

static void explain_misfit(const struct given_image *file, const struct seen_board *board)
{
	if (*board->fits[file->index].misfit.cause)
		finding_add_error(PROBLEM, ID_FILE_OTHER_BOARD, "CL_INVALID_BINARY",
				  &board->fits[file->index].misfit);
	else
		finding_add(
			PROBLEM, ID_FILE_MEMORY_LAYOUT,
			NEXT_STEP(
				"compile it with the board package of the loaded design, or load it first with 'aclhost program %s %s'",
				board->name, file->arguments),
			"%s has other memories or banks than the design on %s, so programs get CL_INVALID_BINARY",
			file->label, board->name);
}

static bool needs_jtag(const struct given_image *file, const struct seen_board *board)
{
	return !is_loaded(file, board) && board->fits[file->index].choice.method == PROGRAM_JTAG &&
	       !preloaded_by();
}

static bool lacks_opt_in(const struct given_image *file, const struct seen_board *board)
{
	return *board->no_partial.cause && !is_loaded(file, board) && !preloaded_by() &&
	       !needs_jtag(file, board);
}

static bool can_load(const struct given_image *file, const struct seen_board *board)
{
	return fits(file, board) && !lacks_opt_in(file, board) &&
	       !(needs_jtag(file, board) && *board->no_jtag.cause);
}

/* severity is that of a board that cannot load it. */
static void explain_fit(const struct given_image *file, const struct seen_board *board,
			enum severity severity)
{
	note_add(ID_FILE, "%s, with %s, %s %s%s.", file->label, kernel_names(&file->design).text,
		 is_loaded(file, board) ? "is loaded on" : "fits", board->name,
		 board->design.complete ? "" : ", as far as can be told without its ROM");
	if (lacks_opt_in(file, board))
		finding_add_error(severity, ID_NOT_ENABLED, NULL, &board->no_partial);
	else if (!can_load(file, board))
		finding_add(severity, ID_FILE_NEEDS_JTAG,
			    NEXT_STEP("%s, or " FOR_THE_BASE, board->no_jtag.next),
			    "%s cannot be loaded on %s: it needs JTAG, because %s, and %s",
			    file->label, board->name, board->fits[file->index].choice.reason,
			    board->no_jtag.cause);
	else if (needs_jtag(file, board))
		finding_add(WARNING, ID_FILE_NEEDS_JTAG,
			    "have the cable connected, or " FOR_THE_BASE,
			    "%s can be loaded on %s only over JTAG, because %s", file->label,
			    board->name, board->fits[file->index].choice.reason);
}

/* A kernel that the user wants, or else one of the file's, is not on the board. */
static bool lacks_kernel(const struct doctor *doctor, const struct given_image *file,
			 const struct autodiscovery *loaded)
{
	if (doctor->kernel)
		return !has_kernel(loaded, span_of(doctor->kernel));
	for (uint32_t i = 0; i < file->design.kernel_count; i++)
		if (!has_kernel(loaded, file->design.kernels[i].name))
			return true;
	return !loaded->kernel_count;
}

/* Designs before version 17 have no hash, and only a missing kernel tells two of them apart. */
static bool may_be_loaded(const struct doctor *doctor, const struct given_image *file,
			  const struct seen_board *board)
{
	if (board->design.complete && !board->design.hash.size && !file->design.hash.size)
		return !lacks_kernel(doctor, file, &board->design);
	return is_loaded(file, board);
}

/* Without a usable file, only a board with no kernels at all is known to be wrong. */
static bool needs_loading(const struct doctor *doctor, const struct given_image *file,
			  const struct seen_board *board)
{
	if (!board->design.complete)
		return false;
	if (!file->design.complete)
		return !board->design.kernel_count;
	return fits(file, board) && !may_be_loaded(doctor, file, board);
}

static void check_preloaded(const struct doctor *doctor, const struct given_image *file,
			    const struct seen_board *boards, size_t count)
{
	const char *name = preloaded_by();
	const char *path = file->design.complete ? file->arguments : "FILE.aocx";
	enum severity severity = PROBLEM;

	for (size_t i = 0; i < count; i++)
		if (file->design.complete ? may_be_loaded(doctor, file, &boards[i])
					  : boards[i].design.kernel_count)
			severity = WARNING;

	for (size_t i = 0; name && i < count; i++) {
		const struct seen_board *board = &boards[i];

		if (!needs_loading(doctor, file, board))
			continue;
		finding_add(
			severity, ID_DESIGN_NOT_LOADED,
			NEXT_STEP("unset %s, or first run 'aclhost program %s %s'", name,
				  board->name, path),
			"with %s=3 the runtime ignores the aocx and uses the design on %s, which has %s, so programs %s",
			name, board->name, kernel_names(&board->design).text,
			lacks_kernel(doctor, file, &board->design)
				? "get CL_INVALID_KERNEL_NAME ('not built for any devices')"
				: "run another compilation than the file's");
	}
}

static void check_fit(const struct given_image *file, const struct seen_board *boards, size_t count)
{
	enum severity severity = PROBLEM;
	size_t fitting = 0;

	if (!file->design.complete)
		return;
	for (size_t i = 0; i < count; i++)
		if (can_load(file, &boards[i]))
			severity = WARNING;
	for (size_t i = 0; i < count; i++) {
		if (fits(file, &boards[i])) {
			explain_fit(file, &boards[i], severity);
			fitting++;
		}
	}
	/* On a host with two kinds of board, every file is wrong for one of them. */
	for (size_t i = 0; !fitting && i < count; i++)
		if (!i || !boards[i].design.board.size ||
		    !span_equals(boards[i].design.board, boards[i - 1].design.board))
			explain_misfit(file, &boards[i]);
}

void check_boards(const struct doctor *doctor)
{
	struct seen_board *boards = g_new0(struct seen_board, (size_t)doctor->chosen_count);
	size_t count = 0;

	for (int i = 0; i < doctor->chosen_count; i++)
		count += visit(doctor, &doctor->chosen[i], &boards[count]);
	if (!doctor->images->len)
		check_preloaded(doctor, &(struct given_image){ 0 }, boards, count);
	for (unsigned int i = 0; i < doctor->images->len; i++) {
		check_preloaded(doctor, doctor->images->pdata[i], boards, count);
		check_fit(doctor->images->pdata[i], boards, count);
	}

	for (size_t i = 0; i < count; i++) {
		autodiscovery_free(&boards[i].design);
		g_free(boards[i].rom);
		g_free(boards[i].fits);
	}
	g_free(boards);
}
