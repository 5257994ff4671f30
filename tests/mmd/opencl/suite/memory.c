// SPDX-License-Identifier: MIT
/* Buffers, sub-buffers, images and USM on one board. */
#include "tests/mmd/opencl/suite/fixture.h"

/* Flags of Intel's that Khronos's headers lack. */
#define BANK(number) ((cl_mem_flags)(number) << 16)
#define HETEROGENEOUS ((cl_mem_flags)1 << 19)

LANES_FIXTURE(memory, 1)

/* The runtime places a buffer when it is first used, so each command comes first once. */
static void try_every_step(struct lane *lane, cl_mem_flags flags, struct buffer *other)
{
	for (size_t first = 0; first < STEP_COUNT; first++) {
		struct buffer *buffer = buffer_new(lane, flags, 40 * KIB + lane_below(lane, KIB));

		/* Unless a kernel comes first, the runtime never again updates the board's copy. */
		if (flags & CL_MEM_COPY_HOST_PTR)
			lane_add(lane, buffer, other, NULL);
		steps[first](lane, buffer, other);
		for (int i = 0; i < 4; i++)
			steps[lane_below(lane, STEP_COUNT)](lane, buffer, other);
		lane_add(lane, buffer, other, NULL);
		lane_read(lane, other, 0, buffer->size, NULL);
		buffer_free(lane, buffer);
	}
}

TEST_F(memory, plain_buffers)
{
	try_every_step(self->lane, CL_MEM_READ_WRITE, self->a);
	try_every_step(self->lane, CL_MEM_READ_ONLY, self->a);
}

TEST_F(memory, buffers_with_intels_flags)
{
	try_every_step(self->lane, BANK(1), self->a);
	try_every_step(self->lane, BANK(2) | HETEROGENEOUS, self->a);
}

TEST_F(memory, buffers_that_use_a_host_pointer)
{
	try_every_step(self->lane, CL_MEM_USE_HOST_PTR, self->a);
}

TEST_F(memory, buffers_that_allocate_a_host_pointer)
{
	try_every_step(self->lane, CL_MEM_ALLOC_HOST_PTR, self->a);
}

TEST_F(memory, buffers_that_copy_a_host_pointer)
{
	try_every_step(self->lane, CL_MEM_COPY_HOST_PTR, self->a);
	try_every_step(self->lane, CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, self->a);
}

TEST_F(memory, buffers_with_limited_access)
{
	struct buffer *in = buffer_new(self->lane, CL_MEM_HOST_WRITE_ONLY, ADDEND_SIZE);
	struct buffer *hidden =
		buffer_new(self->lane, CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR, ADDEND_SIZE);
	struct buffer *out = buffer_new(
		self->lane, CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_COPY_HOST_PTR,
		ADDEND_SIZE);

	lane_add(self->lane, in, hidden, NULL);
	lane_add(self->lane, hidden, out, NULL);
	GIVES(CL_INVALID_OPERATION, clEnqueueReadBuffer(self->lane->queue, in->mem, CL_TRUE, 0, 1,
							in->shadow, 0, NULL, NULL));
	GIVES(CL_INVALID_OPERATION, clEnqueueWriteBuffer(self->lane->queue, out->mem, CL_TRUE, 0, 1,
							 in->shadow, 0, NULL, NULL));
	buffer_free(self->lane, out);
	OK(clReleaseMemObject(in->mem));
	OK(clReleaseMemObject(hidden->mem));
}

/* The runtime then writes the buffer to the board, with the host pointer as the offset. */
TEST_F(memory, host_pointer_is_unmapped_before_any_kernel)
{
	struct buffer *buffer = buffer_new(self->lane, CL_MEM_USE_HOST_PTR, ADDEND_SIZE);

	map_range(self->lane, buffer, CL_MAP_WRITE, 0, buffer->size);
	lane_add(self->lane, buffer, self->a, NULL);
	buffer_free(self->lane, buffer);
}

TEST_F(memory, fills_on_an_idle_board)
{
	for (size_t round = 0; round < 32; round++) {
		fill_range(self->lane, self->a, (size_t)1 << round % 8);
		lane_read(self->lane, self->a, 0, BUFFER_SIZE, NULL);
		lane_finish(self->lane);
	}
	rig.stays_open = gap_reason(GAP_FILL_REFERENCES);
}

TEST_F(memory, board_is_free_after_a_buffer_was_filled)
{
	SKIP_FOR(GAP_FILL_REFERENCES);
	fill_range(self->lane, self->a, 4);
}

TEST_F(memory, fill_waits_for_a_user_event)
{
	cl_event gate;

	SKIP_FOR(GAP_WAITING_FILL);
	gate = MAKE(clCreateUserEvent, rig.context);
	OK(clEnqueueBarrierWithWaitList(self->lane->queue, 1, &gate, NULL));
	fill_range(self->lane, self->a, 4);
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	lane_finish(self->lane);
	OK(clReleaseEvent(gate));
}

TEST_F(memory, copy_within_one_buffer)
{
	SKIP_FOR(GAP_COPY_WITHIN);
	lane_copy(self->lane, self->a, 1, self->a, BUFFER_SIZE / 2, 50 * KIB);
}

TEST_F(memory, rectangle_with_unequal_pitches)
{
	const size_t origin[3] = { 0 }, region[] = { 10, 2, 1 };
	unsigned char rows[20];

	SKIP_FOR(GAP_UNEQUAL_PITCHES);
	OK(clEnqueueReadBufferRect(self->lane->queue, self->a->mem, CL_TRUE, origin, origin, region,
				   100, 200, 10, 20, rows, 0, NULL, NULL));
	require_same(self->a->shadow, rows, 10, "first row");
	require_same(self->a->shadow + 100, rows + 10, 10, "second row");
}

TEST_F(memory, rectangles_with_long_rows)
{
	struct buffer *from = buffer_new(self->lane, 0, 2 * MIB);
	struct buffer *to = buffer_new(self->lane, 0, 2 * MIB);

	for (int round = 0; round < 4; round++) {
		write_rect(self->lane, from, 64 * KIB);
		read_rect(self->lane, from, 64 * KIB);
		copy_rect(self->lane, from, to, 64 * KIB);
		read_rect(self->lane, to, 64 * KIB);
	}
	buffer_free(self->lane, from);
	buffer_free(self->lane, to);
}

TEST_F(memory, rectangles_with_short_rows_beside_another_transfer)
{
	struct buffer *large = buffer_new(self->second, 0, 4 * MIB);

	for (int round = 0; round < 4; round++) {
		lane_finish(self->second);
		lane_write(self->second, large, 0, large->size, NULL);
		read_rect(self->lane, self->a, 500);
		lane_finish(self->second);
		lane_read(self->second, large, 0, large->size, NULL);
		write_rect(self->lane, self->a, 500);
		lane_read(self->lane, self->a, 0, BUFFER_SIZE, NULL);
	}
	buffer_free(self->second, large);
}

static struct buffer part_of(const struct buffer *parent, size_t offset, size_t size)
{
	const cl_buffer_region region = { offset, size };

	return (struct buffer){
		.mem = MAKE(clCreateSubBuffer, parent->mem, 0, CL_BUFFER_CREATE_TYPE_REGION,
			    &region),
		.size = size,
		.shadow = parent->shadow + offset,
	};
}

static void try_sub_buffers(struct lane *lane, cl_mem_flags flags, struct buffer *other)
{
	struct buffer *parent = buffer_new(lane, flags, BUFFER_SIZE);
	struct buffer parts[2];

	lane_finish(lane);
	parts[0] = part_of(parent, 4 * KIB, 40 * KIB);
	parts[1] = part_of(parent, 64 * KIB, 100 * KIB);
	GIVES(64 * KIB, INFO(size_t, clGetMemObjectInfo, parts[1].mem, CL_MEM_OFFSET));
	for (size_t step = 0; step < STEP_COUNT; step++) {
		steps[step](lane, &parts[step % 2], other);
		lane_add(lane, &parts[0], &parts[1], NULL);
		lane_read(lane, parent, 0, parent->size, NULL);
		lane_finish(lane);
	}
	OK(clReleaseMemObject(parts[0].mem));
	OK(clReleaseMemObject(parts[1].mem));
	buffer_free(lane, parent);
}

TEST_F(memory, sub_buffers)
{
	try_sub_buffers(self->lane, 0, self->a);
}

TEST_F(memory, sub_buffers_of_a_host_pointer)
{
	SKIP_FOR(GAP_HOST_SUB_BUFFER);
	try_sub_buffers(self->lane, CL_MEM_USE_HOST_PTR, self->a);
}

TEST_F(memory, map_of_a_low_host_pointer_changes_no_other_buffer)
{
	struct buffer *bystander = buffer_new(self->lane, 0, 4 * MIB);
	struct buffer *low = buffer_new_low(self->lane, ADDEND_SIZE);

	map_range(self->lane, low, CL_MAP_WRITE, 0, low->size);
	lane_add(self->lane, low, self->a, NULL);
	buffer_free(self->lane, bystander);
	buffer_free(self->lane, low);
}

/* For a kernel's sub-buffer the runtime unmaps by itself, with no event. */
TEST_F(memory, sub_buffer_of_a_low_host_pointer_changes_no_other_buffer)
{
	struct buffer *bystander = buffer_new(self->lane, 0, 4 * MIB);
	struct buffer *low = buffer_new_low(self->lane, ADDEND_SIZE);
	struct buffer part = part_of(low, 4 * KIB, 4 * KIB);

	lane_add(self->lane, &part, self->a, NULL);
	buffer_free(self->lane, bystander);
	/* Then the sums are wrong, for which sub_buffers_of_a_host_pointer is skipped. */
	if (gap_reason(GAP_HOST_SUB_BUFFER))
		lane_write(self->lane, self->a, 0, part.size, NULL);
	OK(clReleaseMemObject(part.mem));
	buffer_free(self->lane, low);
}

TEST_F(memory, buffer_with_properties_at_the_top_of_memory)
{
	cl_mem (*create)(cl_context, const cl_ulong *, cl_mem_flags, size_t, void *, cl_int *);
	const cl_ulong first_bank[] = { CL_MEM_CHANNEL_INTEL, 1, 0 };
	const size_t size = 1536 * MIB, top = size - BUFFER_SIZE;
	cl_mem large;

	SKIP_FOR(GAP_BUFFER_PROPERTIES);
	create = rig_extension("clCreateBufferWithPropertiesINTEL");
	large = MAKE(create, rig.context, first_bank, 0, size, NULL);
	OK(clEnqueueCopyBuffer(self->lane->queue, self->a->mem, large, 0, top, BUFFER_SIZE, 0, NULL,
			       NULL));
	OK(clEnqueueReadBuffer(self->lane->queue, large, CL_TRUE, top, BUFFER_SIZE,
			       lane_expect(self->lane, self->a->shadow, BUFFER_SIZE, "top"), 0,
			       NULL, NULL));
	OK(clReleaseMemObject(large));
}

TEST_F(memory, device_usm)
{
	const size_t size = ADDEND_SIZE, count = size / sizeof(float);
	clEnqueueMemcpyINTEL_fn copy;
	struct lane *lane = self->lane;
	unsigned char *shadow = lane_bytes(lane, size), *sent = lane_bytes(lane, size), *usm[3];

	SKIP_FOR(GAP_USM);
	copy = EXTENSION(clEnqueueMemcpyINTEL);
	for (cl_uint i = 0; i < 3; i++) {
		usm[i] = MAKE(EXTENSION(clDeviceMemAllocINTEL), rig.context, rig.device[0], NULL,
			      size, 0);
		OK(EXTENSION(clSetKernelArgMemPointerINTEL)(lane->kernel, i, usm[i]));
	}
	GIVES(size, INFO(size_t, EXTENSION(clGetMemAllocInfoINTEL), rig.context, usm[0] + 1,
			 CL_MEM_ALLOC_SIZE_INTEL));
	OK(copy(lane->queue, CL_FALSE, usm[0], memcpy(sent, shadow, size), size, 0, NULL, NULL));
	OK(copy(lane->queue, CL_FALSE, usm[1], lane->addend->shadow, size, 0, NULL, NULL));
	OK(EXTENSION(clEnqueueMemsetINTEL)(lane->queue, usm[0] + 3, 7, 1001, 0, NULL, NULL));
	memset(shadow + 3, 7, 1001);
	OK(EXTENSION(clEnqueueMemFillINTEL)(lane->queue, usm[0] + 2 * KIB, "aaaa", 4, 8, 0, NULL,
					    NULL));
	memset(shadow + 2 * KIB, 'a', 8);
	OK(copy(lane->queue, CL_FALSE, usm[0] + size / 2 + 1, usm[0], 20 * KIB, 0, NULL, NULL));
	memcpy(shadow + size / 2 + 1, shadow, 20 * KIB);
	OK(EXTENSION(clEnqueueMigrateMemINTEL)(lane->queue, usm[0], size, 0, 0, NULL, NULL));
	OK(EXTENSION(clEnqueueMemAdviseINTEL)(lane->queue, usm[0], size, 0, 0, NULL, NULL));
	OK(clEnqueueNDRangeKernel(lane->queue, lane->kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
	shadow_add(lane, shadow, shadow, size);
	OK(copy(lane->queue, CL_FALSE, lane_expect(lane, shadow, size, "USM"), usm[2], size, 0,
		NULL, NULL));
	/* Runtime 2025.0 corrupts a queue for which the blocking free has to wait. */
	lane_finish(lane);
	OK(EXTENSION(clMemBlockingFreeINTEL)(rig.context, usm[2]));
	OK(EXTENSION(clMemFreeINTEL)(rig.context, usm[0]));
	OK(EXTENSION(clMemFreeINTEL)(rig.context, usm[1]));
}

TEST_F(memory, host_and_shared_usm_are_refused)
{
	SKIP_FOR(GAP_USM);
	MAKE_GIVES(CL_INVALID_OPERATION, EXTENSION(clHostMemAllocINTEL), rig.context, NULL, KIB, 0);
	MAKE_GIVES(CL_INVALID_OPERATION, EXTENSION(clSharedMemAllocINTEL), rig.context,
		   rig.device[0], NULL, KIB, 0);
}

/* The device has no SVM, but the runtime hands out host memory for it. */
TEST_F(memory, svm_is_host_memory)
{
	unsigned char *svm = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, BUFFER_SIZE, 0);
	cl_command_queue queue = self->lane->queue;

	GIVES(0, INFO(cl_uint, clGetDeviceInfo, rig.device[0], CL_DEVICE_SVM_CAPABILITIES));
	OK(clEnqueueSVMMemcpy(queue, CL_TRUE, svm, self->b->shadow, BUFFER_SIZE, 0, NULL, NULL));
	OK(clEnqueueSVMMemFill(queue, svm, "ab", 2, 4, 0, NULL, NULL));
	OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, svm, BUFFER_SIZE, 0, NULL, NULL));
	OK(clEnqueueWriteBuffer(queue, self->a->mem, CL_FALSE, 0, BUFFER_SIZE, svm, 0, NULL, NULL));
	OK(clEnqueueSVMUnmap(queue, svm, 0, NULL, NULL));
	OK(clEnqueueSVMFree(queue, 1, (void *[]){ svm }, NULL, NULL, 0, NULL, NULL));
	memcpy(self->a->shadow, self->b->shadow, BUFFER_SIZE);
	memcpy(self->a->shadow, (char[]){ 'a', 'b', 'a', 'b' }, 4);
}

/* Leaves a filled corner of the first image in the second, and then the second in a buffer. */
static void try_images(struct lane *lane, const cl_mem image[2], const size_t whole[3],
		       struct buffer *buffer)
{
	const size_t size = 4 * whole[0] * whole[1] * whole[2], origin[3] = { 0 };
	const size_t corner[] = { 2, 1, 1 };
	const cl_uint colour[] = { 1, 2, 3, 4 };
	unsigned char *shadow = lane_bytes(lane, size);
	cl_command_queue queue = lane->queue;

	GIVES(4, INFO(size_t, clGetImageInfo, image[0], CL_IMAGE_ELEMENT_SIZE));
	OK(clEnqueueWriteImage(queue, image[0], CL_TRUE, origin, whole, 0, 0, shadow, 0, NULL,
			       NULL));
	OK(clEnqueueFillImage(queue, image[0], colour, origin, corner, 0, NULL, NULL));
	memcpy(shadow, (char[]){ 1, 2, 3, 4, 1, 2, 3, 4 }, 8);
	OK(clEnqueueCopyImage(queue, image[0], image[1], origin, origin, whole, 0, NULL, NULL));
	OK(clEnqueueCopyBufferToImage(queue, buffer->mem, image[0], 0, origin, whole, 0, NULL,
				      NULL));
	OK(clEnqueueReadImage(queue, image[0], CL_TRUE, origin, whole, 0, 0,
			      lane_expect(lane, buffer->shadow, size, "image"), 0, NULL, NULL));
	OK(clEnqueueCopyImageToBuffer(queue, image[1], buffer->mem, origin, whole, 0, 0, NULL,
				      NULL));
	memcpy(buffer->shadow, shadow, size);
	lane_read(lane, buffer, 0, size, NULL);
	lane_finish(lane);
	OK(clReleaseMemObject(image[0]) ?: clReleaseMemObject(image[1]));
}

/* The runtime says that it has no images, and yet makes them. */
TEST_F(memory, images)
{
	const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
	const cl_image_desc line = { CL_MEM_OBJECT_IMAGE1D, .image_width = 5000 };
	cl_mem lines[2], planes[2], cubes[2];

	for (int i = 0; i < 2; i++) {
		lines[i] = MAKE(clCreateImage, rig.context, 0, &format, &line, NULL);
		planes[i] = MAKE(clCreateImage2D, rig.context, 0, &format, 5000, 4, 0, NULL);
		cubes[i] = MAKE(clCreateImage3D, rig.context, 0, &format, 50, 4, 3, 0, 0, NULL);
	}
	try_images(self->lane, lines, (size_t[]){ 5000, 1, 1 }, self->a);
	try_images(self->lane, planes, (size_t[]){ 5000, 4, 1 }, self->a);
	try_images(self->lane, cubes, (size_t[]){ 50, 4, 3 }, self->a);
	rig.stays_open = gap_reason(GAP_IMAGE_REFERENCES);
}

TEST_F(memory, board_is_free_after_an_image_was_filled)
{
	const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
	const size_t origin[3] = { 0 }, whole[] = { 50, 4, 1 };
	const cl_uint colour[] = { 1, 2, 3, 4 };
	cl_mem image;

	SKIP_FOR(GAP_IMAGE_REFERENCES);
	image = MAKE(clCreateImage2D, rig.context, 0, &format, 50, 4, 0, NULL);
	OK(clEnqueueFillImage(self->lane->queue, image, colour, origin, whole, 0, NULL, NULL));
	lane_finish(self->lane);
	OK(clReleaseMemObject(image));
}

/* It has one row, because the runtime unmaps the first row into all the others. */
TEST_F(memory, image_is_mapped_but_has_no_sampler)
{
	const cl_image_format format = { CL_R, CL_UNSIGNED_INT8 };
	const size_t size = 4 * KIB, origin[3] = { 0 }, whole[] = { size, 1, 1 };
	const cl_image_desc plane = { CL_MEM_OBJECT_IMAGE2D, size, 1, .image_depth = 1 };
	cl_mem image = MAKE(clCreateImage, rig.context, 0, &format, &plane, NULL);
	cl_command_queue queue = self->lane->queue;
	size_t row, slice;
	void *mapped;

	OK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, whole, 0, 0, self->a->shadow, 0, NULL,
			       NULL));
	mapped = MAKE(clEnqueueMapImage, queue, image, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, origin,
		      whole, &row, &slice, 0, NULL, NULL);
	OK(clFinish(queue));
	require_same(self->a->shadow, mapped, size, "mapped image");
	memcpy(mapped, self->b->shadow, size);
	OK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL));
	OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, whole, 0, 0,
			      lane_expect(self->lane, self->b->shadow, size, "image"), 0, NULL,
			      NULL));
	MAKE_GIVES(CL_INVALID_OPERATION, clCreateSampler, rig.context, CL_FALSE, CL_ADDRESS_CLAMP,
		   CL_FILTER_NEAREST);
	OK(clReleaseMemObject(image));
}

TEST_HARNESS_MAIN
