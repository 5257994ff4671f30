/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The interface of an aclhost device file.
 *
 * Opening one is shared and does not touch the board. GET_INFO, GET_DESIGN
 * and GET_TEMPERATURE need only read access, and never write to the board. The
 * other calls, but for RESERVE, need the claim, which one open file holds until
 * RELEASE or its last close.
 *
 * Each structure starts with its size and flags, and has one layout for 32 and
 * 64 bits. Structures only grow, and either side may be the newer one. The
 * driver uses the newest form that it knows and that fits whole in the caller's
 * size (EINVAL if none does). The rest must be zero (else E2BIG) and stays so.
 * In a reply, size is the number of bytes that the driver filled in. Unknown
 * flags, and non-zero reserved fields in what is passed in, give EINVAL.
 *
 * A device file can be polled:
 *   POLLIN   this file holds the claim, and the kernel interrupt has come since
 *            WAIT_KERNEL last armed it
 *   POLLERR  the board has a fault
 *   POLLHUP  the board was removed or unbound
 *
 * Errors common to the calls that need the claim:
 *   EPERM   this file does not hold the claim
 *   EIO     the board has a fault, which GET_INFO names
 *   ENODEV  the board was removed or unbound
 *
 * The user of a claim is its real UID. Before a TRANSFER, a use of the kernels or,
 * except for root, a PROGRAM, the driver resets the kernels and erases memory if
 * that may hold another user's data. Only a fatal signal cuts this short.
 *
 * The kernels are used by OPEN_CHANNEL, and by a write to their window, which is
 * the second 4 KiB of ACLHOST_SPACE_KERNEL. Until the design is loaded anew, these give:
 *   ENOEXEC  with ACLHOST_CAP_CLOCK_UNSET
 *   EACCES   with ACLHOST_CAP_DESIGN_USED
 */
#ifndef _UAPI_ACLHOST_H
#define _UAPI_ACLHOST_H

#include <linux/ioctl.h>
#include <linux/types.h>

/* Rises whenever the driver promises more. Drivers of version 0 do not report it. */
#define ACLHOST_INTERFACE_VERSION	2

/*
 * A fault stays for the rest of the claim during which it arose, except that
 * PROGRAM clears ACLHOST_FAULT_IMAGE and _KERNELS. The next claim checks the board
 * anew, and so do RESET and the end of JTAG programming.
 */
enum aclhost_fault {
	ACLHOST_FAULT_NONE = 0,
	ACLHOST_FAULT_REMOVED = 1,	/* unbound, or gone from the bus */
	ACLHOST_FAULT_LINK = 2,		/* registers read as all ones */
	ACLHOST_FAULT_BUS_ERROR = 3,	/* the PCI core reported an error */
	ACLHOST_FAULT_RESET = 4,	/* the device was reset */
	ACLHOST_FAULT_SUSPEND = 5,	/* the host was suspended */
	ACLHOST_FAULT_DMA_STALL = 6,	/* stays until RESET or JTAG */
	ACLHOST_FAULT_MEMORY = 7,	/* board memory failed calibration */
	ACLHOST_FAULT_IMAGE = 8,	/* a partial reconfiguration failed */
	ACLHOST_FAULT_VERSION = 9,	/* the base image is not one we know */
	ACLHOST_FAULT_JTAG = 10,	/* between BEGIN_JTAG and its end */
	ACLHOST_FAULT_CLOCK = 11,	/* the kernel clock's PLL has no lock */
	ACLHOST_FAULT_KERNELS = 12,	/* they stay in reset, or their interface is unknown */
};

/* Who has the claim, or began a JTAG guard. All zero if nobody. */
struct aclhost_holder {
	__u32 held;
	__s32 pid;		/* 0 if outside the caller's PID namespace */
	__u32 uid;
	__u32 reserved;
	char command[16];
};

/* 0x100 and 0x800 have been used, and must not get a new meaning. */
#define ACLHOST_CAP_PLL		0x01U /* ACLHOST_SPACE_PLL exists */
#define ACLHOST_CAP_PROGRAM	0x02U /* PROGRAM works on this base image */
#define ACLHOST_CAP_PROGRAM_PLL	0x04U /* PROGRAM needs ACLHOST_PROGRAM_PLL */
#define ACLHOST_CAP_TEMPERATURE	0x08U
#define ACLHOST_CAP_FAST_DMA	0x10U /* the board is in fast mode now */
#define ACLHOST_CAP_JTAG	0x20U /* this caller may BEGIN_JTAG without a grant */
#define ACLHOST_CAP_MASK_ERRORS	0x40U /* no attempt to protect the host has failed */
#define ACLHOST_CAP_CHANNELS	0x80U /* the base image has host channels */
#define ACLHOST_CAP_CLOCK_UNSET	0x200U /* the PLL is not set for the design, or is wrong */
#define ACLHOST_CAP_NO_DMA_MODE	0x400U /* the engine lacks MODE, and so fast mode */
#define ACLHOST_CAP_UNEXAMINED	0x1000U /* it came back, and no claim has examined it yet */
#define ACLHOST_CAP_DESIGN_USED	0x2000U /* a user other than the caller has run it */
#define ACLHOST_CAP_DESIGN_UNKNOWN 0x4000U /* its clock or users are not known: PROGRAM it anew */
#define ACLHOST_CAP_JTAG_GRANT	0x8000U /* ACLHOST_JTAG_GRANT counts: no jtag_root_only */
#define ACLHOST_CAP_PROGRAM_OPT_IN 0x10000U /* PROGRAM waits for the operator to opt in */

/*
 * GET_INFO never waits for other calls, and works after removal. It answers from
 * what the driver last saw, but first asks a free board's configuration space
 * whether its link has gone or returned. While ACLHOST_CAP_UNEXAMINED shows, the
 * fields about the base image are from before that. Text is NUL-terminated.
 */
struct aclhost_info {
	__u32 size;
	__u32 flags;
	__aligned_u64 memory_size; /* the larger of the known and the declared size */
	__u32 caps;
	__u32 fault;		/* enum aclhost_fault */
	__u32 version;		/* the base image's VERSION word */
	__u32 base_id;		/* hash of the static region */
	__u32 pci_domain;
	__u8 pci_bus;
	__u8 pci_devfn;
	__u16 pci_device_id;
	__u8 link_gen;		/* as trained; 0 if unknown */
	__u8 link_width;
	__u8 max_link_gen;
	__u8 max_link_width;
	__s32 numa_node;	/* -1 if none */
	struct aclhost_holder holder;
	char name[32];		/* "acla10_ref0" */
	char type[16];		/* "a10", "s10", "520n" */
	char description[64];	/* "Arria 10 Reference Platform" */
	char quartus_version[32]; /* as the board holds it: any bytes, or empty */
	__u32 bitstream_sent;	/* bytes so far of a running PROGRAM, else 0 */
	__u32 reserved;

	/* Since interface version 1 */
	__u32 family;		/* enum aclhost_family_id of boards.h */
	__u32 interface_version; /* the driver's ACLHOST_INTERFACE_VERSION */
	__u32 max_bitstream_size; /* for PROGRAM, in bytes */
	__u32 reserved2;
	struct aclhost_holder guard; /* that process may have ended since */
	__aligned_u64 known_memory_size; /* of the board's type */
	char vendor[64];	/* empty unless a board file names one */
	__aligned_u64 held_since; /* in seconds since 1970; 0 without a holder */
};

/*
 * GET_TEMPERATURE never waits for other calls.
 *   EOPNOTSUPP  no ACLHOST_CAP_TEMPERATURE
 *   EBUSY       the board is being programmed, or its DMA is overdue
 *   ENODATA     the board lost its configuration, which the next claim restores
 */
struct aclhost_temperature {
	__u32 size;
	__u32 flags;
	__s32 millicelsius;	/* out */
	__u32 reserved;
};

#define ACLHOST_MAX_TIMEOUT_MS	60000

/*
 * CLAIM waits up to timeout_ms for a held board, then gives EBUSY and fills in
 * the holder; or EIO, if it is offline all that time. EALREADY if this file
 * has the claim, EBADF if it is not open for writing. A board with a fault can
 * be claimed, so that it can be programmed; look at the fault field. A signal
 * ends the wait with EINTR, even with SA_RESTART.
 *
 * RESERVE waits and fails likewise, but touches no hardware. It keeps the board
 * for this file until its last close: the file counts as the holder, and may
 * CLAIM and RELEASE at will. It also succeeds if this file is the holder already.
 */
struct aclhost_claim {
	__u32 size;
	__u32 flags;
	__u32 timeout_ms;
	__u32 fault;			/* out */
	struct aclhost_holder holder;	/* out */
};

enum aclhost_space {
	ACLHOST_SPACE_KERNEL = 0,
	ACLHOST_SPACE_PLL = 1,
};

#define ACLHOST_KERNEL_SPACE_SIZE	0x4000
#define ACLHOST_PLL_SPACE_SIZE		0x1000

#define ACLHOST_REGISTERS_WRITE	0x01U

/*
 * Read or write registers in rising order, at any offset and length. Aligned
 * words take one 32-bit access each. ERANGE outside the space. REGISTERS never
 * waits for a transfer.
 */
struct aclhost_registers {
	__u32 size;
	__u32 flags;
	__aligned_u64 data;	/* user address */
	__u32 space;		/* enum aclhost_space */
	__u32 offset;
	__u32 length;
	__u32 reserved;
};

#define ACLHOST_TRANSFER_WRITE	0x01U /* to the board */
#define ACLHOST_TRANSFER_CHECKED 0x02U /* reads only; ignored with WRITE */

/*
 * Move bytes between the caller and board memory, at any address and length.
 * TRANSFER returns when the board has finished with the buffer; only a fatal
 * signal cuts it short. ERANGE outside board memory, EFAULT for a bad buffer.
 * One transfer runs per direction in fast mode and one per board in safe mode;
 * others wait their turn.
 *
 * Nothing but a reset stops the board's DMA. So after a read has failed with EIO
 * or ENODEV, the board may still write to the buffer, whose pages stay pinned.
 *
 * A read from a Stratix 10 notices pages that the board left out, and reads them
 * again; if that keeps happening it gives EILSEQ. A checked read does so for single
 * packets, on any board. The checked_reads attribute in sysfs checks every read.
 */
struct aclhost_transfer {
	__u32 size;
	__u32 flags;
	__aligned_u64 data;	/* user address */
	__aligned_u64 offset;	/* in board memory */
	__aligned_u64 length;
};

/*
 * WAIT_KERNEL arms the kernel interrupt and sleeps until it comes, which masks
 * it again. Clear the cause through REGISTERS before the next call; if it is
 * still or again pending, that call returns at once. Ends early with ETIMEDOUT,
 * EINTR, or EPERM when another thread releases the claim.
 *
 * Arming never waits for a transfer, and outlasts a timeout. So to use poll(),
 * call this with a timeout of 0 first, and again after each interrupt, PROGRAM,
 * RESET and END_JTAG. An interrupt whose MSI is lost comes about 1.6 s late.
 */
struct aclhost_wait {
	__u32 size;
	__u32 flags;
	__u32 timeout_ms;
	__u32 reserved;
};

enum aclhost_program_result {
	ACLHOST_PROGRAM_OK = 0,
	ACLHOST_PROGRAM_NO_FREEZE = 1,	  /* the region did not freeze or thaw */
	ACLHOST_PROGRAM_NO_START = 2,	  /* the controller did not start */
	ACLHOST_PROGRAM_ERROR = 3,
	ACLHOST_PROGRAM_CRC_ERROR = 4,
	ACLHOST_PROGRAM_INCOMPATIBLE = 5,
	ACLHOST_PROGRAM_NO_END = 6,	  /* the controller wants more data */
};

/* The numbers of section .acl.pll_config, after the frequency. */
struct aclhost_pll {
	__u32 m, n, c0, c1, lf, cp, rc;
};

#define ACLHOST_PROGRAM_PLL	0x01U /* the pll field is filled in */

/* No board takes more. Most take less: see max_bitstream_size. */
#define ACLHOST_MAX_BITSTREAM_SIZE	0x40000000U

/*
 * Partial reconfiguration; board memory keeps its content. PROGRAM waits for
 * running transfers and, once started, runs to its end whatever happens to the
 * caller. Only unbinding or a shutdown stops it, with ENODEV and a broken design.
 * The bitstream is pinned and not copied, so it must stay unchanged meanwhile.
 * These refusals leave the board untouched:
 *   ENOEXEC     base_id is not the board's
 *   EOPNOTSUPP  no ACLHOST_CAP_PROGRAM
 *   EPERM       with ACLHOST_CAP_PROGRAM_OPT_IN
 *   EINVAL      length is 0, too large or no multiple of 4, or
 *               ACLHOST_PROGRAM_PLL does not match ACLHOST_CAP_PROGRAM_PLL
 * EIO with a non-zero result means that the controller failed.
 *
 * Without ACLHOST_CAP_PROGRAM_PLL, the caller must then set the kernel clock
 * through ACLHOST_SPACE_PLL. ACLHOST_CAP_CLOCK_UNSET shows until it has, and again
 * if the clock measures wrong: before the first kernel, after a reset or on request.
 * Any later setting of the PLL lasts for that claim, and is unset for the next.
 */
struct aclhost_program {
	__u32 size;
	__u32 flags;
	__aligned_u64 data;	/* user address of section .acl.core.rbf */
	__aligned_u64 length;
	__u32 base_id;		/* section .acl.hash */
	struct aclhost_pll pll;
	__u32 result;		/* out: enum aclhost_program_result */
	__u32 reserved;
};

#define ACLHOST_CLOCK_RECORD	0x01U /* image_khz is filled in */

/*
 * KERNEL_CLOCK counts the kernel clock's cycles against the host's clock for
 * about 20 ms. The frequency lies within margin_khz of measured_khz; the margin
 * is under 0.25% unless the host kept interrupting the measurement.
 *
 * The board does not know which frequency its design needs. The driver keeps
 * what ACLHOST_CLOCK_RECORD tells it, until the board is programmed again.
 */
struct aclhost_clock {
	__u32 size;
	__u32 flags;
	__u32 image_khz;	/* in with ACLHOST_CLOCK_RECORD, else out; 0 if unknown */
	__u32 measured_khz;	/* out */
	__u32 margin_khz;	/* out */
	__u32 reserved;
};

/*
 * SET_CABLE_ID fills the scratch word by which a JTAG cable is told from the
 * others; the cable_id attribute in sysfs shows it. EOPNOTSUPP if the
 * base image has none; EACCES for a new ID without ACLHOST_CAP_JTAG.
 */
struct aclhost_cable_id {
	__u32 size;
	__u32 flags;
	__u32 id;
	__u32 reserved;
};

/* The misc device, and its file under /dev. Scripts take /dev/acl* for the boards. */
#define ACLHOST_GRANT_NAME	"aclhost-jtag"
#define ACLHOST_GRANT_NODE	"opencl-fpga/jtag"

#define ACLHOST_JTAG_GRANT	0x01U /* grant is a descriptor of that file, open for writing */
#define ACLHOST_JTAG_UNPROTECTED 0x02U /* go on even if the host may restart */
#define ACLHOST_JTAG_TRY	0x04U /* only find out: undo all at once, and return 0 */

/*
 * BEGIN_JTAG waits for running calls, takes the board offline, and keeps the port
 * above it from reporting the loss of the link or switching off the slot. It works
 * whatever the board's fault, and returns a new close-on-exec descriptor, the guard,
 * which the programmer should inherit.
 *   EACCES      neither ACLHOST_CAP_JTAG, nor a grant and ACLHOST_CAP_JTAG_GRANT
 *   EOPNOTSUPP  there is no port, or it would still report the loss
 *   EBUSY       the port has a guard
 *
 * END_JTAG on the guard, or its last close, waits up to 5 s for the board and 2 s more,
 * retrains the link, restores the masks and configuration space, and examines
 * the board. The claim goes on. END_JTAG gives EIO if there is a fault, and
 * ENODEV if the host removed the board meanwhile: open its new device file then.
 *
 * A new device file that appears during a guard stays offline until the guard's end,
 * and until then only the process that began the guard can claim it. Root can
 * end a guard through the jtag_guard attribute in sysfs.
 */
struct aclhost_jtag {
	__u32 size;
	__u32 flags;

	/* Since interface version 2 */
	__s32 grant;
	__u32 reserved;
};

/*
 * RESET resets the board's bus and examines the board; the claim goes on. That
 * ends a DMA stall and loses board memory, but keeps the design, and so also
 * ACLHOST_FAULT_IMAGE. It works whatever the fault, and gives EIO if one remains.
 *   EXDEV       another device is on the same bus
 *   EOPNOTSUPP  the board has no port above it that can reset it
 *   EAGAIN      the PCI core is busy with the device
 */
struct aclhost_reset {
	__u32 size;
	__u32 flags;
};

/*
 * SET_QUARTUS_VERSION replaces the text that the base image was built with.
 * EOPNOTSUPP if it has no room for it; EACCES as for BEGIN_JTAG.
 */
struct aclhost_quartus_version {
	__u32 size;
	__u32 flags;
	char text[32];		/* NUL-terminated */

	/* Since interface version 2 */
	__s32 grant;		/* with ACLHOST_JTAG_GRANT */
	__u32 reserved;
};

#define ACLHOST_CHANNEL_WRITE	0x01U /* the channel to the board */

#define ACLHOST_CHANNEL_UNIT	32U
#define ACLHOST_MIN_RING_SIZE	0x1000U
#define ACLHOST_MAX_RING_SIZE	0x100000U

/*
 * OPEN_CHANNEL starts the host channel of one direction, with an empty ring.
 * EOPNOTSUPP without ACLHOST_CAP_CHANNELS; EBUSY if it is open. CLOSE_CHANNEL
 * drops what the ring holds, and is harmless on a closed one. Both wait for
 * running calls. RELEASE, PROGRAM and BEGIN_JTAG close both channels.
 */
struct aclhost_channel {
	__u32 size;
	__u32 flags;
	__u32 ring_size;	/* a power of two; 0 for CLOSE_CHANNEL */
	__u32 reserved;
};

/*
 * STREAM copies as much as there is room or data for, to or from an open channel
 * (else ENOTCONN). A ring holds its size less one unit. STREAM never waits for
 * the kernel on the FPGA, but to move any bytes it waits for running transfers.
 */
struct aclhost_stream {
	__u32 size;
	__u32 flags;
	__aligned_u64 data;	/* user address */
	__u32 length;		/* a multiple of the unit; may be 0 */
	__u32 moved;		/* out */
	__u32 left;		/* out: the room or data that remains */
	__u32 reserved;
};

#define ACLHOST_MAX_MEMORY_SIZE	0x4000000000ULL

/*
 * DECLARE_MEMORY says where the loaded design's memory ends, so that transfers may
 * reach that far even beyond the size that is known for the board. It holds until
 * the next declaration or JTAG programming; partial reconfiguration cannot change
 * the memory. ERANGE beyond ACLHOST_MAX_MEMORY_SIZE, or beyond 4 GiB with
 * ACLHOST_CAP_CHANNELS, where the channels have their addresses.
 *
 * ERASE resets the kernels and zeroes memory up to the highest end that has been
 * declared since the last JTAG programming, which it returns.
 */
struct aclhost_memory {
	__u32 size;
	__u32 flags;
	__aligned_u64 end;
};

/*
 * The driver cannot read a design's ROM without disturbing the holder. So whoever
 * has read it leaves a description with SET_DESIGN, and GET_DESIGN shows that to
 * anybody. It is only the holder's word. The texts are NUL-terminated, printable
 * ASCII (else EINVAL), and are empty from any programming until the next SET_DESIGN.
 * Only blank_rom outlasts a partial reconfiguration, so that a failed one can be repaired.
 */
struct aclhost_design {
	__u32 size;
	__u32 flags;
	char variant[64];	/* the board's name in the ROM */
	char hash[48];		/* empty in the oldest designs */
	char kernels[384];	/* joined by ",", and ending in "..." if there are more */

	/* Since interface version 2 */
	char blank_rom[512];	/* the ROM of a design for this base that has no kernels */
};

/*
 * TRY_FAST_DMA puts the board into fast mode for the rest of the claim. EACCES
 * without CAP_SYS_ADMIN, EOPNOTSUPP with ACLHOST_CAP_NO_DMA_MODE.
 */
struct aclhost_trial {
	__u32 size;
	__u32 flags;
};

#define ACLHOST_IOCTL(nr)		_IO(0xAC, 0x80 + (nr))

#define ACLHOST_IOCTL_GET_INFO		ACLHOST_IOCTL(0) /* aclhost_info */
#define ACLHOST_IOCTL_GET_TEMPERATURE	ACLHOST_IOCTL(1) /* aclhost_temperature */
#define ACLHOST_IOCTL_CLAIM		ACLHOST_IOCTL(2) /* aclhost_claim */
#define ACLHOST_IOCTL_RELEASE		ACLHOST_IOCTL(3) /* no argument: pass 0 */
#define ACLHOST_IOCTL_REGISTERS		ACLHOST_IOCTL(4) /* aclhost_registers */
#define ACLHOST_IOCTL_TRANSFER		ACLHOST_IOCTL(5) /* aclhost_transfer */
#define ACLHOST_IOCTL_WAIT_KERNEL	ACLHOST_IOCTL(6) /* aclhost_wait */
#define ACLHOST_IOCTL_PROGRAM		ACLHOST_IOCTL(7) /* aclhost_program */
#define ACLHOST_IOCTL_SET_CABLE_ID	ACLHOST_IOCTL(8) /* aclhost_cable_id */
#define ACLHOST_IOCTL_BEGIN_JTAG	ACLHOST_IOCTL(9) /* aclhost_jtag */
#define ACLHOST_IOCTL_END_JTAG		ACLHOST_IOCTL(10) /* no argument: pass 0 */
#define ACLHOST_IOCTL_SET_QUARTUS_VERSION ACLHOST_IOCTL(11) /* aclhost_quartus_version */
#define ACLHOST_IOCTL_OPEN_CHANNEL	ACLHOST_IOCTL(12) /* aclhost_channel */
#define ACLHOST_IOCTL_CLOSE_CHANNEL	ACLHOST_IOCTL(13) /* aclhost_channel */
#define ACLHOST_IOCTL_STREAM		ACLHOST_IOCTL(14) /* aclhost_stream */
#define ACLHOST_IOCTL_KERNEL_CLOCK	ACLHOST_IOCTL(15) /* aclhost_clock */
#define ACLHOST_IOCTL_RESET		ACLHOST_IOCTL(16) /* aclhost_reset */
#define ACLHOST_IOCTL_DECLARE_MEMORY	ACLHOST_IOCTL(17) /* aclhost_memory */
#define ACLHOST_IOCTL_RESERVE		ACLHOST_IOCTL(18) /* aclhost_claim */
#define ACLHOST_IOCTL_GET_DESIGN	ACLHOST_IOCTL(19) /* aclhost_design */
#define ACLHOST_IOCTL_SET_DESIGN	ACLHOST_IOCTL(20) /* aclhost_design */
/* Number 21 must stay unused. */
#define ACLHOST_IOCTL_ERASE		ACLHOST_IOCTL(22) /* aclhost_memory */
#define ACLHOST_IOCTL_TRY_FAST_DMA	ACLHOST_IOCTL(23) /* aclhost_trial */

#endif
