// SPDX-License-Identifier: MIT
/* Trading places with the vendor's module in the running kernel. */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"
#include "tools/lib/sysfs.h"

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

int kernel_survey(const struct host_goal *goal, struct host_types *types, struct error *error)
{
	struct inventory inventory = { 0 };
	/* A chroot may have no /sys, and then nothing shows that a card has gone. */
	bool blind = access("/sys/bus/pci", F_OK);
	int ret = blind ? 0 : inventory_take(&inventory, error);

	*types = (struct host_types){ 0 };
	for_each_board_type(type)
		types->waiting |= blind ? board_type_bit(type) & ~goal->release : 0;
	for (size_t i = 0; i < inventory.count; i++) {
		const struct card *card = &inventory.cards[i];

		types->wrong_module |= card->state == CARD_WRONG_MODULE;
		if (!should_drive(goal, card) || card->state == CARD_OTHER_DRIVER)
			types->foreign |= board_type_bit(card->type);
		else if (*card->id.name)
			types->driven |= board_type_bit(card->type);
		else
			types->waiting |= board_type_bit(card->type);
	}
	inventory_free(&inventory);
	return ret;
}

static size_t count_devices(const char *module, const char *address)
{
	struct error ignored;
	glob_t found;
	size_t count;

	folder_list(PATH("/sys/module/%s/drivers", module), PATH("pci:*/%s", address), &found,
		    &ignored);
	count = found.gl_pathc;
	globfree(&found);
	return count;
}

/* If the module has cards that we should drive. Without act, it only looks for obstacles. */
static int evict(const char *module, const struct host_goal *goal,
		 const struct inventory *inventory, bool act, struct error *error)
{
	size_t ours = 0;
	int ret;

	for (size_t i = 0; i < inventory->count; i++)
		if (should_drive(goal, &inventory->cards[i]))
			ours += count_devices(module, inventory->cards[i].id.address);
	if (!ours)
		return 0;
	if (count_devices(module, "*:*:*.?") > ours)
		return error_set(
			error, EBUSY,
			"unbind it from the others by hand, and use 'aclhost install --no-module'",
			"%s also drives a board that aclhost does not", module);
	ret = act ? record_note(RECORD_UNLOADED, module, error) : 0;
	if (ret)
		return ret;
	if (sysfs_number("module", module, "refcnt") > 0)
		ret = -EAGAIN;
	else if (act)
		ret = module_unload(module);
	if (ret)
		return error_set(error, EBUSY,
				 "end the jobs on its boards and run 'aclhost install' again",
				 "cannot unload the vendor's module %s: %s", module,
				 ret == -EAGAIN ? "it is in use" : strerror(-ret));
	if (act)
		say("Unloaded the vendor's module %s.", module);
	return 0;
}

static int evict_all(const struct host_goal *goal, const struct inventory *inventory, bool act,
		     struct error *error)
{
	struct text modules = { 0 };
	int ret = 0;

	vendor_modules(&modules);
	for_each_line(module, &modules)
		ret = ret ?: evict(module.word, goal, inventory, act, error);
	return ret;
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
 * load, and since a job has no node open between two uses of its board.
 */
static int unload_outdated(const struct inventory *inventory, struct error *error)
{
	bool refused = false, bound = false;
	struct module_file file;
	int ret;

	for (size_t i = 0; i < inventory->count; i++) {
		refused |= inventory->cards[i].state == CARD_WRONG_MODULE;
		bound |= *inventory->cards[i].id.name != '\0';
	}
	if (!kernel_is_ours() || !module_is_loaded(DRIVER_NAME) || (bound && !refused))
		return 0;
	ret = module_describe(&file, error);
	if (ret)
		return refused ? ret : 0;
	if (module_is_current(&file))
		return refused ? error_set(
					 error, EPROTO,
					 "install the aclhost-dkms of this release, run 'dkms autoinstall', and then 'aclhost install'",
					 "the installed module, version %.40s, is too old for this library",
					 file.version)
			       : 0;
	/* The kernel refuses while any process has a node open. */
	ret = module_unload(DRIVER_NAME);
	if (ret)
		return error_set(
			error, EBUSY,
			"when the processes that 'fuser -v /dev/acl*' shows have ended, run 'aclhost install' again, or reboot",
			"the loaded module is too old for new jobs, and cannot be replaced: %s",
			ret == -EAGAIN ? "it is in use" : strerror(-ret));
	say("Unloaded the outdated aclhost module.");
	return 0;
}

/* A module that cannot load is a failure only where a board is waiting for it. */
int kernel_prepare(const struct host_goal *goal, struct error *error)
{
	struct inventory inventory = { 0 };
	bool needed = goal->require_module;
	int ret = kernel_is_ours() ? inventory_take(&inventory, error) : 0;

	for (size_t i = 0; i < inventory.count; i++)
		needed |= should_drive(goal, &inventory.cards[i]);
	ret = ret ?: evict_all(goal, &inventory, false, error) ?: unload_outdated(&inventory, error);
	inventory_free(&inventory);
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
	struct option_setting setting = opt_in_setting(type, true);
	int ret = write_attribute(PATH("/sys/module/" DRIVER_NAME "/parameters/%s", setting.name),
				  setting.value.text);

	return ret ? error_set(error, EIO,
			       "when no job runs, run 'rmmod aclhost' and then 'aclhost install'",
			       "the loaded module does not take %s=%s: %s", setting.name,
			       setting.value.text, strerror(-ret))
		   : 0;
}

static int place_card(const struct host_goal *goal, const struct card *card, struct error *error)
{
	const char *address = card->id.address;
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
	if (*sysfs_text("pci", address, "driver").text) {
		warn_user("%s is left alone: %s", address, error_line(&card->problem).text);
		return 0;
	}
	ret = write_attribute(DRIVER_PATH "/bind", address);
	return ret ? error_set(error, ENODEV, "see 'dmesg'",
			       "the aclhost module does not accept the board at %s: %s", address,
			       strerror(-ret))
		   : 0;
}

/* The board files may have changed what a bound card is. */
static int unbind_if_outdated(const struct card *card, bool act, struct error *error)
{
	if (!*card->id.name || sysfs_number(DRIVER_NAME, card->id.name, "outdated") != 1)
		return 0;
	if (card->info.holder.held ||
	    (act && write_attribute(DRIVER_PATH "/unbind", card->id.address)))
		return error_set(error, EBUSY, "end its job and run 'aclhost install'",
				 "%s is in use, and so keeps its former description",
				 card->id.name);
	return 0;
}

static int describe_boards(struct error *error)
{
	struct inventory inventory = { 0 };
	int ret = write_attribute(BOARDS_PARAMETER, PATH("%s\n", given_types().name));

	if (ret)
		return error_set(error, EIO,
				 "when no job runs, run 'rmmod aclhost' and then 'aclhost install'",
				 "the loaded module does not take the board files: %s",
				 strerror(-ret));
	ret = inventory_take(&inventory, error);
	/* All or none, so that no card is left without a driver. */
	for (size_t i = 0; !ret && i < inventory.count; i++)
		ret = unbind_if_outdated(&inventory.cards[i], false, error);
	for (size_t i = 0; !ret && i < inventory.count; i++)
		ret = unbind_if_outdated(&inventory.cards[i], true, error);
	inventory_free(&inventory);
	return ret;
}

int kernel_take_boards(const struct host_goal *goal, struct error *error)
{
	struct inventory inventory = { 0 };
	int ret = describe_boards(error);

	for_each_board_type(type)
		if (!ret && board_type_bit(type) & goal->enable && !module_enables(type, true))
			ret = opt_in(type, error);
	ret = ret ?: inventory_take(&inventory, error) ?: evict_all(goal, &inventory, true, error);
	/* One card that is refused must not leave the others without a driver. */
	for (size_t i = 0, count = ret ? 0 : inventory.count; i < count; i++)
		ret = place_card(goal, &inventory.cards[i], error) ?: ret;
	inventory_free(&inventory);
	return ret;
}

void kernel_return_modules(const struct host_types *types)
{
	for_each_recorded(module, RECORD_UNLOADED) {
		int ret;

		if (stands_aside(types, vendor_module_types(module->name), false))
			continue;
		ret = module_load(module->name);
		if (ret)
			warn_user(
				"cannot load the vendor's module %s: %s; run the vendor's 'aocl install'",
				module->name, strerror(-ret));
		else
			say("Loaded the vendor's module %s.", module->name);
		record_forget(RECORD_UNLOADED, module->name);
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
