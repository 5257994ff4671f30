// SPDX-License-Identifier: MIT
/* Our files in modprobe.d, which decide what the next boot does. */
#include <string.h>
#include <unistd.h>

#include "mmd/core/scan.h"
#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"

#define VENDOR_FILE MODPROBE_FOLDER "/aclhost-vendor.conf"
#define VENDOR_HEAD "# Written by 'aclhost install'; 'aclhost uninstall' removes it."
#define BOARDS_HEAD "# Made from /etc/aclhost by 'aclhost install', which overwrites changes."
#define OWN_FILE MODPROBE_FOLDER "/aclhost-off.conf"
#define OWN_LINES                                                                                 \
	"# Written by 'aclhost uninstall'; 'aclhost install' removes it.\nblacklist " DRIVER_NAME \
	"\n"

/* The 520N keeps its own parameter, which stands in users' files. */
const char *modprobe_opt_in(const struct board_type *type, bool loaded, char **value)
{
	const char *list = module_parameter("enable", loaded);

	if (!strcmp(type->name, "520n")) {
		*value = g_strdup("1");
		return "enable_520n";
	}
	*value = g_strconcat(list, *list ? "," : "", type->name, NULL);
	return "enable";
}

/* A setting is the operator's: it is not on record, and outlives uninstall. */
static int save_opt_in(const struct board_type *type, struct error *error)
{
	g_autofree char *value = NULL, *path = NULL;
	const char *name = modprobe_opt_in(type, false, &value);
	const char *quote = strchr(value, ' ') ? "\"" : "";
	g_autofree char *line =
		g_strdup_printf("options " DRIVER_NAME " %s=%s%s%s", name, quote, value, quote);
	g_autoptr(GString) settings = NULL;
	int ret = path_resolve(SETTINGS_FILE, &path, error) ?: file_load(path, &settings, error);

	if (!ret && !lines_have(settings, line)) {
		lines_add(settings, span_of(line));
		g_string_append_c(settings, '\n');
		ret = record_make_folder(MODPROBE_FOLDER, error)
			      ?: file_save(path, lines_span(settings), error);
	}
	if (!ret && !module_enables(type, false))
		return error_set(error, EEXIST, "find it with 'modprobe -c', and remove it",
				 "a later setting of %s overrides the one in " SETTINGS_FILE, name);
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

char *modprobe_board_rows(void)
{
	GString *rows = g_string_new(NULL);

	for_each_board_type(type)
		if (type->from_file)
			g_string_append(rows, module_type_row(type));
	return g_string_free(rows, FALSE);
}

static char *alias_id(uint32_t id)
{
	return id == ACLHOST_ANY_ID ? g_strdup("*") : g_strdup_printf("%08X", id);
}

/* It has udev load the module for these cards, as its own aliases do for the table's. */
static void add_alias(GString *lines, const struct board_type *type)
{
	g_autofree char *device = alias_id(type->ids.device);
	g_autofree char *subsystem_device = alias_id(type->ids.subsystem_device);

	g_string_append_printf(
		lines, "alias pci:v%08Xd%ssv%08Xsd%sbc%02Xsc*i%02X* " DRIVER_NAME "\n",
		type->ids.vendor, device, type->ids.subsystem_vendor, subsystem_device,
		type->ids.class >> 16, type->ids.class & UINT8_MAX);
}

static bool file_has_line(const char *path, const char *line)
{
	g_auto(GStrv) lines = file_lines(path);

	return g_strv_contains((const char *const *)lines, line);
}

static int remove_boards(struct error *error)
{
	return file_has_line(BOARDS_OPTIONS, BOARDS_HEAD)
		       ? file_remove(BOARDS_OPTIONS, error)
		       : file_remove_draft(BOARDS_OPTIONS, error);
}

int modprobe_write_boards(struct error *error)
{
	g_autoptr(GString) lines = g_string_new(BOARDS_HEAD "\n");
	g_autofree char *rows = modprobe_board_rows();

	if (!*rows)
		return remove_boards(error);
	if (!access(BOARDS_OPTIONS, F_OK) && !file_has_line(BOARDS_OPTIONS, BOARDS_HEAD))
		return error_set(error, EEXIST, "rename it",
				 BOARDS_OPTIONS " was not written by aclhost");
	g_string_append_printf(lines, "options " DRIVER_NAME " boards=\"%s\"\n", rows);
	for_each_board_type(type)
		if (type->from_file)
			add_alias(lines, type);
	return record_make_folder(MODPROBE_FOLDER, error)
		       ?: file_save(BOARDS_OPTIONS, lines_span(lines), error);
}

static bool is_vendor_line(const char *line)
{
	return !strcmp(line, VENDOR_HEAD) || g_str_has_prefix(line, "blacklist aclpci_");
}

/* Most kernels have the module for CvP, which other cards may need. */
static bool may_return(const char *module)
{
	return record_has(RECORD_UNLOADED, module) ||
	       (strcmp(module, CVP_MODULE) != 0 &&
		(module_is_installed(module) || module_is_loaded(module)));
}

int modprobe_blacklist_vendor(const struct host_types *types, struct error *error)
{
	g_autoptr(GString) lines = g_string_new(NULL), added = g_string_new(NULL);
	g_auto(GStrv) modules = vendor_module_names();
	struct edit edit = { .is_ours = is_vendor_line };
	int ret;

	for_each_string(module, modules) {
		g_autofree char *line = g_strconcat("blacklist ", module, NULL);
		bool listed = file_has_line(VENDOR_FILE, line);

		if (!module_stands_aside(types, module, listed) || !(listed || may_return(module)))
			continue;
		g_string_append_printf(lines, "%s%s\n", lines->len ? "" : VENDOR_HEAD "\n", line);
		if (!listed)
			lines_add(added, span_of(module));
	}
	edit.lines = lines->str;
	ret = lines->len ? record_make_folder(MODPROBE_FOLDER, error) : 0;
	ret = ret ?: edit_file(VENDOR_FILE, &edit, error);
	if (ret)
		return ret;
	for_each_file_line(module, added)
		say("Blacklisted the vendor's module %s in " VENDOR_FILE ".", module.word);
	return 0;
}

int modprobe_allow_own(struct error *error)
{
	return file_remove(OWN_FILE, error);
}

/* Without it, udev would load ours again at the next boot. */
static int blacklist_own(struct error *error)
{
	int ret;

	if (!access(OWN_FILE, F_OK))
		return 0;
	ret = folder_make(MODPROBE_FOLDER, NULL, error)
		      ?: file_save(OWN_FILE, span_of(OWN_LINES), error);
	if (!ret)
		say("Blacklisted the aclhost module in " OWN_FILE ".");
	return ret;
}

int modprobe_undo(struct error *error)
{
	/* DKMS may have it for another kernel. */
	bool installed =
		module_is_installed(DRIVER_NAME) || !access("/var/lib/dkms/" DRIVER_NAME, F_OK);
	int ret = remove_boards(error);

	ret = ret ?: modprobe_blacklist_vendor(&(struct host_types){ 0 }, error);
	return ret ?: (installed ? blacklist_own(error) : modprobe_allow_own(error));
}
