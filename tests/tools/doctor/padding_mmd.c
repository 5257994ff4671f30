// SPDX-License-Identifier: MIT
/* Lists 128 kits, as the vendor's library can. Our library, which it needs, does all the rest. */
#include <dlfcn.h>
#include <stdio.h>

#include "tools/lib/mmd_loader.h"

int aocl_mmd_get_offline_info(aocl_mmd_offline_info_t id, size_t size, void *value,
			      size_t *size_ret)
{
	typeof(aocl_mmd_get_offline_info) *ours = dlsym(RTLD_NEXT, __func__);
	size_t used = 0;

	if (id != AOCL_MMD_BOARD_NAMES)
		return ours(id, size, value, size_ret);
	for (int i = 0; i < MMD_MAX_BOARDS && used < size; i++)
		used += (size_t)snprintf((char *)value + used, size - used, "%sacla10_ref%d",
					 i ? ";" : "", i);
	if (size_ret)
		*size_ret = used + 1;
	return 0;
}
