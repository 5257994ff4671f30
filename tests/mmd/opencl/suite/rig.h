/* SPDX-License-Identifier: MIT */
/*
 * The context in which the OpenCL suite works. Throughout the suite, whatever goes wrong ends the
 * test's process with a message. Device N must be the model's board N.
 */
#ifndef TESTS_MMD_OPENCL_SUITE_RIG_H
#define TESTS_MMD_OPENCL_SUITE_RIG_H

#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>
#include <stdint.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define BOARDS 2

#define GIVES(wanted, call) require_equal((long)(wanted), (long)(call), #call, __FILE__, __LINE__)
#define OK(call) GIVES(CL_SUCCESS, call)

/* For the calls that return an object, and their status through a last argument. */
#define MAKE_GIVES(wanted, function, ...)                                      \
	({                                                                     \
		cl_int status_ = 1;                                            \
		__auto_type made_ = (function)(__VA_ARGS__, &status_);         \
                                                                               \
		require_equal(wanted, status_, #function, __FILE__, __LINE__); \
		made_;                                                         \
	})
#define MAKE(...) MAKE_GIVES(CL_SUCCESS, __VA_ARGS__)

/* The answer of a clGet...Info call. */
#define INFO(type, function, ...)                                        \
	({                                                               \
		type answer_;                                            \
                                                                         \
		OK(function(__VA_ARGS__, sizeof(type), &answer_, NULL)); \
		answer_;                                                 \
	})

#define EXTENSION(name) ((name##_fn)rig_extension(#name))

extern struct rig {
	cl_platform_id platform;
	cl_device_id device[BOARDS];
	cl_context context;
	cl_program program[BOARDS]; /* vector_add.aocx */
	bool stays_open;	    /* the runtime has leaked the context */
} rig;

void require_equal(long wanted, long got, const char *what, const char *file, int line);

/* Asks a device for its name, with no context. */
void rig_identify(unsigned int board);
/* Makes a context of that many boards, from the first on. rig_open() also programs them. */
void rig_claim(unsigned int first, unsigned int count);
void rig_open(unsigned int first, unsigned int count);
/* Also checks that the boards are free again. */
void rig_close(void);

void *rig_extension(const char *name);

struct binary {
	const unsigned char *data;
	size_t size;
};

/* NAME is that of an aocx in SUITE_IMAGES, such as vector_add-2. */
struct binary rig_binary(unsigned int board, const char *name);
cl_program rig_program(unsigned int board, const char *name);

/* Loads vector_add.aocx into board 0 from another process, which needs the board to be free. */
void rig_repair(void);

uint64_t knob(unsigned int board, const char *name);
void set_knob(unsigned int board, const char *name, uint64_t value);
void await_knob(unsigned int board, const char *name);

#endif
