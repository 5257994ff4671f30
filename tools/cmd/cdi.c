// SPDX-License-Identifier: MIT
/* aclhost cdi */
#include <errno.h>
#include <glib.h>
#include <sys/stat.h>

#include "tools/command.h"
#include "tools/lib/cdi.h"

static struct cdi_software software;

static int check_usage(char *const *operands, struct error *error)
{
	g_autofree char *beside = g_strconcat("/", software.beside, NULL);
	const char *paths[] = { operands[0], software.runtime ?: "/", beside };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (!cdi_takes_path(paths[i]))
			return error_set(error, EINVAL,
					 "give an absolute path without quotes, \\, $ or %",
					 "a container cannot be given '%s'", paths[i]);
	return 0;
}

static int run(char *const *operands, struct error *error)
{
	software.library = operands[0];
	/* Engines without root read it too. */
	umask(022);
	return cdi_write(&software, error);
}

const struct command cdi_command = {
	.name = "cdi",
	.operands = { "LIBRARY" },
	.summary = "Offer the boards to Podman, Docker and Kubernetes",
	.details = "Writes the spec in " CDI_FOLDER " by which --device " CDI_KIND "=all, or a "
		   "board's name in place of all, gives a container the boards and this library. "
		   "You do not need to run it: 'aclhost install' has udev do so whenever a board "
		   "comes or goes.",
	.examples = "aclhost cdi /usr/lib/aclhost/linux64/lib/libaclhost_mmd.so\n",
	.options = {
		{ "runtime", "LIBRARY", "Give containers this libalteracl.so too.",
		  .text = &software.runtime },
		{ "beside", "NAMES", "And these libraries from its folder, with commas between.",
		  .text = &software.beside },
	},
	.check_usage = check_usage,
	.run = run,
};
