/* SPDX-License-Identifier: MIT */
/*
 * The calls that Intel's FPGA OpenCL runtime makes into a board's MMD library.
 * Names, numbers and signatures are the runtime's binary interface.
 *
 * Unless said otherwise a call returns 0, or a negative number on failure.
 */
#ifndef AOCL_MMD_H
#define AOCL_MMD_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Questions that need no open board, with the type of each answer. */
typedef enum {
	AOCL_MMD_VERSION = 0,		  /* string */
	AOCL_MMD_NUM_BOARDS = 1,	  /* int */
	AOCL_MMD_BOARD_NAMES = 2,	  /* string, names joined by ';' */
	AOCL_MMD_VENDOR_NAME = 3,	  /* string */
	AOCL_MMD_VENDOR_ID = 4,		  /* int */
	AOCL_MMD_USES_YIELD = 5,	  /* int */
	AOCL_MMD_MEM_TYPES_SUPPORTED = 6, /* int, a set of bits */
} aocl_mmd_offline_info_t;

#define AOCL_MMD_PHYSICAL_MEMORY (1 << 0)

/* Questions about an open board. */
typedef enum {
	AOCL_MMD_NUM_KERNEL_INTERFACES = 1,	  /* int */
	AOCL_MMD_KERNEL_INTERFACES = 2,		  /* int for each */
	AOCL_MMD_PLL_INTERFACES = 3,		  /* int for each; -1 if there is none */
	AOCL_MMD_MEMORY_INTERFACE = 4,		  /* int */
	AOCL_MMD_TEMPERATURE = 5,		  /* float, degrees Celsius */
	AOCL_MMD_PCIE_INFO = 6,			  /* string */
	AOCL_MMD_BOARD_NAME = 7,		  /* string */
	AOCL_MMD_BOARD_UNIQUE_ID = 8,		  /* int */
	AOCL_MMD_CONCURRENT_READS = 9,		  /* int */
	AOCL_MMD_CONCURRENT_WRITES = 10,	  /* int */
	AOCL_MMD_CONCURRENT_READS_OR_WRITES = 11, /* int */
	AOCL_MMD_MIN_HOST_MEMORY_ALIGNMENT = 12,  /* size_t */
	AOCL_MMD_HOST_MEM_CAPABILITIES = 13,	  /* unsigned int */
	AOCL_MMD_SHARED_MEM_CAPABILITIES = 14,	  /* unsigned int */
	AOCL_MMD_DEVICE_MEM_CAPABILITIES = 15,	  /* unsigned int */
} aocl_mmd_info_t;

typedef int aocl_mmd_program_mode_t;

#define AOCL_MMD_PROGRAM_PRESERVE_GLOBAL_MEM (1 << 0)

/* The caller's tag for a transfer. NULL asks for a blocking call. */
typedef void *aocl_mmd_op_t;

typedef void (*aocl_mmd_interrupt_handler_fn)(int handle, void *user_data);
typedef void (*aocl_mmd_status_handler_fn)(int handle, void *user_data, aocl_mmd_op_t op,
					   int status);

/* The answer goes to value, which holds size bytes. size_ret may be NULL. */
int aocl_mmd_get_offline_info(aocl_mmd_offline_info_t id, size_t size, void *value,
			      size_t *size_ret);
int aocl_mmd_get_info(int handle, aocl_mmd_info_t id, size_t size, void *value, size_t *size_ret);

/* Returns a handle. */
int aocl_mmd_open(const char *name);
int aocl_mmd_close(int handle);

int aocl_mmd_set_interrupt_handler(int handle, aocl_mmd_interrupt_handler_fn fn, void *user_data);
int aocl_mmd_set_status_handler(int handle, aocl_mmd_status_handler_fn fn, void *user_data);

/* Returns non-zero if it did useful work. */
int aocl_mmd_yield(int handle);

/* With op set, the status handler is called once when the transfer has ended. */
int aocl_mmd_read(int handle, aocl_mmd_op_t op, size_t length, void *dst, int interface,
		  size_t offset);
int aocl_mmd_write(int handle, aocl_mmd_op_t op, size_t length, const void *src, int interface,
		   size_t offset);
int aocl_mmd_copy(int handle, aocl_mmd_op_t op, size_t length, int interface, size_t src_offset,
		  size_t dst_offset);

/*
 * Load an fpga.bin and return the handle to use from then on. A library exports
 * program if it reports version 18.1 or later and reprogram if not, never both.
 */
int aocl_mmd_program(int handle, void *image, size_t size, aocl_mmd_program_mode_t mode);
int aocl_mmd_reprogram(int handle, void *image, size_t size);

/*
 * Memory that a board shares with the host. Ours have none, so the first returns NULL and the
 * second does nothing. The SDKs' runtimes load no library that lacks them.
 */
void *aocl_mmd_shared_mem_alloc(int handle, size_t size, unsigned long long *device_address);
void aocl_mmd_shared_mem_free(int handle, void *memory, size_t size);

#define AOCL_MMD_DEVICE_TO_HOST 0
#define AOCL_MMD_HOST_TO_DEVICE 1

/* Returns a positive channel handle. depth is in bytes. */
int aocl_mmd_hostchannel_create(int handle, const char *name, size_t depth, int direction);
int aocl_mmd_hostchannel_destroy(int handle, int channel);
/* The room to write or the data to read. These two put their result in status. */
void *aocl_mmd_hostchannel_get_buffer(int handle, int channel, size_t *size, int *status);
/* Hands over the first size bytes of that, and returns how many there were. */
size_t aocl_mmd_hostchannel_ack_buffer(int handle, int channel, size_t size, int *status);

/*
 * BittWare's additions, which programs call themselves, with a board's name. Its
 * questions 1 to 8 are those of aocl_mmd_info_t; from 9 on the numbers differ.
 */
enum {
	AOCL_MMD_CARD_POWER = 9, /* float, watts */
	AOCL_MMD_CARD_DIAGNOSTIC = 10,
	AOCL_MMD_CARD_DEVICE_POWER = 11, /* float, watts */
	AOCL_MMD_CARD_MAC0_ADDRESS = 12, /* the first of four */
	AOCL_MMD_CARD_SCH0_STATUS = 16,	 /* the first of four */
	AOCL_MMD_CARD_PR_ID = 20,
	AOCL_MMD_CARD_CONCURRENT_READS = 21,	       /* int */
	AOCL_MMD_CARD_CONCURRENT_WRITES = 22,	       /* int */
	AOCL_MMD_CARD_CONCURRENT_READS_OR_WRITES = 23, /* int */
	AOCL_MMD_CARD_QSFP0_INFO = 24,		       /* the first of four */
};

/* Answers 1 to 8 and 21 to 23, with no open. A failure leaves NaN for a float, else zeros. */
int aocl_mmd_card_info(const char *name, int id, size_t size, void *value, size_t *size_ret);

/* The 520N's serial channels. These exist so that programs load, and give -EOPNOTSUPP. */
int aocl_mmd_sch_status(const char *name, size_t channel, unsigned int *value);
int aocl_mmd_sch_ctrl(const char *name, size_t channel, unsigned int value);
int aocl_mmd_sch_perfctrl(const char *name, size_t channel, unsigned int value);
int aocl_mmd_sch_rxperf(const char *name, size_t channel, unsigned int *value);
int aocl_mmd_sch_txperf(const char *name, size_t channel, unsigned int *value);

#ifdef __cplusplus
}
#endif

#endif
