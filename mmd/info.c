// SPDX-License-Identifier: MIT
/* The aocl_mmd_* calls that answer questions. */
#include "mmd/info.h"

#include <errno.h>
#include <linux/pci.h>
#include <stdio.h>
#include <string.h>

#include "driver/uapi/boards.h"
#include "mmd/api.h"
#include "mmd/board_list.h"
#include "mmd/session.h"

static int reply_bytes(const struct reply *reply, const void *answer, size_t size)
{
	if (reply->size_ret)
		*reply->size_ret = size;
	if (reply->size_ret && !reply->value)
		return 0;
	if (!reply->value || reply->size < size)
		return error_set(reply->error, ERANGE, "pass a larger buffer",
				 "an answer of %zu bytes does not fit in %zu", size,
				 reply->value ? reply->size : 0);
	memcpy(reply->value, answer, size);
	return 0;
}

static int reply_int(const struct reply *reply, int answer)
{
	return reply_bytes(reply, &answer, sizeof(answer));
}

static int reply_text(const struct reply *reply, const char *answer)
{
	return reply_bytes(reply, answer, strlen(answer) + 1);
}

static int reply_unknown(const struct reply *reply, int id)
{
	return error_set(reply->error, EINVAL, NULL, "query %d is not part of MMD version %s", id,
			 api_version);
}

/* The runtime ignores failures and uses the buffer, so leave a zero or an empty string. */
static int finish(struct call *call, const struct reply *reply, int result)
{
	if (result && reply->value)
		memset(reply->value, 0, reply->size);
	return call_end(call, result);
}

static int reply_board_names(const struct reply *reply)
{
	char names[MAX_BOARDS * sizeof(((struct board_id *)0)->name)] = "";
	int count = list_count();
	size_t used = 0;

	for (int i = 0; i < count; i++)
		used += (size_t)snprintf(names + used, sizeof(names) - used, "%s%s", i ? ";" : "",
					 list_board(i)->name);
	return reply_text(reply, names);
}

static int reply_offline(const struct reply *reply, aocl_mmd_offline_info_t id)
{
	switch (id) {
	case AOCL_MMD_VERSION:
		return reply_text(reply, api_version);
	case AOCL_MMD_NUM_BOARDS:
		return reply_int(reply, list_count());
	case AOCL_MMD_BOARD_NAMES:
		return reply_board_names(reply);
	case AOCL_MMD_VENDOR_NAME:
		return reply_text(reply, list_vendor());
	case AOCL_MMD_VENDOR_ID:
		return reply_int(reply, ACLHOST_PCI_VENDOR);
	case AOCL_MMD_USES_YIELD:
		return reply_int(reply, 0);
	case AOCL_MMD_MEM_TYPES_SUPPORTED:
		return reply_int(reply, AOCL_MMD_PHYSICAL_MEMORY);
	}
	return reply_unknown(reply, (int)id);
}

/* Not inlined, because its large frame would slow the usual question. */
__attribute__((noinline)) static int answer_offline(aocl_mmd_offline_info_t id, size_t size,
						    void *value, size_t *size_ret,
						    const void *caller)
{
	struct call call;
	const struct reply reply = reply_to(value, size, size_ret, &call.error);
	int ret;

	runtime_drop_notes();
	ret = id == AOCL_MMD_MEM_TYPES_SUPPORTED
		      ? call_begin_frequent(&call, "get_offline_info(%d)", id)
		      : call_begin(&call, "get_offline_info(%d)", id);
	if (!ret && id == AOCL_MMD_VERSION)
		runtime_use_decimal_point(runtime_at(caller));
	return finish(&call, &reply, ret ?: reply_offline(&reply, id));
}

int aocl_mmd_get_offline_info(aocl_mmd_offline_info_t id, size_t size, void *value,
			      size_t *size_ret)
{
	const int memory_types = AOCL_MMD_PHYSICAL_MEMORY;

	/* The runtime asks this dozens of times for each launch, so keep it short. */
	if (id != AOCL_MMD_MEM_TYPES_SUPPORTED || size < sizeof(int) || !value || log_known_level ||
	    runtime_threads_with_notes)
		return answer_offline(id, size, value, size_ret, __builtin_return_address(0));
	memcpy(value, &memory_types, sizeof(int));
	if (size_ret)
		*size_ret = sizeof(int);
	return 0;
}

static int reply_temperature(const struct reply *reply, const struct board *board)
{
	float celsius;
	int ret = board_temperature(board, &celsius, reply->error);

	return ret ? ret : reply_bytes(reply, &celsius, sizeof(celsius));
}

/* Scripts parse these two texts, so they keep the vendor's form. */
static int reply_pcie(const struct reply *reply, const struct aclhost_info *info)
{
	char text[80];

	snprintf(text, sizeof(text), "dev_id = %04X, bus:slot.func = %02x:%02x.%02x, Gen%u x%u",
		 info->pci_device_id, info->pci_bus, PCI_SLOT(info->pci_devfn),
		 PCI_FUNC(info->pci_devfn), info->link_gen, info->link_width);
	return reply_text(reply, text);
}

static int reply_board_name(const struct reply *reply, const struct aclhost_info *info)
{
	char text[sizeof(info->description) + sizeof(info->name) + sizeof(" ()")];

	snprintf(text, sizeof(text), "%s (%s)", info->description, info->name);
	return reply_text(reply, text);
}

int reply_board(const struct reply *reply, const struct board *board, aocl_mmd_info_t id)
{
	const struct aclhost_info *info = &board->info;

	switch (id) {
	case AOCL_MMD_NUM_KERNEL_INTERFACES:
	case AOCL_MMD_CONCURRENT_READS:
	case AOCL_MMD_CONCURRENT_WRITES:
		return reply_int(reply, 1);
	case AOCL_MMD_CONCURRENT_READS_OR_WRITES:
		return reply_int(reply, 2);
	case AOCL_MMD_KERNEL_INTERFACES:
		return reply_int(reply, BOARD_KERNEL);
	case AOCL_MMD_PLL_INTERFACES:
		return reply_int(reply, info->caps & ACLHOST_CAP_PLL ? BOARD_PLL : -1);
	case AOCL_MMD_MEMORY_INTERFACE:
		return reply_int(reply, BOARD_MEMORY);
	case AOCL_MMD_TEMPERATURE:
		return reply_temperature(reply, board);
	case AOCL_MMD_PCIE_INFO:
		return reply_pcie(reply, info);
	case AOCL_MMD_BOARD_NAME:
		return reply_board_name(reply, info);
	case AOCL_MMD_BOARD_UNIQUE_ID:
		return reply_int(reply, (int)(info->pci_domain << 16 |
					      (uint32_t)info->pci_bus << 8 | info->pci_devfn));
	default:
		return reply_unknown(reply, (int)id);
	}
}

int aocl_mmd_get_info(int handle, aocl_mmd_info_t id, size_t size, void *value, size_t *size_ret)
{
	struct call call;
	const struct reply reply = reply_to(value, size, size_ret, &call.error);
	int ret =
		call_begin(&call, "get_info(%d, %d)", handle, id) ?: call_use_board(&call, handle);

	if (!ret && id == AOCL_MMD_PLL_INTERFACES && call.session->runtime.plays_pll)
		ret = reply_int(&reply, BOARD_PLL);
	else if (!ret)
		ret = reply_board(&reply, &call.session->board, id);
	return finish(&call, &reply, ret);
}
