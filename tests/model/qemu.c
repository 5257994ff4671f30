// SPDX-License-Identifier: GPL-2.0-only
/* Makes the model a device of an unmodified QEMU, which loads it through LD_PRELOAD. */
#include "qemu/osdep.h"

#include "hw/isa/isa.h"
#include "hw/pci/msi.h"
#include "hw/pci/pci.h"
#include "hw/pci/pci_bridge.h"
#include "hw/pci/pcie.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qapi/qapi-commands-control.h"
#include "qapi/visitor.h"
#include "qemu/module.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "sysemu/cpu-timers.h"

#include "softmmu/timers-state.h"

#include "tests/model/mailbox.h"
#include "tests/model/model.h"
#include "tests/model/port.h"

#define TYPE_MODEL "aclhost-model"
#define TYPE_CONTROL "aclhost-control"
#define MOST_BOARDS 256

enum {
	CAP_MSI = 0x50,
	CAP_PM = 0x78,
	CAP_EXPRESS = 0x80,
	CAP_AER = 0x100
};

struct bar {
	MemoryRegion region;
	struct device *device;
	unsigned int number;
};

struct device {
	PCIDevice pci;
	char *profile, *like, *bodies, *name, *trace;
	uint8_t index;
	/* Knobs from the command line, by name; they wait here until the board exists. */
	GHashTable *settings;
	struct board *board;
	QEMUTimer timer;
	struct bar bars[2];
	/* Lies under the BARs, because QEMU would read 0 where none is mapped. */
	MemoryRegion unclaimed;
	PCIDevice *port;
	bool resetting_config, started;
	uint8_t fresh_config[PCIE_CONFIG_SPACE_SIZE];
};

static struct board *boards[MOST_BOARDS];

static struct board *board_of(PCIDevice *pci)
{
	return ((struct device *)pci)->board;
}

static uint32_t knob(PCIDevice *pci, const char *name)
{
	uint64_t value = 0;

	model_knob_get(board_of(pci), name, &value);
	return (uint32_t)value;
}

/* pci_dma_rw() would enforce the bus master bit, which the real engine does not always obey. */
static bool transfer(PCIDevice *pci, uint64_t address, void *data, size_t size, DMADirection way)
{
	return dma_memory_rw(pci_device_iommu_address_space(pci), address, data, size, way,
			     MEMTXATTRS_UNSPECIFIED) == MEMTX_OK;
}

static bool host_dma_read(void *context, uint64_t address, void *data, size_t size)
{
	return transfer(context, address, data, size, DMA_DIRECTION_TO_DEVICE);
}

static bool host_dma_write(void *context, uint64_t address, const void *data, size_t size)
{
	return transfer(context, address, (void *)data, size, DMA_DIRECTION_FROM_DEVICE);
}

static void host_msi(void *context)
{
	if (msi_enabled(context))
		msi_notify(context, 0);
}

static uint64_t host_clock(void *context G_GNUC_UNUSED)
{
	return (uint64_t)qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static void host_spend(void *context G_GNUC_UNUSED, uint64_t ns)
{
	if (!use_icount)
		return;
	qatomic_add(&timers_state.qemu_icount_bias, (int64_t)ns);
	qemu_clock_notify(QEMU_CLOCK_VIRTUAL);
}

static void host_set_timer(void *context, uint64_t when)
{
	struct device *d = context;

	if (when == MODEL_NEVER)
		timer_del(&d->timer);
	else
		timer_mod_ns(&d->timer, (int64_t)when);
}

static void host_violation(void *context, const char *name, const char *detail)
{
	const struct device *d = context;

	fprintf(stderr, TYPE_MODEL ": violation: %s: %s (board %u)\n", name, detail, d->index);
}

static void show_link_change(struct device *d)
{
	port_show_link(d->port, model_link_is_trained(d->board));
	if (knob(&d->pci, "hotplug") || knob(&d->pci, "slot_power"))
		port_signal_presence(d->port);
}

static void reset_config_space(struct device *d)
{
	d->resetting_config = true;
	pci_device_reset(&d->pci);
	d->resetting_config = false;
}

static bool host_link_lost(void *context)
{
	struct device *d = context;

	reset_config_space(d);
	memcpy(d->pci.config, d->fresh_config, sizeof(d->fresh_config));
	show_link_change(d);
	port_surprise_down(d->port);
	return port_reports_loss(d->port, knob(&d->pci, "firmware_port"));
}

static void host_link_back(void *context)
{
	show_link_change(context);
}

static const struct model_host host = {
	host_dma_read,	host_dma_write, host_msi,	host_clock,	host_spend,
	host_set_timer, host_violation, host_link_lost, host_link_back,
};

static void on_timer(void *context)
{
	model_timer(((struct device *)context)->board);
}

static uint64_t bar_read(void *context, hwaddr offset, unsigned int size)
{
	const struct bar *bar = context;

	return model_read(bar->device->board, bar->number, (uint32_t)offset, size);
}

static void bar_write(void *context, hwaddr offset, uint64_t value, unsigned int size)
{
	const struct bar *bar = context;

	model_write(bar->device->board, bar->number, (uint32_t)offset, size, value);
}

/* QEMU must neither split nor widen an access: the model judges the guest's own. */
static const MemoryRegionOps bar_ops = {
	.read = bar_read,
	.write = bar_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
	.impl = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
};

/* With the link down, the model only judges the access; which BAR was meant does not matter. */
static uint64_t unclaimed_read(void *context, hwaddr offset G_GNUC_UNUSED, unsigned int size)
{
	if (!model_link_is_up(board_of(context)))
		return model_read(board_of(context), 0, 0, size);
	model_read_unclaimed(board_of(context));
	return UINT64_MAX;
}

static void unclaimed_write(void *context, hwaddr offset G_GNUC_UNUSED, uint64_t value,
			    unsigned int size)
{
	if (!model_link_is_up(board_of(context)))
		model_write(board_of(context), 0, 0, size, value);
}

static uint32_t config_read(PCIDevice *pci, uint32_t offset, int size)
{
	if (!model_link_is_up(board_of(pci)))
		return UINT32_MAX >> (32 - 8 * size);
	pci_set_word_by_mask(pci->config + CAP_EXPRESS + PCI_EXP_LNKSTA, PCI_EXP_LNKSTA_CLS,
			     knob(pci, "link_gen") & PCI_EXP_LNKSTA_CLS);
	pci_set_word_by_mask(pci->config + CAP_EXPRESS + PCI_EXP_LNKSTA, PCI_EXP_LNKSTA_NLW,
			     knob(pci, "link_width") & 0x3f);
	return pci_default_read_config(pci, offset, size);
}

static bool is_in_d3hot(const PCIDevice *pci)
{
	return (pci->config[CAP_PM + PCI_PM_CTRL] & PCI_PM_CTRL_STATE_MASK) == 3;
}

static void config_write(PCIDevice *pci, uint32_t offset, uint32_t value, int size)
{
	bool was_in_d3hot = is_in_d3hot(pci);

	if (!model_link_is_up(board_of(pci)))
		return;
	/* Work that is due must run under the old setting, while QEMU still agrees with it. */
	if (offset == PCI_COMMAND)
		model_set_bus_master(board_of(pci), value & PCI_COMMAND_MASTER);
	pci_default_write_config(pci, offset, value, size);
	if (pci->exp.aer_cap)
		pcie_aer_write_config(pci, offset, value, size);
	/* No_Soft_Reset is clear, so this is the reset that Linux tries first. */
	if (was_in_d3hot && !is_in_d3hot(pci))
		reset_config_space((struct device *)pci);
}

static void add_bar(struct device *d, struct bar *bar, unsigned int number, uint64_t size)
{
	bar->device = d;
	bar->number = number;
	memory_region_init_io(&bar->region, OBJECT(d), &bar_ops, bar, TYPE_MODEL, size);
	pci_register_bar(&d->pci, (int)number,
			 PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH,
			 &bar->region);
}

static void set_identity(PCIDevice *pci)
{
	pci_set_long(pci->config + PCI_VENDOR_ID, knob(pci, "device") << 16 | knob(pci, "vendor"));
	pci_set_long(pci->config + PCI_SUBSYSTEM_VENDOR_ID,
		     knob(pci, "subsystem_device") << 16 | knob(pci, "subsystem_vendor"));
	pci_set_long(pci->config + PCI_CLASS_REVISION, knob(pci, "class_code") << 8 | 1);
}

static void add_capabilities(PCIDevice *pci)
{
	const uint16_t gen3_x8 = 8 << 4 | 3, link = PCI_EXP_LNKSTA_NLW | PCI_EXP_LNKSTA_CLS;
	uint8_t *express = pci->config + CAP_EXPRESS;

	msi_init(pci, CAP_MSI, knob(pci, "msi_vectors"), true, false, &error_fatal);
	pci_add_capability(pci, PCI_CAP_ID_PM, CAP_PM, PCI_PM_SIZEOF, &error_fatal);
	pci_set_word(pci->config + CAP_PM + PCI_PM_PMC, 3);
	pci_set_word(pci->wmask + CAP_PM + PCI_PM_CTRL, PCI_PM_CTRL_STATE_MASK);
	pcie_endpoint_cap_init(pci, CAP_EXPRESS);
	pcie_cap_deverr_init(pci);
	pci_set_word_by_mask(express + PCI_EXP_LNKCAP, link, gen3_x8);
	pci_set_word_by_mask(express + PCI_EXP_LNKSTA, link, gen3_x8);
	pci_set_long(express + PCI_EXP_LNKCAP2, PCI_EXP_LNKCAP2_SLS_2_5GB |
							PCI_EXP_LNKCAP2_SLS_5_0GB |
							PCI_EXP_LNKCAP2_SLS_8_0GB);
	if (knob(pci, "aer"))
		pcie_aer_init(pci, PCI_ERR_VER, CAP_AER, PCI_ERR_SIZEOF, &error_fatal);
}

static void port_config_write(PCIDevice *port, uint32_t offset, uint32_t value, int size)
{
	PCIDevice *pci = pci_bridge_get_sec_bus(PCI_BRIDGE(port))->devices[0];
	enum port_firmware firmware = knob(pci, "firmware_port");
	bool reported = port_reports_loss(port, firmware);
	struct board *board = board_of(pci);

	if (port_write_retrains(port, offset, value)) {
		model_retrain(board);
		port_show_retrained(port);
	}
	if (port_write_cuts_power(port, offset, value))
		model_slot_switched_off(board);
	PCI_DEVICE_GET_CLASS(port)->config_write(port, offset, value, size);
	port_apply_firmware(port, firmware);
	if (!reported && port_reports_loss(port, firmware))
		model_port_unmasks(board);
}

static void join_port(struct device *d)
{
	static const MemoryRegionOps ops = { .read = unclaimed_read, .write = unclaimed_write };

	d->port = pci_bridge_get_device(pci_get_bus(&d->pci));
	d->port->config_write = port_config_write;
	port_prepare(d->port);
	if (knob(&d->pci, "hotplug") || !model_link_is_trained(d->board))
		port_sense_presence_by_link(d->port);
	memory_region_init_io(&d->unclaimed, OBJECT(d), &ops, d, TYPE_MODEL, UINT64_MAX);
	memory_region_add_subregion_overlap(pci_address_space(&d->pci), 0, &d->unclaimed, -1);
}

static void leave_port(struct device *d)
{
	memory_region_del_subregion(pci_address_space(&d->pci), &d->unclaimed);
	d->port->config_write = PCI_DEVICE_GET_CLASS(d->port)->config_write;
}

static void apply_setting(gpointer name, gpointer value, gpointer board)
{
	if (model_knob_set(board, name, *(uint64_t *)value))
		error_setg(&error_fatal, TYPE_MODEL ": bad value for %s", (char *)name);
}

static void add_neighbour(PCIDevice *pci)
{
	pci->cap_present |= QEMU_PCI_CAP_MULTIFUNCTION;
	pci->config[PCI_HEADER_TYPE] |= PCI_HEADER_TYPE_MULTI_FUNCTION;
	pci_create_simple(pci_get_bus(pci), PCI_DEVFN(0, 1), "pci-testdev");
}

static void plug_in(struct device *d)
{
	char reason[512];
	const struct kernel_body *bodies = model_load_plug_in(d->bodies, reason, sizeof(reason));

	if (!bodies)
		error_setg(&error_fatal, "cannot take bodies from %s: %s", d->bodies, reason);
	model_use_bodies(d->board, bodies, d->index);
}

static void model_realize(PCIDevice *pci, Error **errp)
{
	struct device *d = (struct device *)pci;
	char reason[512];

	d->board = model_create(d->profile ?: "", &host, d);
	if (!d->board) {
		error_setg_errno(errp, errno, "cannot make the board (a10, s10 or 520n)");
		return;
	}
	if (d->like && !model_imitate(d->board, d->like, reason, sizeof(reason)))
		error_setg(&error_fatal, "cannot be like %s: %s", d->like, reason);
	if (d->bodies)
		plug_in(d);
	if (d->name)
		model_name(d->board, d->name);
	if (d->trace && !model_trace(d->board, d->trace))
		error_setg_errno(&error_fatal, errno, "cannot write %s", d->trace);
	timer_init_ns(&d->timer, QEMU_CLOCK_VIRTUAL, on_timer, d);
	g_hash_table_foreach(d->settings, apply_setting, d->board);
	model_power_on(d->board);
	set_identity(pci);
	add_capabilities(pci);
	add_bar(d, &d->bars[0], 0, MODEL_BAR0_SIZE);
	add_bar(d, &d->bars[1], 4, knob(pci, "bar4_kib") * 1024ULL);
	if (knob(pci, "shares_bus"))
		add_neighbour(pci);
	memcpy(d->fresh_config, pci->config, sizeof(d->fresh_config));
	join_port(d);
	boards[d->index] = d->board;
}

static void model_exit(PCIDevice *pci)
{
	struct device *d = (struct device *)pci;

	boards[d->index] = NULL;
	leave_port(d);
	timer_del(&d->timer);
	if (pci->exp.aer_cap)
		pcie_aer_exit(pci);
	pcie_cap_exit(pci);
	msi_uninit(pci);
	model_destroy(d->board);
}

static void model_reset(DeviceState *device)
{
	struct device *d = (struct device *)device;

	if (d->resetting_config)
		model_set_bus_master(d->board, false);
	else if (d->started) /* QEMU resets each new device once. */
		model_hot_reset(d->board);
	d->started = true;
	port_show_link(d->port, model_link_is_trained(d->board));
}

static void set_knob_property(Object *object, Visitor *visitor, const char *name, void *knob_name,
			      Error **errp)
{
	uint64_t value;

	if (visit_type_uint64(visitor, name, &value, errp))
		g_hash_table_insert(((struct device *)object)->settings, knob_name,
				    g_memdup2(&value, sizeof(value)));
}

static void model_instance_init(Object *object)
{
	((struct device *)object)->settings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static void model_finalize(Object *object)
{
	g_hash_table_unref(((struct device *)object)->settings);
}

static void model_class_init(ObjectClass *class, void *data G_GNUC_UNUSED)
{
	static Property properties[] = {
		DEFINE_PROP_STRING("board", struct device, profile),
		DEFINE_PROP_STRING("like", struct device, like),
		DEFINE_PROP_STRING("bodies", struct device, bodies),
		DEFINE_PROP_STRING("board_name", struct device, name),
		DEFINE_PROP_STRING("trace", struct device, trace),
		DEFINE_PROP_UINT8("index", struct device, index, 0),
		DEFINE_PROP_END_OF_LIST(),
	};
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);

	pci->realize = model_realize;
	pci->exit = model_exit;
	pci->config_read = config_read;
	pci->config_write = config_write;
	DEVICE_CLASS(class)->reset = model_reset;
	device_class_set_props(DEVICE_CLASS(class), properties);
	for (size_t i = 0; model_knob_name(i); i++)
		object_class_property_add(class, model_knob_name(i), "uint64", NULL,
					  set_knob_property, NULL, (void *)model_knob_name(i));
}

struct control {
	ISADevice isa;
	MemoryRegion port;
	struct mailbox mailbox;
};

static uint64_t control_read(void *context, hwaddr offset G_GNUC_UNUSED,
			     unsigned int size G_GNUC_UNUSED)
{
	return mailbox_read(context);
}

static void control_write(void *context, hwaddr offset, uint64_t value,
			  unsigned int size G_GNUC_UNUSED)
{
	if (offset)
		mailbox_write_sof(context, (uint8_t)value);
	else
		mailbox_write(context, (char)value, boards, MOST_BOARDS);
}

static void control_realize(DeviceState *device, Error **errp G_GNUC_UNUSED)
{
	static const MemoryRegionOps ops = { .read = control_read, .write = control_write };
	struct control *c = (struct control *)device;

	memory_region_init_io(&c->port, OBJECT(c), &ops, &c->mailbox, TYPE_CONTROL, 2);
	isa_register_ioport(&c->isa, &c->port, MAILBOX_PORT);
}

static void control_class_init(ObjectClass *class, void *data G_GNUC_UNUSED)
{
	DEVICE_CLASS(class)->realize = control_realize;
}

/* The layout of QEMU's structures holds for one version only. */
static void refuse_other_qemu(void)
{
	g_autoptr(VersionInfo) version = qmp_query_version(&error_fatal);

	if (version->qemu->major == QEMU_VERSION_MAJOR &&
	    version->qemu->minor == QEMU_VERSION_MINOR &&
	    version->qemu->micro == QEMU_VERSION_MICRO)
		return;
	fputs(TYPE_MODEL ": built for QEMU " QEMU_VERSION
			 " only; remove build/deps/qemu and run make model\n",
	      stderr);
	exit(EXIT_FAILURE);
}

static void register_types(void)
{
	static InterfaceInfo interfaces[] = { { INTERFACE_PCIE_DEVICE }, { NULL } };
	static const TypeInfo types[] = {
		{
			.name = TYPE_MODEL,
			.parent = TYPE_PCI_DEVICE,
			.instance_size = sizeof(struct device),
			.instance_init = model_instance_init,
			.instance_finalize = model_finalize,
			.class_init = model_class_init,
			.interfaces = interfaces,
		},
		{
			.name = TYPE_CONTROL,
			.parent = TYPE_ISA_DEVICE,
			.instance_size = sizeof(struct control),
			.class_init = control_class_init,
		},
	};

	refuse_other_qemu();
	type_register_static_array(types, ARRAY_SIZE(types));
}

type_init(register_types)
