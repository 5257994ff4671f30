/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The rest of the driver is written for the newest kernel; this supplies what
 * older ones lack. Distributions backport, so version numbers mislead: each
 * LACKS_ symbol comes from compiling its case in features.c.
 */
#ifndef ACLHOST_COMPAT_H
#define ACLHOST_COMPAT_H

#include <linux/aer.h>
#include <linux/bitfield.h>
#include <linux/compat.h>
#include <linux/dma-mapping.h>
#include <linux/eventpoll.h>
#include <linux/fs.h>
#include <linux/highmem.h>
#include <linux/idr.h>
#include <linux/mm.h>
#include <linux/pci.h>
#include <linux/poll.h>
#include <linux/string.h>
#include <linux/swiotlb.h>
#include <linux/uaccess.h>

#include "lacks.h"

#ifdef LACKS_POLL_T
#define __poll_t unsigned int
#endif

#ifdef LACKS_LE32_GET_BITS
#define le32_get_bits(value, field) FIELD_GET(field, le32_to_cpu(value))
#endif

#ifdef LACKS_IDA_ALLOC_RANGE
#define ida_alloc_range(ida, first, last, gfp) ida_simple_get(ida, first, (last) + 1, gfp)
#define ida_free ida_simple_remove
#endif

#ifdef LACKS_PCI_RESET_BUS
static inline int aclhost_reset_slot_or_bus(struct pci_dev *pdev)
{
	return pci_probe_reset_slot(pdev->slot) ? pci_try_reset_bus(pdev->bus) :
						  pci_try_reset_slot(pdev->slot);
}

#define pci_reset_bus aclhost_reset_slot_or_bus
#endif

#ifdef LACKS_SHORT_ACCESS_OK
/* Pinning and the copy helpers check the range too; this only refuses it sooner. */
#undef access_ok
#define access_ok(address, size) (!__range_not_ok(address, size, user_addr_max()))
#endif

#ifdef LACKS_DMA_MAX_MAPPING_SIZE
/* The limit of swiotlb, which may be in use. */
#define dma_max_mapping_size(dev) ((size_t)IO_TLB_SEGSIZE << IO_TLB_SHIFT)
#endif

#ifdef LACKS_STRSCPY_PAD
static inline ssize_t strscpy_pad(char *to, const char *from, size_t size)
{
	memset(to, 0, size);
	return strscpy(to, from, size);
}
#endif

#ifdef LACKS_COPY_STRUCT_FROM_USER
static inline int copy_struct_from_user(void *to, size_t size, const void __user *from,
					size_t user_size)
{
	u8 byte;

	while (user_size > size) {
		if (get_user(byte, (const u8 __user *)from + --user_size))
			return -EFAULT;
		if (byte)
			return -E2BIG;
	}
	memset(to + user_size, 0, size - user_size);
	return copy_from_user(to, from, user_size) ? -EFAULT : 0;
}
#endif

#ifdef LACKS_COMPAT_PTR_IOCTL
static inline long compat_ptr_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	return file->f_op->unlocked_ioctl(file, command, (u32)arg);
}
#endif

#ifdef LACKS_PIN_USER_PAGES
/* Where the third argument is still "write", FOLL_WRITE means the same. */
#define pin_user_pages_fast get_user_pages_fast

static inline void unpin_user_pages_dirty_lock(struct page **pages, unsigned long count, bool dirty)
{
	for (; count; count--, pages++) {
		if (dirty)
			set_page_dirty_lock(*pages);
		put_page(*pages);
	}
}
#endif

#ifdef LACKS_SYSFS_EMIT
#define sysfs_emit(buffer, ...) scnprintf(buffer, PAGE_SIZE, __VA_ARGS__)
#endif

/*
 * Before 5.9, fork shares a pinned page with the child, and whoever writes to it first gets
 * a copy that the board does not reach. Until 5.11, it could still miss a page being pinned.
 */
#ifdef LACKS_FORK_COPIES_PINNED
#define FORK_SHARES_PINNED_PAGES true
#else
#define FORK_SHARES_PINNED_PAGES false
#endif

#ifdef LACKS_KMAP_LOCAL_PAGE
#undef kunmap_local
#define kmap_local_page kmap_atomic
#define kunmap_local kunmap_atomic
#endif

/* A page's worth of a read still holds a mark, but a shorter descriptor in swiotlb may not. */
#ifdef LACKS_DMA_SET_MIN_ALIGN_MASK
#define dma_set_min_align_mask(dev, mask) do { } while (0)
#endif

/* Before 6.0 each driver had to ask for error reports; from 6.6 none can. */
#ifdef LACKS_AER_ENABLE
static inline int pci_enable_pcie_error_reporting(struct pci_dev *pdev)
{
	return 0;
}
#endif

#endif
