// SPDX-License-Identifier: MIT
/*
 * Kernels whose registers lie in different segments. Most runtimes move the window onto them from
 * their interrupt handler too, and take no lock for that.
 */
#include "tests/mmd/opencl/suite/fixture.h"

#include <pthread.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#define LAUNCHES 300
#define PAUSE_US 30

/* It replaces the C library's, so that other threads get a turn after each register access. */
__attribute__((visibility("default"))) int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;
	int result, cause;

	va_start(arguments, request);
	result = (int)syscall(SYS_ioctl, fd, request, va_arg(arguments, void *));
	cause = errno;
	va_end(arguments);
	usleep(PAUSE_US);
	errno = cause;
	return result;
}

struct launcher {
	const char *name;
	cl_uint wait_us;
	cl_command_queue queue;
	cl_kernel kernel;
	cl_mem total;
};

static void prepare(struct launcher *l)
{
	const cl_uint zero = 0;

	l->queue = MAKE(clCreateCommandQueue, rig.context, rig.device[0], 0);
	l->kernel = MAKE(clCreateKernel, rig.program[0], l->name);
	l->total = MAKE(clCreateBuffer, rig.context, 0, sizeof(zero), NULL);
	OK(clEnqueueWriteBuffer(l->queue, l->total, CL_TRUE, 0, sizeof(zero), &zero, 0, NULL,
				NULL));
	OK(clSetKernelArg(l->kernel, 0, sizeof(cl_mem), &l->total));
}

/* The waits vary, so that one kernel ends at every point of the other's launch. */
static void launch(struct launcher *l, cl_uint amount)
{
	const cl_uint wait_us = amount % 16 * l->wait_us;

	OK(clSetKernelArg(l->kernel, 1, sizeof(amount), &amount));
	OK(clSetKernelArg(l->kernel, 2, sizeof(wait_us), &wait_us));
	OK(clEnqueueTask(l->queue, l->kernel, 0, NULL, NULL));
}

static void *launch_all(void *launcher)
{
	for (cl_uint amount = 1; amount <= LAUNCHES; amount++) {
		launch(launcher, amount);
		OK(clFinish(((struct launcher *)launcher)->queue));
	}
	return NULL;
}

FIXTURE(window)
{
	struct launcher first, last;
};

FIXTURE_SETUP(window)
{
	rig_claim(0, 1);
	rig.program[0] = rig_program(0, "forty");
	self->first = (struct launcher){ .name = "add_0", .wait_us = 170 };
	self->last = (struct launcher){ .name = "add_39", .wait_us = 230 };
	prepare(&self->first);
	prepare(&self->last);
}

static void check_and_release(struct launcher *l)
{
	cl_uint total;

	OK(clEnqueueReadBuffer(l->queue, l->total, CL_TRUE, 0, sizeof(total), &total, 0, NULL,
			       NULL));
	GIVES(LAUNCHES * (LAUNCHES + 1) / 2, total);
	OK(clReleaseKernel(l->kernel));
	OK(clReleaseMemObject(l->total));
	OK(clReleaseCommandQueue(l->queue));
}

FIXTURE_TEARDOWN(window)
{
	check_and_release(&self->first);
	check_and_release(&self->last);
	rig_close();
}

TEST_F_TIMEOUT(window, one_thread_launches_the_first_and_the_last_kernel, 60)
{
	for (cl_uint amount = 1; amount <= LAUNCHES; amount++) {
		launch(&self->first, amount);
		launch(&self->last, amount);
	}
}

TEST_F_TIMEOUT(window, two_threads_launch_one_each, 60)
{
	pthread_t thread;

	OK(pthread_create(&thread, NULL, launch_all, &self->first));
	launch_all(&self->last);
	OK(pthread_join(thread, NULL));
}

TEST_HARNESS_MAIN
