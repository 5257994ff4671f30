// SPDX-License-Identifier: GPL-2.0-only
/*
 * No part of the module: find-features compiles each case to learn what the kernel has.
 * A case must fail by an error in this file, and so not within a macro of the kernel's.
 * Kernels differ in which warnings they make fatal.
 */
#include <linux/aer.h>
#include <linux/bitfield.h>
#include <linux/dma-mapping.h>
#include <linux/fs.h>
#include <linux/highmem.h>
#include <linux/idr.h>
#include <linux/mm.h>
#include <linux/pci.h>
#include <linux/poll.h>
#include <linux/string.h>
#include <linux/sysfs.h>
#include <linux/uaccess.h>

/* A call of an unknown function is only a warning. */
#define FUNCTION(name) ((void)(name))

static void __maybe_unused try_features(void)
{
#ifdef TRY_POLL_T
	(void)sizeof(__poll_t);
#endif
#ifdef TRY_LE32_GET_BITS
	FUNCTION(le32_get_bits);
#endif
#ifdef TRY_IDA_ALLOC_RANGE
	FUNCTION(ida_alloc_range);
#endif
#ifdef TRY_PCI_RESET_BUS
	(void)sizeof(char[__builtin_types_compatible_p(typeof(pci_reset_bus),
						       int (struct pci_dev *)) ? 1 : -1]);
#endif
#ifdef TRY_SHORT_ACCESS_OK
	(void)access_ok(NULL, 0);
#endif
#ifdef TRY_DMA_MAX_MAPPING_SIZE
	FUNCTION(dma_max_mapping_size);
#endif
#ifdef TRY_STRSCPY_PAD
#ifndef strscpy_pad
	FUNCTION(strscpy_pad);
#endif
#endif
#ifdef TRY_COPY_STRUCT_FROM_USER
	FUNCTION(copy_struct_from_user);
#endif
#ifdef TRY_COMPAT_PTR_IOCTL
	FUNCTION(compat_ptr_ioctl);
#endif
#ifdef TRY_PIN_USER_PAGES
	FUNCTION(pin_user_pages_fast);
	FUNCTION(unpin_user_pages_dirty_lock);
#endif
#ifdef TRY_SYSFS_EMIT
	FUNCTION(sysfs_emit);
#endif
#ifdef TRY_FORK_COPIES_PINNED
	(void)sizeof(init_mm.write_protect_seq);
#endif
#ifdef TRY_KMAP_LOCAL_PAGE
	FUNCTION(kmap_local_page);
#endif
#ifdef TRY_DMA_SET_MIN_ALIGN_MASK
	FUNCTION(dma_set_min_align_mask);
#endif
#ifdef TRY_AER_ENABLE
	FUNCTION(pci_enable_pcie_error_reporting);
#endif
}
