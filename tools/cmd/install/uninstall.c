// SPDX-License-Identifier: MIT
/* aclhost uninstall */
#include "tools/command.h"
#include "tools/install/host.h"
#include "tools/lib/output.h"

static bool no_module, purge;

static int run(char *const *operands, struct error *error)
{
	int ret = host_open(error) ?: host_close(host_undo(no_module, purge, error), error);

	(void)operands;
	if (!ret)
		say("aclhost is not registered now.");
	return ret;
}

const struct command uninstall_command = {
	.name = "uninstall",
	.summary = "Unregister the library and restore the vendor's",
	.details = "Puts back what install set aside. If the aclhost module is idle, it is "
		   "unloaded, and a vendor's module that install unloaded is loaded again. "
		   "While the aclhost module is installed, a blacklist keeps it from loading at boot.",
	.examples = "aclhost uninstall --purge\n",
	.options = {
		{ "no-module", NULL, "Load and unload nothing.", .flag = &no_module },
		{ "purge", NULL,
		  "Also remove the driver's settings and the rules of 'aclhost tune'.",
		  .flag = &purge },
	},
	.run = run,
};
