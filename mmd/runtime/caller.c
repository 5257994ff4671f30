// SPDX-License-Identifier: MIT
/* Who is calling, and what that means for the process: its lock and its end. */
#include "mmd/runtime/runtime.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "mmd/core/image/container.h"

/* A library or program that has called us. The list only grows, so it needs no lock. */
struct caller {
	const void *base;
	struct runtime runtime;
	struct caller *next;
};

static struct caller *_Atomic callers;

/* dlsym() alone would also find what the object merely links. */
static void *own_symbol(void *object, const Dl_info *place, const char *name)
{
	void *symbol = dlsym(object, name);
	Dl_info found;

	return symbol && dladdr(symbol, &found) && found.dli_fbase == place->dli_fbase ? symbol
										       : NULL;
}

/* The lock is a pair of functions up to 2023.0, which ignore the argument, and then an object. */
static void find_lock(struct runtime *runtime, void *object)
{
	runtime->mutex = dlsym(object, "acl_mutex_wrapper");
	runtime->lock =
		dlsym(object, runtime->mutex ? "_ZN19acl_mutex_wrapper_t4lockEv" : "acl_lock");
	runtime->unlock =
		dlsym(object, runtime->mutex ? "_ZN19acl_mutex_wrapper_t6unlockEv" : "acl_unlock");
}

/* Whoever implements OpenCL is a runtime. It stays loaded, since our threads call into it. */
static struct runtime examine(const Dl_info *place)
{
	void *object = dlopen(place->dli_fname, RTLD_LAZY | RTLD_NOLOAD);
	struct runtime runtime = { 0 };
	struct span file = { 0 };
	struct error ignored;

	runtime.get_event_info = object ? own_symbol(object, place, "clGetEventInfo") : NULL;
	if (runtime.get_event_info) {
		image_map(place->dli_fname, &file, &ignored);
		runtime.faults = runtime_release_faults(file);
		image_unmap(file);
		find_lock(&runtime, object);
	} else if (object) {
		dlclose(object);
	}
	dlerror();
	return runtime;
}

const struct runtime *runtime_at(const void *code)
{
	static const struct runtime program;
	struct caller *caller;
	Dl_info place;

	if (!dladdr(code, &place))
		return &program;
	for (caller = callers; caller; caller = caller->next)
		if (caller->base == place.dli_fbase)
			return &caller->runtime;

	caller = malloc(sizeof(*caller));
	if (!caller)
		return NULL;
	*caller = (struct caller){ place.dli_fbase, examine(&place), callers };
	while (!atomic_compare_exchange_weak(&callers, &caller->next, caller))
		;
	return &caller->runtime;
}

bool runtime_is_present(void)
{
	for (const struct caller *caller = callers; caller; caller = caller->next)
		if (caller->runtime.faults)
			return true;
	return false;
}

/*
 * The handler was written for a signal, which stops the program's thread while it runs. Under the
 * lock that all OpenCL calls hold, our thread excludes them just as well.
 */
bool runtime_needs_lock(const struct runtime *caller)
{
	return caller->faults & RUNTIME_HANDLER_TAKES_NO_LOCK && caller->lock && caller->unlock;
}

/* Not exit(): the program's destructors would wait in the runtime for the work that has failed. */
void runtime_stop_job(const struct runtime *caller)
{
	if (!(caller->faults & RUNTIME_IGNORES_FAILURES))
		return;
	fcloseall();
	_exit(EXIT_FAILURE);
}
