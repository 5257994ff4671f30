// SPDX-License-Identifier: MIT
#include "tools/lib/cdi.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "mmd/core/scan.h"
#include "tools/lib/registry.h"
#include "tools/lib/runtime.h"
#include "tools/lib/sysfs.h"

#define SPEC CDI_FOLDER "/aclhost.yaml"
#define FCD CDI_FOLDER "/" OWN_FCD
#define ICD CDI_FOLDER "/aclhost.icd"
#define LOCK_TRIES 1000
#define LOCK_PAUSE_US 10000

bool cdi_takes_path(const char *path)
{
	for (const char *next = path; *next; next++)
		if (g_ascii_iscntrl(*next) || strchr("\"'\\$%", *next))
			return false;
	return *path == '/' && g_utf8_validate(path, -1, NULL);
}

static void add_device(GString *spec, const char *name, const struct board_id *ids, int count)
{
	g_string_append_printf(spec, "- name: \"%s\"\n  containerEdits:\n    deviceNodes:\n", name);
	for (int i = 0; i < count; i++)
		g_string_append_printf(spec, "    - path: \"/dev/%s\"\n", ids[i].name);
}

static void add_mount(GString *spec, const char *from, const char *to)
{
	g_string_append_printf(
		spec,
		"  - {hostPath: \"%s\", containerPath: \"%s\", options: [ro, nosuid, nodev, bind]}\n",
		from, to);
}

/* Where the loader of Debian's family looks, and Red Hat's. A variable would replace the image's.
 */
static void add_to_search_path(GString *spec, const char *from, const char *name)
{
	g_autofree char *debian = g_strconcat("/usr/lib/", name, NULL);
	g_autofree char *red_hat = g_strconcat("/usr/lib64/", name, NULL);

	add_mount(spec, from, debian);
	add_mount(spec, from, red_hat);
}

/* An SDK's programs may be linked with the vendor's library, and with the runtime itself. */
static void add_library(GString *spec, const char *library, const struct board_id *ids, int count)
{
	g_autoptr(GPtrArray) aliases = strings_new();

	add_mount(spec, library, library);
	add_mount(spec, FCD, BOARDS_DEFAULT "/" OWN_FCD);
	for (int i = 0; i < count; i++) {
		struct pci_ids pci = sysfs_pci_ids(ids[i].address);
		const struct board_type *type = board_type_of_ids(&pci);
		g_autofree char *alias = g_strdup_printf("lib%s_mmd.so", type ? type->library : "");

		if (type && *type->library)
			strings_add_once(aliases, alias);
	}
	for (guint i = 0; i < aliases->len; i++)
		add_to_search_path(spec, library, aliases->pdata[i]);
}

static void add_runtime(GString *spec, const struct cdi_software *software)
{
	g_autofree char *folder = g_path_get_dirname(software->runtime);
	g_auto(GStrv) names = g_strsplit(software->beside ?: "", ",", -1);

	add_mount(spec, ICD, ICD_FOLDER "/Altera.icd");
	add_to_search_path(spec, software->runtime, RUNTIME_LIBRARY);
	for_each_string(name, names) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		add_to_search_path(spec, path, name);
	}
}

static int save(const struct cdi_software *software, const struct board_id *ids, int count,
		struct error *error)
{
	g_autofree char *fcd = g_strconcat(software->library, "\n", NULL);
	g_autoptr(GString) spec = g_string_new("# Made by 'aclhost cdi'.\ncdiVersion: \"0.5.0\"\n"
					       "kind: " CDI_KIND "\ndevices:\n");

	add_device(spec, "all", ids, count);
	for (int i = 0; i < count; i++)
		add_device(spec, ids[i].name, &ids[i], 1);
	g_string_append(spec, "containerEdits:\n  env: [" BOARDS_VARIABLE "=" BOARDS_DEFAULT
			      "]\n  mounts:\n");
	add_library(spec, software->library, ids, count);
	if (software->runtime)
		add_runtime(spec, software);
	return file_save(FCD, span_of(fcd), error)
		       ?: file_save(ICD, span_of("/usr/lib/" RUNTIME_LIBRARY "\n"), error)
		       ?: file_save(SPEC, span_of(spec->str), error);
}

int cdi_remove(struct error *error)
{
	return file_remove(SPEC, error) ?: file_remove(FCD, error) ?: file_remove(ICD, error);
}

static int write_for_boards(const struct cdi_software *software, struct error *error)
{
	g_autofree struct board_id *ids = NULL;
	int count = scan_boards(&ids, error);

	if (count < 0)
		return count;
	return count ? save(software, ids, count, error) : cdi_remove(error);
}

/* udev runs this for several boards at once. Whoever looks last must write last. */
int cdi_write(const struct cdi_software *software, struct error *error)
{
	int ret = folder_make(CDI_FOLDER, NULL, error), tries = LOCK_TRIES, lock;

	/* Another may have made it just now. */
	lock = open(CDI_FOLDER "/.aclhost.lock", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (lock < 0)
		return ret ?: file_error("write in", CDI_FOLDER, error);
	while (flock(lock, LOCK_EX | LOCK_NB) && --tries)
		usleep(LOCK_PAUSE_US);
	ret = tries ? write_for_boards(software, error)
		    : error_set(error, EBUSY, "try again", "another process is writing " SPEC);
	close(lock);
	return ret;
}
