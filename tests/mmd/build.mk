# SPDX-License-Identifier: MIT

# It links the library by the name that BittWare's customers have in their build files.
BITTWARE_LIB := build/lib/aclhost/linux64/lib
build/tests/mmd/linked/bittware: | $(BITTWARE_LIB)/libbitt_s10_pcie_mmd.so
build/tests/mmd/linked/bittware: private LDLIBS = -L$(BITTWARE_LIB) -lbitt_s10_pcie_mmd \
	-Wl,-rpath,$(abspath $(BITTWARE_LIB))

# The library and the conformance programs once more, by the same rules.
SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread

.PHONY: sanitized-asan sanitized-tsan conformance-parts
sanitized-asan sanitized-tsan: sanitized-%: build/deps/kselftest/stamp build/%/links
	$(MAKE) -C build/$* CFLAGS='-O1 -g $(SANITIZE_$*)' conformance-parts

conformance-parts: $(MMD_LIBRARIES) \
	$(addprefix build/tests/mmd/,queries handles transfers callbacks kernels sharing callers orders)
