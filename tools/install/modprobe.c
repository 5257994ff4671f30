// SPDX-License-Identifier: MIT
/* Our files in modprobe.d, which decide what the next boot does. */
#include <string.h>
#include <unistd.h>

#include "mmd/core/scan.h"
#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"
#include "tools/lib/registry.h"

#define VENDOR_FILE MODPROBE_FOLDER "/aclhost-vendor.conf"
#define VENDOR_HEAD "# Written by 'aclhost install'; 'aclhost uninstall' removes it."
#define BOARDS_HEAD "# Made from /etc/aclhost by 'aclhost install', which overwrites changes."
#define OWN_FILE MODPROBE_FOLDER "/aclhost-off.conf"
#define OWN_LINES                                                                                 \
	"# Written by 'aclhost uninstall'; 'aclhost install' removes it.\nblacklist " DRIVER_NAME \
	"\n"

/* The 520N keeps its own parameter, which stands in users' files. */
struct option_setting opt_in_setting(const struct board_type *type, bool loaded)
{
	const char *list = module_parameter("enable", loaded);

	if (!strcmp(type->name, "520n"))
		return (struct option_setting){ "enable_520n", { "1" } };
	return (struct option_setting){ "enable",
					line_format("%s%s%s", list, *list ? "," : "", type->name) };
}

/* A setting is the operator's: it is not on record, and outlives uninstall. */
static int save_opt_in(const struct board_type *type, struct error *error)
{
	struct option_setting setting = opt_in_setting(type, false);
	const char *quote = strchr(setting.value.text, ' ') ? "\"" : "";
	struct path file, line = path_of("options " DRIVER_NAME " %s=%s%s%s", setting.name, quote,
					 setting.value.text, quote);
	struct text settings;
	int ret = absolute_path(SETTINGS_FILE, &file, error)
			  ?: file_read(file.name, &settings, error);

	if (!ret && !text_has(&settings, line.name)) {
		text_print(&settings, "%s\n", line.name);
		ret = record_make_folder(MODPROBE_FOLDER, error)
			      ?: file_write(file.name, &settings, error);
	}
	if (!ret && !module_enables(type, false))
		return error_set(error, EEXIST, "find it with 'modprobe -c', and remove it",
				 "a later setting of %s overrides the one in " SETTINGS_FILE,
				 setting.name);
	return ret;
}

int modprobe_enable(uint32_t types, struct error *error)
{
	int ret = 0;

	for_each_board_type(type)
		if (!ret && board_type_bit(type) & types && !module_enables(type, false))
			ret = save_opt_in(type, error);
	return ret;
}

struct path given_types(void)
{
	struct path rows = { "" };

	for_each_board_type(type)
		if (type->from_file)
			rows = path_of("%s%s", rows.name, module_type_row(type));
	return rows;
}

static struct line alias_id(uint32_t id)
{
	return id == ACLHOST_ANY_ID ? line_format("*") : line_format("%08X", id);
}

/* The aliases have udev load the module for these cards, as its own do for the table's. */
int modprobe_describe_boards(bool wanted, struct error *error)
{
	struct text lines = { 0 }, before;
	int ret = file_read(BOARDS_OPTIONS, &before, error);

	if (ret)
		return ret;
	if (!wanted || !*given_types().name)
		return text_has(&before, BOARDS_HEAD) ? file_remove(BOARDS_OPTIONS, error) : 0;
	if (before.exists && !text_has(&before, BOARDS_HEAD))
		return error_set(error, EEXIST, "rename it",
				 BOARDS_OPTIONS " was not written by aclhost");
	text_print(&lines, BOARDS_HEAD "\noptions " DRIVER_NAME " boards=\"%s\"\n",
		   given_types().name);
	for_each_board_type(type)
		if (type->from_file)
			text_print(&lines,
				   "alias pci:v%08Xd%ssv%08Xsd%sbc%02Xsc*i%02X* " DRIVER_NAME "\n",
				   type->ids.vendor, alias_id(type->ids.device).text,
				   type->ids.subsystem_vendor,
				   alias_id(type->ids.subsystem_device).text, type->ids.class >> 16,
				   type->ids.class & UINT8_MAX);
	if (text_equals(&lines, &before))
		return 0;
	return record_make_folder(MODPROBE_FOLDER, error)
		       ?: file_write(BOARDS_OPTIONS, &lines, error);
}

static bool is_vendor_line(const char *line)
{
	return !strcmp(line, VENDOR_HEAD) || starts_with(line, "blacklist aclpci_");
}

int modprobe_blacklist_vendor(const struct host_types *types, struct error *error)
{
	struct text modules = { 0 }, lines = { 0 }, added = { 0 }, before;
	int ret = file_read(VENDOR_FILE, &before, error);

	vendor_modules(&modules);
	for_each_line(module, &modules) {
		bool listed = text_has(&before, PATH("blacklist %s", module.word));

		if (!stands_aside(types, vendor_module_types(module.word), listed) ||
		    !(listed || module_is_installed(module.word) || module_is_loaded(module.word) ||
		      record_get(RECORD_UNLOADED, module.word, NULL)))
			continue;
		text_print(&lines, "%sblacklist %s\n", lines.size ? "" : VENDOR_HEAD "\n",
			   module.word);
		if (!listed)
			text_add(&added, module.raw);
	}
	if (!ret && lines.size)
		ret = record_make_folder(MODPROBE_FOLDER, error);
	ret = ret
		      ?: edit_file(VENDOR_FILE,
				   &(struct edit){ lines.data, .is_ours = is_vendor_line }, error);
	if (!ret)
		for_each_line(module, &added)
			say("Blacklisted the vendor's module %s in " VENDOR_FILE ".", module.word);
	return ret;
}

/* DKMS may have it for another kernel. */
bool own_module_is_installed(void)
{
	return module_is_installed(DRIVER_NAME) || !access("/var/lib/dkms/" DRIVER_NAME, F_OK);
}

/* Without it, udev would load ours again at the next boot. */
int modprobe_blacklist_own(bool wanted, struct error *error)
{
	int ret;

	if (!wanted)
		return file_remove(OWN_FILE, error);
	if (!access(OWN_FILE, F_OK))
		return 0;
	ret = folder_make(MODPROBE_FOLDER, NULL, error)
		      ?: file_put(OWN_FILE, span_of(OWN_LINES), &(struct stat){ 0 }, error);
	if (!ret)
		say("Blacklisted the aclhost module in " OWN_FILE ".");
	return ret;
}
