// SPDX-License-Identifier: MIT
/* The module, and what stands between each card and its user. */
#include <string.h>

#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/module.h"

#define NOT_LOADED "the aclhost module is not loaded, so programs get CL_DEVICE_NOT_FOUND"

static void check_absent(struct doctor *doctor)
{
	struct module_file file;
	struct error error;

	if (!modules_are_visible())
		finding_add(doctor, FINDING_PROBLEM, "module-not-loaded",
			    "run 'sudo aclhost install' on the host, outside any container",
			    NOT_LOADED);
	else if (module_describe(&file, &error))
		finding_add_error(doctor, FINDING_PROBLEM, "module-not-installed", NULL, &error);
	else if (!kernel_wants_signature())
		finding_add(doctor, FINDING_PROBLEM, "module-not-loaded",
			    "run 'sudo modprobe aclhost'", NOT_LOADED);
	else if (!*file.signer)
		finding_add(
			doctor, FINDING_PROBLEM, "module-unsigned",
			"have DKMS build and sign the module, " ENROL_KEY
			", and run 'aclhost install'",
			"the aclhost module is unsigned, and this kernel loads only signed ones, as under Secure Boot ('Required key not available')");
	else
		finding_add(doctor, FINDING_PROBLEM, "module-not-loaded",
			    "run 'sudo modprobe aclhost'; if the key is refused, " ENROL_KEY,
			    NOT_LOADED "; this kernel loads it only if it trusts the signer, '%s'",
			    file.signer);
}

static void check_loaded(struct doctor *doctor)
{
	const struct module_file loaded = module_as_loaded();
	struct module_file file;
	struct error error;

	if (!modules_are_visible())
		return;
	if (module_describe(&file, &error)) {
		finding_add_error(doctor, FINDING_WARNING, "module-not-installed",
				  "the loaded module will be gone after a reboot", &error);
		return;
	}
	if (!module_is_current(&file))
		finding_add(
			doctor, FINDING_WARNING, "module-stale",
			"when no job runs, run 'sudo rmmod aclhost' and 'sudo modprobe aclhost'",
			"the loaded module (version '%s', source '%s') is not the installed one (version '%s', source '%s')",
			loaded.version, loaded.srcversion, file.version, file.srcversion);
}

/* One finding names all the cards that are unusable for one cause. */
static void check_unusable(struct doctor *doctor, const struct card *card)
{
	const struct card *cards = doctor->inventory.cards;
	struct line labels = line_format("%s", card_label(card));

	for (const struct card *other = cards; other < cards + doctor->inventory.count; other++) {
		if (other == card ||
		    strcmp(error_line(&other->problem).text, error_line(&card->problem).text) != 0)
			continue;
		if (other < card)
			return;
		labels = line_format("%s, %s", labels.text, card_label(other));
	}
	finding_add_error(doctor, severity_of_unusable(doctor), card_state_name(card->state),
			  labels.text, &card->problem);
}

void check_driver(struct doctor *doctor)
{
	bool module_needed = false;

	for (size_t i = 0; i < doctor->inventory.count; i++) {
		const struct card *card = &doctor->inventory.cards[i];

		module_needed |=
			card->state != CARD_OTHER_DRIVER && card->state != CARD_UNSUPPORTED;
		if (!card_has_info(card) && card->state != CARD_NO_MODULE)
			check_unusable(doctor, card);
	}
	if (module_is_loaded(DRIVER_NAME))
		check_loaded(doctor);
	else if (module_needed)
		check_absent(doctor);
}
