// SPDX-License-Identifier: MIT
/*
 * The udev rule that keeps the CDI spec true. It names every file, because the SDK may not be
 * mounted yet when a board appears.
 */
#include <string.h>
#include <unistd.h>

#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/binary.h"
#include "tools/lib/cdi.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"
#include "tools/lib/runtime.h"

#define RULES_FOLDER "/etc/udev/rules.d"
#define RULE RULES_FOLDER "/71-aclhost-cdi.rules"
#define RUNTIME_OPTION " --runtime '"

/* Empty if the rule names none. The caller frees it. */
static char *runtime_of_rule(void)
{
	g_autofree char *rule = file_text(RULE);
	const char *start = strstr(rule, RUNTIME_OPTION);

	start = start ? start + strlen(RUNTIME_OPTION) : "";
	return g_strndup(start, strcspn(start, "'"));
}

/* Every user's container runs its code. */
static bool suits_containers(const char *runtime)
{
	return runtime && cdi_takes_path(runtime) && !path_is_exposed(runtime) &&
	       is_runtime(runtime);
}

/* An upgrade runs install without options, and must not overrule the operator. */
static const char *choose_runtime(const struct host_goal *goal, const char *former)
{
	const char *chosen[] = { goal->runtime, goal->sdk_runtime, former };

	for (size_t i = 0; i < ARRAY_SIZE(chosen); i++)
		if (suits_containers(chosen[i]))
			return chosen[i];
	for_each_string(runtime, goal->runtimes)
		if (suits_containers(runtime))
			return runtime;
	return NULL;
}

/* What the runtime needs from its own folder. An SDK's C++ library is older than any image's. */
static char *libraries_beside(const char *runtime)
{
	g_autofree char *folder = g_path_get_dirname(runtime);
	GString *names = g_string_new(NULL);
	g_auto(Binary) binary = { 0 };

	binary_read(&binary, runtime);
	for (guint i = 0; g_str_has_suffix(runtime, RUNTIME_IN_SDK) && i < binary.needed->len;
	     i++) {
		const char *name = binary.needed->pdata[i];
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (!access(path, R_OK) && cdi_takes_path(path) && !path_is_exposed(path) &&
		    !g_str_has_prefix(name, "libstdc++") && !g_str_has_prefix(name, "libgcc_s"))
			g_string_append_printf(names, "%s%s", names->len ? "," : "", name);
	}
	return g_string_free(names, !names->len);
}

static int write_rule(const char *program, const struct cdi_software *software, struct error *error)
{
	g_autoptr(GString) rule =
		g_string_new("# Written by 'aclhost install'; 'aclhost uninstall' removes it.\n");

	g_string_append_printf(rule, "SUBSYSTEM==\"aclhost\", RUN+=\"'%s' cdi '%s'", program,
			       software->library);
	if (software->runtime)
		g_string_append_printf(rule, RUNTIME_OPTION "%s'", software->runtime);
	if (software->beside)
		g_string_append_printf(rule, " --beside '%s'", software->beside);
	g_string_append(rule, "\"\n");
	return record_make_folder(RULES_FOLDER, error)
		       ?: file_save(RULE, span_of(rule->str), error);
}

int containers_register(const struct host_goal *goal, const char *library, struct error *error)
{
	g_autofree char *program = own_program(), *former = runtime_of_rule();
	const char *runtime = choose_runtime(goal, former);
	g_autofree char *beside = runtime ? libraries_beside(runtime) : NULL;
	const struct cdi_software software = { library, runtime, beside };
	int ret;

	if (!cdi_takes_path(program ?: "") || !cdi_takes_path(library)) {
		warn_user("containers get no boards, because the path %s has a quote, \\, $ or %%",
			  cdi_takes_path(library) ? program : library);
		return containers_restore(error);
	}
	ret = write_rule(program, &software, error);
	return ret || !kernel_is_ours() ? ret : cdi_write(&software, error);
}

int containers_restore(struct error *error)
{
	int ret = file_remove(RULE, error);

	return ret || !kernel_is_ours() ? ret : cdi_remove(error);
}
