// SPDX-License-Identifier: MIT
#include "tools/lib/module.h"

#include <err.h>
#include <errno.h>
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "mmd/core/scan.h"
#include "tools/lib/file.h"
#include "tools/lib/sysfs.h"

static bool kernel_has_file(const char *name)
{
	g_autofree char *path = NULL;
	struct utsname system;

	uname(&system);
	path = g_build_filename("/lib/modules", system.release, name, NULL);
	return !access(path, F_OK);
}

bool modules_are_visible(void)
{
	return kernel_has_file("");
}

bool kernel_wants_signature(void)
{
	g_autofree char *lockdown = file_text("/sys/kernel/security/lockdown");
	g_autofree char *enforced = sysfs_read("module", "module", "parameters/sig_enforce");

	return (*lockdown && !strstr(lockdown, "[none]")) || *enforced == 'Y';
}

/* Lasts until the next call. Each reads modprobe.d afresh. */
static struct kmod_module *look_up(const char *name)
{
	static struct kmod_module *module;
	struct kmod_ctx *context = kmod_new(NULL, NULL);

	if (!context)
		errx(EXIT_FAILURE, "out of memory");
	kmod_set_log_priority(context, 0);
	kmod_module_unref(module);
	module = NULL;
	kmod_module_new_from_name(context, name, &module);
	kmod_unref(context);
	if (!module)
		errx(EXIT_FAILURE, "out of memory");
	return module;
}

bool module_is_loaded(const char *name)
{
	g_autofree char *path = g_strconcat("/sys/module/", name, NULL);

	return !access(path, F_OK);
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
	if (!kernel_has_file("build/Makefile"))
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

static const char *field(struct kmod_list *info, const char *key)
{
	for (struct kmod_list *entry = info; entry; entry = kmod_list_next(info, entry))
		if (!strcmp(kmod_module_info_get_key(entry), key))
			return g_intern_string(kmod_module_info_get_value(entry) ?: "");
	return "";
}

int module_describe(struct module_file *file, struct error *error)
{
	struct kmod_list *info = NULL;

	*file = (struct module_file){ "", "", "" };
	if (kmod_module_get_info(look_up(DRIVER_NAME), &info) < 0)
		return explain_missing(error);
	*file = (struct module_file){ field(info, "version"), field(info, "srcversion"),
				      field(info, "signer") };
	kmod_module_info_free_list(info);
	return 0;
}

static const char *loaded_attribute(const char *attribute)
{
	g_autofree char *text = sysfs_read("module", DRIVER_NAME, attribute);

	return g_intern_string(text);
}

struct module_file module_as_loaded(void)
{
	return (struct module_file){ loaded_attribute("version"), loaded_attribute("srcversion"),
				     "" };
}

bool module_is_current(const struct module_file *file)
{
	const struct module_file loaded = module_as_loaded();

	return !strcmp(loaded.version, file->version) &&
	       !strcmp(loaded.srcversion, file->srcversion);
}

/* As the kernel reads options: the last one counts, '-' is '_', and a bare name switches on. */
static const char *configured(const char *name)
{
	const char *next = kmod_module_get_options(look_up(DRIVER_NAME)) ?: "", *value = "";

	while (*next) {
		g_autoptr(GString) word = g_string_new(NULL);
		bool quoted = false, named = false;
		char *rest;

		for (; *next && (quoted || !strchr(" \t\r", *next)); next++) {
			quoted ^= *next == '"';
			named |= *next == '=';
			if (*next != '"')
				g_string_append_c(word, *next == '-' && !named ? '_' : *next);
		}
		next += !!*next;
		rest = word->str;
		if (!strcmp(strsep(&rest, "="), name))
			value = g_intern_string(rest ?: "1");
	}
	return value;
}

const char *module_parameter(const char *name, bool loaded)
{
	g_autofree char *attribute = g_strconcat("parameters/", name, NULL);

	return loaded ? loaded_attribute(attribute) : configured(name);
}

bool module_enables(const struct board_type *type, bool loaded)
{
	g_auto(GStrv) names = NULL;
	const char *own;

	if (!(type->flags & (ACLHOST_BOARD_OPT_IN | ACLHOST_BOARD_PROGRAM_OPT_IN)))
		return !(type->flags & ACLHOST_BOARD_REFUSED);
	names = g_strsplit_set(module_parameter("enable", loaded), ", ", -1);
	for_each_string(name, names)
		if (!strcasecmp(name, type->name))
			return true;
	own = module_parameter("enable_520n", loaded);
	return !strcmp(type->name, "520n") && (strspn(own, "1yYtT") || !strncasecmp(own, "on", 2));
}

bool type_is_opted_in(const struct board_type *type)
{
	return type->flags & ACLHOST_BOARD_PROGRAM_OPT_IN ||
	       module_enables(type, module_is_loaded(DRIVER_NAME));
}

const char *module_type_row(const struct board_type *type)
{
	g_autofree char *row = g_strdup_printf(
		"%s|%s|%s|%s|%x:%x:%x:%x:%x:%x:%x:%x:%x;", type->name, type->package,
		type->description, *type->vendor ? type->vendor : REFERENCE_VENDOR, type->family,
		type->ids.device, type->ids.subsystem_vendor, type->ids.subsystem_device,
		type->ids.class, (unsigned int)(type->memory_size >> 20), type->flags,
		type->version, type->version_like);

	return g_intern_string(row);
}

bool module_knows(const struct board_type *type)
{
	g_autofree char *rows =
		file_text(module_is_loaded(DRIVER_NAME) ? BOARDS_PARAMETER : BOARDS_OPTIONS);

	return strstr(rows, module_type_row(type));
}
