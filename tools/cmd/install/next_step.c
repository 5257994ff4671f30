// SPDX-License-Identifier: MIT
#include "tools/cmd/install/next_step.h"

#include <string.h>

#include "tools/bsp/search.h"
#include "tools/lib/file.h"
#include "tools/lib/module.h"
#include "tools/lib/output.h"
#include "tools/lib/runtime_search.h"

#define GROUP "aclhost"

static void take_all_cards(struct inventory *inventory)
{
	struct error ignored;

	if (!inventory_take(inventory, &ignored))
		inventory_add_unknown(inventory, &ignored);
}

const char *bsp_to_adopt(void)
{
	g_auto(Inventory) inventory = { 0 };

	take_all_cards(&inventory);
	for_each_card(card, &inventory) {
		const char *root =
			advice_is_to_adopt(&card->problem) ? bsp_of_card(card->id.address) : NULL;

		if (root)
			return root;
	}
	return NULL;
}

static bool is_ready(const struct card *card)
{
	return card->state == CARD_FREE || card->state == CARD_HELD;
}

/* Returns false if there is none. */
static bool say_ready(const struct inventory *inventory)
{
	bool any = false;

	for_each_card(card, inventory) {
		if (!is_ready(card))
			continue;
		any = true;
		say("%s is ready%s.", card->id.name,
		    card->info.caps & ACLHOST_CAP_PROGRAM_OPT_IN
			    ? ", but loading another design needs an opt-in or JTAG"
			    : "");
	}
	return any;
}

/* Somebody has chosen another driver, or this run could not change the kernel. */
static bool is_beyond_us(const struct card *card)
{
	return card->state == CARD_UNSUPPORTED || strstr(card->problem.next, "aclhost install'");
}

/* A card whose BSP is nowhere to be found must not hold up the boards that are ready. */
static bool say_step_for_card(struct inventory *inventory, bool some_ready)
{
	for_each_card(card, inventory) {
		if (is_ready(card) || card->state == CARD_NO_MODULE)
			continue;
		bsp_name_in_advice(card->id.address, &card->problem);
		say("%s is not ready: %s.", card_label(card), card->problem.cause);
		if (is_beyond_us(card) || (some_ready && advice_is_to_adopt(&card->problem)))
			continue;
		say("Next: %s.", card->problem.next);
		return true;
	}
	return false;
}

/* The script that an SDK's users source, or NULL. The caller frees it. */
static char *script_of(const char *runtime)
{
	g_autofree char *sdk = NULL, *script = NULL;

	if (!runtime || !g_str_has_suffix(runtime, RUNTIME_IN_SDK))
		return NULL;
	sdk = g_strndup(runtime, strlen(runtime) - strlen(RUNTIME_IN_SDK));
	script = g_strconcat(sdk, "/init_opencl.sh", NULL);
	return file_mode(script) ? g_steal_pointer(&script) : NULL;
}

static void say_step_for_user(const char *sdk)
{
	g_auto(GStrv) registered = runtimes_in_icd_files(), runtimes = runtimes_find(sdk, NULL);
	g_autofree char *script = script_of(*runtimes);
	const char *user = getenv("SUDO_USER");
	g_autoptr(GString) step = g_string_new("Next: ");

	if (!*registered && !sdk) {
		say("No Intel runtime was found. Next: name its SDK with 'sudo aclhost install --sdk \"$INTELFPGAOCLSDKROOT\"'.");
		return;
	}
	if (user && strcmp(user, "root") != 0 && !user_is_in_group(user, GROUP))
		g_string_append_printf(
			step, "run 'sudo usermod -aG " GROUP " %s' and log in again. Then ", user);
	if (script && !runtimes[1])
		g_string_append_printf(step, "run 'source %s', and ", script);
	say("%srun your program. If it fails, 'aclhost doctor' says why.", step->str);
}

void next_step_print(const char *sdk)
{
	g_auto(Inventory) inventory = { 0 };
	bool some_ready;

	take_all_cards(&inventory);
	some_ready = say_ready(&inventory);
	if (say_step_for_card(&inventory, some_ready))
		return;
	if (some_ready)
		say_step_for_user(sdk);
	else if (inventory.count && !module_is_loaded(DRIVER_NAME) &&
		 !module_is_installed(DRIVER_NAME))
		say("No board is ready here yet. Next: the host needs the package aclhost-dkms.");
	else
		say("No board is ready here. Next: on a host with a board, 'aclhost %s' says why.",
		    inventory.count ? "list" : "doctor");
}
