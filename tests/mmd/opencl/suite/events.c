// SPDX-License-Identifier: MIT
/* Queues, events and threads on one board. */
#include "tests/mmd/opencl/suite/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

#define THREADS 4
#define CHUNKS 8
#define CHUNK (512 * KIB)

LANES_FIXTURE(events, 1)

static cl_int status_of(cl_event event)
{
	return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static void await_and_release(cl_event event)
{
	OK(clWaitForEvents(1, &event));
	GIVES(CL_COMPLETE, status_of(event));
	OK(clReleaseEvent(event));
}

TEST_F(events, transfer_ends_only_when_the_board_has_done_it)
{
	cl_event write, read;

	set_knob(0, "dma_hold", 1);
	lane_write(self->lane, self->a, 0, BUFFER_SIZE, &write);
	lane_read(self->second, self->b, 0, BUFFER_SIZE, &read);
	OK(clFlush(self->lane->queue));
	await_knob(0, "dma_held");
	GIVES(CL_RUNNING, status_of(write));
	GIVES(true, status_of(read) > CL_COMPLETE);
	set_knob(0, "dma_hold", 0);
	await_and_release(read);
	await_and_release(write);
}

TEST_F(events, transfers_go_on_while_a_kernel_runs)
{
	struct buffer *other = buffer_new(self->second, 0, BUFFER_SIZE);
	cl_event launch;

	/* With MMD 14.1 the launch would wait for that write, and then for a call of ours. */
	lane_finish(self->second);
	set_knob(0, "kernel_stall", 1);
	lane_add(self->lane, self->a, self->a, &launch);
	await_knob(0, "kernel_held");
	for (size_t step = 0; step < TRANSFER_STEP_COUNT; step++)
		steps[step](self->second, self->b, other);
	buffer_free(self->second, other);
	GIVES(true, status_of(launch) > CL_COMPLETE);
	set_knob(0, "kernel_stall", 0);
	await_and_release(launch);
}

TEST_F(events, user_event_holds_commands_back)
{
	cl_event gate = MAKE(clCreateUserEvent, rig.context), write;

	OK(clEnqueueWaitForEvents(self->lane->queue, 1, &gate));
	lane_write(self->lane, self->a, 0, BUFFER_SIZE, &write);
	lane_add(self->lane, self->a, self->a, NULL);
	lane_add(self->second, self->b, self->b, NULL);
	lane_finish(self->second);
	GIVES(CL_QUEUED, status_of(write));
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	await_and_release(write);
	await_and_release(gate);
}

TEST_F(events, failed_user_event_cancels_a_write)
{
	cl_event gate = MAKE(clCreateUserEvent, rig.context), write;
	cl_command_queue queue = MAKE(clCreateCommandQueue, rig.context, rig.device[0], 0);

	OK(clEnqueueWriteBuffer(queue, self->a->mem, CL_FALSE, 0, BUFFER_SIZE, self->b->shadow, 1,
				&gate, &write));
	OK(clSetUserEventStatus(gate, -1));
	OK(clFinish(queue));
	GIVES(-1, status_of(write));
	OK(clReleaseEvent(write));
	OK(clReleaseEvent(gate));
	OK(clReleaseCommandQueue(queue));
}

TEST_F(events, markers_and_barriers_order_two_queues)
{
	struct buffer *buffers[] = { self->a, self->b };
	struct lane *lanes[] = { self->lane, self->second };
	cl_event marker;

	for (int i = 0; i < 60; i++) {
		random_step(lanes[i % 2], buffers, 2);
		lane_hand_over(lanes[i % 2], lanes[(i + 1) % 2]);
	}
	OK(clEnqueueBarrier(self->lane->queue));
	OK(clEnqueueMarker(self->lane->queue, &marker));
	OK(clRetainEvent(marker));
	await_and_release(marker);
	await_and_release(marker);
}

TEST_F(events, out_of_order_queue_overtakes_and_has_barriers)
{
	cl_command_queue in_order = self->lane->queue;
	cl_command_queue queue;
	cl_event launch, write;

	SKIP_FOR(GAP_OUT_OF_ORDER);
	queue = MAKE(clCreateCommandQueue, rig.context, rig.device[0],
		     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	self->lane->queue = queue;
	set_knob(0, "kernel_stall", 1);
	lane_add(self->lane, self->a, self->a, &launch);
	lane_write(self->lane, self->b, 0, BUFFER_SIZE, &write);
	await_and_release(write);
	GIVES(true, status_of(launch) > CL_COMPLETE);
	set_knob(0, "kernel_stall", 0);
	await_and_release(launch);
	for (size_t round = 0; round < 20; round++) {
		cl_event both[2], barrier;

		lane_write(self->lane, self->a, round, ADDEND_SIZE, &both[0]);
		lane_read(self->lane, self->b, round, ADDEND_SIZE, &both[1]);
		OK(clEnqueueBarrierWithWaitList(queue, 2, both, &barrier));
		/* The runtime lets a command without a wait list pass the barrier. */
		await_and_release(barrier);
		lane_add(self->lane, self->a, self->b, &launch);
		await_and_release(launch);
		await_and_release(both[0]);
		await_and_release(both[1]);
	}
	lane_finish(self->lane);
	self->lane->queue = in_order;
	OK(clRetainCommandQueue(queue));
	GIVES(2, INFO(cl_uint, clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT));
	OK(clReleaseCommandQueue(queue));
	OK(clReleaseCommandQueue(queue));
}

static void count_call(cl_event event __attribute__((unused)),
		       cl_int status __attribute__((unused)), void *calls)
{
	++*(atomic_int *)calls;
}

TEST_F(events, callbacks_come_once_and_times_are_in_order)
{
	atomic_int calls[CL_QUEUED] = { 0 };
	cl_event gate = MAKE(clCreateUserEvent, rig.context), events[3];
	cl_ulong last_end = 0;

	OK(clEnqueueBarrierWithWaitList(self->lane->queue, 1, &gate, NULL));
	lane_write(self->lane, self->a, 0, BUFFER_SIZE, &events[0]);
	lane_add(self->lane, self->a, self->b, &events[1]);
	lane_read(self->lane, self->b, 0, BUFFER_SIZE, &events[2]);
	for (int i = 0; i < 3; i++)
		for (cl_int status = CL_COMPLETE; status < CL_QUEUED; status++)
			OK(clSetEventCallback(events[i], status, count_call, &calls[status]));
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	lane_finish(self->lane);
	for (int i = 0; i < 3; i++) {
		cl_ulong start = INFO(cl_ulong, clGetEventProfilingInfo, events[i],
				      CL_PROFILING_COMMAND_START);

		GIVES(3, calls[i]);
		GIVES(true, start >= last_end);
		last_end = INFO(cl_ulong, clGetEventProfilingInfo, events[i],
				CL_PROFILING_COMMAND_END);
		GIVES(true, last_end > start);
		await_and_release(events[i]);
	}
	await_and_release(gate);
}

/* A query may make the runtime call the event's other callback from within this one. */
static void ask_for_status(cl_event event, cl_int status, void *calls)
{
	GIVES(true, status >= status_of(event));
	set_knob(0, "dma_hold", 0);
	for (int i = 0; i < 100 && status_of(event) != CL_COMPLETE; i++)
		usleep(1000);
	++*(atomic_int *)calls;
}

TEST_F(events, callback_asks_for_the_status_of_its_event)
{
	atomic_int calls = 0;
	cl_event gate, write;

	SKIP_FOR(GAP_QUERY_FROM_CALLBACK);
	gate = MAKE(clCreateUserEvent, rig.context);
	OK(clEnqueueBarrierWithWaitList(self->lane->queue, 1, &gate, NULL));
	lane_write(self->lane, self->a, 0, BUFFER_SIZE, &write);
	OK(clSetEventCallback(write, CL_COMPLETE, ask_for_status, &calls));
	OK(clSetEventCallback(write, CL_RUNNING, ask_for_status, &calls));
	set_knob(0, "dma_hold", 1);
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	/* The open runtimes make no call before the end. */
	set_knob(0, "dma_hold", 0);
	await_and_release(write);
	await_and_release(gate);
	GIVES(2, calls);
}

static void open_gate(cl_event event __attribute__((unused)), cl_int status, void *gate)
{
	OK(clSetUserEventStatus(gate, status));
}

TEST_F(events, callback_starts_another_queue)
{
	cl_event gate, launch;

	SKIP_FOR(GAP_COMMAND_FROM_CALLBACK);
	gate = MAKE(clCreateUserEvent, rig.context);
	OK(clEnqueueBarrierWithWaitList(self->second->queue, 1, &gate, NULL));
	/* If the kernel has ended, clSetEventCallback itself makes the call. */
	set_knob(0, "kernel_stall", 1);
	lane_add(self->lane, self->a, self->b, &launch);
	lane_read(self->second, self->b, 0, BUFFER_SIZE, NULL);
	OK(clSetEventCallback(launch, CL_COMPLETE, open_gate, gate));
	set_knob(0, "kernel_stall", 0);
	lane_finish(self->second);
	await_and_release(launch);
	await_and_release(gate);
}

static void note_end(cl_mem mem __attribute__((unused)), void *ended)
{
	*(atomic_bool *)ended = true;
}

TEST_F(events, released_buffer_lasts_until_its_read_ends)
{
	struct buffer *buffer = buffer_new(self->lane, 0, BUFFER_SIZE);
	atomic_bool ended = false;

	OK(clSetMemObjectDestructorCallback(buffer->mem, note_end, &ended));
	lane_finish(self->lane);
	set_knob(0, "dma_hold", 1);
	lane_read(self->lane, buffer, 0, BUFFER_SIZE, NULL);
	await_knob(0, "dma_held");
	OK(clRetainMemObject(buffer->mem));
	OK(clReleaseMemObject(buffer->mem));
	OK(clReleaseMemObject(buffer->mem));
	GIVES(false, ended);
	set_knob(0, "dma_hold", 0);
	lane_finish(self->lane);
	GIVES(true, ended);
}

static void *work(void *lane)
{
	struct buffer *buffers[] = { buffer_new(lane, 0, BUFFER_SIZE),
				     buffer_new(lane, 0, BUFFER_SIZE) };

	for (int i = 0; i < 100; i++)
		random_step(lane, buffers, 2);
	buffer_free(lane, buffers[0]);
	buffer_free(lane, buffers[1]);
	lane_free(lane);
	return NULL;
}

TEST_F(events, threads_with_a_queue_each)
{
	pthread_t threads[THREADS];

	for (unsigned int i = 0; i < THREADS; i++)
		OK(pthread_create(&threads[i], NULL, work, lane_new(0, 10 + i)));
	for (unsigned int i = 0; i < THREADS; i++)
		OK(pthread_join(threads[i], NULL));
}

/* It comes last, because a write that blocks here leaves the board stalled. */
FIXTURE(chunks)
{
	cl_command_queue queue;
	cl_mem whole;
};

FIXTURE_SETUP(chunks)
{
	rig_open(0, 1);
	self->queue = MAKE(clCreateCommandQueue, rig.context, rig.device[0], 0);
	self->whole = MAKE(clCreateBuffer, rig.context, 0, CHUNKS * CHUNK, NULL);
}

FIXTURE_TEARDOWN(chunks)
{
	OK(clReleaseMemObject(self->whole));
	OK(clReleaseCommandQueue(self->queue));
	rig_close();
}

/* A new context has one event to recycle, so the chunks look like the rows of one rectangle. */
TEST_F(chunks, rising_writes_do_not_block)
{
	static unsigned char data[CHUNKS][CHUNK], back[CHUNKS][CHUNK];
	cl_event writes[CHUNKS];
	cl_command_queue queue = self->queue;
	cl_mem whole = self->whole;

	OK(clEnqueueWriteBuffer(queue, whole, CL_TRUE, 0, sizeof(data), data, 0, NULL, NULL));
	for (size_t i = 0; i < CHUNKS; i++) {
		/* Under SDK 19.1, data that repeat every 128 bytes are taken for a fill, which
		 * blocks. */
		for (size_t at = 0; at < CHUNK; at++)
			data[i][at] = (unsigned char)(i + at % 251);
		set_knob(0, "dma_hold", 1);
		OK(clEnqueueWriteBuffer(queue, whole, CL_FALSE, i * CHUNK, CHUNK, data[i], 0, NULL,
					&writes[i]));
		OK(clFlush(queue));
		await_knob(0, "dma_held");
		GIVES(CL_RUNNING, status_of(writes[i]));
		set_knob(0, "dma_hold", 0);
		await_and_release(writes[i]);
	}
	GIVES(writes[CHUNKS - 2], writes[CHUNKS - 1]);
	OK(clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, sizeof(back), back, 0, NULL, NULL));
	require_same(data, back, sizeof(data), "chunks");
}

TEST_HARNESS_MAIN
