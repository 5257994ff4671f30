// SPDX-License-Identifier: MIT
/* Two boards in one context. The runtime moves data between them itself, through the host. */
#include "tests/mmd/opencl/suite/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

/* It takes two of the runtime's blocks. */
#define LARGE (8 * MIB + 100 * KIB)

LANES_FIXTURE(boards, 2)

TEST_F(boards, buffers_wander_between_them)
{
	struct buffer *buffers[] = { self->a, self->b, buffer_new(self->lane, 0, BUFFER_SIZE) };
	struct lane *lanes[] = { self->lane, self->second };

	for (int i = 0; i < 200; i++) {
		random_step(lanes[i / 2 % 2], buffers, 3);
		lane_hand_over(lanes[i / 2 % 2], lanes[(i + 1) / 2 % 2]);
	}
	buffer_free(self->lane, buffers[2]);
}

static atomic_bool copy_enqueued;

/*
 * The runtime reads the second block while it has its handlers swapped. With MMD 14.1 it does not
 * start the copy until the other transfer has ended.
 */
static void *release_during_the_copy(void *unused)
{
	while (!copy_enqueued && knob(0, "d2h_bytes") < LARGE)
		usleep(1000);
	set_knob(1, "dma_hold", 0);
	return unused;
}

TEST_F(boards, transfer_ends_during_a_copy_between_them)
{
	struct lane *third = lane_new(1, 3);
	struct buffer *from = buffer_new(self->lane, 0, LARGE), *to = buffer_new(third, 0, LARGE);
	pthread_t thread;

	lane_finish(self->lane);
	lane_finish(third);
	set_knob(1, "dma_hold", 1);
	lane_read(self->second, self->b, 0, BUFFER_SIZE, NULL);
	await_knob(1, "dma_held");
	set_knob(0, "d2h_bytes", 0);
	OK(pthread_create(&thread, NULL, release_during_the_copy, NULL));
	lane_copy(third, from, 0, to, 0, LARGE);
	copy_enqueued = true;
	OK(pthread_join(thread, NULL));
	buffer_free(third, to);
	buffer_free(self->lane, from);
	lane_free(third);
}

struct worker {
	pthread_t thread;
	struct lane *lanes[BOARDS];
};

static void *work(void *argument)
{
	struct lane **lanes = ((struct worker *)argument)->lanes;
	struct buffer *buffers[] = { buffer_new(lanes[0], 0, BUFFER_SIZE),
				     buffer_new(lanes[1], 0, BUFFER_SIZE) };

	lane_finish(lanes[1]);
	for (int i = 0; i < 80; i++) {
		random_step(lanes[i % 2], buffers, 2);
		lane_finish(lanes[i % 2]);
	}
	for (int i = 0; i < BOARDS; i++) {
		buffer_free(lanes[i], buffers[i]);
		lane_free(lanes[i]);
	}
	return NULL;
}

TEST_F(boards, threads_use_both)
{
	struct worker workers[3];

	for (unsigned int i = 0; i < ARRAY_SIZE(workers); i++) {
		workers[i].lanes[0] = lane_new(0, 10 + i);
		workers[i].lanes[1] = lane_new(1, 20 + i);
		OK(pthread_create(&workers[i].thread, NULL, work, &workers[i]));
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(workers); i++)
		OK(pthread_join(workers[i].thread, NULL));
}

TEST_F(boards, one_switches_images_while_the_other_works)
{
	cl_program other = rig_program(0, "vector_add-2");
	cl_event launch;

	set_knob(1, "kernel_stall", 1);
	lane_add(self->second, self->b, self->b, &launch);
	await_knob(1, "kernel_held");
	lane_use(self->lane, other);
	lane_add(self->lane, self->a, self->a, NULL);
	lane_finish(self->lane);
	set_knob(1, "kernel_stall", 0);
	OK(clWaitForEvents(1, &launch) ?: clReleaseEvent(launch));
	lane_add(self->lane, self->b, self->a, NULL);
	lane_finish(self->lane);
	OK(clReleaseProgram(other));
}

/* The runtime takes the number of the board from the host pointer too, and so writes to board 0. */
TEST_F(boards, host_pointer_is_unmapped_on_the_second)
{
	struct buffer *buffer = buffer_new(self->second, CL_MEM_USE_HOST_PTR, ADDEND_SIZE);

	map_range(self->second, buffer, CL_MAP_WRITE, 0, buffer->size);
	lane_add(self->second, buffer, buffer, NULL);
	buffer_free(self->second, buffer);
}

TEST(second_board_works_alone)
{
	rig_open(1, 1);
	add_once(1);
	rig_close();
}

/* That write then goes to a handle which the runtime has closed. */
TEST(host_pointer_is_unmapped_on_the_second_after_the_first_was_only_named)
{
	struct buffer *buffers[2];
	struct lane *lane;

	rig_identify(0);
	rig_open(1, 1);
	lane = lane_new(1, 1);
	buffers[0] = buffer_new(lane, CL_MEM_USE_HOST_PTR, ADDEND_SIZE);
	buffers[1] = buffer_new_low(lane, ADDEND_SIZE);
	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++) {
		map_range(lane, buffers[i], CL_MAP_WRITE, 0, ADDEND_SIZE);
		lane_add(lane, buffers[i], buffers[i], NULL);
		buffer_free(lane, buffers[i]);
	}
	lane_free(lane);
	rig_close();
}

TEST_HARNESS_MAIN
