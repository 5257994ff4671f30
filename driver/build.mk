# SPDX-License-Identifier: MIT
KDIR ?= /lib/modules/$(shell uname -r)/build
MODULE_DIR ?= build/module/$(shell uname -r)

# Kbuild writes beside the sources, so it gets a tree of links to them.
.PHONY: module
module:
	@mkdir -p $(MODULE_DIR)
	@find $(MODULE_DIR) -xtype l -delete
	@cp -rsu --remove-destination $(addprefix $(CURDIR)/,Kbuild dkms.conf driver) $(MODULE_DIR)
	$(MAKE) -C $(KDIR) M=$(abspath $(MODULE_DIR)) $(if $(CI),KCFLAGS=-Werror) modules
