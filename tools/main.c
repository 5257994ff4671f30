// SPDX-License-Identifier: MIT
/* The command line: picks a subcommand, parses its arguments and reports how it went. */
#include <errno.h>
#include <getopt.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/command.h"
#include "tools/lib/board_file.h"
#include "tools/lib/output.h"

/* Beyond every letter, for getopt. */
#define FIRST_OPTION 256

static int show_overview(void)
{
	puts("Usage: aclhost COMMAND [ARGUMENT]...\n"
	     "Manage Intel FPGA OpenCL boards.\n\n"
	     "Commands:");
	for (size_t i = 0; commands[i]; i++)
		printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
	puts("\nOptions:\n"
	     "  -h, --help   show this text; after a command, its details and examples\n"
	     "  --version    show the version\n"
	     "The words 'help', 'help COMMAND' and 'version' do the same.\n\n"
	     "A board is given by name (acla10_ref0), by its index in 'aclhost list' (0 or\n"
	     "acl0), by PCI address (3b:00.0), or by its device file or a link to that. It may\n"
	     "be left out where there is only one.\n"
	     "Exit status: 0 fine, 1 failed, 2 wrong usage.");
	return EXIT_SUCCESS;
}

static int show_help(const struct command *command)
{
	g_autofree char *usage = command_synopsis(command);
	int width = 0;

	printf("Usage: aclhost %s\n%s.\n\n", usage, command->summary);
	print_wrapped(stdout, 0, 0, command->details);
	puts("\nOptions:");
	for_each_option(option, command) {
		g_autofree char *form = option_synopsis(option);

		width = MAX(width, (int)strlen(form));
	}
	for_each_option(option, command) {
		g_autofree char *form = option_synopsis(option);

		print_wrapped(stdout, printf("  %-*s  ", width, form), width + 4, option->help);
	}
	puts("\nExamples:");
	for (const char *line = command->examples; *line; line = strchr(line, '\n') + 1)
		printf("  %.*s\n", (int)strcspn(line, "\n"), line);
	return EXIT_SUCCESS;
}

/* At a terminal, the next step has a line of its own. */
static void print_error(const struct error *error)
{
	/* Or the error would come first where both streams go to one file. */
	fflush(stdout);
	if (!*error->cause || !isatty(STDERR_FILENO)) {
		error_report(-EIO, error);
		return;
	}
	print_line(stderr, "aclhost: ", error->cause);
	if (*error->next)
		print_line(stderr, "Next: ", error->next);
}

static int wrong_usage(const struct error *error)
{
	print_error(error);
	return EXIT_USAGE;
}

static int unknown_option(const struct command *command, const char *last_word, struct error *error)
{
	/* Within a group of letters getopt has not yet moved on to the next word. */
	const char letter[] = { '-', (char)optopt, '\0' };

	return error_set(error, EINVAL, NEXT_STEP("see 'aclhost %s --help'", command->name),
			 "unknown option '%.64s'",
			 optopt && strncmp(last_word, "--", 2) != 0 ? letter : last_word);
}

static int set_option(const struct command *command, int key, struct error *error)
{
	const struct command_option *option =
		&command->options[(key == ':' ? optopt : key) - FIRST_OPTION];

	if (key == ':' || (optarg && !*optarg))
		return error_set(error, EINVAL, NEXT_STEP("see 'aclhost %s --help'", command->name),
				 "--%s needs a value", option->name);
	if (option->flag)
		*option->flag = true;
	if (option->text)
		*option->text = optarg;
	if (option->number && optarg) {
		*option->number = count_parse(optarg, option->max);
		if (!*option->number)
			return error_set(error, EINVAL, NULL,
					 "--%s takes a whole number from 1 to %ld, not '%.64s'",
					 option->name, option->max, optarg);
	}
	return option->parse ? option->parse(optarg, error) : 0;
}

/* One that was left out is NULL, even before another. */
static int take_operands(const struct command *command, int count, char **given,
			 char *operands[MAX_OPERANDS + 1], struct error *error)
{
	g_autofree char *usage = command_synopsis(command);
	int least = 0, most = 0;

	for (; most < MAX_OPERANDS && command->operands[most]; most++)
		least += command->operands[most][0] != '[';
	if (count < least || count > most)
		return error_set(error, EINVAL, NEXT_STEP("usage: aclhost %s", usage),
				 "too %s arguments", count < least ? "few" : "many");
	if (count && count < most && command->operands[0][0] == '[' && least)
		operands[1] = given[0];
	else
		memcpy(operands, given, (size_t)count * sizeof(*given));
	return command->check_usage ? command->check_usage(operands, error) : 0;
}

static int run_command(const struct command *command, int argc, char **argv)
{
	struct option table[MAX_OPTIONS + 2] = { { "help", no_argument, NULL, 'h' } };
	char *operands[MAX_OPERANDS + 1] = { 0 };
	struct error error;
	int key, count = 0;

	for_each_option(option, command) {
		struct option *entry = &table[1 + count];

		*entry = (struct option){ option->name, no_argument, NULL, FIRST_OPTION + count++ };
		if (option->value)
			entry->has_arg =
				option->value[0] == '[' ? optional_argument : required_argument;
	}
	if (board_files_load(&error))
		warn_user("%s", error_line(&error).text);
	opterr = 0;
	while ((key = getopt_long(argc, argv, ":h", table, NULL)) != -1) {
		if (key == 'h')
			return show_help(command);
		if (key == '?' ? unknown_option(command, argv[optind - 1], &error)
			       : set_option(command, key, &error))
			return wrong_usage(&error);
	}
	if (take_operands(command, argc - optind, argv + optind, operands, &error))
		return wrong_usage(&error);
	if (!command->run(operands, &error))
		return EXIT_SUCCESS;
	print_error(&error);
	return EXIT_FAILURE;
}

static bool is_own_word(const char *word)
{
	return !strcmp(word, "help") || !strcmp(word, "version") || !strcmp(word, "--help") ||
	       !strcmp(word, "-h");
}

static int dispatch(int argc, char **argv)
{
	bool helping = argc > 2 && !strcmp(argv[1], "help");
	struct error error;
	const char *word;

	if (argc < 2)
		return show_overview();
	word = argv[1 + helping];
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "version")) {
		puts("aclhost " ACLHOST_VERSION);
		return EXIT_SUCCESS;
	}
	if (is_own_word(word))
		return show_overview();
	for (size_t i = 0; commands[i]; i++)
		if (!strcmp(word, commands[i]->name))
			return helping ? show_help(commands[i])
				       : run_command(commands[i], argc - 1, argv + 1);

	error_format(&error, "see 'aclhost --help'", "unknown %s '%.64s'",
		     word[0] == '-' ? "option" : "command", word);
	return wrong_usage(&error);
}

int main(int argc, char **argv)
{
	int status = aocl_translate(&argc, &argv) ?: dispatch(argc, argv);

	if (fflush(stdout) || ferror(stdout)) {
		fputs("aclhost: cannot write the output; check the disk or pipe that it goes to\n",
		      stderr);
		return EXIT_FAILURE;
	}
	return status;
}
