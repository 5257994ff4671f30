// SPDX-License-Identifier: MIT
/* Each board's holder, health and loaded design. The kernels are never reset. */
#include <errno.h>
#include <stdlib.h>

#include "mmd/core/design.h"
#include "mmd/core/heat.h"
#include "mmd/core/program/jtag.h"
#include "tools/cmd/doctor/designs.h"
#include "tools/lib/allocate.h"
#include "tools/lib/text.h"

#define OLDEST_CSR 3
#define NEWEST_CSR 5

#define RELOAD "load an image from the runtime's SDK with 'aclhost program BOARD FILE.aocx'"

static bool read_design(struct doctor *doctor, const struct board *board, struct seen_board *seen)
{
	enum severity severity;
	struct error error;
	int ret;

	seen->rom = allocate(AUTODISCOVERY_MAX_SIZE, 1);
	if (!design_read_rom(board, seen->rom, AUTODISCOVERY_MAX_SIZE))
		*seen->rom = '\0';
	ret = description_parse(&seen->design, span_of(seen->rom), &error);
	severity = severity_of_damage(seen->design.version);
	if (seen->design.version)
		check_version(doctor,
			      &(struct versioned){
				      .version = seen->design.version,
				      .id = "rom-version",
				      .subject = PATH("%s: the loaded design's ROM", seen->name),
				      .outcome = "programs abort when they open the board",
				      .other_step = RELOAD,
			      });
	if (ret && (ret != -EPROTONOSUPPORT || !seen->design.version))
		finding_add(doctor, severity, "rom-damaged", RELOAD,
			    "%s: the loaded design's ROM is empty or malformed, %s", seen->name,
			    severity == FINDING_PROBLEM ? "and Intel's runtime aborts on it"
							: "so it is not checked further");
	return !ret;
}

static void check_csr(struct doctor *doctor, const struct board *board,
		      const struct autodiscovery *design)
{
	uint32_t version;

	/* What the runtimes of older designs take is not known. */
	if (design->version == AUTODISCOVERY_VERSION && design->kernel_count &&
	    design_csr_version(board, design->kernels->address, &version) &&
	    (version < OLDEST_CSR || version > NEWEST_CSR))
		finding_add(
			doctor, FINDING_PROBLEM, "csr-version", RELOAD,
			"%s: the loaded kernels' registers have version %u, not %d to %d, and Intel's runtime aborts when it launches one",
			board->id.name, version, OLDEST_CSR, NEWEST_CSR);
}

static void check_design(struct doctor *doctor, const struct board *board, struct seen_board *seen)
{
	const struct autodiscovery *design = &seen->design;
	struct error error;

	if (board->info.caps & ACLHOST_CAP_CLOCK_UNSET)
		finding_add(
			doctor, FINDING_PROBLEM, "clock-unset",
			PATH("load the image again with 'aclhost program %s FILE.aocx'",
			     seen->name),
			"%s: the kernel clock is unset or wrong for the loaded design, so no kernel starts until that is loaded anew",
			seen->name);
	if (design_probe(board, &error)) {
		finding_add_error(doctor, FINDING_PROBLEM, "kernel-interface", NULL, &error);
		return;
	}
	if (!read_design(doctor, board, seen))
		return;
	finding_add(doctor, FINDING_NOTE, "board", NULL,
		    "%s at %s: variant %.*s, design %.*s%swith %s.", seen->name, board->id.address,
		    span_width(design->board), design->board.data, span_width(design->hash),
		    design->hash.size ? design->hash.data : "", design->hash.size ? " " : "",
		    kernel_names(design).text);
	check_csr(doctor, board, design);
}

static void check_board(struct doctor *doctor, struct board *board, struct seen_board *seen)
{
	struct error error, heat;
	/* Without waiting, so as never to take the board from between two of a job's claims. */
	int ret = board_claim(board, 0, &error);

	if (ret == -EBUSY && doctor->takes_free)
		finding_add(doctor, FINDING_NOTE, "board-held", NULL, "%s.", error.cause);
	else if (ret == -EBUSY)
		finding_add(doctor, FINDING_WARNING, "board-held",
			    doctor->free ? error.next : "wait for it to end",
			    "%s, so a program that takes it gets CL_DEVICE_NOT_AVAILABLE (-2)",
			    error.cause);
	if (board_too_hot(board, &heat))
		finding_add_error(
			doctor, board_check_heat(board, &error) ? FINDING_PROBLEM : FINDING_WARNING,
			"board-hot", seen->name, &heat);
	if (board->info.fault) {
		board_explain_fault(&board->info, &error);
		finding_add_error(doctor, FINDING_PROBLEM, "board-fault", seen->name, &error);
	} else if (!ret) {
		check_design(doctor, board, seen);
	} else if (ret != -EBUSY) {
		finding_add_error(doctor, FINDING_PROBLEM, "board-fault", NULL, &error);
	}
}

/* Returns whether the board is still there. It is seen once for each image, stride apart. */
static bool visit(struct doctor *doctor, const struct board_id *id, struct seen_board *seen,
		  size_t stride)
{
	struct program_options options = {
		.any_board_name = getenv("ACL_PCIE_PROGRAM_SKIP_BOARDNAME_CHECK"),
	};
	struct seen_board alone = { .name = id->name };
	struct board board;
	struct error error;

	if (board_open(&board, id, &error)) {
		finding_add_error(doctor, FINDING_PROBLEM, "no-node", id->name, &error);
		return false;
	}
	check_board(doctor, &board, &alone);
	if (!jtag_check_allowed(&board, &alone.no_jtag))
		quartus_find("quartus_pgm", NULL, &alone.no_jtag);
	*seen = alone;
	for (size_t i = 0; i < doctor->file_count; i++) {
		const struct given_file *file = &doctor->files[i];
		struct seen_board *with = &seen[i * stride];

		*with = alone;
		options.label = file->label.name;
		if (file->design.complete)
			program_fit(&board, &file->image, &options, &with->choice, &with->misfit);
	}
	board_close(&board);
	return true;
}

void check_boards(struct doctor *doctor)
{
	size_t chosen = doctor->chosen_count, count = 0;
	struct seen_board *boards = allocate(chosen * (doctor->file_count ?: 1), sizeof(*boards));

	given_files_check(doctor);
	for (size_t i = 0; i < chosen; i++)
		count += visit(doctor, &doctor->chosen[i], &boards[count], chosen);
	if (!doctor->file_count)
		compare_designs(doctor, &(struct given_file){ 0 }, boards, count);
	for (size_t i = 0; i < doctor->file_count; i++)
		compare_designs(doctor, &doctor->files[i], &boards[i * chosen], count);

	for (size_t i = 0; i < count; i++) {
		autodiscovery_free(&boards[i].design);
		free(boards[i].rom);
	}
	free(boards);
}
