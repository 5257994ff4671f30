// SPDX-License-Identifier: MIT
/* Programs, kernels and contexts, and what happens to buffers when the image changes. */
#include "tests/mmd/opencl/suite/fixture.h"

#include <locale.h>

LANES_FIXTURE(programs, 1)

TEST_F(programs, binary_comes_back_and_runs_a_task)
{
	const size_t size = INFO(size_t, clGetProgramInfo, rig.program[0], CL_PROGRAM_BINARY_SIZES);
	unsigned char *binary = lane_bytes(self->lane, size);
	cl_program (*load)(cl_context, cl_uint, const cl_device_id *, const size_t *,
			   unsigned char **, cl_int *, cl_int *) =
		rig_extension("clCreateProgramWithBinaryAndProgramDeviceIntelFPGA");
	const cl_mem arguments[] = { self->a->mem, self->lane->addend->mem, self->b->mem };
	cl_program program;
	cl_kernel kernel;

	OK(clGetProgramInfo(rig.program[0], CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
	program = MAKE(load, rig.context, 1, rig.device, &size, &binary, NULL);
	if (gap_reason(GAP_PROGRAM_REFERENCE))
		OK(clRetainProgram(program));
	OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
	GIVES(CL_BUILD_SUCCESS, INFO(cl_build_status, clGetProgramBuildInfo, program, rig.device[0],
				     CL_PROGRAM_BUILD_STATUS));
	OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
	GIVES(3, INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
	GIVES(true, INFO(size_t, clGetKernelWorkGroupInfo, kernel, rig.device[0],
			 CL_KERNEL_WORK_GROUP_SIZE) > 0);
	GIVES(CL_KERNEL_ARG_ADDRESS_GLOBAL,
	      INFO(cl_uint, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
	for (cl_uint i = 0; i < 3; i++)
		OK(clSetKernelArg(kernel, i, sizeof(cl_mem), &arguments[i]));
	/* Runtime 2025.0 writes no range for a first launch of one item, so another comes first. */
	lane_use(self->lane, program);
	lane_add(self->lane, self->a, self->a, NULL);
	OK(clEnqueueTask(self->lane->queue, kernel, 0, NULL, NULL));
	shadow_add(self->lane, self->a->shadow, self->b->shadow, sizeof(float));
	lane_finish(self->lane);
	OK(clRetainKernel(kernel) ?: clReleaseKernel(kernel) ?: clReleaseKernel(kernel));
	OK(clReleaseProgram(program));
}

TEST_F(programs, calls_that_need_a_compiler_are_refused)
{
	const char *source = "kernel void nothing(void) {}";
	cl_program program = MAKE(clCreateProgramWithSource, rig.context, 1, &source, NULL);

	GIVES(CL_COMPILER_NOT_AVAILABLE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
	GIVES(CL_COMPILER_NOT_AVAILABLE,
	      clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
	MAKE_GIVES(CL_LINKER_NOT_AVAILABLE, clLinkProgram, rig.context, 0, NULL, "", 1, &program,
		   NULL, NULL);
	MAKE_GIVES(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, rig.context, 1, rig.device,
		   "nothing");
	MAKE_GIVES(CL_INVALID_KERNEL_NAME, clCreateKernel, rig.program[0], "nothing");
	GIVES(CL_INVALID_OPERATION, clEnqueueNativeKernel(self->lane->queue, free, NULL, 0, 0, NULL,
							  NULL, 0, NULL, NULL));
	OK(clUnloadPlatformCompiler(rig.platform));
	OK(clReleaseProgram(program));
}

TEST_F(programs, images_switch_under_live_buffers_and_transfers)
{
	cl_program programs[] = { rig_program(0, "vector_add-2"), rig.program[0] };
	struct buffer *used = buffer_new(self->lane, CL_MEM_USE_HOST_PTR, ADDEND_SIZE);
	struct buffer *large = buffer_new(self->second, 0, 2 * MIB);
	uint64_t loads;

	lane_add(self->lane, used, used, NULL);
	lane_finish(self->lane);
	loads = knob(0, "pr_count");
	for (int round = 0; round < 4; round++) {
		lane_write(self->second, large, 0, large->size, NULL);
		lane_read(self->second, large, 0, large->size, NULL);
		lane_use(self->lane, programs[round % 2]);
		lane_add(self->lane, used, self->a, NULL);
		lane_add(self->lane, self->a, used, NULL);
		lane_write(self->second, self->b, 0, ADDEND_SIZE, NULL);
		lane_finish(self->lane);
	}
	GIVES(loads + 4, knob(0, "pr_count"));
	buffer_free(self->lane, used);
	buffer_free(self->second, large);
	OK(clReleaseProgram(programs[0]));
}

TEST_F(programs, switch_waits_for_a_kernel_and_keeps_a_mapping)
{
	cl_program other = rig_program(0, "vector_add-2");
	struct lane *lane = self->lane;
	struct buffer *open = buffer_new(lane, 0, BUFFER_SIZE);
	void *mapped = MAKE(clEnqueueMapBuffer, lane->queue, open->mem, CL_TRUE, CL_MAP_WRITE, 0,
			    KIB, 0, NULL, NULL);
	uint64_t loads;

	set_knob(0, "kernel_stall", 1);
	lane_add(lane, self->a, self->a, NULL);
	await_knob(0, "kernel_held");
	loads = knob(0, "pr_count");
	lane_use(self->second, other);
	lane_add(self->second, self->b, self->b, NULL);
	GIVES(loads, knob(0, "pr_count"));
	set_knob(0, "kernel_stall", 0);
	lane_finish(self->second);
	GIVES(loads + 1, knob(0, "pr_count"));
	memset(mapped, 1, KIB);
	memset(open->shadow, 1, KIB);
	OK(clEnqueueUnmapMemObject(lane->queue, open->mem, mapped, 0, NULL, NULL));
	buffer_free(lane, open);
	OK(clReleaseProgram(other));
}

TEST_F(programs, switch_keeps_usm)
{
	struct lane *lane = self->lane;
	const unsigned char *data = lane_bytes(lane, BUFFER_SIZE);
	clEnqueueMemcpyINTEL_fn copy;
	cl_program other;
	uint64_t loads;
	void *usm;

	SKIP_FOR(GAP_USM);
	copy = EXTENSION(clEnqueueMemcpyINTEL);
	other = rig_program(0, "vector_add-2");
	usm = MAKE(EXTENSION(clDeviceMemAllocINTEL), rig.context, rig.device[0], NULL, BUFFER_SIZE,
		   0);
	OK(copy(lane->queue, CL_TRUE, usm, data, BUFFER_SIZE, 0, NULL, NULL));
	lane_add(self->second, self->b, self->b, NULL);
	lane_finish(self->second);
	loads = knob(0, "pr_count");
	lane_use(self->second, other);
	lane_add(self->second, self->b, self->b, NULL);
	lane_finish(self->second);
	GIVES(loads + 1, knob(0, "pr_count"));
	OK(copy(lane->queue, CL_TRUE, lane_expect(lane, data, BUFFER_SIZE, "USM"), usm, BUFFER_SIZE,
		0, NULL, NULL));
	OK(EXTENSION(clMemFreeINTEL)(rig.context, usm));
	OK(clReleaseProgram(other));
}

TEST_F(programs, reset_ends_a_kernel_that_hangs)
{
	cl_int (*reset)(cl_context, cl_uint, const cl_device_id *) =
		rig_extension("clResetKernelsIntelFPGA");
	struct lane *lane = lane_new(0, 3);
	cl_event launch;

	set_knob(0, "kernel_stall", 1);
	lane_add(lane, self->a, self->b, &launch);
	await_knob(0, "kernel_held");
	OK(reset(rig.context, 1, rig.device));
	set_knob(0, "kernel_stall", 0);
	lane_finish(lane);
	GIVES(-1, INFO(cl_int, clGetEventInfo, launch, CL_EVENT_COMMAND_EXECUTION_STATUS));
	OK(clReleaseEvent(launch));
	lane_add(self->second, self->a, self->b, NULL);
	lane_finish(self->second);
	lane_free(lane);
}

TEST(contexts_follow_and_overlap_each_other)
{
	struct rig first;

	for (int round = 0; round < 2; round++) {
		rig_open(0, 1);
		first = rig;
		rig.context = MAKE(clCreateContextFromType, NULL, CL_DEVICE_TYPE_ALL, NULL, NULL);
		rig.program[0] = rig_program(0, "vector_add-2");
		GIVES(BOARDS, INFO(cl_uint, clGetContextInfo, rig.context, CL_CONTEXT_NUM_DEVICES));
		add_once(0);
		OK(clReleaseProgram(rig.program[0]) ?: clReleaseContext(rig.context));
		rig = first;
		add_once(0);
		rig_close();
	}
}

/* The runtime reads the MMD's version as a number of the program's locale. */
TEST(images_are_loaded_where_the_decimal_point_is_a_comma)
{
	uint64_t loads;

	OK(setenv("LOCPATH", getenv("SUITE_LOCALES") ?: "", 1));
	if (!setlocale(LC_NUMERIC, "de_DE"))
		SKIP(return, "localedef has no source for de_DE");
	ASSERT_STREQ(",", localeconv()->decimal_point);
	rig_open(0, 1);
	add_once(0);
	loads = knob(0, "pr_count");
	OK(clReleaseProgram(rig.program[0]));
	rig.program[0] = rig_program(0, "vector_add-2");
	add_once(0);
	GIVES(loads + 1, knob(0, "pr_count"));
	rig_close();
}

TEST_HARNESS_MAIN
