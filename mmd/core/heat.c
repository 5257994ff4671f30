// SPDX-License-Identifier: MIT
#include "mmd/core/heat.h"

#include <errno.h>

#include "mmd/core/board_types.h"

bool too_hot(double celsius, struct error *warning)
{
	if (celsius >= ACLHOST_CRITICAL_CELSIUS)
		error_format(warning,
			     "switch the host off, and check the card's fan and the airflow",
			     "the FPGA is at %.1f degrees C, and can be damaged from %d on",
			     celsius, ACLHOST_CRITICAL_CELSIUS);
	else if (celsius > ACLHOST_MAX_CELSIUS)
		error_format(warning, "stop its job, and check the card's fan and the airflow",
			     "the FPGA is at %.1f degrees C, and can give wrong results above %d",
			     celsius, ACLHOST_MAX_CELSIUS);
	return celsius > ACLHOST_MAX_CELSIUS;
}

bool board_too_hot(const struct board *board, struct error *warning)
{
	struct error ignored;
	float celsius;

	return !board_temperature(board, &celsius, &ignored) && too_hot(celsius, warning);
}

bool heat_stops_jobs(enum aclhost_family_id family, double celsius)
{
	return family == ACLHOST_FAMILY_ARRIA10 && celsius > ACLHOST_MAX_CELSIUS;
}

int board_check_celsius(const struct board *board, double celsius, struct error *error)
{
	if (!heat_stops_jobs(board->info.family, celsius))
		return 0;
	too_hot(celsius, error);
	return error_wrap(error, ERANGE, "%s takes no job until it has cooled: ", board->id.name);
}

int board_check_heat(const struct board *board, struct error *error)
{
	float celsius;

	if (board_temperature(board, &celsius, error))
		return 0;
	return board_check_celsius(board, celsius, error);
}
