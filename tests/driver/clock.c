// SPDX-License-Identifier: MIT
/* No kernel starts on a wrong clock. It needs the model, which reports one that does. */
#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/model/control.h"

#define IMAGE "vector_add-2.aocx"
#define IS_A10 (self->info.caps & ACLHOST_CAP_PLL)

static int touch_kernel(int fd)
{
	return write_kernel(fd, 0x1040, &(uint32_t){ 0 }, 4);
}

static int reset(int fd)
{
	return call(fd, ACLHOST_IOCTL_RESET,
		    &(struct aclhost_reset){ sizeof(struct aclhost_reset), 0 });
}

static int record(int fd, uint32_t khz, struct aclhost_clock *clock)
{
	*clock = (struct aclhost_clock){ sizeof(*clock), khz ? ACLHOST_CLOCK_RECORD : 0,
					 .image_khz = khz };
	return call(fd, ACLHOST_IOCTL_KERNEL_CLOCK, clock);
}

static uint32_t image_khz(int fd)
{
	return image_clock_khz((struct image[]){ test_image(fd, IMAGE) });
}

static bool is_refused(int fd)
{
	return touch_kernel(fd) == -ENOEXEC && info_of(fd).caps & ACLHOST_CAP_CLOCK_UNSET;
}

CLAIMED_FIXTURE(clock)

TEST_F_TIMEOUT(clock, is_unset_until_it_is_set_also_after_a_rebind, 120)
{
	struct aclhost_program request = program_request(self->fd, IMAGE);

	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_PROGRAM, &request));
	EXPECT_EQ(!!IS_A10, is_refused(self->fd));
	self->fd = rebind(self->fd);
	EXPECT_EQ(!!IS_A10, is_refused(self->fd));
	ASSERT_EQ(0, set_clock(self->fd, IMAGE));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F_TIMEOUT(clock, is_measured_against_what_was_recorded, 120)
{
	const uint32_t khz = image_khz(self->fd);
	struct aclhost_clock clock;

	ASSERT_EQ(0, program(self->fd, IMAGE));
	ASSERT_EQ(0, record(self->fd, 7, &clock));
	EXPECT_LE(abs((int)(clock.measured_khz - khz)), clock.margin_khz + khz / 100);
	EXPECT_TRUE(is_refused(self->fd));
	ASSERT_EQ(0, record(self->fd, 0, &clock));
	EXPECT_EQ(7, clock.image_khz);

	ASSERT_EQ(0, program(self->fd, IMAGE));
	ASSERT_EQ(0, record(self->fd, 0, &clock));
	EXPECT_EQ(0, clock.image_khz);
	EXPECT_TRUE(kernel_works(self->fd));
}

/* As after Intel's runtime, which tells no frequency. */
TEST_F_TIMEOUT(clock, is_measured_against_its_settings, 120)
{
	struct aclhost_clock clock;
	int ret;

	set_knob("pll_skew_percent", 25);
	ret = program(self->fd, IMAGE)
		      ?: IS_A10 ? 0
				: record(self->fd, image_khz(self->fd), &clock);
	EXPECT_EQ(0, ret);
	EXPECT_TRUE(is_refused(self->fd));
	set_knob("pll_skew_percent", 0);
}

TEST_F_TIMEOUT(clock, is_measured_again_after_a_reset, 120)
{
	struct aclhost_clock clock;

	ASSERT_EQ(0, program(self->fd, IMAGE) ?: record(self->fd, image_khz(self->fd), &clock));
	ASSERT_EQ(0, reset(self->fd));
	EXPECT_TRUE(kernel_works(self->fd));
	set_knob("reset_clears_pll", 1);
	EXPECT_EQ(0, reset(self->fd));
	set_knob("reset_clears_pll", 0);
	EXPECT_TRUE(is_refused(self->fd));
}

TEST_F_TIMEOUT(clock, is_unknown_after_a_rebind_and_unset_after_a_reset_then, 120)
{
	ASSERT_EQ(0, program(self->fd, IMAGE));
	self->fd = rebind(self->fd);
	EXPECT_TRUE(info_of(self->fd).caps & ACLHOST_CAP_DESIGN_UNKNOWN);
	EXPECT_TRUE(kernel_works(self->fd));
	ASSERT_EQ(0, reset(self->fd));
	EXPECT_TRUE(is_refused(self->fd));
}

TEST_F_TIMEOUT(clock, of_a_programs_own_choice_ends_with_its_claim, 120)
{
	ASSERT_EQ(0, program(self->fd, IMAGE));
	ASSERT_EQ(0, set_clock(self->fd, "vector_add.aocx"));
	EXPECT_EQ(0, touch_kernel(self->fd));
	close(self->fd);
	self->fd = claim_board();
	EXPECT_EQ(!!IS_A10, is_refused(self->fd));
	EXPECT_EQ(0, program(self->fd, "vector_add.aocx"));
}

TEST_HARNESS_MAIN
