// SPDX-License-Identifier: MIT
#include "tools/lib/board_env.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/paths.h"
#include "tools/lib/vendor.h"
#include "tools/lib/xml.h"

static struct path attribute(const struct xml_element *element, const char *name)
{
	const char *value = xml_attribute(element, name) ?: "";

	/* It must be fit to go into another board_env.xml as it is. */
	return path_of("%s", strpbrk(value, "<>&\"'") ? "" : value);
}

static void on_start(const struct xml_element *element, void *context)
{
	struct bsp *bsp = context;

	if (!strcmp(element->name, "board_env")) {
		bsp->name = attribute(element, "name");
		bsp->version = attribute(element, "version");
	} else if (!strcmp(element->name, "hardware") && !*bsp->hardware.name) {
		bsp->hardware = attribute(element, "dir");
		bsp->variant = attribute(element, "default");
	}
}

static void on_end(const struct xml_element *element, void *context)
{
	struct path libraries = path_of("%s", element->text);
	struct bsp *bsp = context;

	for (char *rest = libraries.name; rest && !strcmp(element->name, "mmdlib");) {
		const char *file = basename(strsep(&rest, ", \t\n"));

		bsp->types |= vendor_library_types(file);
		if (!*bsp->library.name && starts_with(file, "lib") && ends_with(file, "_mmd.so"))
			bsp->library = path_of("%.*s", (int)(strlen(file) - strlen("lib_mmd.so")),
					       file + strlen("lib"));
	}
}

/* aocl takes files that are not well-formed, so what comes before a flaw counts. */
int bsp_read(struct bsp *bsp, const char *root, struct error *error)
{
	struct text text;
	int ret;

	*bsp = (struct bsp){ 0 };
	ret = absolute_path(root, &bsp->root, error)
		      ?: file_read(PATH("%s/board_env.xml", bsp->root.name), &text, error);
	if (ret)
		return ret;
	if (!text.exists)
		return error_set(error, ENOENT, "name the top folder of a BSP",
				 "%.600s has no board_env.xml", bsp->root.name);
	ret = xml_walk(span_trim(text_span(&text)), &(struct xml_visitor){ on_start, on_end }, bsp,
		       &bsp->flaw);
	if (!isdigit((unsigned char)*bsp->version.name) || !*bsp->hardware.name ||
	    !*bsp->variant.name)
		return error_set(
			error, EINVAL, "restore it from the vendor's BSP",
			"%.600s/board_env.xml lacks a version, a hardware folder or a default variant%s%s",
			bsp->root.name, ret ? " before a flaw in " : "", bsp->flaw.cause);
	return 0;
}

int bsp_base_image(const char *package, const char *variant, struct path *image,
		   struct error *error)
{
	struct path folder, places[3];
	struct bsp bsp;
	int ret = bsp_read(&bsp, package, error);

	if (ret)
		return ret;
	folder = path_of("%s/%s", package, bsp.hardware.name);
	if (access(folder.name, F_OK))
		return error_set(
			error, ENOENT,
			"make a package for the vendor's BSP with 'aclhost install --bsp DIR --to DIR'",
			"%.600s has no hardware folder", package);
	if (!*variant || strchr(variant, '/') || access(PATH("%s/%s", folder.name, variant), F_OK))
		return error_set(error, ENOENT, NEXT_STEP("name a folder of %.600s", folder.name),
				 "there is no variant '%.64s'", variant);
	places[0] = path_of("%s/%s/base.aocx", folder.name, variant);
	places[1] = path_of("%s/%s/%s.aocx", folder.name, variant, variant);
	places[2] = path_of("%s/bringup/aocxs/%s.aocx", package, variant);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		*image = places[i];
		if (!access(image->name, F_OK))
			return 0;
	}
	return error_set(error, ENOENT,
			 NEXT_STEP("copy any aocx of that variant to %.600s", places[0].name),
			 "the BSP has no base image for %.64s", variant);
}
