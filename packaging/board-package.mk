# SPDX-License-Identifier: MIT
# The board package for aocl. Its links are relative, so it can be copied under any prefix.

include packaging/board-table.mk

PACKAGE := build/lib/aclhost
PACKAGE_ENTRIES := $(addprefix $(PACKAGE)/linux64/libexec/, \
	install uninstall diagnose program flash initialize)
PACKAGE_LIBRARIES := $(MMD_LIBRARIES:build/lib/%=$(PACKAGE)/linux64/lib/%)
PACKAGE_ALIASES := $(patsubst %,$(PACKAGE)/linux64/lib/lib%_mmd.so, \
	$(sort $(call board_columns,library older)))
PACKAGE_LINKS_14 := $(addprefix $(PACKAGE)/14.1/linux64/lib/, \
	libaclhost_mmd_14.so $(notdir $(PACKAGE_ALIASES)))

all: $(PACKAGE)/board_env.xml $(PACKAGE)/14.1/board_env.xml
all: $(PACKAGE_ENTRIES) $(PACKAGE_LIBRARIES) $(PACKAGE_ALIASES) $(PACKAGE_LINKS_14)

$(PACKAGE)/board_env.xml: packaging/board_env.xml
	install -D -m 644 $< $@

# aocl writes the .fcd from this file, so the older library needs one of its own.
$(PACKAGE)/14.1/board_env.xml: packaging/board_env.xml
	sed 's|%b|%b/..|; s|aclhost_mmd|&_14|' $< | install -D -m 644 /dev/stdin $@

$(PACKAGE_ENTRIES): | build/bin/aclhost
	@mkdir -p $(@D)
	@ln -sf ../../../../bin/aclhost $@

$(PACKAGE_LIBRARIES): | $(MMD_LIBRARIES)
	@mkdir -p $(@D)
	@ln -sf ../../../$(@F) $@

$(PACKAGE_ALIASES): | $(PACKAGE_LIBRARIES)
	@ln -sf libaclhost_mmd.so $@

# The SDK's init_opencl.sh puts this folder of its package on LD_LIBRARY_PATH.
$(PACKAGE_LINKS_14): | $(PACKAGE_LIBRARIES)
	@mkdir -p $(@D)
	@ln -sf ../../../linux64/lib/libaclhost_mmd_14.so $@
