/* SPDX-License-Identifier: MIT */
/* The text with which a design describes itself, in its ROM and in .acl.autodiscovery. */
#ifndef MMD_CORE_IMAGE_AUTODISCOVERY_H
#define MMD_CORE_IMAGE_AUTODISCOVERY_H

#include "mmd/core/image/container.h"

/* The newest version, and the only one that the open runtimes read. */
#define AUTODISCOVERY_VERSION 23
/* A kernel takes a few hundred bytes. */
#define AUTODISCOVERY_MAX_SIZE (16U << 20)

enum argument_space {
	SPACE_PRIVATE,
	SPACE_LOCAL,
	SPACE_GLOBAL,
	SPACE_CONSTANT
};
enum argument_kind {
	ARGUMENT_VALUE,
	ARGUMENT_BUFFER,
	ARGUMENT_SAMPLER
};

#define QUALIFIER_CONST 1U
#define QUALIFIER_RESTRICT 2U
#define QUALIFIER_VOLATILE 4U
#define QUALIFIER_PIPE 8U

struct design_argument {
	struct span name, type; /* empty unless the compiler kept them */
	struct span location;	/* the memory that a buffer is tied to, if any */
	uint32_t space, kind, qualifiers;
	uint32_t size, alignment, local_size;
};

struct design_kernel {
	struct span name;
	struct design_argument *arguments;
	uint32_t argument_count;
	uint32_t address, lanes, printf_formats;
	uint32_t required_group[3]; /* zeros if any size will do */
	uint64_t local_size;
	bool single_work_item, profiled, sycl;
};

struct design_memory {
	struct span name; /* empty before version 20 */
	uint32_t type;	  /* 0 shared virtual, 1 shared physical, 2 on the device */
	uint32_t banks;
	uint64_t size;
	uint64_t end; /* the highest address at which a bank ends */
	bool interleaved;
};

struct design_pipe {
	struct span name;
	uint32_t width, depth;
	bool to_host;
};

struct design_global {
	struct span name;
	uint32_t size;
};

/* The spans point into the text, and are empty for what it does not tell. */
struct autodiscovery {
	uint32_t version; /* 0 if there is none */
	struct span hash, board;
	bool complete; /* else only the head is known, and what the XML adds */
	bool big_endian;
	struct design_memory *memories;
	struct design_pipe *pipes;
	struct design_global *globals;
	struct design_kernel *kernels;
	uint32_t memory_count, pipe_count, global_count, kernel_count;
	char *added_text; /* behind the spans that come from elsewhere than the text */
};

/* Whether the version is read in full. In any other, even the head is a guess. */
bool autodiscovery_is_known(uint32_t version);

/* The version, hash and board alone, from the start of a text of any version. Needs no freeing. */
struct autodiscovery autodiscovery_head(struct span text);

/* Where the device's own memory ends, from the start of a text. 0 if that much does not tell. */
uint64_t autodiscovery_memory_end(struct span text);

/* The text of a design with no kernels, for the same base. Empty if that cannot be made. */
void autodiscovery_blank(struct span text, char *blank, size_t size);

/* All of a known version. After a failure the result is that of autodiscovery_head(). */
int autodiscovery_parse(struct autodiscovery *design, struct span text, struct error *error);

void autodiscovery_free(struct autodiscovery *design);

#endif
