// SPDX-License-Identifier: MIT
#include "tests/mmd/opencl/suite/steps.h"

#include <string.h>
#include <sys/param.h>

#include "tests/mmd/opencl/suite/gaps.h"

#define MAX_ROWS 8
#define SLICES 2
#define MAX_GAP 100

struct range {
	size_t offset, size;
};

/* Where a region lies in a buffer or in host memory. */
struct layout {
	size_t origin[3], row, slice;
};

/* Short and long ranges are as likely as each other, for they take different ways. */
static struct range some_range(struct lane *lane, size_t room)
{
	size_t size = 1 + lane_below(lane, room >> lane_below(lane, 2) * 6);

	return (struct range){ lane_below(lane, room - size + 1), size };
}

/* The first row and the first slice are left out, so that no origin is 0. */
static struct layout some_layout(struct lane *lane, const size_t region[3])
{
	size_t gap = gap_reason(GAP_UNEQUAL_PITCHES) ? MAX_GAP : 1 + lane_below(lane, MAX_GAP);
	size_t row = region[0] + gap;

	return (struct layout){ { lane_below(lane, gap), 1, 1 }, row, (region[1] + 1) * row };
}

static size_t extent(const struct layout *layout)
{
	return (SLICES + 1) * layout->slice;
}

static size_t rows_in(size_t size, size_t width)
{
	return MIN(size / (SLICES + 1) / (width + MAX_GAP) - 1, MAX_ROWS);
}

static size_t some_width(struct lane *lane, size_t size)
{
	return some_range(lane, size / (SLICES + 1) / 2 - MAX_GAP).size;
}

static size_t row_offset(const struct layout *layout, size_t y, size_t z)
{
	return layout->origin[0] + (layout->origin[1] + y) * layout->row +
	       (layout->origin[2] + z) * layout->slice;
}

static void copy_rows(const unsigned char *from, const struct layout *source, unsigned char *to,
		      const struct layout *target, const size_t region[3])
{
	for (size_t z = 0; z < region[2]; z++)
		for (size_t y = 0; y < region[1]; y++)
			memcpy(to + row_offset(target, y, z), from + row_offset(source, y, z),
			       region[0]);
}

/* Blocks, and then spoils the source, as a caller may. */
void write_rect(struct lane *lane, struct buffer *to, size_t width)
{
	const size_t region[] = { width, rows_in(to->size, width), SLICES };
	const struct layout board = some_layout(lane, region), host = some_layout(lane, region);
	unsigned char *data = lane_bytes(lane, extent(&host));

	copy_rows(data, &host, to->shadow, &board, region);
	OK(clEnqueueWriteBufferRect(lane->queue, to->mem, CL_TRUE, board.origin, host.origin,
				    region, board.row, board.slice, host.row, host.slice, data, 0,
				    NULL, NULL));
	memset(data, 0, extent(&host));
}

void read_rect(struct lane *lane, const struct buffer *from, size_t width)
{
	const size_t region[] = { width, rows_in(from->size, width), SLICES };
	const struct layout board = some_layout(lane, region), host = some_layout(lane, region);
	unsigned char *wanted = lane_bytes(lane, extent(&host));
	unsigned char *room = memcpy(lane_bytes(lane, extent(&host)), wanted, extent(&host));

	copy_rows(from->shadow, &board, wanted, &host, region);
	OK(clEnqueueReadBufferRect(lane->queue, from->mem, CL_TRUE, board.origin, host.origin,
				   region, board.row, board.slice, host.row, host.slice, room, 0,
				   NULL, NULL));
	require_same(wanted, room, extent(&host), "read of a rectangle");
}

void copy_rect(struct lane *lane, const struct buffer *from, struct buffer *to, size_t width)
{
	const size_t region[] = { width, rows_in(MIN(from->size, to->size), width), SLICES };
	const struct layout source = some_layout(lane, region), target = some_layout(lane, region);

	copy_rows(from->shadow, &source, to->shadow, &target, region);
	OK(clEnqueueCopyBufferRect(lane->queue, from->mem, to->mem, source.origin, target.origin,
				   region, source.row, source.slice, target.row, target.slice, 0,
				   NULL, NULL));
}

void map_range(struct lane *lane, struct buffer *buffer, cl_map_flags flags, size_t offset,
	       size_t size)
{
	unsigned char *mapped = MAKE(clEnqueueMapBuffer, lane->queue, buffer->mem, CL_TRUE, flags,
				     offset, size, 0, NULL, NULL);

	if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
		require_same(buffer->shadow + offset, mapped, size, "map");
	if (flags != CL_MAP_READ)
		memcpy(buffer->shadow + offset, memcpy(mapped, lane_bytes(lane, size), size), size);
	OK(clEnqueueUnmapMemObject(lane->queue, buffer->mem, mapped, 0, NULL, NULL));
}

#define STEP(name)                                                 \
	static void name(struct lane *lane, struct buffer *buffer, \
			 struct buffer *other __attribute__((unused)))

STEP(write_some)
{
	struct range range = some_range(lane, buffer->size);

	lane_write(lane, buffer, range.offset, range.size, NULL);
}

STEP(read_some)
{
	struct range range = some_range(lane, buffer->size);

	lane_read(lane, buffer, range.offset, range.size, NULL);
}

void fill_range(struct lane *lane, struct buffer *buffer, size_t unit)
{
	const struct range units = some_range(lane, buffer->size / unit);
	const unsigned char *pattern = lane_bytes(lane, unit);

	for (size_t i = 0; i < units.size; i++)
		memcpy(buffer->shadow + (units.offset + i) * unit, pattern, unit);
	OK(clEnqueueFillBuffer(lane->queue, buffer->mem, pattern, unit, units.offset * unit,
			       units.size * unit, 0, NULL, NULL));
}

STEP(fill_some)
{
	if (!gap_reason(GAP_WAITING_FILL))
		fill_range(lane, buffer, (size_t)1 << lane_below(lane, 8));
}

STEP(copy_out)
{
	struct range range = some_range(lane, MIN(buffer->size, other->size));

	lane_copy(lane, buffer, range.offset, other, lane_below(lane, other->size - range.size + 1),
		  range.size);
}

STEP(copy_in)
{
	copy_out(lane, other, buffer);
}

STEP(copy_within)
{
	struct range range = some_range(lane, buffer->size / 2);

	if (gap_reason(GAP_COPY_WITHIN))
		return;
	lane_copy(lane, buffer, range.offset, buffer, buffer->size - range.size, range.size);
}

STEP(write_rows)
{
	write_rect(lane, buffer, some_width(lane, buffer->size));
}

STEP(read_rows)
{
	read_rect(lane, buffer, some_width(lane, buffer->size));
}

STEP(copy_rows_in)
{
	copy_rect(lane, other, buffer, some_width(lane, MIN(buffer->size, other->size)));
}

STEP(map_to_read)
{
	struct range range = some_range(lane, buffer->size);

	map_range(lane, buffer, CL_MAP_READ, range.offset, range.size);
}

STEP(map_to_write)
{
	struct range range = some_range(lane, buffer->size);

	map_range(lane, buffer, CL_MAP_READ | CL_MAP_WRITE, range.offset, range.size);
}

/* All of it: after such a map of a part, the runtime overwrites the rest with stale bytes. */
STEP(map_to_replace)
{
	map_range(lane, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, buffer->size);
}

STEP(migrate)
{
	OK(clEnqueueMigrateMemObjects(lane->queue, 1, &buffer->mem,
				      lane_below(lane, 2) ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 0, NULL,
				      NULL));
}

STEP(add_from)
{
	lane_add(lane, buffer, other, NULL);
}

STEP(add_to)
{
	if (INFO(cl_mem_flags, clGetMemObjectInfo, buffer->mem, CL_MEM_FLAGS) & CL_MEM_READ_ONLY)
		add_from(lane, buffer, other);
	else
		lane_add(lane, other, buffer, NULL);
}

step_fn *const steps[STEP_COUNT] = {
	write_some,   read_some,      fill_some, copy_out,     copy_in,
	copy_within,  write_rows,     read_rows, copy_rows_in, map_to_read,
	map_to_write, map_to_replace, migrate,	 add_from,     add_to,
};

void random_step(struct lane *lane, struct buffer *const *buffers, size_t count)
{
	size_t one = lane_below(lane, count),
	       other = (one + 1 + lane_below(lane, count - 1)) % count;

	steps[lane_below(lane, STEP_COUNT)](lane, buffers[one], buffers[other]);
}

void add_once(unsigned int board)
{
	struct lane *lane = lane_new(board, 1);
	struct buffer *buffer = buffer_new(lane, 0, ADDEND_SIZE);

	lane_add(lane, buffer, buffer, NULL);
	buffer_free(lane, buffer);
	lane_free(lane);
}
