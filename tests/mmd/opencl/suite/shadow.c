// SPDX-License-Identifier: MIT
#include "tests/mmd/opencl/suite/shadow.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#define DMA_ALIGNMENT 64

struct pending {
	struct pending *next;
	unsigned char *block, *data;
	unsigned char *wanted; /* NULL unless this is a read */
	size_t size;
	const char *what;
};

static void *allocate(size_t size)
{
	void *memory = NULL;

	OK(posix_memalign(&memory, DMA_ALIGNMENT, size));
	return memory;
}

static uint64_t next_random(struct lane *lane)
{
	lane->random = lane->random * 6364136223846793005U + 1442695040888963407U;
	return lane->random ^ lane->random >> 32;
}

size_t lane_below(struct lane *lane, size_t limit)
{
	return (next_random(lane) >> 8) % limit;
}

static void randomize(struct lane *lane, unsigned char *data, size_t size)
{
	uint64_t word;

	for (; size >= sizeof(word); data += sizeof(word), size -= sizeof(word)) {
		word = next_random(lane);
		memcpy(data, &word, sizeof(word));
	}
	word = next_random(lane);
	memcpy(data, &word, size);
}

static size_t misalignment(struct lane *lane)
{
	return lane_below(lane, 2) ? lane_below(lane, DMA_ALIGNMENT) : 0;
}

unsigned char *lane_bytes(struct lane *lane, size_t size)
{
	struct pending *new = allocate(sizeof(*new));

	*new = (struct pending){ lane->pending, allocate(size + DMA_ALIGNMENT), .size = size };
	new->data = new->block + misalignment(lane);
	randomize(lane, new->data, size);
	lane->pending = new;
	return new->data;
}

unsigned char *lane_expect(struct lane *lane, const void *wanted, size_t size, const char *what)
{
	unsigned char *room = lane_bytes(lane, size);

	lane->pending->wanted = memcpy(allocate(size), wanted, size);
	lane->pending->what = what;
	return room;
}

void require_same(const void *wanted, const void *got, size_t size, const char *what)
{
	const unsigned char *right = wanted, *found = got;
	size_t at = 0;

	if (!memcmp(wanted, got, size))
		return;
	while (at < size && right[at] == found[at])
		at++;
	if (at == size)
		errx(EXIT_FAILURE, "%s: the data came after the command had ended", what);
	errx(EXIT_FAILURE, "%s: byte %zu of %zu is wrong", what, at, size);
}

void lane_finish(struct lane *lane)
{
	OK(clFinish(lane->queue));
	while (lane->pending) {
		struct pending *done = lane->pending;

		if (done->wanted)
			require_same(done->wanted, done->data, done->size, done->what);
		lane->pending = done->next;
		free(done->wanted);
		free(done->block);
		free(done);
	}
}

void lane_hand_over(struct lane *lane, struct lane *next)
{
	cl_event marker;

	OK(clEnqueueMarkerWithWaitList(lane->queue, 0, NULL, &marker));
	OK(clEnqueueBarrierWithWaitList(next->queue, 1, &marker, NULL));
	OK(clReleaseEvent(marker));
}

void lane_use(struct lane *lane, cl_program program)
{
	if (lane->kernel)
		OK(clReleaseKernel(lane->kernel));
	lane->kernel = MAKE(clCreateKernel, program, "vector_add");
}

struct lane *lane_new(unsigned int board, uint64_t seed)
{
	const cl_queue_properties profiled[] = { CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE,
						 0 };
	struct lane *lane = allocate(sizeof(*lane));
	struct buffer *addend;

	*lane = (struct lane){ .random = seed +
					 strtoull(getenv("SUITE_SEED") ?: "0", NULL, 0) * KIB };
	lane->queue =
		MAKE(clCreateCommandQueueWithProperties, rig.context, rig.device[board], profiled);
	lane_use(lane, rig.program[board]);
	addend = lane->addend = buffer_new(lane, CL_MEM_READ_ONLY, ADDEND_SIZE);
	for (size_t i = 0; i < ADDEND_SIZE; i++)
		addend->shadow[i] &= 0x3f;
	OK(clEnqueueWriteBuffer(lane->queue, addend->mem, CL_TRUE, 0, ADDEND_SIZE, addend->shadow,
				0, NULL, NULL));
	return lane;
}

void lane_free(struct lane *lane)
{
	buffer_free(lane, lane->addend);
	OK(clReleaseKernel(lane->kernel));
	OK(clReleaseCommandQueue(lane->queue));
	free(lane);
}

struct buffer *buffer_new(struct lane *lane, cl_mem_flags flags, size_t size)
{
	struct buffer *buffer = allocate(sizeof(*buffer));
	unsigned char *contents = NULL;

	*buffer = (struct buffer){ .size = size, .shadow = allocate(size) };
	if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) {
		buffer->host = allocate(size + DMA_ALIGNMENT);
		contents = (unsigned char *)buffer->host + misalignment(lane);
		randomize(lane, contents, size);
		memcpy(buffer->shadow, contents, size);
	}
	buffer->mem = MAKE(clCreateBuffer, rig.context, flags, size, contents);
	if (!contents)
		lane_write(lane, buffer, 0, size, NULL);
	return buffer;
}

struct buffer *buffer_new_low(struct lane *lane, size_t size)
{
	struct buffer *buffer = allocate(sizeof(*buffer));
	void *low = mmap((void *)MIB, size, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	GIVES(MIB, low);
	randomize(lane, low, size);
	*buffer = (struct buffer){ .size = size, .shadow = memcpy(allocate(size), low, size) };
	buffer->mem = MAKE(clCreateBuffer, rig.context, CL_MEM_USE_HOST_PTR, size, low);
	return buffer;
}

void buffer_free(struct lane *lane, struct buffer *buffer)
{
	lane_read(lane, buffer, 0, buffer->size, NULL);
	lane_finish(lane);
	OK(clReleaseMemObject(buffer->mem));
	free(buffer->host);
	free(buffer->shadow);
	free(buffer);
}

void lane_write(struct lane *lane, struct buffer *to, size_t offset, size_t size, cl_event *event)
{
	const unsigned char *data = lane_bytes(lane, size);

	memcpy(to->shadow + offset, data, size);
	OK(clEnqueueWriteBuffer(lane->queue, to->mem, CL_FALSE, offset, size, data, 0, NULL,
				event));
}

void lane_read(struct lane *lane, const struct buffer *from, size_t offset, size_t size,
	       cl_event *event)
{
	void *room = lane_expect(lane, from->shadow + offset, size, "read");

	OK(clEnqueueReadBuffer(lane->queue, from->mem, CL_FALSE, offset, size, room, 0, NULL,
			       event));
}

void lane_copy(struct lane *lane, const struct buffer *from, size_t from_offset, struct buffer *to,
	       size_t to_offset, size_t size)
{
	memcpy(to->shadow + to_offset, from->shadow + from_offset, size);
	OK(clEnqueueCopyBuffer(lane->queue, from->mem, to->mem, from_offset, to_offset, size, 0,
			       NULL, NULL));
}

void shadow_add(const struct lane *lane, const unsigned char *from, unsigned char *to, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(float)) {
		float x, y;

		memcpy(&x, from + at, sizeof(x));
		memcpy(&y, lane->addend->shadow + at, sizeof(y));
		x += y;
		memcpy(to + at, &x, sizeof(x));
	}
}

void lane_add(struct lane *lane, const struct buffer *from, struct buffer *to, cl_event *event)
{
	const size_t count = MIN(MIN(from->size, to->size), ADDEND_SIZE) / sizeof(float);

	shadow_add(lane, from->shadow, to->shadow, count * sizeof(float));
	OK(clSetKernelArg(lane->kernel, 0, sizeof(cl_mem), &from->mem));
	OK(clSetKernelArg(lane->kernel, 1, sizeof(cl_mem), &lane->addend->mem));
	OK(clSetKernelArg(lane->kernel, 2, sizeof(cl_mem), &to->mem));
	OK(clEnqueueNDRangeKernel(lane->queue, lane->kernel, 1, NULL, &count, NULL, 0, NULL,
				  event));
}
