// SPDX-License-Identifier: MIT
#include "tools/cmd/tune/mode.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/lib/sysfs.h"

#define RULES_DIRECTORY "/etc/udev/rules.d"

static int cannot(const char *action, const char *path, struct error *error)
{
	int code = errno;

	return error_set(error, code, NULL, "cannot %s %s: %s%s", action, path, strerror(code),
			 code == EACCES || code == EPERM ? "; run this as root" : "");
}

int mode_open(struct mode *mode, const struct board_id *id, bool off, struct error *error)
{
	char path[80];
	int ret;

	*mode = (struct mode){ .id = id };
	snprintf(mode->rule, sizeof(mode->rule), RULES_DIRECTORY "/70-aclhost-fast-%s.rules",
		 id->address);
	snprintf(mode->draft, sizeof(mode->draft), "%s.new", mode->rule);
	snprintf(path, sizeof(path), "/sys/class/" DRIVER_NAME "/%s/dma_mode", id->name);

	mode->attribute = open(path, O_WRONLY | O_CLOEXEC);
	if (mode->attribute < 0)
		return cannot("write", path, error);
	if (off || !eaccess(RULES_DIRECTORY, W_OK)) {
		mode->rules = open(RULES_DIRECTORY, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		if (off || mode->rules >= 0)
			return 0;
	}
	ret = cannot("write to", RULES_DIRECTORY, error);
	close(mode->attribute);
	return ret;
}

void mode_close(struct mode *mode)
{
	close(mode->rules);
	close(mode->attribute);
}

static int set(const struct mode *mode, const char *name, struct error *error)
{
	if (pwrite(mode->attribute, name, strlen(name), 0) < 0)
		return cannot("set the DMA mode of", mode->id->name, error);
	return 0;
}

int mode_reset(const struct mode *mode, struct error *error)
{
	int ret = set(mode, "safe", error);

	unlink(mode->draft);
	if (access(mode->rule, F_OK) && errno == ENOENT)
		return ret;
	/* The removal must be on disk before a trial that may end in a power cycle. */
	if (unlink(mode->rule) || fsync(mode->rules))
		return error_set(
			error, EIO,
			NEXT_STEP("the board is %s now, but remove that rule before the next boot",
				  ret ? "not safe" : "safe"),
			"cannot remove %s: %m", mode->rule);
	return ret;
}

int mode_try_fast(const struct board *board, struct error *error)
{
	struct aclhost_trial trial = { .size = sizeof(trial) };

	if (ioctl(board->fd, ACLHOST_IOCTL_TRY_FAST_DMA, &trial))
		return cannot("try fast mode on", board->id.name, error);
	return 0;
}

/* The subsystem ID keeps the rule off another kind of board in the same slot. */
static bool print_rule(int fd, const char *address)
{
	struct line vendor = sysfs_text("pci", address, "subsystem_vendor");
	struct line device = sysfs_text("pci", address, "subsystem_device");

	return *vendor.text && *device.text &&
	       dprintf(fd,
		       "# This board passed 'aclhost tune'. To undo: aclhost tune %s --off\n"
		       "ACTION==\"add\", SUBSYSTEM==\"" DRIVER_NAME "\", KERNELS==\"%s\", "
		       "ATTRS{subsystem_vendor}==\"%s\", ATTRS{subsystem_device}==\"%s\", "
		       "ATTR{dma_mode}=\"fast\"\n",
		       address, address, vendor.text, device.text) > 0;
}

int mode_keep(const struct mode *mode, struct error *error)
{
	int fd = open(mode->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644), ret = 0;

	if (fd < 0)
		return cannot("create", mode->draft, error);
	if (!print_rule(fd, mode->id->address) || fsync(fd) || rename(mode->draft, mode->rule) ||
	    fsync(mode->rules))
		ret = cannot("write", mode->rule, error);
	close(fd);
	return ret ?: set(mode, "fast", error);
}
