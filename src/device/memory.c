// Buffers on a device, and blocking copies to and from them.
//
// Drivers disagree about zero bytes, so an empty buffer or copy never reaches one. A card allocates
// lazily, so that running out of memory shows only at the first copy or launch, or as paging. Its
// buffers are therefore counted here, and those that are released are pooled for the next call.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "device/driver.h"

Traffic traffic;

static const double MEGABYTE = 1024 * 1024;

static bool is_card(const Device *device) { return device->info.kind != DEVICE_CPU; }

size_t device_room(const Device *device) {
  return is_card(device) ? usable_memory(&device->info) - device->bytes_in_use : SIZE_MAX;
}

static bool require_fit(const Device *device, size_t bytes) {
  if (bytes > device->info.largest_buffer)
    return fault_set("An array of %.0f MB is larger than the %.0f MB that \"%s\" can hold in one "
                     "buffer. Work on the data in pieces, or choose a device with more memory.",
                     (double)bytes / MEGABYTE, (double)device->info.largest_buffer / MEGABYTE,
                     device->info.name);
  return bytes <= device_room(device) ||
         fault_set("\"%s\" has %.0f MB left, and an array needs %.0f MB. Work on the data in "
                   "pieces, or choose a device with more memory.",
                   device->info.name, (double)device_room(device) / MEGABYTE,
                   (double)bytes / MEGABYTE);
}

static void destroy(Memory *memory) {
  if (memory->handle) clReleaseMemObject(memory->handle);
  free(memory);
}

static Memory *take_from_pool(Pool *pool, int at) {
  Memory *memory = pool->at[at];
  pool->bytes -= memory->bytes;
  memmove(&pool->at[at], &pool->at[at + 1], (size_t)(--pool->count - at) * sizeof *pool->at);
  return memory;
}

void shrink_pool(Device *device, size_t bytes) {
  while (device->pool.bytes > bytes) destroy(take_from_pool(&device->pool, 0));
}

// Other programs want the card too, so the pool keeps to a part of it.
static void add_to_pool(Device *device, Memory *memory) {
  enum { POOL_FRACTION = 4 };
  Pool *pool = &device->pool;
  if (pool->count == POOL_SIZE) destroy(take_from_pool(pool, 0));
  pool->at[pool->count++] = memory;
  pool->bytes += memory->bytes;
  shrink_pool(device, device->info.memory_bytes / POOL_FRACTION);
}

// The queue is in order, so a kernel that still has the buffer ends before its next use.
static Memory *reuse(Device *device, size_t bytes) {
  enum { WASTED_FRACTION = 8 };
  for (int i = device->pool.count - 1; i >= 0; i--) {
    size_t size = device->pool.at[i]->bytes;
    if (size >= bytes && size - bytes <= bytes / WASTED_FRACTION)
      return take_from_pool(&device->pool, i);
  }
  return NULL;
}

static Memory *create(Device *device, cl_mem_flags flags, void *host, size_t bytes) {
  Memory *memory = allocate(sizeof *memory);
  if (!memory) return NULL;
  *memory = (Memory){device, device->resets, .bytes = host ? 0 : bytes};
  shrink_pool(device, device_room(device) - bytes);
  cl_int status = CL_SUCCESS;
  if (bytes > 0) memory->handle = clCreateBuffer(device->context, flags, bytes, host, &status);
  if (succeeded_on(device, status, "allocate a buffer")) return memory;
  free(memory);
  return NULL;
}

Memory *memory_new(Device *device, size_t bytes) {
  if (!require_own_process() || !require_fit(device, bytes)) return NULL;
  Memory *memory = reuse(device, bytes);
  if (!memory) memory = create(device, CL_MEM_READ_WRITE, NULL, bytes);
  if (memory) device->bytes_in_use += memory->bytes;
  return memory;
}

Memory *memory_wrap(Device *device, void *host, size_t bytes) {
  if (!require_own_process() || !require_fit(device, bytes)) return NULL;
  return create(device, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, host, bytes);
}

bool memory_is_lost(const Memory *memory) { return memory->resets != memory->device->resets; }

static bool require_contents(const Memory *memory) {
  return require_own_process() &&
         (!memory_is_lost(memory) || fault_set("\"%s\" was reset, and lost the data that it held.",
                                               memory->device->info.name));
}

bool memory_write(Memory *memory, size_t offset, size_t bytes, const void *from) {
  traffic.bytes_written += (double)bytes;
  if (bytes == 0) return true;
  return require_contents(memory) &&
         succeeded_on(memory->device,
                      clEnqueueWriteBuffer(memory->device->queue, memory->handle, CL_TRUE, offset,
                                           bytes, from, 0, NULL, NULL),
                      "copy data to the device");
}

bool memory_read(Memory *memory, size_t offset, size_t bytes, void *to) {
  traffic.bytes_read += (double)bytes;
  if (bytes == 0) return true;
  return require_contents(memory) &&
         succeeded_on(memory->device,
                      clEnqueueReadBuffer(memory->device->queue, memory->handle, CL_TRUE, offset,
                                          bytes, to, 0, NULL, NULL),
                      "copy data from the device");
}

void memory_release(Memory *memory) {
  if (!memory || in_forked_child()) return;
  Device *device = memory->device;
  const bool is_counted = memory->bytes && !memory_is_lost(memory);
  if (is_counted) device->bytes_in_use -= memory->bytes;
  if (is_counted && is_card(device))
    add_to_pool(device, memory);
  else
    destroy(memory);
}
