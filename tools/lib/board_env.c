// SPDX-License-Identifier: MIT
#include "tools/lib/board_env.h"

#include <string.h>
#include <unistd.h>

#include "tools/lib/registry.h"
#include "tools/lib/xml.h"

static void take_attribute(char **text, const struct xml_element *element, const char *name)
{
	const char *value = xml_attribute(element, name) ?: "";

	g_free(*text);
	/* It must be fit to go into another board_env.xml as it is. */
	*text = g_strdup(strpbrk(value, "<>&\"'") ? "" : value);
}

static void on_start(const struct xml_element *element, void *context)
{
	struct board_env *env = context;

	if (!strcmp(element->name, "board_env")) {
		take_attribute(&env->name, element, "name");
		take_attribute(&env->version, element, "version");
	} else if (!strcmp(element->name, "hardware") && !*env->hardware) {
		take_attribute(&env->hardware, element, "dir");
		take_attribute(&env->variant, element, "default");
	}
}

static void on_end(const struct xml_element *element, void *context)
{
	g_auto(GStrv) libraries = NULL;
	struct board_env *env = context;

	if (strcmp(element->name, "mmdlib") != 0)
		return;
	libraries = g_strsplit_set(element->text, ", \t\n", -1);
	for_each_string(library, libraries) {
		const char *file = basename(library);

		env->types |= vendor_library_types(file);
		if (*env->library || !g_pattern_match_simple("lib*_mmd.so", file))
			continue;
		g_free(env->library);
		env->library = g_strndup(file + strlen("lib"), strlen(file) - strlen("lib_mmd.so"));
	}
}

/* aocl takes files that are not well-formed, so what comes before a flaw counts. */
int board_env_read(struct board_env *env, const char *root, struct error *error)
{
	g_autofree char *real = NULL, *path = NULL;
	g_autoptr(GString) text = NULL;
	int ret = path_resolve(root, &real, error);

	*env = (struct board_env){ .root = g_strdup(real ?: ""),
				   .name = g_strdup(""),
				   .version = g_strdup(""),
				   .hardware = g_strdup(""),
				   .variant = g_strdup(""),
				   .library = g_strdup("") };
	if (ret)
		return ret;
	path = g_build_filename(real, "board_env.xml", NULL);
	ret = file_load(path, &text, error);
	if (ret)
		return ret;
	if (access(path, F_OK))
		return error_set(error, ENOENT, "name the top folder of a BSP",
				 "%s has no board_env.xml", real);
	ret = xml_walk(span_trim((struct span){ text->str, text->len }),
		       &(struct xml_visitor){ on_start, on_end }, env, &env->flaw);
	if (!g_ascii_isdigit(*env->version) || !*env->hardware || !*env->variant)
		return error_set(error, EINVAL, "restore it from the vendor's BSP",
				 "%s lacks a version, a hardware folder or a default variant%s%s",
				 path, ret ? " before a flaw in " : "", env->flaw.cause);
	return 0;
}

void board_env_clear(struct board_env *env)
{
	g_free(env->root);
	g_free(env->name);
	g_free(env->version);
	g_free(env->hardware);
	g_free(env->variant);
	g_free(env->library);
	*env = (struct board_env){ 0 };
}

int board_env_base_image(const char *package, const char *variant, char **image,
			 struct error *error)
{
	g_autofree char *hardware = NULL, *folder = NULL;
	g_autoptr(GPtrArray) places = strings_new();
	g_auto(BoardEnv) env = { 0 };
	int ret = board_env_read(&env, package, error);

	*image = NULL;
	if (ret)
		return ret;
	hardware = g_build_filename(package, env.hardware, NULL);
	folder = g_build_filename(hardware, variant, NULL);
	if (access(hardware, F_OK))
		return error_set(
			error, ENOENT,
			"make a package for the vendor's BSP with 'aclhost install --bsp DIR --to DIR'",
			"%s has no hardware folder", package);
	if (!*variant || strchr(variant, '/') || access(folder, F_OK))
		return error_set(error, ENOENT, NEXT_STEP("name a folder of %s", hardware),
				 "there is no variant '%s'", variant);
	g_ptr_array_add(places, g_strdup_printf("%s/base.aocx", folder));
	g_ptr_array_add(places, g_strdup_printf("%s/%s.aocx", folder, variant));
	g_ptr_array_add(places, g_strdup_printf("%s/bringup/aocxs/%s.aocx", package, variant));
	for (size_t i = 0; i < places->len; i++) {
		if (!access(places->pdata[i], F_OK)) {
			*image = g_strdup(places->pdata[i]);
			return 0;
		}
	}
	return error_set(error, ENOENT,
			 NEXT_STEP("copy any aocx of that variant to %s/base.aocx", folder),
			 "the BSP has no base image for %s", variant);
}
