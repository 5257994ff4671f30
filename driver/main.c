// SPDX-License-Identifier: GPL-2.0-only
/* The module, and a board's way from probe to its last reference. */
#include <linux/dma-mapping.h>
#include <linux/idr.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/slab.h>

#include "board.h"

static bool fast_dma;
module_param(fast_dma, bool, 0644);
MODULE_PARM_DESC(fast_dma, "Start boards in fast DMA mode, which is unverified on hardware");

static dev_t first_devt;
static DEFINE_IDA(minors);

static struct class aclhost_class = {
	.name = "aclhost",
	.dev_groups = aclhost_groups,
};

static void free_board(struct device *dev)
{
	struct aclhost_board *board = to_aclhost_board(dev);

	pci_dev_put(board->pdev);
	kfree(board->config);
	kfree(board);
}

static struct aclhost_board *alloc_board(struct pci_dev *pdev, const struct aclhost_type *type)
{
	struct aclhost_board *board = kzalloc_node(sizeof(*board), GFP_KERNEL,
						   dev_to_node(&pdev->dev));

	if (!board)
		return NULL;

	board->pdev = pci_dev_get(pdev);
	memcpy(&board->type, type, sizeof(*type));
	board->wants_fast_dma = fast_dma;
	board->flags_each = true;
	board->cable_id = get_random_u32() | BIT(31);
	board->port_is_unsafe = !pci_upstream_bridge(pdev);
	init_rwsem(&board->access);
	init_rwsem(&board->register_access);
	mutex_init(&board->sensor_lock);
	spin_lock_init(&board->state_lock);
	spin_lock_init(&board->irq_lock);
	mutex_init(&board->window_lock);
	mutex_init(&board->one_direction);
	mutex_init(&board->reset_lock);
	mutex_init(&board->clock.lock);
	init_waitqueue_head(&board->claim_wait);
	init_waitqueue_head(&board->kernel_wait);
	aclhost_channels_init(board);

	device_initialize(&board->dev);
	board->dev.class = &aclhost_class;
	board->dev.parent = &pdev->dev;
	board->dev.release = free_board;
	return board;
}

/* Linux forgets the size of a BAR for which it has no room. */
static int check_bar(struct pci_dev *pdev, int bar, unsigned long size)
{
	if (!pci_resource_start(pdev, bar) || pci_resource_flags(pdev, bar) & IORESOURCE_UNSET) {
		pci_err(pdev, "BAR %d has no address; reboot with the image loaded, or use pci=realloc\n",
			bar);
		return aclhost_refuse(pdev, -ENODEV, "no-address", bar);
	}
	if (!(pci_resource_flags(pdev, bar) & IORESOURCE_MEM) ||
	    pci_resource_len(pdev, bar) < size) {
		pci_err(pdev, "BAR %d is below %lu bytes: not an OpenCL base image\n", bar, size);
		return aclhost_refuse(pdev, -ENODEV, "small-bar", bar);
	}
	return 0;
}

static void __iomem *map_bar(struct pci_dev *pdev, int bar, unsigned long size)
{
	return devm_ioremap(&pdev->dev, pci_resource_start(pdev, bar), size);
}

/* Nothing is written to the BARs before this has passed. */
static int identify(struct aclhost_board *board)
{
	struct pci_dev *pdev = board->pdev;
	u32 version;

	if (pci_channel_offline(pdev)) {
		pci_err(pdev, "recovery from a PCIe error failed; remove the device and rescan\n");
		return aclhost_refuse(pdev, -EIO, "no-answer", 0);
	}

	board->regs = map_bar(pdev, ACL_BAR_MAIN, ACL_BAR_MAIN_SIZE);
	board->dma_regs = map_bar(pdev, ACL_BAR_DMA, ACL_BAR_DMA_SIZE);
	if (!board->regs || !board->dma_regs)
		return -ENOMEM;

	aclhost_load_sticky(board);
	aclhost_clock_probe(board);
	/* The programmer may take the link down again. The guard's end checks the version. */
	if (aclhost_is_guarded(pdev)) {
		board->fault = ACLHOST_FAULT_JTAG;
		board->offline = BIT(ACLHOST_FAULT_JTAG);
		return pci_device_is_present(pdev) ? 0 : -ENODEV;
	}
	/* An earlier instance of the driver knew it. We look again after its reset. */
	if (aclhost_has_sticky(board, ACLHOST_STICKY_STALLED))
		return 0;

	version = pci_device_is_present(pdev) ? aclhost_read(board, ACL_VERSION) : U32_MAX;
	if (version == U32_MAX) {
		pci_err(pdev, "the board answers all ones; remove the device and rescan, else power-cycle\n");
		return aclhost_refuse(pdev, -ENODEV, "no-answer", 0);
	}
	if (!aclhost_version_level(board, version)) {
		pci_err(pdev, "unknown base image version %#010x; run 'aclhost adopt' on the card's BSP\n",
			version);
		return aclhost_refuse(pdev, -ENODEV, "version", version);
	}
	return 0;
}

static int save_config(struct aclhost_board *board)
{
	int ret = pci_save_state(board->pdev);

	if (ret)
		return ret;
	/* Under a guard the link can drop at any time, and then we have saved all ones. */
	if (!pci_device_is_present(board->pdev))
		return -ENODEV;
	board->config = pci_store_saved_state(board->pdev);
	return board->config ? 0 : -ENOMEM;
}

/* Boards of a package are numbered by address, whatever the order in which they are bound. */
static int add_node(struct aclhost_board *board)
{
	const char *package = board->type.package;
	int first = aclhost_first_minor(package), last = first + ACLHOST_BOARDS_PER_PACKAGE - 1;
	int rank = aclhost_count_package(package, board->pdev);
	int minor, ret;

	if (first < 0)
		return first;
	minor = ida_alloc_range(&minors, min(first + rank, last), last, GFP_KERNEL);
	if (minor < 0)
		return minor;

	board->dev.devt = MKDEV(MAJOR(first_devt), minor);
	cdev_init(&board->cdev, &aclhost_fops);
	board->cdev.owner = THIS_MODULE;

	ret = dev_set_name(&board->dev, "acl%s%d", package, minor - first);
	if (!ret)
		ret = cdev_device_add(&board->cdev, &board->dev);
	if (ret)
		ida_free(&minors, minor);
	return ret;
}

static int start_board(struct aclhost_board *board)
{
	int ret;

	ret = aclhost_dma_init(board);
	if (ret)
		return ret;
	ret = aclhost_irq_init(board);
	if (ret)
		goto destroy_dma;
	pci_enable_pcie_error_reporting(board->pdev);
	ret = save_config(board);
	if (ret)
		goto destroy_irq;

	if (board->offline) {
		aclhost_join_guard(board);
	} else {
		aclhost_retrain_link(board);
		aclhost_examine(board);
	}
	ret = add_node(board);
	if (ret)
		goto destroy_irq;
	return 0;

destroy_irq:
	/* A failed cdev_device_add() may have let an open through. */
	aclhost_take_offline(board, ACLHOST_FAULT_REMOVED);
	aclhost_irq_destroy(board);
destroy_dma:
	aclhost_dma_destroy(board);
	return ret;
}

static int aclhost_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct aclhost_board *board;
	struct aclhost_type type;
	int ret;

	aclhost_forget_refusal(pdev);
	if (!aclhost_type_of(pdev, &type)) {
		pci_info(pdev, "unknown IDs; 'aclhost adopt' can describe the card\n");
		return -ENODEV;
	}
	if (type.flags & ACLHOST_BOARD_REFUSED) {
		pci_notice(pdev, "%s is not supported\n", type.description);
		return -ENODEV;
	}
	if (aclhost_lacks_opt_in(&type, ACLHOST_BOARD_OPT_IN)) {
		pci_notice(pdev, "%s left alone until you opt in; run 'aclhost list'\n",
			   type.description);
		return -ENODEV;
	}

	ret = check_bar(pdev, ACL_BAR_MAIN, ACL_BAR_MAIN_SIZE) ?:
	      check_bar(pdev, ACL_BAR_DMA, ACL_BAR_DMA_SIZE);
	if (ret)
		return ret;

	board = alloc_board(pdev, &type);
	if (!board)
		return aclhost_refuse(pdev, -ENOMEM, "error", ENOMEM);
	pci_set_drvdata(pdev, board);

	aclhost_restore_bars(pdev);
	ret = pci_enable_device_mem(pdev);
	if (ret)
		goto put_board;
	pci_clear_master(pdev);
	ret = pci_request_mem_regions(pdev, KBUILD_MODNAME);
	if (ret) {
		aclhost_refuse(pdev, ret, "reserved", 0);
		goto disable;
	}
	ret = identify(board);
	if (ret)
		goto release_regions;
	ret = start_board(board);
	if (ret)
		goto release_regions;

	aclhost_hwmon_add(board);
	pci_info(pdev, "%s: %s\n", dev_name(&board->dev), type.description);
	return 0;

release_regions:
	pci_release_mem_regions(pdev);
disable:
	pci_disable_device(pdev);
put_board:
	put_device(&board->dev);
	return aclhost_refuse(pdev, ret, "error", -ret);
}

static void aclhost_remove(struct pci_dev *pdev)
{
	struct aclhost_board *board = pci_get_drvdata(pdev);

	mutex_lock(&board->reset_lock);
	aclhost_take_offline(board, ACLHOST_FAULT_REMOVED);
	mutex_unlock(&board->reset_lock);
	aclhost_hwmon_remove(board);
	cdev_device_del(&board->cdev, &board->dev);
	ida_free(&minors, MINOR(board->dev.devt));

	aclhost_irq_destroy(board);
	aclhost_dma_destroy(board);
	pci_release_mem_regions(pdev);
	pci_disable_device(pdev);
	put_device(&board->dev);
}

/* The next kernel must not inherit running DMA. */
static void aclhost_shutdown(struct pci_dev *pdev)
{
	aclhost_take_offline(pci_get_drvdata(pdev), ACLHOST_FAULT_REMOVED);
}

static struct pci_driver aclhost_driver = {
	.name = KBUILD_MODNAME,
	.id_table = aclhost_candidates,
	.probe = aclhost_probe,
	.remove = aclhost_remove,
	.shutdown = aclhost_shutdown,
	.err_handler = &aclhost_error_handlers,
	.groups = aclhost_driver_groups,
	.driver.pm = &aclhost_pm_ops,
};

static int __init aclhost_init(void)
{
	int ret;

	ret = aclhost_types_init();
	if (ret)
		return ret;
	ret = alloc_chrdev_region(&first_devt, 0, ACLHOST_MINORS, KBUILD_MODNAME);
	if (ret)
		return ret;
	ret = class_register(&aclhost_class);
	if (ret)
		goto unregister_region;
	ret = aclhost_grant_init(aclhost_grant_groups);
	if (ret)
		goto unregister_class;
	ret = pci_register_driver(&aclhost_driver);
	if (ret)
		goto remove_grant;
	ret = aclhost_types_add_ids(&aclhost_driver);
	if (ret)
		goto unregister_driver;
	return 0;

unregister_driver:
	pci_unregister_driver(&aclhost_driver);
remove_grant:
	aclhost_grant_exit();
unregister_class:
	class_unregister(&aclhost_class);
unregister_region:
	unregister_chrdev_region(first_devt, ACLHOST_MINORS);
	return ret;
}
module_init(aclhost_init);

static void __exit aclhost_exit(void)
{
	pci_unregister_driver(&aclhost_driver);
	aclhost_grant_exit();
	class_unregister(&aclhost_class);
	unregister_chrdev_region(first_devt, ACLHOST_MINORS);
}
module_exit(aclhost_exit);

MODULE_DESCRIPTION("Intel FPGA OpenCL PCIe boards (Arria 10, Stratix 10)");
MODULE_LICENSE("GPL");
MODULE_VERSION(RELEASE);
