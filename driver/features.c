// SPDX-License-Identifier: GPL-2.0-only
/* No part of the module: find-features compiles each case to learn what the kernel has. */
#include <linux/aer.h>
#include <linux/dma-mapping.h>
#include <linux/fs.h>
#include <linux/highmem.h>
#include <linux/idr.h>
#include <linux/mm.h>
#include <linux/pci.h>
#include <linux/string.h>
#include <linux/sysfs.h>
#include <linux/uaccess.h>

static char text[2] __maybe_unused;

static void __maybe_unused try_features(void)
{
#ifdef TRY_IDA_ALLOC_RANGE
	ida_alloc_range(NULL, 0, 0, GFP_KERNEL);
#endif
#ifdef TRY_PCI_RESET_BUS
	pci_reset_bus((struct pci_dev *)text);
#endif
#ifdef TRY_SHORT_ACCESS_OK
	(void)access_ok(NULL, 0);
#endif
#ifdef TRY_DMA_MAX_MAPPING_SIZE
	dma_max_mapping_size(NULL);
#endif
#ifdef TRY_STRSCPY_PAD
	strscpy_pad(text, "", sizeof(text));
#endif
#ifdef TRY_COPY_STRUCT_FROM_USER
	(void)copy_struct_from_user(NULL, 0, NULL, 0);
#endif
#ifdef TRY_COMPAT_PTR_IOCTL
	(void)compat_ptr_ioctl;
#endif
#ifdef TRY_PIN_USER_PAGES
	pin_user_pages_fast(0, 0, 0, NULL);
	unpin_user_pages_dirty_lock(NULL, 0, false);
#endif
#ifdef TRY_SYSFS_EMIT
	sysfs_emit(NULL, "\n");
#endif
#ifdef TRY_FORK_COPIES_PINNED
	(void)sizeof_field(struct mm_struct, write_protect_seq);
#endif
#ifdef TRY_KMAP_LOCAL_PAGE
	kmap_local_page(NULL);
#endif
#ifdef TRY_DMA_SET_MIN_ALIGN_MASK
	dma_set_min_align_mask(NULL, 0);
#endif
#ifdef TRY_AER_ENABLE
	pci_enable_pcie_error_reporting(NULL);
#endif
}
