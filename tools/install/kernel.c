// SPDX-License-Identifier: MIT
/* Trading places with the vendor's module in the running kernel. */
#include <fcntl.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tools/bsp/search.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"
#include "tools/lib/sysfs.h"
#include "tools/lib/unbound.h"

#define DRIVER_PATH "/sys/bus/pci/drivers/" DRIVER_NAME

bool kernel_is_ours(void)
{
	struct stat ours, first;

	return !geteuid() && prctl(PR_CAPBSET_READ, CAP_SYS_MODULE) == 1 && !stat("/", &ours) &&
	       !stat("/proc/1/root", &first) && ours.st_dev == first.st_dev &&
	       ours.st_ino == first.st_ino && modules_are_visible();
}

static bool should_drive(const struct host_goal *goal, const struct card *card)
{
	uint32_t type = board_type_bit(card->type);

	return type & ~goal->release &&
	       (*card->id.name || type & goal->enable || type_is_opted_in(card->type));
}

int kernel_read_types(const struct host_goal *goal, struct host_types *types, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	int ret;

	*types = (struct host_types){ 0 };
	/* A chroot may have no /sys, and then nothing shows that a card has gone. */
	if (access("/sys/bus/pci", F_OK)) {
		for_each_board_type(type)
			types->waiting |= board_type_bit(type) & ~goal->release;
		return 0;
	}
	ret = inventory_take(&inventory, error);
	for_each_card(card, &inventory) {
		if (!should_drive(goal, card) || card->state == CARD_OTHER_DRIVER)
			types->foreign |= board_type_bit(card->type);
		else if (*card->id.name)
			types->driven |= board_type_bit(card->type);
		else
			types->waiting |= board_type_bit(card->type);
	}
	return ret;
}

static size_t count_devices(const char *module, const char *address)
{
	g_autofree char *drivers = g_strdup_printf("/sys/module/%s/drivers", module);
	g_autofree char *pattern = g_strconcat("pci:*/", address, NULL);
	g_auto(GStrv) found = folder_paths(drivers, pattern);

	return g_strv_length(found);
}

/* Those of a vendor's module that we should drive. */
static size_t count_wanted(const char *module, const struct host_goal *goal,
			   const struct inventory *inventory)
{
	size_t count = 0;

	for_each_card(card, inventory)
		if (should_drive(goal, card))
			count += count_devices(module, card->id.address);
	return count;
}

static const char *unload_failure(int ret)
{
	return ret == -EAGAIN ? "it is in use" : strerror(-ret);
}

static int vendor_module_stays(const char *module, int ret, struct error *error)
{
	return error_set(error, EBUSY, "end the jobs on its boards and run 'aclhost install' again",
			 "cannot unload the vendor's module %s: %s", module, unload_failure(ret));
}

static int check_vendor_modules_idle(const struct host_goal *goal,
				     const struct inventory *inventory, struct error *error)
{
	g_auto(GStrv) modules = vendor_module_names();

	for_each_string(module, modules) {
		size_t wanted = count_wanted(module, goal, inventory);

		if (wanted && count_devices(module, "*:*:*.?") > wanted)
			return error_set(
				error, EBUSY,
				"unbind it from the others by hand, and use 'aclhost install --no-module'",
				"%s also drives a board that aclhost does not", module);
		if (wanted && sysfs_number("module", module, "refcnt") > 0)
			return vendor_module_stays(module, -EAGAIN, error);
	}
	return 0;
}

static int unload_vendor_modules(const struct host_goal *goal, const struct inventory *inventory,
				 struct error *error)
{
	g_auto(GStrv) modules = vendor_module_names();

	for_each_string(module, modules) {
		int ret;

		if (!count_wanted(module, goal, inventory))
			continue;
		ret = record_add(RECORD_UNLOADED, module, error);
		if (ret)
			return ret;
		ret = module_unload(module);
		if (ret)
			return vendor_module_stays(module, ret, error);
		say("Unloaded the vendor's module %s.", module);
	}
	return 0;
}

/* A kernel in lockdown answers EPERM to an unsigned module. */
static int load_own(struct error *error)
{
	struct module_file file;
	int code;

	if (module_is_loaded(DRIVER_NAME))
		return 0;
	if (!kernel_is_ours())
		return error_set(
			error, EPERM,
			"run 'aclhost install' as root on the host, outside any container or chroot",
			"the aclhost module is not loaded, and cannot be from here");
	if (module_describe(&file, error))
		return -ENOENT;
	code = -module_load(DRIVER_NAME);
	if (code == ENOKEY || code == EKEYREJECTED || (code == EPERM && kernel_wants_signature()))
		return error_set(
			error, ENOKEY, ENROL_KEY ", and run 'aclhost install' again",
			"the kernel does not trust the module's signature, as under Secure Boot");
	return code ? error_set(error, EIO, "see 'dmesg'",
				"the kernel refused the aclhost module: %s", strerror(code))
		    : 0;
}

/*
 * Makes way for the installed module. One that serves boards stays, since the installed one may not
 * load, and since a job has no device file open between two uses of its board.
 */
static int unload_outdated(const struct inventory *inventory, struct error *error)
{
	bool refused = false, bound = false;
	struct module_file file;
	int ret;

	for_each_card(card, inventory) {
		refused |= card->state == CARD_WRONG_MODULE;
		bound |= *card->id.name != '\0';
	}
	if (!kernel_is_ours() || !module_is_loaded(DRIVER_NAME) || (bound && !refused))
		return 0;
	ret = module_describe(&file, error);
	if (ret)
		return refused ? ret : 0;
	if (module_is_current(&file) && !refused)
		return 0;
	if (module_is_current(&file))
		return error_set(
			error, EPROTO,
			"install the aclhost-dkms of this release, run 'dkms autoinstall', and then 'aclhost install'",
			"the installed module, version %s, is too old for this library",
			file.version);
	/* The kernel refuses while any process has a device file open. */
	ret = module_unload(DRIVER_NAME);
	if (ret)
		return error_set(
			error, EBUSY,
			"when the processes that 'fuser -v /dev/acl*' shows have ended, run 'aclhost install' again, or reboot",
			"the loaded module is too old for new jobs, and cannot be replaced: %s",
			unload_failure(ret));
	say("Unloaded the outdated aclhost module.");
	return 0;
}

/* A module that cannot load is a failure only where a board is waiting for it. */
int kernel_prepare(const struct host_goal *goal, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	bool needed = goal->require_module;
	int ret = kernel_is_ours() ? inventory_take(&inventory, error) : 0;

	for_each_card(card, &inventory)
		needed |= should_drive(goal, card);
	ret = ret ?: check_vendor_modules_idle(goal, &inventory, error);
	ret = ret ?: unload_outdated(&inventory, error);
	if (ret)
		return ret;
	ret = load_own(error);
	if (ret && !needed)
		warn_user("%s", error_line(error).text);
	return needed ? ret : 0;
}

static int write_attribute(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	int ret = fd < 0 || write(fd, value, strlen(value)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return ret;
}

static int opt_in(const struct board_type *type, struct error *error)
{
	g_autofree char *value = NULL;
	const char *name = modprobe_opt_in(type, true, &value);
	g_autofree char *path = g_strconcat("/sys/module/" DRIVER_NAME "/parameters/", name, NULL);
	int ret = write_attribute(path, value);

	return ret ? error_set(error, EIO,
			       "when no job runs, run 'rmmod aclhost' and then 'aclhost install'",
			       "the loaded module does not take %s=%s: %s", name, value,
			       strerror(-ret))
		   : 0;
}

static int place_card(const struct host_goal *goal, const struct card *card, struct error *error)
{
	const char *address = card->id.address;
	g_autofree char *driver = sysfs_read("pci", address, "driver");
	int ret;

	if (*card->id.name && board_type_bit(card->type) & goal->release) {
		ret = card->info.holder.held ? -EBUSY
					     : write_attribute(DRIVER_PATH "/unbind", address);
		return ret ? error_set(error, EBUSY, "end its job and try again",
				       "cannot give up %s: %s", card->id.name, strerror(-ret))
			   : 0;
	}
	if (*card->id.name || !should_drive(goal, card))
		return 0;
	/* Such as vfio-pci: somebody chose that. */
	if (*driver) {
		if (!advice_is_to_adopt(&card->problem))
			warn_user("%s is left alone: %s", address, card->problem.cause);
		return 0;
	}
	ret = write_attribute(DRIVER_PATH "/bind", address);
	if (!ret)
		return 0;
	if (!explain_refusal(address, error))
		error_format(error, "see 'sudo dmesg'", "the driver does not accept it: %s",
			     strerror(-ret));
	bsp_name_in_advice(address, error);
	return error_wrap(error, ENODEV, "%s: ", address);
}

/* The board files may have changed what a bound card is. */
static bool is_outdated(const struct card *card)
{
	return *card->id.name && sysfs_number(DRIVER_NAME, card->id.name, "outdated") == 1;
}

static int keeps_description(const struct card *card, struct error *error)
{
	return error_set(error, EBUSY, "end its job and run 'aclhost install'",
			 "%s is in use, and so keeps its former description", card->id.name);
}

static int unbind_outdated(struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	int ret = inventory_take(&inventory, error);

	if (ret)
		return ret;
	/* All or none, so that no card is left without a driver. */
	for_each_card(card, &inventory)
		if (is_outdated(card) && card->info.holder.held)
			return keeps_description(card, error);
	for_each_card(card, &inventory)
		if (is_outdated(card) && write_attribute(DRIVER_PATH "/unbind", card->id.address))
			return keeps_description(card, error);
	return 0;
}

static int describe_boards(struct error *error)
{
	g_autofree char *rows = modprobe_board_rows();
	g_autofree char *line = g_strconcat(rows, "\n", NULL);
	int ret = write_attribute(BOARDS_PARAMETER, line);

	if (ret)
		return error_set(error, EIO,
				 "when no job runs, run 'rmmod aclhost' and then 'aclhost install'",
				 "the loaded module does not take the board files: %s",
				 strerror(-ret));
	return 0;
}

int kernel_take_boards(const struct host_goal *goal, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	int ret = describe_boards(error) ?: unbind_outdated(error);

	for_each_board_type(type)
		if (!ret && board_type_bit(type) & goal->enable && !module_enables(type, true))
			ret = opt_in(type, error);
	ret = ret ?: inventory_take(&inventory, error);
	ret = ret ?: check_vendor_modules_idle(goal, &inventory, error);
	ret = ret ?: unload_vendor_modules(goal, &inventory, error);
	if (ret)
		return ret;
	/* One card that is refused must not leave the others without a driver. */
	for_each_card(card, &inventory)
		ret = place_card(goal, card, error) ?: ret;
	return ret;
}

void kernel_return_modules(const struct host_types *types)
{
	g_auto(GStrv) modules = record_names(RECORD_UNLOADED);

	for_each_string(module, modules) {
		int ret;

		if (module_stands_aside(types, module, false))
			continue;
		ret = module_load(module);
		if (ret)
			warn_user(
				"cannot load the vendor's module %s: %s; run the vendor's 'aocl install'",
				module, strerror(-ret));
		else
			say("Loaded the vendor's module %s.", module);
		record_forget(RECORD_UNLOADED, module);
	}
}

void kernel_hand_back(void)
{
	if (module_is_loaded(DRIVER_NAME)) {
		if (module_unload(DRIVER_NAME)) {
			warn_user(
				"the aclhost module is in use and keeps its boards; after their jobs, run 'rmmod aclhost' and load the vendor's module, or reboot");
			return;
		}
		say("Unloaded the aclhost module.");
	}
	kernel_return_modules(&(struct host_types){ 0 });
}
