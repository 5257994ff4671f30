# SPDX-License-Identifier: MIT

all: build/bin/aclhost

build/bin/aclhost: $(call objects,$(wildcard tools/*.c tools/*/*.c) mmd/loader/loader.c) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS) -ldl -lkmod -lpci

include tools/package/build.mk
