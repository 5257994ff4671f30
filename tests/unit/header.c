// SPDX-License-Identifier: MIT
/* The reader of a BSP's headers. */
#include "kselftest_harness.h"

#include "tools/bsp/header.h"

static struct header header;
static struct error error;

static int read_header(const char *text)
{
	header.size = header.count = 0;
	return header_read(&header, span_of(text), &error);
}

/* What a header makes of X. */
static struct line outcome(const char *text)
{
	static const char *const states[] = { "", "missing", "undecided", "unreadable" };
	struct header_value value;

	if (read_header(text))
		return line_format("%s", error.cause);
	value = header_string(&header, "X");
	if (value.state == VALUE_KNOWN)
		return line_format("'%s'", value.text);
	value = header_number(&header, "X");
	if (value.state == VALUE_KNOWN)
		return line_format("%llu", (unsigned long long)value.number);
	return line_format("%s", states[value.state]);
}

#define GIVES(expected, file)                        \
	do {                                         \
		struct line actual = outcome(file);  \
                                                     \
		EXPECT_STREQ(expected, actual.text); \
	} while (0)
#define EITHER(condition) condition "\n#define X 1\n#else\n#define X 2\n#endif"

TEST(spelling)
{
	GIVES("5", "\xef\xbb\xbf\t# define\tX 5\r\n");
	GIVES("5", "#define Y 5\r#define X Y\r");
	GIVES("12", "#define X \\\r\n 1\\\n2");
	GIVES("3", "#define/**/X 1 /* a\n#define X 9\n*/ + 2 // 4");
	GIVES("missing", "// a \\\n#define X 1\n/*/\n#define X 1\n*/");
	GIVES("1", "it's C\nchar *s = \"\\\"/*\";\n#define X 1");
	GIVES("'a // bc'", "#define Y \"c\"\n#define X \"a // b\" Y");
	GIVES("missing", "#define X 1\n#undef X\n#define XX 2");
}

TEST(numbers)
{
	GIVES("140737488289792", "#define X 0X7fffFFFF0000ull");
	GIVES("8", "#define X ((010L))");
	GIVES("9", "#define X Y * 4\n#define Y 1 + 2");
	GIVES("5", "#define X 10 - 3 - 2");
	GIVES("19", "#define X 1 << 2 + 2 | 7 & 3");
	GIVES("3", "#define X (17 / 2 % 5 ^ 6 >> 1) + (2 >= 2) + (1 != 2) + !0");
	GIVES("4294967296", "#define X 1ull << 32");
}

TEST(what_c_would_wrap_or_reject_has_no_value)
{
	static const char *const bodies[] = {
		"",
		"1 << 32",
		"1 << 31",
		"0xffffffff + 1",
		"1 - 2",
		"-1",
		"~0",
		"1 / 0",
		"08",
		"1.5",
		"0x1g",
		"(1",
		"1 2",
		"(int)1",
		"Y",
		"X",
		"F(1)",
		"1 ? 2 : 3",
		"\"a",
		"\"\\n\"",
		"99999999999999999999",
	};

	for (size_t i = 0; i < ARRAY_SIZE(bodies); i++) {
		char text[128];

		snprintf(text, sizeof(text), "#define F(n) 1\n#define X %s", bodies[i]);
		GIVES("unreadable", text);
	}
	GIVES("unreadable", "#define Y 1\n#define X(Y) + 1");
}

TEST(conditions_as_on_linux)
{
	GIVES("2", EITHER("#ifdef WINDOWS"));
	GIVES("1", EITHER("#ifndef _WIN32"));
	GIVES("1", EITHER("#if defined(__linux__) || defined OTHER"));
	GIVES("2", EITHER("#if OTHER && WINDOWS"));
	GIVES("1", EITHER("#define N 8\n#if N == 16\n#error\n#elif N < 9"));
	GIVES("2", EITHER("#undef OTHER\n#ifdef OTHER"));
	GIVES("missing", "#if 0\n" EITHER("#if OTHER") "\n#endif");
	GIVES("1", "#ifndef G\n#define G\n#define X 1\n#endif");
	GIVES("1", "#pragma once\n#if !defined(G)\n#define G 1\n#define X 1\n#endif");
}

TEST(nothing_is_guessed)
{
	GIVES("undecided", EITHER("#ifdef OTHER"));
	EXPECT_STREQ("#ifdef OTHER", header_number(&header, "X").text);
	GIVES("undecided", EITHER("#if OTHER > 1 || 0"));
	GIVES("undecided", EITHER("#if VERSION(1, 2)"));
	GIVES("undecided", EITHER("#if OTHER\n#elif 1"));
	GIVES("undecided", "#if OTHER\n" EITHER("#if 1") "\n#endif");
	GIVES("undecided", "#ifndef X\n#define X 5\n#endif");
	GIVES("undecided", "#define X 1\n#if OTHER\n#undef X\n#endif");
	GIVES("undecided", "#if OTHER\n#define Y 1\n#endif\n#define X (Y + 1)");
	GIVES("undecided", EITHER("#if OTHER\n#define Y\n#endif\n#ifdef Y"));
	GIVES("3", EITHER("#if OTHER") "\n#undef X\n#define X 3");
}

TEST(flaws_name_their_line)
{
	GIVES("line 2: a comment has no end", "\r\n/* a\n");
	GIVES("line 3: #endif has no #if", "/*\n*/\n#endif");
	GIVES("line 3: #else has no #if", "#if 1\n#else\n#else");
	GIVES("line 2: an #if has no #endif", "#if 1\n");
	GIVES("line 1: a macro has no name", "#define 1");
	GIVES("line 2: a Linux build stops at this #error", "#ifdef LINUX\n#error\n#endif");
}

/* Each line is the format, with its number and the next. */
static const char *repeat(const char *first, const char *format, int count)
{
	static char text[2 * HEADER_MAX_SIZE];
	int size = sprintf(text, "%s", first);

	for (int i = 0; i < count; i++)
		size += sprintf(text + size, format, i, i + 1, i + 1);
	return text;
}

TEST(limits)
{
	GIVES("unreadable", repeat("#define M60 1\n#define X M0\n", "#define M%d M%d+M%d\n", 60));
	GIVES("unreadable", repeat("#define X ", "(", 10000));
	GIVES("line 33: conditions are nested more than 32 deep", repeat("", "#if 1\n", 33));
	GIVES("line 513: there are more than 256 conditions", repeat("", "#if 1\n#endif\n", 257));
	GIVES("line 1025: there are more than 1024 macros", repeat("", "#define M%d\n", 1025));
	GIVES("line 1: the headers are larger than 128 KiB", repeat("", " ", HEADER_MAX_SIZE + 1));
}

TEST_HARNESS_MAIN
