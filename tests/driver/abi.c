// SPDX-License-Identifier: MIT
/* The form of requests. Also built for 32 bits, where every number here must be the same. */
#include <sys/mman.h>

#include "kselftest_harness.h"
#include "tests/lib/driver.h"

/* clang-format off */
#define SIZE(type, size) { "size of " #type, sizeof(struct aclhost_##type), size }
#define AT(type, field, at) { #type "." #field, offsetof(struct aclhost_##type, field), at }
#define HEAD(type) AT(type, size, 0), AT(type, flags, 4)
#define NUMBER(name, number) { #name, ACLHOST_IOCTL_##name, number }

static const struct {
	const char *name;
	size_t now, released;
} layout[] = {
	SIZE(holder, 32), AT(holder, held, 0), AT(holder, pid, 4), AT(holder, uid, 8),
	AT(holder, reserved, 12), AT(holder, command, 16),
	SIZE(info, 360), HEAD(info), AT(info, memory_size, 8), AT(info, caps, 16),
	AT(info, fault, 20), AT(info, version, 24), AT(info, base_id, 28),
	AT(info, pci_domain, 32), AT(info, pci_bus, 36), AT(info, pci_devfn, 37),
	AT(info, pci_device_id, 38), AT(info, link_gen, 40), AT(info, link_width, 41),
	AT(info, max_link_gen, 42), AT(info, max_link_width, 43), AT(info, numa_node, 44),
	AT(info, holder, 48), AT(info, name, 80), AT(info, type, 112), AT(info, description, 128),
	AT(info, quartus_version, 192), AT(info, bitstream_sent, 224), AT(info, reserved, 228),
	AT(info, family, 232), AT(info, interface_version, 236), AT(info, max_bitstream_size, 240),
	AT(info, reserved2, 244), AT(info, guard, 248), AT(info, known_memory_size, 280),
	AT(info, vendor, 288), AT(info, held_since, 352),
	SIZE(trial, 8), HEAD(trial),
	SIZE(design, 1016), HEAD(design), AT(design, variant, 8), AT(design, hash, 72),
	AT(design, kernels, 120), AT(design, blank_rom, 504),
	SIZE(memory, 16), HEAD(memory), AT(memory, end, 8),
	SIZE(temperature, 16), HEAD(temperature), AT(temperature, millicelsius, 8),
	AT(temperature, reserved, 12),
	SIZE(claim, 48), HEAD(claim), AT(claim, timeout_ms, 8), AT(claim, fault, 12),
	AT(claim, holder, 16),
	SIZE(registers, 32), HEAD(registers), AT(registers, data, 8), AT(registers, space, 16),
	AT(registers, offset, 20), AT(registers, length, 24), AT(registers, reserved, 28),
	SIZE(transfer, 32), HEAD(transfer), AT(transfer, data, 8), AT(transfer, offset, 16),
	AT(transfer, length, 24),
	SIZE(wait, 16), HEAD(wait), AT(wait, timeout_ms, 8), AT(wait, reserved, 12),
	SIZE(pll, 28), AT(pll, m, 0), AT(pll, n, 4), AT(pll, c0, 8), AT(pll, c1, 12),
	AT(pll, lf, 16), AT(pll, cp, 20), AT(pll, rc, 24),
	SIZE(program, 64), HEAD(program), AT(program, data, 8), AT(program, length, 16),
	AT(program, base_id, 24), AT(program, pll, 28), AT(program, result, 56),
	AT(program, reserved, 60),
	SIZE(clock, 24), HEAD(clock), AT(clock, image_khz, 8), AT(clock, measured_khz, 12),
	AT(clock, margin_khz, 16), AT(clock, reserved, 20),
	SIZE(cable_id, 16), HEAD(cable_id), AT(cable_id, id, 8), AT(cable_id, reserved, 12),
	SIZE(jtag, 16), HEAD(jtag), AT(jtag, grant, 8), AT(jtag, reserved, 12),
	SIZE(reset, 8), HEAD(reset),
	SIZE(quartus_version, 48), HEAD(quartus_version), AT(quartus_version, text, 8),
	AT(quartus_version, grant, 40), AT(quartus_version, reserved, 44),
	SIZE(channel, 16), HEAD(channel), AT(channel, ring_size, 8), AT(channel, reserved, 12),
	SIZE(stream, 32), HEAD(stream), AT(stream, data, 8), AT(stream, length, 16),
	AT(stream, moved, 20), AT(stream, left, 24), AT(stream, reserved, 28),
	NUMBER(GET_INFO, 0xac80), NUMBER(GET_TEMPERATURE, 0xac81), NUMBER(CLAIM, 0xac82),
	NUMBER(RELEASE, 0xac83), NUMBER(REGISTERS, 0xac84), NUMBER(TRANSFER, 0xac85),
	NUMBER(WAIT_KERNEL, 0xac86), NUMBER(PROGRAM, 0xac87), NUMBER(SET_CABLE_ID, 0xac88),
	NUMBER(BEGIN_JTAG, 0xac89), NUMBER(END_JTAG, 0xac8a), NUMBER(SET_QUARTUS_VERSION, 0xac8b),
	NUMBER(OPEN_CHANNEL, 0xac8c), NUMBER(CLOSE_CHANNEL, 0xac8d), NUMBER(STREAM, 0xac8e),
	NUMBER(KERNEL_CLOCK, 0xac8f), NUMBER(RESET, 0xac90), NUMBER(DECLARE_MEMORY, 0xac91),
	NUMBER(RESERVE, 0xac92), NUMBER(GET_DESIGN, 0xac93), NUMBER(SET_DESIGN, 0xac94),
	NUMBER(ERASE, 0xac96), NUMBER(TRY_FAST_DMA, 0xac97),
};

#define SHORT_DESIGN offsetof(struct aclhost_design, blank_rom)
#define PLAIN(name, type, flags) { ACLHOST_IOCTL_##name, sizeof(struct aclhost_##type), flags, 0 }
#define WITH_RESERVED(name, type, flags) { ACLHOST_IOCTL_##name, sizeof(struct aclhost_##type), \
					   flags, offsetof(struct aclhost_##type, reserved) }
/* clang-format on */

static const struct command {
	unsigned long number;
	uint32_t least_size, known_flags, reserved_at;
} calls[] = {
	PLAIN(GET_INFO, info, 0),
	WITH_RESERVED(GET_TEMPERATURE, temperature, 0),
	PLAIN(CLAIM, claim, 0),
	WITH_RESERVED(REGISTERS, registers, ACLHOST_REGISTERS_WRITE),
	PLAIN(TRANSFER, transfer, ACLHOST_TRANSFER_WRITE | ACLHOST_TRANSFER_CHECKED),
	WITH_RESERVED(WAIT_KERNEL, wait, 0),
	WITH_RESERVED(PROGRAM, program, ACLHOST_PROGRAM_PLL),
	WITH_RESERVED(SET_CABLE_ID, cable_id, 0),
	{ ACLHOST_IOCTL_BEGIN_JTAG, 8,
	  ACLHOST_JTAG_GRANT | ACLHOST_JTAG_UNPROTECTED | ACLHOST_JTAG_TRY, 0 },
	{ ACLHOST_IOCTL_SET_QUARTUS_VERSION, 40, ACLHOST_JTAG_GRANT, 0 },
	WITH_RESERVED(OPEN_CHANNEL, channel, ACLHOST_CHANNEL_WRITE),
	WITH_RESERVED(CLOSE_CHANNEL, channel, ACLHOST_CHANNEL_WRITE),
	WITH_RESERVED(STREAM, stream, ACLHOST_CHANNEL_WRITE),
	WITH_RESERVED(KERNEL_CLOCK, clock, ACLHOST_CLOCK_RECORD),
	PLAIN(RESET, reset, 0),
	PLAIN(DECLARE_MEMORY, memory, 0),
	PLAIN(RESERVE, claim, 0),
	{ ACLHOST_IOCTL_GET_DESIGN, SHORT_DESIGN, 0, 0 },
	{ ACLHOST_IOCTL_SET_DESIGN, SHORT_DESIGN, 0, 0 },
	PLAIN(ERASE, memory, 0),
	PLAIN(TRY_FAST_DMA, trial, 0),
};

union request {
	uint32_t words[512];
	struct aclhost_jtag head;
	struct aclhost_program program;
	struct aclhost_channel channel;
};

/* A request that gives no EINVAL, so that one change to it is what does. */
static union request well_formed(const struct command *command, const struct aclhost_info *info)
{
	union request request = { .words = { command->least_size } };

	if (command->number == ACLHOST_IOCTL_PROGRAM) {
		request.head.flags = info->caps & ACLHOST_CAP_PROGRAM_PLL ? ACLHOST_PROGRAM_PLL : 0;
		request.program.length = 4;
		request.program.base_id = ~info->base_id;
	}
	if (command->number == ACLHOST_IOCTL_OPEN_CHANNEL)
		request.channel.ring_size = ACLHOST_MIN_RING_SIZE;
	return request;
}

TEST(layout_is_fixed)
{
	for (size_t i = 0; i < ARRAY_LENGTH(layout); i++) {
		if (layout[i].now != layout[i].released)
			TH_LOG("%s has changed", layout[i].name);
		EXPECT_EQ(layout[i].released, layout[i].now);
	}
}

CLAIMED_FIXTURE(abi)

TEST_F(abi, info_describes_the_board)
{
	EXPECT_STREQ(board_name(), self->info.name);
	EXPECT_EQ(strcmp(self->info.type, "520n") ? 2 : 32, self->info.memory_size >> 30);
	EXPECT_EQ(0xa0c7c1e0, self->info.version & ~0xfU);
	EXPECT_EQ(3, self->info.max_link_gen);
	EXPECT_EQ(8, self->info.max_link_width);
	EXPECT_EQ(getpid(), self->info.holder.pid);
	EXPECT_EQ(strcmp(self->info.type, "a10") ? 2 : 1, self->info.family);
	EXPECT_EQ(ACLHOST_INTERFACE_VERSION, self->info.interface_version);
}

TEST_F(abi, temperature_is_plausible_or_refused)
{
	struct aclhost_temperature reply = { .size = sizeof(reply) };
	bool has_sensor = self->info.caps & ACLHOST_CAP_TEMPERATURE;

	EXPECT_EQ(strcmp(self->info.type, "520n") != 0, has_sensor);
	ASSERT_EQ(has_sensor ? 0 : -EOPNOTSUPP,
		  call(self->fd, ACLHOST_IOCTL_GET_TEMPERATURE, &reply));
	EXPECT_EQ(has_sensor, reply.millicelsius > 10000 && reply.millicelsius < 100000);
}

TEST_F(abi, unknown_commands_are_refused)
{
	uint32_t request[64] = { sizeof(request) };

	EXPECT_EQ(-ENOTTY, call(self->fd, ACLHOST_IOCTL(0x7f), request));
	EXPECT_EQ(-ENOTTY, call(self->fd, ACLHOST_IOCTL_END_JTAG, NULL));
	EXPECT_EQ(-ENOTTY, call(self->fd, ACLHOST_IOCTL(0) - 1, request));
	EXPECT_EQ(-EINVAL, call(self->fd, ACLHOST_IOCTL_RELEASE, request));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, PAGE, PROT_READ, MAP_SHARED, self->fd, 0));
}

TEST_F(abi, unknown_flags_are_refused)
{
	for (const struct command *each = calls; each < calls + ARRAY_LENGTH(calls); each++) {
		for (uint32_t flag = 1; flag; flag <<= 1) {
			union request request = well_formed(each, &self->info);

			request.head.flags |= flag;
			if (!(flag & each->known_flags))
				EXPECT_EQ(-EINVAL, call(self->fd, each->number, &request));
		}
	}
}

TEST_F(abi, every_reserved_field_is_refused)
{
	for (const struct command *each = calls; each < calls + ARRAY_LENGTH(calls); each++) {
		union request request = well_formed(each, &self->info);

		if (!each->reserved_at)
			continue;
		request.words[each->reserved_at / 4] = 1;
		EXPECT_EQ(-EINVAL, call(self->fd, each->number, &request));
		request.words[each->reserved_at / 4] = 0;
		EXPECT_NE(-EINVAL, call(self->fd, each->number, &request));
	}
}

TEST_F(abi, sizes_are_checked)
{
	for (const struct command *each = calls; each < calls + ARRAY_LENGTH(calls); each++) {
		union request request = well_formed(each, &self->info);

		request.head.size--;
		EXPECT_EQ(-EINVAL, call(self->fd, each->number, &request));
		request.head.size = UINT32_MAX;
		EXPECT_EQ(-E2BIG, call(self->fd, each->number, &request));
		request.head.size = sizeof(request);
		request.words[ARRAY_LENGTH(request.words) - 1] = 1;
		EXPECT_EQ(-E2BIG, call(self->fd, each->number, &request));
		EXPECT_EQ(-EFAULT, call(self->fd, each->number, NULL));
	}
}

/* The caller's structure ends at a page that is not accessible. */
TEST_F(abi, a_reply_has_the_newest_form_that_fits_and_says_so)
{
	const uint32_t first = SHORT_DESIGN, newest = sizeof(struct aclhost_design);
	const uint32_t sizes[] = { first, first + 8, newest - 8, newest, newest + 8, PAGE };

	for (size_t i = 0; i < ARRAY_LENGTH(sizes); i++) {
		unsigned char *bytes = map_small_pages(PAGE) + PAGE - sizes[i];
		struct aclhost_design expected = { .size = newest };

		ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_GET_DESIGN, &expected));
		expected.size = sizes[i] < newest ? first : newest;
		memcpy(bytes, &sizes[i], sizeof(sizes[i]));
		ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_GET_DESIGN, bytes));
		EXPECT_EQ(0, memcmp(&expected, bytes, expected.size));
		for (uint32_t at = expected.size; at < sizes[i]; at++)
			ASSERT_EQ(0, bytes[at]);
	}
}

TEST_F(abi, long_timeouts_are_refused)
{
	struct aclhost_claim reply;

	EXPECT_EQ(-EINVAL, wait_kernel(self->fd, ACLHOST_MAX_TIMEOUT_MS + 1));
	EXPECT_EQ(-EINVAL, claim(self->fd, ACLHOST_MAX_TIMEOUT_MS + 1, &reply));
}

TEST_F(abi, registers_stay_inside_their_space)
{
	uint32_t word = 0;
	struct aclhost_registers pll = { .size = sizeof(pll),
					 .data = (uintptr_t)&word,
					 .space = ACLHOST_SPACE_PLL,
					 .length = 4 };
	bool has_pll = self->info.caps & ACLHOST_CAP_PLL;

	EXPECT_EQ(-ERANGE, read_kernel(self->fd, ACLHOST_KERNEL_SPACE_SIZE - 3, &word, 4));
	EXPECT_EQ(-ERANGE, write_kernel(self->fd, UINT32_MAX - 1, &word, 4));
	EXPECT_EQ(-ERANGE, write_kernel(self->fd, 4, &word, UINT32_MAX - 1));
	EXPECT_EQ(-EFAULT, read_kernel(self->fd, 0, NULL, 4));

	EXPECT_EQ(has_pll ? 0 : -EINVAL, call(self->fd, ACLHOST_IOCTL_REGISTERS, &pll));
	EXPECT_EQ(has_pll ? 0xa0c00000 : 0, word & ~3U);
	pll.offset = ACLHOST_PLL_SPACE_SIZE;
	EXPECT_EQ(has_pll ? -ERANGE : -EINVAL, call(self->fd, ACLHOST_IOCTL_REGISTERS, &pll));
	pll.space = 2;
	EXPECT_EQ(-EINVAL, call(self->fd, ACLHOST_IOCTL_REGISTERS, &pll));
}

TEST_F(abi, registers_take_any_offset_and_length)
{
	unsigned char version[4], part[4] = { 0x55, 0x55, 0x55, 0x55 };

	ASSERT_EQ(0, read_kernel(self->fd, 0, version, 4));
	ASSERT_EQ(0, read_kernel(self->fd, 2, part + 1, 2));
	EXPECT_EQ(0, memcmp(part, "\x55\xc0\xa0\x55", 4));
	EXPECT_EQ(0, memcmp(part + 1, version + 2, 2));
}

TEST_F(abi, transfers_stay_inside_memory)
{
	uint64_t size = self->info.memory_size;
	unsigned char byte = 0xa5;

	EXPECT_EQ(0, to_board(self->fd, size - 1, &byte, 1));
	EXPECT_EQ(0, from_board(self->fd, size, &byte, 0));
	EXPECT_EQ(-ERANGE, to_board(self->fd, size, &byte, 1));
	EXPECT_EQ(-ERANGE, from_board(self->fd, size - 1, &byte, 2));
	EXPECT_EQ(-ERANGE, to_board(self->fd, 64, &byte, UINT64_MAX - 63));
	EXPECT_EQ(-ERANGE, to_board(self->fd, 0x7fffffff0000, &byte, 64));
	EXPECT_TRUE(round_trip(self->fd));
}

TEST_HARNESS_MAIN
