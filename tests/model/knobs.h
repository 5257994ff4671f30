/* SPDX-License-Identifier: MIT */
/* All that a test can set or read, by name and first value. docs/dev/testing.md explains each. */
#ifndef TESTS_MODEL_KNOBS_H
#define TESTS_MODEL_KNOBS_H

#include <stdint.h>

/* The values may use "p", the board's profile. */
#define KNOBS(X)                                                  \
	/* Identity */                                            \
	X(vendor, 0x1172)                                         \
	X(device, p->device)                                      \
	X(subsystem_vendor, p->subsystem_vendor)                  \
	X(subsystem_device, p->subsystem_device)                  \
	X(class_code, 0x120001)                                   \
	X(version, p->version)                                    \
	X(base_id, p->base_id)                                    \
	X(temperature_raw, p->family == ARRIA10 ? 460 : 45 * 256) \
	X(jtag_idcode, p->jtag_idcode)                            \
	X(memory_gib, p->memory_size / GIB)                       \
	X(rom_version, p->rom_version)                            \
	X(fitted_gib, 0)                                          \
	X(host_channels, 0)                                       \
	X(jtag_index, 1)                                          \
	X(aer, 1)                                                 \
	X(bar4_kib, 128)                                          \
	X(msi_vectors, 1)                                         \
	X(shares_bus, 0)                                          \
	/* Switches */                                            \
	X(irq_status_unmasked, 0)                                 \
	X(irq_enable_reset, 0xf)                                  \
	X(irq_gate_present, p->family == ARRIA10)                 \
	X(irq_gate_reset, 0)                                      \
	X(pr_start_reads_zero, 0)                                 \
	X(pr_delay_us, p->family == ARRIA10 ? 0 : 100)            \
	X(pr_pause_us, p->family == ARRIA10 ? 0 : 500)            \
	X(pr_error_sticks, 0)                                     \
	X(pr_irq_noise, 1)                                        \
	X(pr_blocks_after_error, p->family == STRATIX10)          \
	X(unfreeze_unacknowledged, 0)                             \
	X(region_held_after_jtag, 1)                              \
	X(ignores_mode, 0)                                        \
	X(calibration_ms, 100)                                    \
	X(write_lag_us, 1)                                        \
	X(timeout_survivable, 0)                                  \
	X(reset_clears_dma, 1)                                    \
	X(reset_clears_pll, 0)                                    \
	X(dma_alignment, 64)                                      \
	X(register_layout, 0)                                     \
	X(profile_period_us, 0)                                   \
	X(cost_percent, 100)                                      \
	X(reorder, 16)                                            \
	X(seed, 1)                                                \
	/* The link and JTAG */                                   \
	X(blank, 0)                                               \
	X(hotplug, 0)                                             \
	X(slot_power, 0)                                          \
	X(firmware_port, 0)                                       \
	X(settle_ms, 0)                                           \
	X(surprise_down_survivable, 0)                            \
	X(best_link_gen, 3)                                       \
	X(link_gen, 3)                                            \
	X(link_width, 8)                                          \
	X(link_down, 0)                                           \
	X(configuring, 0)                                         \
	X(cable_id, 0)                                            \
	X(jtag_clock, 24000000)                                   \
	/* Faults */                                              \
	X(all_ones, 0)                                            \
	X(kernel_stuck_in_reset, 0)                               \
	X(kernel_stall, 0)                                        \
	X(dma_stall, 0)                                           \
	X(dma_hold, 0)                                            \
	X(freeze_stall, 0)                                        \
	X(pr_hold, 0)                                             \
	X(pr_error_at, 0)                                         \
	X(pll_unlocked, 0)                                        \
	X(pll_skew_percent, 0)                                    \
	X(drop_msis, 0)                                           \
	X(skip_pages, 0)                                          \
	X(skip_pages_after, 0)                                    \
	X(skip_packet, 0)                                         \
	X(corrupt_reads, 0)                                       \
	X(calibration_failures, 0)                                \
	X(power_cycle, 0)                                         \
	/* Points that a test can wait for */                     \
	X(dma_held, 0)                                            \
	X(dma_idle, 1)                                            \
	X(kernel_held, 0)                                         \
	X(pr_words, 0)                                            \
	/* Counters */                                            \
	X(violations, 0)                                          \
	X(completion_timeouts, 0)                                 \
	X(unclaimed_reads, 0)                                     \
	X(mode_writes, 0)                                         \
	X(leaked_tags, 0)                                         \
	X(hot_resets, 0)                                          \
	X(memory_resets, 0)                                       \
	X(kernel_clock_khz, 0)                                    \
	X(register_reads, 0)                                      \
	X(register_writes, 0)                                     \
	X(msis, 0)                                                \
	X(kernel_msis, 0)                                         \
	X(doorbells, 0)                                           \
	X(busy_doorbells, 0)                                      \
	X(descriptors, 0)                                         \
	X(largest_descriptor, 0)                                  \
	X(h2d_bytes, 0)                                           \
	X(d2h_bytes, 0)                                           \
	X(skipped_pages, 0)                                       \
	X(window_bytes, 0)                                        \
	X(channel_bytes, 0)                                       \
	X(duplex_ns, 0)                                           \
	X(link_drops, 0)                                          \
	X(retrains, 0)                                            \
	X(jtag_loads, 0)                                          \
	X(jtag_failures, 0)                                       \
	X(pr_count, 0)                                            \
	X(most_kernels, 0)                                        \
	X(printf_stalls, 0)                                       \
	X(kernel_runs, 0)                                         \
	X(kernel_done_ns, 0)                                      \
	X(kernel_resets, 0)

#define KNOB_FIELD(name, value) uint64_t name;

struct knobs {
	KNOBS(KNOB_FIELD)
};

struct profile;

void knobs_init(struct knobs *knobs, const struct profile *p);

#endif
