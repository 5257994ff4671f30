# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2034 # the callers read the variables
# Sets rom_version to an autodiscovery version that the runtime in INTEL_OPENCL_RUNTIME reads, and
# images to the folder that has the model's images in that version.
rom_version=23
images=build/images
if [[ -f ${INTEL_OPENCL_RUNTIME-} ]] &&
	LC_ALL=C grep -qaF 'FPGA SDK for OpenCL(TM), Version 19.1' "$INTEL_OPENCL_RUNTIME"; then
	rom_version=19
	images=build/images/v19
fi
