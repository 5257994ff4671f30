#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Adds two vectors on every FPGA board, with PyOpenCL."""

import argparse
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

COUNT = 1_000_000


def find_devices() -> list[cl.Device]:
    # Not create_some_context(), which may pick a CPU or Intel's emulator.
    for platform in cl.get_platforms():
        if "FPGA SDK" in platform.name:
            return platform.get_devices(cl.device_type.ACCELERATOR)
    return []


def load_program(context: cl.Context, device: cl.Device, images: list[bytes]) -> cl.Program:
    # A board cannot compile: Program(context, source) would fail to build.
    for image in images:
        # The runtime of SDK 19.1 crashes on another board's image.
        if f" {device.name.split()[0]} ".encode() not in image:
            continue
        try:
            return cl.Program(context, [device], [image]).build()
        except cl.Error as error:
            if error.code != cl.status_code.INVALID_BINARY:
                raise
    sys.exit(f"none of the images was compiled for {device.name}")


def run_on(device: cl.Device, images: list[bytes]) -> None:
    context = cl.Context([device])
    program = load_program(context, device, images)
    queue = cl.CommandQueue(context)

    a, b = np.random.default_rng().random((2, COUNT), dtype=np.float32)
    sums = np.zeros_like(a)
    buffers = [cl.Buffer(context, cl.mem_flags.READ_WRITE, a.nbytes) for _ in range(3)]
    cl.enqueue_copy(queue, buffers[0], a)
    cl.enqueue_copy(queue, buffers[1], b)
    program.vector_add(queue, a.shape, None, *buffers)
    cl.enqueue_copy(queue, sums, buffers[2])

    wrong = np.count_nonzero(sums != a + b)
    if wrong:
        sys.exit(f"{device.name}: {wrong} of {COUNT} sums are wrong")
    print(f"{device.name}: all {COUNT} sums are right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aocx", nargs="+", type=Path, help="vector_add.cl, compiled for a board")
    paths = parser.parse_args().aocx
    try:
        images = [path.read_bytes() for path in paths]
        devices = find_devices()
        if not devices:
            sys.exit("Intel's FPGA platform shows no board; run 'aclhost doctor'")
        for device in devices:
            run_on(device, images)
    except OSError as error:
        sys.exit(str(error))
    except cl.Error as error:
        sys.exit(f"{error}; run 'aclhost doctor' with the aocx")


if __name__ == "__main__":
    main()
