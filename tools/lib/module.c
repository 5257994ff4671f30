// SPDX-License-Identifier: MIT
#include "tools/lib/module.h"

#include <errno.h>
#include <libkmod.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "mmd/core/scan.h"
#include "tools/lib/allocate.h"
#include "tools/lib/file.h"
#include "tools/lib/sysfs.h"

bool modules_are_visible(void)
{
	struct utsname system;

	uname(&system);
	return !access(PATH("/lib/modules/%s", system.release), F_OK);
}

bool kernel_wants_signature(void)
{
	struct error ignored;
	struct text lockdown;

	file_read("/sys/kernel/security/lockdown", &lockdown, &ignored);
	return (lockdown.size && !strstr(lockdown.data, "[none]")) ||
	       *sysfs_text("module", "module", "parameters/sig_enforce").text == 'Y';
}

/* Lasts until the next call. Each reads modprobe.d afresh. */
static struct kmod_module *look_up(const char *name)
{
	static struct kmod_module *module;
	struct kmod_ctx *context = allocated(kmod_new(NULL, NULL));

	kmod_set_log_priority(context, 0);
	kmod_module_unref(module);
	module = NULL;
	kmod_module_new_from_name(context, name, &module);
	kmod_unref(context);
	return allocated(module);
}

bool module_is_loaded(const char *name)
{
	return !access(PATH("/sys/module/%s", name), F_OK);
}

bool module_is_installed(const char *name)
{
	return kmod_module_get_path(look_up(name));
}

/* An "install" line of modprobe.d would be run by a shell, with no bound. */
int module_load(const char *name)
{
	if (!module_is_installed(name))
		return -ENOENT;
	return kmod_module_probe_insert_module(look_up(name), KMOD_PROBE_IGNORE_COMMAND, NULL, NULL,
					       NULL, NULL);
}

int module_unload(const char *name)
{
	return kmod_module_remove_module(look_up(name), 0);
}

static int explain_missing(struct error *error)
{
	struct utsname system;
	const char *kernel = system.release;

	uname(&system);
	if (access(PATH("/lib/modules/%s/build/Makefile", kernel), F_OK))
		return error_set(
			error, ENOENT,
			NEXT_STEP(
				"install linux-headers-%s (kernel-devel-%s on RPM systems), run 'dkms autoinstall', and then 'aclhost install'",
				kernel, kernel),
			"there is no aclhost module for kernel %s, and no headers to build it",
			kernel);
	return error_set(error, ENOENT,
			 "install aclhost-dkms, run 'dkms autoinstall', and then 'aclhost install'",
			 "there is no aclhost module for kernel %s", kernel);
}

static struct line field(struct kmod_list *info, const char *key)
{
	for (struct kmod_list *entry = info; entry; entry = kmod_list_next(info, entry))
		if (!strcmp(kmod_module_info_get_key(entry), key))
			return line_format("%s", kmod_module_info_get_value(entry) ?: "");
	return (struct line){ "" };
}

int module_describe(struct module_file *file, struct error *error)
{
	struct kmod_list *info = NULL;

	if (kmod_module_get_info(look_up(DRIVER_NAME), &info) < 0)
		return explain_missing(error);
	*file = (struct module_file){ field(info, "version"), field(info, "srcversion"),
				      field(info, "signer") };
	kmod_module_info_free_list(info);
	return 0;
}

struct module_file module_as_loaded(void)
{
	return (struct module_file){ .version = sysfs_text("module", DRIVER_NAME, "version"),
				     .srcversion =
					     sysfs_text("module", DRIVER_NAME, "srcversion") };
}

bool module_is_current(const struct module_file *file)
{
	const struct module_file loaded = module_as_loaded();

	return !strcmp(loaded.version.text, file->version.text) &&
	       !strcmp(loaded.srcversion.text, file->srcversion.text);
}

/* As the kernel reads options: the last one counts, '-' is '_', and a bare name switches on. */
static struct line configured(const char *name)
{
	const char *next = kmod_module_get_options(look_up(DRIVER_NAME)) ?: "";
	struct line value = { "" };

	while (*next) {
		struct line word = { "" };
		bool quoted = false, named = false;
		char *rest = word.text;
		size_t used = 0;

		for (; *next && (quoted || !strchr(" \t\r", *next)); next++) {
			quoted ^= *next == '"';
			named |= *next == '=';
			if (*next != '"' && used + 1 < sizeof(word.text))
				word.text[used++] = (char)(*next == '-' && !named ? '_' : *next);
		}
		next += !!*next;
		if (!strcmp(strsep(&rest, "="), name))
			value = line_format("%s", rest ?: "1");
	}
	return value;
}

struct line module_parameter(const char *name, bool loaded)
{
	return loaded ? sysfs_text("module", DRIVER_NAME, PATH("parameters/%s", name))
		      : configured(name);
}

bool module_enables(const struct board_type *type, bool loaded)
{
	struct line list, own;
	char *rest;

	if (!(type->flags & ACLHOST_BOARD_OPT_IN))
		return !(type->flags & ACLHOST_BOARD_REFUSED);
	list = module_parameter("enable", loaded);
	for (char *name = strtok_r(list.text, ", ", &rest); name;
	     name = strtok_r(NULL, ", ", &rest))
		if (!strcasecmp(name, type->name))
			return true;
	own = module_parameter("enable_520n", loaded);
	return !strcmp(type->name, "520n") &&
	       (strspn(own.text, "1yYtT") || !strncasecmp(own.text, "on", 2));
}

bool type_is_opted_in(const struct board_type *type)
{
	return module_enables(type, module_is_loaded(DRIVER_NAME));
}

struct line module_type_row(const struct board_type *type)
{
	return line_format("%s|%s|%s|%s|%x:%x:%x:%x:%x:%x:%x:%x:%x;", type->name, type->package,
			   type->description, *type->vendor ? type->vendor : REFERENCE_VENDOR,
			   type->family, type->ids.device, type->ids.subsystem_vendor,
			   type->ids.subsystem_device, type->ids.class,
			   (unsigned int)(type->memory_size >> 20), type->flags, type->version,
			   type->version_like);
}

/* Both files can be longer than a struct line. */
bool module_knows(const struct board_type *type)
{
	struct error ignored;
	struct text rows;

	file_read(module_is_loaded(DRIVER_NAME) ? BOARDS_PARAMETER : BOARDS_OPTIONS, &rows,
		  &ignored);
	return strstr(rows.data, module_type_row(type).text);
}
