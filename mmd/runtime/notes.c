// SPDX-License-Identifier: MIT
/* What holds for one of the runtime's threads until it next asks a question. */
#include "mmd/runtime/runtime.h"

#include <langinfo.h>
#include <locale.h>

static _Thread_local struct notes {
	bool any;
	locale_t programs_locale;
	aocl_mmd_op_t last_op;
} notes;

atomic_uint runtime_threads_with_notes;

static struct notes *take_notes(void)
{
	if (!notes.any)
		runtime_threads_with_notes++;
	notes.any = true;
	return &notes;
}

/* No other text would do: the runtime reads its own version likewise, and refuses a higher one. */
void runtime_use_decimal_point(const struct runtime *caller)
{
	if (caller && caller->faults & RUNTIME_PARSES_BY_LOCALE && *nl_langinfo(RADIXCHAR) != '.')
		take_notes()->programs_locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

bool runtime_repeats_op(aocl_mmd_op_t op)
{
	bool repeats = op == notes.last_op;

	take_notes()->last_op = op;
	return repeats;
}

void runtime_drop_notes(void)
{
	if (!notes.any)
		return;
	if (notes.programs_locale)
		freelocale(uselocale(notes.programs_locale));
	notes = (struct notes){ 0 };
	runtime_threads_with_notes--;
}
