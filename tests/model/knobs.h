/* SPDX-License-Identifier: MIT */
/*
 * All that a test can set or read, by name, first value and meaning. "modelctl knobs" prints them.
 * PR is partial reconfiguration, H2D is DMA to the board, and D2H is DMA to the host.
 */
#ifndef TESTS_MODEL_KNOBS_H
#define TESTS_MODEL_KNOBS_H

#include <stdint.h>

/* The values may use "p", the board's profile. */
#define KNOBS(X)                                                                                 \
	/* Identity */                                                                           \
	X(vendor, 0x1172, "At boot only: the PCI vendor ID.")                                    \
	X(device, p->device, "At boot only: the PCI device ID.")                                 \
	X(subsystem_vendor, p->subsystem_vendor, "At boot only: the subsystem vendor ID.")       \
	X(subsystem_device, p->subsystem_device, "At boot only: the subsystem ID.")              \
	X(class_code, 0x120001, "At boot only: the PCI class.")                                  \
	X(version, p->version, "What VERSION reads. The PR controller moves with it.")           \
	X(base_id, p->base_id, "What the base revision's register reads.")                       \
	X(temperature_raw, p->family == ARRIA10 ? 460 : 45 * 256,                                \
	  "What the temperature sensor reads.")                                                  \
	X(jtag_idcode, p->jtag_idcode, "The FPGA's ID code. The 520N's is a guess.")             \
	X(memory_gib, p->memory_size / GIB,                                                      \
	  "At boot only: the size of memory, which the power-on image declares.")                \
	X(rom_version, p->rom_version,                                                           \
	  "The autodiscovery version of the power-on image: 13, 14, 17, 19, 20 or 23. The "      \
	  "closed runtime of SDK 19.1 reads 13 to 19, and the open ones only 23.")               \
	X(fitted_gib, 0,                                                                         \
	  "At boot only: less memory is fitted, so higher addresses repeat the lower ones. 0 "   \
	  "is all.")                                                                             \
	X(host_channels, 0, "The Arria 10 has host channels.")                                   \
	X(jtag_index, 1, "The FPGA's place in the chain.")                                       \
	X(aer, 1, "At boot only: the board has AER.")                                            \
	X(bar4_kib, 128, "At boot only: the size of BAR4.")                                      \
	X(msi_vectors, 1, "At boot only: the number of vectors that the board offers.")          \
	X(shares_bus, 0, "At boot only: a second function sits on the board's bus.")             \
	/* Switches */                                                                           \
	X(irq_status_unmasked, 0, "IRQ_STATUS shows the line before the mask.")                  \
	X(irq_enable_reset, 0xf, "The value of IRQ_ENABLE after a reset.")                       \
	X(irq_gate_present, p->family == ARRIA10, "IRQ_GATE exists and gates the DMA MSI.")      \
	X(irq_gate_reset, 0, "The value of IRQ_GATE after a reset.")                             \
	X(pr_start_reads_zero, 0, "The Arria 10 PR status is 0 until the first word.")           \
	X(pr_delay_us, p->family == ARRIA10 ? 0 : 100,                                           \
	  "Time that the PR controller takes to start and to finish.")                           \
	X(pr_pause_us, p->family == ARRIA10 ? 0 : 500, "Least pause after 4 KiB of PR data.")    \
	X(pr_error_sticks, 0,                                                                    \
	  "After a PR error, only a hot reset or a full reconfiguration helps.")                 \
	X(pr_irq_noise, 1, "The Arria 10 kernel interrupt is high during PR.")                   \
	X(pr_blocks_after_error, p->family == STRATIX10,                                         \
	  "More than 4 KiB of data after a PR error blocks both BARs: reads time out and "       \
	  "writes are lost.")                                                                    \
	X(unfreeze_unacknowledged, 0,                                                            \
	  "A Stratix 10 region reads 'running' only once the request to unfreeze is "            \
	  "withdrawn.")                                                                          \
	X(region_held_after_jtag, 1,                                                             \
	  "After a JTAG load, a Stratix 10 region is in reset until its control is cleared.")    \
	X(ignores_mode, 0,                                                                       \
	  "The engine has no MODE register: it reads 0, and only rung descriptors are "          \
	  "flagged.")                                                                            \
	X(calibration_ms, 100,                                                                   \
	  "Time that memory takes to calibrate. Each write to MEM_RESET starts it again.")       \
	X(write_lag_us, 1, "Time from an H2D flag until the last of its data is in memory.")     \
	X(timeout_survivable, 0, "A read that times out returns all ones and is no violation.")  \
	X(reset_clears_dma, 1, "A hot reset or a drop of the link resets the DMA controllers.")  \
	X(reset_clears_pll, 0,                                                                   \
	  "A hot reset returns the kernel clock to what the last full configuration set.")       \
	X(dma_alignment, 64,                                                                     \
	  "The alignment that DMA needs, in bytes. The engine's guide allows 4.")                \
	X(register_layout, 0,                                                                    \
	  "The layout of each kernel's registers: 3, 4, or 5 as from compiler 2023.1. 0 "        \
	  "follows the design.")                                                                 \
	X(profile_period_us, 0,                                                                  \
	  "A kernel with profile counters interrupts this often, to have them read. 0 is "       \
	  "never.")                                                                              \
	X(cost_percent, 100,                                                                     \
	  "Scales each cost of the board, from 100 to 1000. --cpu-speed sets it. Clocks, "       \
	  "timeouts and the least pauses stay as they are.")                                     \
	X(reorder, 16, "The most descriptors that may overtake each other. 1 keeps the order.")  \
	X(seed, 1, "The seed from which the order of descriptors is chosen.")                    \
	/* The link and JTAG */                                                                  \
	X(blank, 0,                                                                              \
	  "There is no power-on image: the board is off the bus until it is programmed.")        \
	X(hotplug, 0,                                                                            \
	  "At boot only. The port signals each drop and return, so Linux removes the device "    \
	  "and finds it again. Such a slot, like that of a board that boots blank, has no "      \
	  "button for device_del to press.")                                                     \
	X(slot_power, 0,                                                                         \
	  "The slot keeps its power controller and signals each drop and return. Switching it "  \
	  "off is a violation.")                                                                 \
	X(firmware_port, 0,                                                                      \
	  "At 1 the port's mask of Surprise Down does not take, and it reports a drop if SERR "  \
	  "or fatal errors are enabled. At 2 the latter cannot be turned off either.")           \
	X(settle_ms, 0,                                                                          \
	  "For this long after the link's return, no BAR may be touched and the port must not "  \
	  "report errors.")                                                                      \
	X(surprise_down_survivable, 0,                                                           \
	  "An unmasked drop is an ordinary fatal AER error, and no violation.")                  \
	X(best_link_gen, 3, "The link's speed after Retrain.")                                   \
	X(link_gen, 3, "The link's speed now.")                                                  \
	X(link_width, 8, "The lanes that the link shows, also after Retrain.")                   \
	X(link_down, 0, "1 drops the link and 0 brings it back; the FPGA keeps its design.")     \
	X(configuring, 0,                                                                        \
	  "1 drops the link and empties the FPGA, as JTAG does; 0 brings it back with the "      \
	  "power-on image.")                                                                     \
	X(cable_id, 0, "The CABLE_ID register.")                                                 \
	X(jtag_clock, 24000000, "The cable's clock in Hz.")                                      \
	/* Faults */                                                                             \
	X(all_ones, 0, "A dead link: config space and BARs read all ones.")                      \
	X(kernel_stuck_in_reset, 0, "The kernel's reset never ends.")                            \
	X(kernel_stall, 0, "A kernel runs on until this is cleared.")                            \
	X(dma_stall, 0,                                                                          \
	  "Memory stalls, so DMA stands still and blocks BAR reads. Clearing it or a hot "       \
	  "reset ends that.")                                                                    \
	X(dma_hold, 0, "DMA stands still until it is cleared, but registers answer.")            \
	X(freeze_stall, 0,                                                                       \
	  "A request to freeze stays pending until this is cleared or the request is "           \
	  "withdrawn.")                                                                          \
	X(pr_hold, 0, "A good PR does not end until this is cleared.")                           \
	X(pr_error_at, 0, "Every PR fails after this many bytes.")                               \
	X(pll_unlocked, 0, "The PLL does not lock.")                                             \
	X(pll_skew_percent, 0, "The kernel clock is this much faster than its settings say.")    \
	X(drop_msis, 0, "The next N MSIs are lost.")                                             \
	X(skip_pages, 0,                                                                         \
	  "N D2H descriptors each leave one 4 KiB page unwritten, or all if they are shorter, "  \
	  "and still set their flags.")                                                          \
	X(skip_pages_after, 0, "D2H descriptors that pass before skip_pages acts.")              \
	X(skip_packet, 0, "skip_pages leaves out the second packet of this many bytes instead.") \
	X(corrupt_reads, 0, "N D2H descriptors each deliver one wrong byte.")                    \
	X(calibration_failures, 0, "Memory is bad until it has been reset this many times.")     \
	X(power_cycle, 0,                                                                        \
	  "Writing 1 reconfigures the board with the empty image; config space stays.")          \
	/* Points that a test can wait for */                                                    \
	X(dma_held, 0, "Work waits behind dma_hold.")                                            \
	X(dma_idle, 1, "DMA has nothing to do.")                                                 \
	X(kernel_held, 0, "A stalled kernel's interrupt is awaited.")                            \
	X(pr_words, 0, "The words of PR data so far.")                                           \
	/* Counters, which a test may set to 0 */                                                \
	X(violations, 0, "Accesses that a real board would not tolerate.")                       \
	X(completion_timeouts, 0, "BAR reads that timed out.")                                   \
	X(unclaimed_reads, 0, "Reads of an address that no BAR has.")                            \
	X(mode_writes, 0, "Writes to MODE.")                                                     \
	X(leaked_tags, 0, "Tags lost since the DMA controllers were reset.")                     \
	X(hot_resets, 0, "Hot resets.")                                                          \
	X(memory_resets, 0, "Writes to MEM_RESET.")                                              \
	X(kernel_clock_khz, 0, "The kernel clock now.")                                          \
	X(register_reads, 0, "Register reads.")                                                  \
	X(register_writes, 0, "Register writes.")                                                \
	X(msis, 0, "MSIs that were sent.")                                                       \
	X(kernel_msis, 0, "MSIs for the kernel interrupt.")                                      \
	X(doorbells, 0, "Doorbells.")                                                            \
	X(busy_doorbells, 0, "Doorbells rung while the engine had work.")                        \
	X(descriptors, 0, "Descriptors that have finished.")                                     \
	X(largest_descriptor, 0, "The longest descriptor, in bytes.")                            \
	X(h2d_bytes, 0, "Bytes that DMA moved to the board.")                                    \
	X(d2h_bytes, 0, "Bytes that DMA moved to the host.")                                     \
	X(skipped_pages, 0, "Pages that skip_pages left out.")                                   \
	X(window_bytes, 0, "Bytes through the memory window.")                                   \
	X(channel_bytes, 0, "Bytes through the host channels.")                                  \
	X(duplex_ns, 0, "Time for which both directions moved data.")                            \
	X(link_drops, 0, "Drops of the link.")                                                   \
	X(retrains, 0, "Retrainings of the link. Linux makes one at boot.")                      \
	X(jtag_loads, 0, "Good JTAG loads.")                                                     \
	X(jtag_failures, 0, "Failed JTAG loads since the last good one.")                        \
	X(pr_count, 0, "Successful PRs.")                                                        \
	X(most_kernels, 0, "The most kernels that ran at once.")                                 \
	X(printf_stalls, 0, "Stalls for a full printf buffer.")                                  \
	X(kernel_runs, 0, "Launches that have ended.")                                           \
	X(kernel_done_ns, 0, "The virtual time at which the last kernel ended.")                 \
	X(kernel_resets, 0, "Resets of the kernels.")

#define KNOB_FIELD(name, value, meaning) uint64_t name;

struct knobs {
	KNOBS(KNOB_FIELD)
};

struct profile;

void knobs_init(struct knobs *knobs, const struct profile *p);

#endif
