/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lock order, outermost first:
 *   guard->lock (jtag.c) or board->reset_lock
 *   board->access
 *   board->register_access
 *   guards_lock (jtag.c), board->sensor_lock, board->one_direction, channel->lock or
 *   board->clock.lock
 *   lane->lock, from the board first
 *   board->window_lock
 *   ring->lock or board->irq_lock
 *   board->state_lock
 * types_lock (types.c) is taken with none of these.
 */
#ifndef ACLHOST_BOARD_H
#define ACLHOST_BOARD_H

#include <linux/cdev.h>
#include <linux/device.h>
#include <linux/io.h>
#include <linux/pci.h>
#include <linux/poll.h>
#include <linux/rwsem.h>
#include <linux/sched/signal.h>
#include <linux/workqueue.h>

#include "channel.h"
#include "clock.h"
#include "compat.h"
#include "dma.h"
#include "regs.h"
#include "uapi/aclhost.h"
#include "uapi/boards.h"
#include "users.h"

#define ACLHOST_BOARDS_PER_PACKAGE	64
#define ACLHOST_MAX_PACKAGES		64
#define ACLHOST_MINORS			(ACLHOST_MAX_PACKAGES * ACLHOST_BOARDS_PER_PACKAGE)

/* The caller's own pages, pinned and mapped. */
struct aclhost_bitstream {
	const u8 *data;
	u32 length;
};

/* All that differs between Arria 10 and Stratix 10. */
struct aclhost_family {
	u32 caps;
	u32 window_base;	/* register offset */
	bool fifo_rewinds;	/* writing ACL_DMA_FIFO restarts fetching at slot 0 */
	bool has_irq_gate;
	bool may_have_channels;
	bool may_skip_pages;	/* of a read, as 520Ns are reported to */
	u32 first_pr_version;
	u32 max_bitstream_size;	/* bounds the time that PROGRAM takes */
	int (*millicelsius)(u32 raw);
	bool (*region_ready)(struct aclhost_board *board);
	void (*clear_region)(struct aclhost_board *board);	/* optional */
	enum aclhost_program_result (*program)(struct aclhost_board *board,
					       const struct aclhost_bitstream *bitstream,
					       const struct aclhost_pll *pll);
};

/* A row of the table or of the parameter "boards". Unused bytes are zero. */
struct aclhost_type {
	char name[16];
	char package[ACLHOST_PACKAGE_SIZE];
	char description[64];
	char vendor[64];
	const char *older_package;
	struct pci_device_id id;
	const struct aclhost_family *family;
	enum aclhost_family_id family_id;
	u64 memory_size;
	u32 flags;
	u32 own_version;	/* a VERSION word of the vendor's, or 0 */
	u32 own_version_level;
};

/* What the board said of itself when last examined. */
struct aclhost_identity {
	u32 version;
	u32 level;	/* the reference design's VERSION with the same registers */
	u32 base_id;
	u32 link_capabilities;
	u16 link_status;
	bool has_channels;
	char quartus_version[ACL_QUARTUS_VERSION_SIZE];
};

/* What must be remembered for the board, which cannot be asked or has forgotten. */
enum aclhost_sticky {
	ACLHOST_STICKY_STALLED = BIT(0),	/* reading a BAR may end in a completion timeout */
	ACLHOST_STICKY_REGION_INCOMPLETE = BIT(1),
	ACLHOST_STICKY_CLOCK_UNSET = BIT(2),
	ACLHOST_STICKY_CLOCK_CHANGED = BIT(3),	/* from what the last full configuration set */
};

/* The process behind a claim or a guard, as it was then. */
struct aclhost_process {
	struct pid *pid;
	kuid_t uid;
	char command[TASK_COMM_LEN];
};

/* What a guard has changed at a port. */
struct aclhost_port_state {
	struct pci_dev *port;		/* NULL if the board has none */
	int aer;			/* the offset of that capability, or 0 */
	u32 uncorrectable;		/* the masks as they were */
	u32 correctable;
	u16 serr;			/* the bits that were cleared in Command */
	u16 reports;			/* and in Device Control */
	bool ignores_hotplug;
};

/* Lives as long as dev has references: open files keep it after removal. */
struct aclhost_board {
	struct device dev;
	struct cdev cdev;
	struct pci_dev *pdev;
	struct aclhost_type type;	/* a copy, because given types can change */
	struct pci_saved_state *config;	/* as at probe, with bus mastering off */
	struct device *hwmon;
	bool port_is_unsafe;		/* the last attempt to protect it failed */
	void __iomem *regs;
	void __iomem *dma_regs;

	/*
	 * A call that uses the hardware holds one of these shared. Exclusive access,
	 * to change its state or the fields below, is both. There are two because a
	 * writer that waits for a transfer holds up all later readers of that lock.
	 */
	struct rw_semaphore access;
	struct rw_semaphore register_access;
	struct file *owner;		/* the holder, once its claim is complete */
	unsigned long offline;		/* a bit per fault that forbids touching the hardware */
	bool wants_fast_dma;
	bool tries_fast_dma;		/* until the claim ends */
	bool flags_each;		/* the engine has MODE, so each descriptor gets a flag */
	u32 cable_id;
	atomic64_t declared_memory;
	struct aclhost_users users;
	struct aclhost_kernel_clock clock;
	u32 bitstream_sent;
	unsigned long claims;
	unsigned long reconfigurations;

	struct mutex sensor_lock;	/* held to read the sensor, and to forbid that */
	bool programming;
	bool needs_recheck;		/* the link returned; the next claim rereads the base */

	spinlock_t state_lock;		/* the fields down to identity */
	enum aclhost_fault fault;
	unsigned long faults;
	u8 sticky;			/* enum aclhost_sticky */
	struct file *holder;
	struct aclhost_process holder_process;
	time64_t held_since;
	bool holder_stays;		/* after RELEASE, until its file is closed */
	struct aclhost_design design;
	struct pid *reserved_for;	/* may claim it under a guard; no reference */
	struct aclhost_identity identity;
	wait_queue_head_t claim_wait;

	spinlock_t irq_lock;		/* ACL_IRQ_ENABLE and the next four fields */
	bool kernel_armed;
	bool kernel_fired;		/* since it was last armed */
	unsigned long kernel_interrupts;
	unsigned long masks;		/* how often the line has been masked */
	unsigned long masks_flushed;	/* how many of those a read has followed */
	atomic_t dma_msis_owed;		/* at most */
	wait_queue_head_t kernel_wait;
	struct delayed_work watchdog;	/* runs while armed, in case the MSI is lost */
	unsigned long interrupts;
	atomic_long_t lost_interrupts;
	bool polling;			/* the last interrupt was lost */

	struct mutex window_lock;	/* the window and its base */
	u64 window_base;

	struct mutex one_direction;	/* held by each transfer in safe mode */
	struct aclhost_lane lanes[2];	/* indexed by to_board */
	struct aclhost_host_channel channels[2];	/* the host channels, likewise */
	bool checked_reads;
	bool dma_halted;		/* bus mastering was cut under a transfer */

	struct mutex reset_lock;	/* keeps removal from overtaking a bus reset */
};

static inline struct aclhost_board *to_aclhost_board(struct device *dev)
{
	return container_of(dev, struct aclhost_board, dev);
}

static inline bool aclhost_fast_dma(const struct aclhost_board *board)
{
	return (READ_ONCE(board->wants_fast_dma) || READ_ONCE(board->tries_fast_dma)) &&
	       READ_ONCE(board->flags_each);
}

static inline u64 aclhost_memory_size(const struct aclhost_board *board)
{
	return max_t(u64, board->type.memory_size, atomic64_read(&board->declared_memory));
}

static inline bool aclhost_can_program(const struct aclhost_board *board, u32 level)
{
	return level >= board->type.family->first_pr_version;
}

/* Whether partial reconfiguration can cure the fault. */
static inline bool aclhost_is_design_fault(enum aclhost_fault fault)
{
	return fault == ACLHOST_FAULT_IMAGE || fault == ACLHOST_FAULT_KERNELS;
}

static inline bool aclhost_has_sticky(const struct aclhost_board *board, enum aclhost_sticky flag)
{
	return READ_ONCE(board->sticky) & flag;
}

/* Register reads share the DMA engine's queues, and some hosts do not survive one that hangs. */
static inline bool aclhost_may_be_stalled(const struct aclhost_board *board)
{
	return aclhost_has_sticky(board, ACLHOST_STICKY_STALLED) ||
	       READ_ONCE(board->lanes[false].ring.overdue) ||
	       READ_ONCE(board->lanes[true].ring.overdue);
}

static inline u32 aclhost_read(struct aclhost_board *board, u32 reg)
{
	return readl(board->regs + reg);
}

static inline void aclhost_write(struct aclhost_board *board, u32 reg, u32 value)
{
	writel(value, board->regs + reg);
}

/* access.c */
enum aclhost_gate {
	ACLHOST_GATE_NONE,
	ACLHOST_GATE_REGISTERS,	/* the holder, on a healthy board, for a moment */
	ACLHOST_GATE_DMA,	/* the same, for as long as a transfer may take */
	ACLHOST_GATE_ALONE,	/* the holder, with exclusive access, whatever the fault */
};

void aclhost_record_process(struct aclhost_process *process);
void aclhost_describe_process(const struct aclhost_process *process, struct aclhost_holder *holder);
int aclhost_enter(struct aclhost_board *board, struct file *file, enum aclhost_gate gate);
void aclhost_leave(struct aclhost_board *board, enum aclhost_gate gate);
void aclhost_lock(struct aclhost_board *board);
int aclhost_lock_killable(struct aclhost_board *board);
void aclhost_unlock(struct aclhost_board *board);

/* arria10.c, stratix10.c */
extern const struct aclhost_family aclhost_arria10;
extern const struct aclhost_family aclhost_stratix10;

/* board.c */
u32 aclhost_version_level(const struct aclhost_board *board, u32 version);
enum aclhost_fault aclhost_check_base(struct aclhost_board *board);
void aclhost_examine(struct aclhost_board *board);
void aclhost_quiesce(struct aclhost_board *board);

/* chardev.c */
extern const struct file_operations aclhost_fops;

/* claim.c */
int aclhost_claim(struct aclhost_board *board, struct file *file, u32 timeout_ms);
int aclhost_release(struct aclhost_board *board, struct file *file);
int aclhost_reserve(struct aclhost_board *board, struct file *file, u32 timeout_ms);
void aclhost_forget_file(struct aclhost_board *board, struct file *file);
time64_t aclhost_get_holder(struct aclhost_board *board, struct aclhost_holder *holder);

/* design_label.c */
void aclhost_get_design(struct aclhost_board *board, struct aclhost_design *design);
int aclhost_set_design(struct aclhost_board *board, const struct aclhost_design *design);
void aclhost_forget_design(struct aclhost_board *board);
void aclhost_forget_base(struct aclhost_board *board);
void aclhost_doubt_design(struct aclhost_board *board);
__printf(2, 3) void aclhost_log_caller(struct aclhost_board *board, const char *format, ...);

/* fault.c */
const char *aclhost_fault_name(enum aclhost_fault fault);
int aclhost_fault_errno(const struct aclhost_board *board);
int aclhost_base_errno(const struct aclhost_board *board);
void aclhost_fail(struct aclhost_board *board, enum aclhost_fault fault);
void aclhost_forget_fault(struct aclhost_board *board, enum aclhost_fault fault);
void aclhost_replace_fault(struct aclhost_board *board, enum aclhost_fault old,
			   enum aclhost_fault found);
bool aclhost_base_reachable(const struct aclhost_board *board);
void aclhost_load_sticky(struct aclhost_board *board);
void aclhost_store_sticky(struct aclhost_board *board);
void aclhost_set_sticky(struct aclhost_board *board, u8 sticky, bool on);
u16 aclhost_read_command(struct aclhost_board *board);
bool aclhost_config_answers(struct aclhost_board *board);
bool aclhost_link_alive(struct aclhost_board *board);
bool aclhost_bar_answers(struct aclhost_board *board);
void aclhost_update_master(struct aclhost_board *board);

/* grant.c */
int aclhost_grant_init(const struct attribute_group **groups);
void aclhost_grant_exit(void);
u32 aclhost_jtag_caps(void);
bool aclhost_may_use_jtag(u32 flags, int fd);

/* hwmon.c */
void aclhost_hwmon_add(struct aclhost_board *board);
void aclhost_hwmon_remove(struct aclhost_board *board);

/* info.c */
void aclhost_refresh(struct aclhost_board *board);
void aclhost_get_info(struct aclhost_board *board, struct aclhost_info *info);
int aclhost_get_temperature(struct aclhost_board *board, int *millicelsius);

/* irq.c */
int aclhost_irq_init(struct aclhost_board *board);
void aclhost_irq_destroy(struct aclhost_board *board);
void aclhost_irq_disarm(struct aclhost_board *board);
int aclhost_wait_kernel(struct aclhost_board *board, struct file *file, u32 timeout_ms);
__poll_t aclhost_poll(struct file *file, poll_table *table);

/* jtag.c; the last three need exclusive access */
ssize_t aclhost_list_guards(char *buf);
bool aclhost_is_guarded(struct pci_dev *pdev);
void aclhost_join_guard(struct aclhost_board *board);
void aclhost_get_guard_owner(struct aclhost_board *board, struct aclhost_holder *owner);
void aclhost_end_guard(struct aclhost_board *board);
int aclhost_begin_jtag(struct aclhost_board *board, const struct aclhost_jtag *request);
int aclhost_set_cable_id(struct aclhost_board *board, u32 id);
int aclhost_set_quartus_version(struct aclhost_board *board,
				const struct aclhost_quartus_version *request);

/* kernels.c */
enum aclhost_fault aclhost_check_kernels(struct aclhost_board *board);
int aclhost_reset_kernels(struct aclhost_board *board);

/* link.c */
bool aclhost_config_was_reset(struct aclhost_board *board);
void aclhost_retrain_link(struct aclhost_board *board);
void aclhost_await_link(struct aclhost_board *board, bool was_replaced);
void aclhost_restore_bars(struct pci_dev *pdev);
void aclhost_restore_config(struct aclhost_board *board);
bool aclhost_recover_link(struct aclhost_board *board);

/* mmio.c */
void aclhost_write_block(void __iomem *base, u32 offset, const u8 *data, u32 length);
void aclhost_read_block(void __iomem *base, u32 offset, u8 *data, u32 length);
int aclhost_window_write(struct aclhost_board *board, const struct aclhost_edge *edges, int count);

/* opt_in.c */
bool aclhost_lacks_opt_in(const struct aclhost_type *type, u32 flag);

/* port.c */
bool aclhost_protect_port(struct pci_dev *pdev, struct aclhost_port_state *saved);
void aclhost_restore_port(const struct aclhost_port_state *saved);

/* program.c */
void aclhost_start_program(struct aclhost_board *board);
bool aclhost_send_bitstream(struct aclhost_board *board, const struct aclhost_bitstream *bitstream,
			    unsigned int pause_us, bool (*wants_more)(u32 csr));
int aclhost_program(struct aclhost_board *board, struct aclhost_program *request);

/* recovery.c */
extern const struct pci_error_handlers aclhost_error_handlers;
extern const struct dev_pm_ops aclhost_pm_ops;
void aclhost_set_offline(struct aclhost_board *board, enum aclhost_fault fault);
void aclhost_take_offline(struct aclhost_board *board, enum aclhost_fault fault);
int aclhost_reset(struct aclhost_board *board, struct file *file);

/* refusal.c */
extern const struct attribute_group *aclhost_driver_groups[];
int aclhost_refuse(struct pci_dev *pdev, int error, const char *reason, u32 detail);
void aclhost_forget_refusal(struct pci_dev *pdev);

/* registers.c */
int aclhost_registers(struct aclhost_board *board, const struct aclhost_registers *request);

/* sysfs.c */
extern const struct attribute_group *aclhost_groups[];
extern const struct attribute_group *aclhost_grant_groups[];

/* types.c */
extern const struct pci_device_id aclhost_candidates[];
int aclhost_types_init(void);
int aclhost_types_add_ids(struct pci_driver *driver);
bool aclhost_type_of(struct pci_dev *pdev, struct aclhost_type *type);
unsigned int aclhost_count_package(const char *package, const struct pci_dev *before);
int aclhost_first_minor(const char *package);

#endif
