// SPDX-License-Identifier: MIT
/* From a BSP's facts to a type of board and a verdict. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "tools/bsp/files.h"
#include "tools/lib/board_file.h"
#include "tools/lib/output.h"
#include "tools/lib/sysfs.h"

#define BY_HAND "write a board file by hand"
#define remark(found, ...) g_ptr_array_add((found)->remarks, g_strdup_printf(__VA_ARGS__))

/* The FPGA is that of the default variant, and the memory is what all variants have. */
static void take_variants(struct assessment *found)
{
	const struct variant *variants = found->variants, *chosen = variants;
	struct board_type *type = &found->type;
	bool sizes_differ = false, devices_differ = false;

	type->memory_size = variants->memory_size;
	for (const struct variant *each = variants; each < variants + found->variant_count;
	     each++) {
		sizes_differ |= each->memory_size != variants->memory_size;
		devices_differ |= strcmp(each->fpga, variants->fpga) != 0;
		type->memory_size = MIN(type->memory_size, each->memory_size);
		if (!strcmp(each->name, found->env.variant))
			chosen = each;
	}
	type->memory_size -= type->memory_size % MIB;
	type->family = chosen->family;
	snprintf(type->fpga, sizeof(type->fpga), "%s", chosen->fpga);
	if (sizes_differ)
		remark(found,
		       "The variants differ in memory. The board file has the smallest, %s; a design that declares more can use more.",
		       size_format(type->memory_size).text);
	if (devices_differ)
		remark(found, "The variants differ in their FPGA. The board file has that of %s.",
		       chosen->name);
}

static int check_family(const struct assessment *found, struct error *error)
{
	for (size_t i = 0; i < found->variant_count; i++) {
		const struct variant *variant = &found->variants[i];

		if (!variant->family || variant->family != found->type.family)
			return error_set(error, ENOTSUP, "keep the vendor's driver for it",
					 "the FPGA of %s, '%s', is not %s", variant->name,
					 variant->device,
					 found->type.family ? family_title(found->type.family)
							    : "an Arria 10 or a Stratix 10");
	}
	return 0;
}

static int take_text(char *out, size_t size, const char *text, const char *what,
		     struct error *error)
{
	if ((size_t)snprintf(out, size, "%s", text) >= size)
		return error_set(error, E2BIG, BY_HAND, "%s is longer than %zu bytes", what,
				 size - 1);
	return 0;
}

static int take_string(const struct header *header, const char *name, char *out, size_t size,
		       struct error *error)
{
	g_autofree char *text = header_string(header, name);

	if (!text)
		return error_set(error, ENOENT, BY_HAND, "the header has no plain text for %s",
				 name);
	return take_text(out, size, text, name, error);
}

static int take_id(const struct header *header, const char *name, uint32_t most, uint32_t *id,
		   struct error *error)
{
	struct header_value value = header_number(header, name);

	if (value.state != VALUE_KNOWN || value.number > most)
		return error_set(error, ENOENT, BY_HAND, "the header has no plain ID for %s", name);
	*id = (uint32_t)value.number;
	return 0;
}

static bool has_macro(const struct header *header, const char *name)
{
	return header_number(header, name).state != VALUE_MISSING;
}

static int take_identity(struct assessment *found, struct error *error)
{
	const struct header *header = &found->header;
	const char *vendor = has_macro(header, "ACL_PCI_ALTERA_VENDOR_ID")
				     ? "ACL_PCI_ALTERA_VENDOR_ID"
				     : "ACL_PCI_INTELFPGA_VENDOR_ID";
	struct board_type *type = &found->type;
	struct pci_ids *ids = &type->ids;
	const struct {
		const char *name;
		uint32_t *id, most;
	} numbers[] = {
		{ vendor, &ids->vendor, UINT16_MAX },
		{ "ACL_PCI_SUBSYSTEM_VENDOR_ID", &ids->subsystem_vendor, UINT16_MAX },
		{ "ACL_PCI_SUBSYSTEM_DEVICE_ID", &ids->subsystem_device, UINT16_MAX },
		{ "ACL_PCI_CLASSCODE", &ids->class, 0xffffff },
	};
	const struct {
		const char *name;
		char *text;
		size_t size;
	} texts[] = {
		{ "ACL_BOARD_PKG_NAME", type->package, sizeof(type->package) },
		{ "ACL_VENDOR_NAME", type->vendor, sizeof(type->vendor) },
		{ "ACL_BOARD_NAME", type->description, sizeof(type->description) },
	};
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(texts); i++)
		ret = take_string(header, texts[i].name, texts[i].text, texts[i].size, error);
	for (size_t i = 0; !ret && i < ARRAY_SIZE(numbers); i++)
		ret = take_id(header, numbers[i].name, numbers[i].most, numbers[i].id, error);
	return ret;
}

static int check_ids(const struct pci_ids *ids, struct error *error)
{
	if (pci_ids_are_accelerator(ids))
		return 0;
	return error_set(
		error, ENOTSUP, "keep the vendor's driver for it",
		"the card has PCI vendor %04x and class %06x, which the driver does not bind to",
		ids->vendor, ids->class);
}

/* They may be all that tells of something that the vendor's stack does and we do not. */
static void list_other_registers(struct assessment *found)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (size_t i = 0; i < found->header.names->len; i++) {
		const char *name = found->header.names->pdata[i];

		if ((g_str_has_suffix(name, "_OFFSET") || g_str_has_suffix(name, "_ADDRESS")) &&
		    has_macro(&found->header, name) && !comparison_has(&found->comparison, name))
			g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
	}
	if (names->len)
		remark(found, "The header also has these, which aclhost does not use: %s.",
		       names->str);
}

static enum bsp_verdict judge_header(struct assessment *found, struct error *error)
{
	struct board_type *type = &found->type;
	struct error gap;
	bool has_gap = take_identity(found, &gap);

	if (!found->variant_count) {
		type->family = has_macro(&found->header, "ACL_PRREGIONFREEZE_OFFSET")
				       ? ACLHOST_FAMILY_STRATIX10
				       : ACLHOST_FAMILY_ARRIA10;
		remark(found,
		       "No board_spec.xml names the FPGA. The map is compared with that of %s.",
		       family_title(type->family));
	}
	if (check_family(found, error))
		return VERDICT_REFUSED;
	compare_map(&found->comparison, &found->header, type);
	list_other_registers(found);
	if (comparison_check(&found->comparison, error) ||
	    (!has_gap && check_ids(&type->ids, error)))
		return VERDICT_REFUSED;
	if (has_gap)
		*error = gap;
	return has_gap ? VERDICT_INCOMPLETE : VERDICT_COMPATIBLE;
}

struct search {
	const struct board_type *wanted;
	struct pci_ids ids;
	const char *address;
	size_t count;
};

/* A card that is unknown or inferred, passes for a kit, or was adopted from this package. */
static int count_candidate(const char *address, void *context, struct error *error)
{
	struct pci_ids ids = sysfs_pci_ids(address);
	const struct board_type *type = board_type_of_ids(&ids);
	struct search *search = context;
	bool is_free = !type;

	(void)error;
	if (type && type->from_file)
		is_free = !strcmp(type->package, search->wanted->package);
	else if (type)
		is_free = (type->ids.subsystem_vendor == ACLHOST_PCI_VENDOR ||
			   type->flags & ACLHOST_BOARD_OPT_IN) &&
			  type->family == search->wanted->family;
	if (is_free && pci_ids_are_accelerator(&ids)) {
		search->count++;
		search->ids = ids;
		search->address = g_intern_string(address);
	}
	return 0;
}

static int find_ids(struct assessment *found, struct error *error)
{
	struct search search = { .wanted = &found->type };
	struct error ignored;

	if (bsp_read_inf(found, &found->type.ids)) {
		remark(found, "The PCI IDs are those of the Windows driver's .inf file.");
		return 0;
	}
	sysfs_each("pci", NULL, count_candidate, &search, &ignored);
	if (search.count != 1)
		return error_set(
			error, ENOENT, "run this on a host with just one such card, or " BY_HAND,
			"the BSP does not tell its card's PCI IDs, and %zu cards in this host could be it",
			search.count);
	found->type.ids = search.ids;
	remark(found, "The PCI IDs are those of %s, the only card in this host that could be it.",
	       search.address);
	return 0;
}

static enum bsp_verdict judge_without_header(struct assessment *found, struct error *error)
{
	struct board_type *type = &found->type;
	const char *platform = type->family == ACLHOST_FAMILY_ARRIA10 ? "a10_ref" : "s10_ref";

	remark(found, "The BSP has no linux64/driver/" CONSTANTS_FILE
		      ", so no BAR, offset, version word or DMA constant could be compared.");
	if (check_family(found, error))
		return VERDICT_REFUSED;
	for (size_t i = 0; i < found->variant_count; i++) {
		if (!strcmp(found->variants[i].platform, platform))
			continue;
		error_format(
			error, "ask the vendor for the BSP's Linux driver",
			"there is no header to compare, and the platform of %s is '%s', not %s",
			found->variants[i].name, found->variants[i].platform, platform);
		return VERDICT_REFUSED;
	}
	if (take_text(type->package, sizeof(type->package), found->env.name,
		      "the name in board_env.xml", error) ||
	    (found->variant_count && find_ids(found, error)))
		return VERDICT_INCOMPLETE;
	return VERDICT_UNVERIFIED;
}

static int check_complete(struct assessment *found, struct error *error)
{
	struct board_type *type = &found->type;

	if (!*found->env.version)
		return error_set(
			error, ENOENT, "name the top folder of the BSP, or " BY_HAND,
			"the register map fits, but without board_env.xml the memory and the FPGA are unknown");
	if (!type->memory_size)
		return error_set(error, ENOENT, "restore the vendor's BSP, or " BY_HAND,
				 "the memory is unknown, since %s",
				 found->variant_count ? "a variant has none at address 0"
						      : "no variant has a board_spec.xml");
	return take_text(type->library, sizeof(type->library), found->env.library,
			 "the library's name", error);
}

int bsp_assess(struct assessment *found, const char *folder, struct error *error)
{
	struct error *problem = &found->problem;
	struct board_type *type = &found->type;
	int ret;

	*found = (struct assessment){ .remarks = strings_new() };
	header_init(&found->header);
	ret = bsp_read_files(found, folder, error);
	if (ret)
		return ret;
	type->ids =
		(struct pci_ids){ ACLHOST_PCI_VENDOR, ACLHOST_ANY_ID, .class = ACLHOST_PCI_CLASS };
	type->bsp = found->env.root;
	if (found->variant_count)
		take_variants(found);
	found->verdict = found->header_path ? judge_header(found, problem)
					    : judge_without_header(found, problem);
	if (assessment_allows(found) && check_complete(found, problem))
		found->verdict = VERDICT_INCOMPLETE;
	type->is_checked = found->verdict == VERDICT_COMPATIBLE;
	if (assessment_allows(found) && board_file_complete(type, problem))
		found->verdict = VERDICT_REFUSED;
	return 0;
}

void assessment_clear(struct assessment *found)
{
	board_env_clear(&found->env);
	g_free(found->header_path);
	header_clear(&found->header);
	g_free(found->comparison.constants);
	for (size_t i = 0; i < found->variant_count; i++)
		variant_clear(&found->variants[i]);
	g_free(found->variants);
	g_ptr_array_unref(found->remarks);
}
