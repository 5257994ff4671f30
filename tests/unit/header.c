// SPDX-License-Identifier: MIT
/* The reader of a BSP's headers. */
#include "kselftest_harness.h"

#include "tools/bsp/header.h"

/* What a header makes of X. */
static char *outcome(const char *text)
{
	static const char *const states[] = { "", "missing", "undecided", "unreadable" };
	g_autofree char *string = NULL;
	struct header_value value;
	struct header header;
	struct error error;
	int ret;

	header_init(&header);
	ret = header_read(&header, span_of(text), &error);
	string = header_string(&header, "X");
	value = header_number(&header, "X");
	header_clear(&header);
	if (ret)
		return g_strdup(error.cause);
	if (string)
		return g_strdup_printf("'%s'", string);
	if (value.state == VALUE_KNOWN)
		return g_strdup_printf("%llu", (unsigned long long)value.number);
	return g_strdup(states[value.state]);
}

#define GIVES(expected, file)                            \
	do {                                             \
		g_autofree char *actual = outcome(file); \
                                                         \
		EXPECT_STREQ(expected, actual);          \
	} while (0)
#define EITHER(condition) condition "\n#define X 1\n#else\n#define X 2\n#endif"

TEST(spelling)
{
	GIVES("5", "\xef\xbb\xbf\t# define\tX 5\r\n");
	GIVES("5", "#define Y 5\r#define X Y\r");
	GIVES("12", "#define X \\\r\n 1\\\n2");
	GIVES("3", "#define/**/X /* a\n#define X 9\n*/ 3 // 4");
	GIVES("missing", "// a \\\n#define X 1\n/*/\n#define X 1\n*/");
	GIVES("1", "it's C\nchar *s = \"\\\"/*\";\n#define X 1");
	GIVES("'it's // b'", "#define Y \"it's // b\"\n#define X Y");
	GIVES("missing", "#define X 1\n#undef X\n#define XX 2");
}

TEST(numbers)
{
	GIVES("140737488289792", "#define X 0X7fffFFFF0000ull");
	GIVES("8", "#define X ((010L))");
	GIVES("7", "#define X ( Y )\n#define Y Z\n#define Z 7");
}

TEST(anything_but_a_literal_has_no_value)
{
	static const char *const bodies[] = {
		"",	"1 + 2",     "(1) + (2)", "-1",		 "08",	    "1.5",
		"0x1g", "(1",	     "1 2",	  "(int)1",	 "Y",	    "X",
		"F(1)", "1 ? 2 : 3", "\"a",	  "\"a\" \"b\"", "\"\\n\"", "99999999999999999999",
	};

	for (size_t i = 0; i < ARRAY_SIZE(bodies); i++) {
		char text[128];

		snprintf(text, sizeof(text), "#define F(n) 1\n#define X %s", bodies[i]);
		GIVES("unreadable", text);
	}
	GIVES("unreadable", "#define Y 1\n#define X(Y)");
}

TEST(conditions_as_on_linux)
{
	GIVES("2", EITHER("#ifdef WINDOWS"));
	GIVES("1", EITHER("#ifndef _WIN32"));
	GIVES("1", EITHER("#if defined(__linux__)"));
	GIVES("2", EITHER("#if !(defined LINUX)"));
	GIVES("1", EITHER("#define X8\n#undef X4\n#if defined(X4)\n#error\n#elif defined(X8)"));
	GIVES("2", EITHER("#undef OTHER\n#ifdef OTHER"));
	GIVES("missing", "#if 0\n" EITHER("#if OTHER") "\n#endif");
	GIVES("1", "#ifndef G\n#define G\n#define X 1\n#endif");
	GIVES("1", "#pragma once\n#if !defined(G)\n#define G 1\n#define X 1\n#endif");
}

TEST(nothing_is_guessed)
{
	GIVES("undecided", EITHER("#ifdef OTHER"));
	GIVES("undecided", EITHER("#if defined(LINUX) && defined(OTHER)"));
	GIVES("undecided", EITHER("#if OTHER > 1 || 0"));
	GIVES("undecided", EITHER("#if VERSION(1, 2)"));
	GIVES("undecided", EITHER("#if OTHER\n#elif 1"));
	GIVES("undecided", "#if OTHER\n" EITHER("#if 1") "\n#endif");
	GIVES("undecided", "#ifndef X\n#define X 5\n#endif");
	GIVES("undecided", "#define X 1\n#if OTHER\n#undef X\n#endif");
	GIVES("undecided", "#if OTHER\n#define Y 1\n#endif\n#define X Y");
	GIVES("undecided", EITHER("#if OTHER\n#define Y\n#endif\n#ifdef Y"));
	GIVES("3", EITHER("#if OTHER") "\n#undef X\n#define X 3");
}

TEST(flaws_name_their_line)
{
	GIVES("line 2: a comment has no end", "\r\n/* a\n");
	GIVES("line 3: #endif has no #if", "/*\n*/\n#endif");
	GIVES("line 3: #else has no #if", "#if 1\n#else\n#else");
	GIVES("line 2: an #if has no #endif", "#if 1\n");
	GIVES("line 2: a Linux build stops at this #error", "#ifdef LINUX\n#error\n#endif");
}

TEST_HARNESS_MAIN
