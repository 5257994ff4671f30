// SPDX-License-Identifier: MIT
/* The user's file against the boards. */
#include "tools/cmd/doctor/designs.h"
#include "tools/lib/text.h"

#define FOR_THE_BASE "compile it with the board package of the board's base"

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

static bool fits(const struct given_file *file, const struct seen_board *board)
{
	return !*board->misfit.cause &&
	       (!board->design.complete || same_memories(&file->design, &board->design));
}

static bool is_loaded(const struct given_file *file, const struct seen_board *board)
{
	return board->design.complete && board->design.hash.size &&
	       span_equals(file->design.hash, board->design.hash);
}

static void explain_misfit(struct doctor *doctor, const struct given_file *file,
			   const struct seen_board *board)
{
	if (*board->misfit.cause)
		finding_add_error(doctor, FINDING_PROBLEM, "file-other-board", "CL_INVALID_BINARY",
				  &board->misfit);
	else
		finding_add(
			doctor, FINDING_PROBLEM, "file-memory-layout",
			PATH("compile it with the board package of the loaded design, or load it first with 'aclhost program %s %s'",
			     board->name, file->arguments.name),
			"%s has other memories or banks than the design on %s, so programs get CL_INVALID_BINARY",
			file->label.name, board->name);
}

static bool needs_jtag(const struct given_file *file, const struct seen_board *board)
{
	return !is_loaded(file, board) && board->choice.method == PROGRAM_JTAG && !preloaded_by();
}

static bool can_load(const struct given_file *file, const struct seen_board *board)
{
	return fits(file, board) && !(needs_jtag(file, board) && *board->no_jtag.cause);
}

/* severity is that of a board that cannot load it. */
static void explain_fit(struct doctor *doctor, const struct given_file *file,
			const struct seen_board *board, enum severity severity)
{
	finding_add(doctor, FINDING_NOTE, "file", NULL, "%s, with %s, %s %s%s.", file->label.name,
		    kernel_names(&file->design).text,
		    is_loaded(file, board) ? "is loaded on" : "fits", board->name,
		    board->design.complete ? "" : ", as far as can be told without its ROM");
	if (!can_load(file, board))
		finding_add(doctor, severity, "file-needs-jtag",
			    PATH("%s, or " FOR_THE_BASE, board->no_jtag.next),
			    "%s cannot be loaded on %s: it needs JTAG, because %s, and %s",
			    file->label.name, board->name, board->choice.reason,
			    board->no_jtag.cause);
	else if (needs_jtag(file, board))
		finding_add(doctor, FINDING_WARNING, "file-needs-jtag",
			    "have the cable connected, or " FOR_THE_BASE,
			    "%s can be loaded on %s only over JTAG, because %s", file->label.name,
			    board->name, board->choice.reason);
}

/* A kernel that the user wants, or else one of the file's, is not on the board. */
static bool lacks_kernel(const struct doctor *doctor, const struct given_file *file,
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
static bool may_be_loaded(const struct doctor *doctor, const struct given_file *file,
			  const struct seen_board *board)
{
	if (board->design.complete && !board->design.hash.size && !file->design.hash.size)
		return !lacks_kernel(doctor, file, &board->design);
	return is_loaded(file, board);
}

/* Without a usable file, only a board with no kernels at all is known to be wrong. */
static bool needs_loading(const struct doctor *doctor, const struct given_file *file,
			  const struct seen_board *board)
{
	if (!board->design.complete)
		return false;
	if (!file->design.complete)
		return !board->design.kernel_count;
	return fits(file, board) && !may_be_loaded(doctor, file, board);
}

static void check_preloaded(struct doctor *doctor, const struct given_file *file,
			    const struct seen_board *boards, size_t count)
{
	const char *variable = preloaded_by();
	const char *path = file->design.complete ? file->arguments.name : "FILE.aocx";
	enum severity severity = FINDING_PROBLEM;

	for (size_t i = 0; i < count; i++)
		if (file->design.complete ? may_be_loaded(doctor, file, &boards[i])
					  : boards[i].design.kernel_count)
			severity = FINDING_WARNING;

	for (size_t i = 0; variable && i < count; i++) {
		const struct seen_board *board = &boards[i];

		if (!needs_loading(doctor, file, board))
			continue;
		finding_add(
			doctor, severity, "design-not-loaded",
			PATH("unset %s, or first run 'aclhost program %s %s'", variable,
			     board->name, path),
			"with %s=3 the runtime ignores the aocx and uses the design on %s, which has %s, so programs %s",
			variable, board->name, kernel_names(&board->design).text,
			lacks_kernel(doctor, file, &board->design)
				? "get CL_INVALID_KERNEL_NAME ('not built for any devices')"
				: "run another compilation than the file's");
	}
}

void compare_designs(struct doctor *doctor, const struct given_file *file,
		     const struct seen_board *boards, size_t count)
{
	enum severity severity = FINDING_PROBLEM;
	size_t fitting = 0;

	check_preloaded(doctor, file, boards, count);
	if (!file->design.complete)
		return;
	for (size_t i = 0; i < count; i++)
		if (can_load(file, &boards[i]))
			severity = FINDING_WARNING;
	for (size_t i = 0; i < count; i++) {
		if (fits(file, &boards[i])) {
			explain_fit(doctor, file, &boards[i], severity);
			fitting++;
		}
	}
	/* On a host with two kinds of board, every file is wrong for one of them. */
	for (size_t i = 0; !fitting && i < count; i++)
		if (!i || !boards[i].design.board.size ||
		    !span_equals(boards[i].design.board, boards[i - 1].design.board))
			explain_misfit(doctor, file, &boards[i]);
}
