/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/*
 * The boards' register map; docs/dev/hardware.md gives the evidence for each line.
 * No access may be wider than 32 bits: writes are dropped and reads abort.
 * The tool uses the offsets too. The fields need the kernel's linux/bits.h.
 */
#ifndef _UAPI_ACLHOST_MAP_H
#define _UAPI_ACLHOST_MAP_H

#define ACL_BAR_DMA		0
#define ACL_BAR_DMA_SIZE	0x200
#define ACL_BAR_MAIN		4
#define ACL_BAR_MAIN_SIZE	0x20000

/* The main BAR */
#define ACL_KERNEL_IF		0x4000
#define   ACL_KERNEL_VERSION_1	0xa0c00001
#define   ACL_KERNEL_VERSION_2	0xa0c00002
#define ACL_KERNEL_SEGMENT	0x4020
#define ACL_KERNEL_RESET	0x4030
#define ACL_KERNEL_WINDOW	0x5000
#define ACL_KERNEL_WINDOW_SIZE	0x1000
#define ACL_PLL			0xb000
#define ACL_PLL_COUNTER		0xb100
#define ACL_A10_PLL_LOCK	0xb120
#define ACL_A10_PLL_START	0xb800
#define ACL_A10_PLL_M		0xba40
#define ACL_A10_PLL_N		0xba80
#define ACL_A10_PLL_C0		0xbb00
#define   ACL_PLL_LOW		GENMASK(7, 0)
#define   ACL_PLL_HIGH		GENMASK(15, 8)
#define   ACL_PLL_BYPASS	BIT(16)
#define ACL_S10_PLL_BYTES	0xb800
#define ACL_CHANNEL_RUN_TO_BOARD	0xc700
#define ACL_CHANNEL_RUN_FROM_BOARD	0xc704
#define ACL_S10_WINDOW_BASE	0xc800
#define ACL_A10_WINDOW_BASE	0xc870
#define ACL_PR_DATA		0xcf00
#define ACL_PR_CSR		0xcf04
#define   ACL_PR_START		BIT(0)
#define   ACL_A10_PR_STATE	GENMASK(4, 2)
#define     ACL_A10_PR_RESET		0
#define     ACL_A10_PR_ERROR		1
#define     ACL_A10_PR_CRC_ERROR	2
#define     ACL_A10_PR_INCOMPATIBLE	3
#define     ACL_A10_PR_RUNNING		4
#define     ACL_A10_PR_SUCCESS		5
#define   ACL_S10_PR_STATE	GENMASK(3, 1)
#define     ACL_S10_PR_BUSY		1
#define     ACL_S10_PR_RUNNING		2
#define     ACL_S10_PR_SUCCESS		3
#define     ACL_S10_PR_ERROR		4
#define     ACL_S10_PR_INCOMPATIBLE	6
#define ACL_REGION_STATUS	0xcf40
#define   ACL_REGION_FROZEN	BIT(0)
#define   ACL_REGION_RUNNING	BIT(1)
#define ACL_REGION_CONTROL	0xcf44
#define   ACL_REGION_FREEZE	BIT(0)
#define   ACL_REGION_RESET	BIT(1)
#define   ACL_REGION_UNFREEZE	BIT(2)
#define ACL_CABLE_ID		0xcf70
#define ACL_BASE_ID		0xcf80
#define ACL_IRQ_STATUS		0xcf90
#define ACL_IRQ_ENABLE		0xcfa0
#define   ACL_IRQ_KERNEL	BIT(0)
#define ACL_VERSION		0xcfc0
#define   ACL_VERSION_OLDEST	0xa0c7c1e2
#define   ACL_VERSION_S10_PR	0xa0c7c1e3 /* the first with the PR controller at ACL_PR_DATA */
#define   ACL_VERSION_A10_PR	0xa0c7c1e4
#define   ACL_VERSION_CABLE_ID	0xa0c7c1e3 /* the first with ACL_CABLE_ID */
#define   ACL_VERSION_QUARTUS	0xa0c7c1e4 /* the first with ACL_QUARTUS_VERSION */
#define   ACL_VERSION_CHANNELS	0xa0c7c1e5 /* the first with ACL_CHANNEL_VERSION */
#define   ACL_VERSION_NEWEST	0xa0c7c1e6
#define ACL_MEM_RESET		0xcfd0
#define ACL_MEM_STATUS		0xcfe0
#define   ACL_MEM_FAILED	BIT(0)
#define ACL_TEMPERATURE		0xcff0
#define ACL_QUARTUS_VERSION	0xd000
#define ACL_QUARTUS_VERSION_SIZE 32
#define ACL_CHANNEL_VERSION	0xd100
#define   ACL_TWO_CHANNELS	0xa10c1
#define ACL_WINDOW		0x10000
#define ACL_WINDOW_SIZE		0x10000

/* The DMA BAR: two controllers with one layout */
#define ACL_DMA_TO_BOARD	0x000
#define ACL_DMA_FROM_BOARD	0x100
#define ACL_DMA_TABLE		0x00
#define ACL_DMA_FIFO		0x08
#define ACL_DMA_DOORBELL	0x10
#define   ACL_DMA_NEVER_RUNG	0xff
#define ACL_DMA_LAST_ID		0x14
#define ACL_DMA_MODE		0x18
#define   ACL_DMA_FLAG_EACH	BIT(0)
#define ACL_DMA_IRQ_GATE	0x1c
#define   ACL_DMA_IRQ_ON	0xffff
#define ACL_CHANNEL_REPORT	0x20
#define ACL_CHANNEL_HOST_INDEX	0x28
#define ACL_CHANNEL_ENABLE	0x2c
#define ACL_CHANNEL_PORT_HI	0x30
#define ACL_CHANNEL_PORT_LO	0x34
#define ACL_CHANNEL_SIZE	0x38

/* Board addresses of the host channels and of the controllers' descriptor FIFOs */
#define ACL_CHANNEL_PORT	0x100000000ULL
#define ACL_FIFO_TO_BOARD	0x7fffffff0000ULL
#define ACL_FIFO_FROM_BOARD	0x7fffffff2000ULL

#define ACL_DMA_ALIGN		64
#define ACL_DMA_IDS		128

#endif
