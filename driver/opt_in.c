// SPDX-License-Identifier: GPL-2.0-only
/* The types of board whose risks the operator has accepted. */
#include <linux/module.h>

#include "board.h"

static char enable[128];
module_param_string(enable, enable, sizeof(enable), 0644);
MODULE_PARM_DESC(enable, "Accept the risks of these types of board: TYPE,...");

static bool enable_520n;
module_param(enable_520n, bool, 0644);
MODULE_PARM_DESC(enable_520n, "The same as enable=520n");

/* @flag is the type's flag that asks for the opt-in. */
bool aclhost_lacks_opt_in(const struct aclhost_type *type, u32 flag)
{
	char list[sizeof(enable)], *rest = list;

	if (!(type->flags & flag) || (enable_520n && !strcmp(type->name, "520n")))
		return false;

	kernel_param_lock(THIS_MODULE);
	strscpy(list, enable, sizeof(list));
	kernel_param_unlock(THIS_MODULE);
	while (rest)
		if (!strcasecmp(strim(strsep(&rest, ",")), type->name))
			return false;
	return true;
}
