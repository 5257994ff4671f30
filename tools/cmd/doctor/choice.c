// SPDX-License-Identifier: MIT
/* The boards that a program would get. The others may be another job's. */
#include <errno.h>

#include "mmd/core/select.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/allocate.h"
#include "tools/lib/text.h"

static void check_hidden(struct doctor *doctor, const char *name, int left, const struct error *why)
{
	if (left < 0 && doctor->usable)
		finding_add_error(doctor, FINDING_PROBLEM, "env-hidden-boards", NULL, why);
	else if (left >= 0 && left < doctor->usable)
		finding_add(doctor, left ? FINDING_WARNING : FINDING_PROBLEM, "env-hidden-boards",
			    PATH("unless that is intended, correct it, or unset %s", name),
			    "%s=%s: this hides %d of %d board%s%s", name, getenv(name),
			    doctor->usable - left, doctor->usable, plural(doctor->usable),
			    left ? "" : ", so programs get CL_DEVICE_NOT_FOUND (-1)");
}

static void check_free(struct doctor *doctor, int wanted)
{
	struct error error;
	int seconds = visible_wait_seconds(getenv(WAIT_VARIABLE), &error);
	struct path fact = path_of(VISIBLE_VARIABLE " asks for %d free board%s, and finds %d of %d",
				   wanted, plural(wanted), doctor->free, doctor->usable);

	doctor->takes_free = true;
	if (seconds == -EINVAL)
		finding_add_error(doctor, FINDING_PROBLEM, "env-free-boards", NULL, &error);
	else if (wanted <= (seconds > 0 ? doctor->usable : doctor->free))
		finding_add(doctor, FINDING_NOTE, "env-free-boards", NULL, "%s%s.", fact.name,
			    wanted > doctor->free ? ", so a program waits" : "");
	else
		finding_add(doctor, FINDING_PROBLEM, "env-free-boards",
			    wanted > doctor->usable
				    ? PATH("set " VISIBLE_VARIABLE "=free:%d", doctor->usable)
				    : "try later, or set " WAIT_VARIABLE
				      "=600 to have the program wait",
			    "%s, so programs get CL_DEVICE_NOT_FOUND (-1)", fact.name);
}

void check_choice(struct doctor *doctor)
{
	const struct inventory *inventory = &doctor->inventory;
	struct error error;
	int wanted = visible_free_count(getenv(VISIBLE_VARIABLE), &error), left = wanted;

	doctor->chosen = allocate(inventory->count, sizeof(*doctor->chosen));
	for (const struct card *card = inventory->cards; card < inventory->cards + inventory->count;
	     card++) {
		if (card_has_info(card))
			doctor->chosen[doctor->usable++] = card->id;
		doctor->free += card->state == CARD_FREE;
	}
	if (!wanted)
		left = visible_select(doctor->chosen, doctor->usable, getenv(VISIBLE_VARIABLE),
				      &error);
	if (wanted <= 0)
		check_hidden(doctor, VISIBLE_VARIABLE, left, &error);
	else if (doctor->usable)
		check_free(doctor, wanted);
	doctor->chosen_count = (size_t)(wanted || left < 0 ? doctor->usable : left);
	/* The libraries that we try must not reserve a board, wait, or repeat the finding. */
	if (wanted || left <= 0)
		unsetenv(VISIBLE_VARIABLE);

	left = visible_limit(doctor->usable, getenv(OVERRIDE_VARIABLE), &error);
	if (left < 0)
		finding_add_error(doctor, FINDING_WARNING, "env-hidden-boards", NULL, &error);
	else
		check_hidden(doctor, OVERRIDE_VARIABLE, left, &error);
	if (left <= 0)
		unsetenv(OVERRIDE_VARIABLE);
}
