// Buffers on a device, and blocking copies to and from them.
//
// Drivers disagree about zero bytes, so an empty buffer or copy never reaches one. A GPU allocates
// lazily: running out of memory may show only at the first copy or launch.
#include <stdlib.h>

#include "device/driver.h"

Traffic traffic;

static bool require_fit(const Device *device, size_t bytes) {
  const double megabyte = 1024 * 1024;
  return bytes <= device->info.largest_buffer ||
         fault_set("An array of %.0f MB is larger than the %.0f MB that \"%s\" can hold in one "
                   "buffer. Work on the data in pieces, or choose a device with more memory.",
                   (double)bytes / megabyte, (double)device->info.largest_buffer / megabyte,
                   device->info.name);
}

static Memory *create(Device *device, cl_mem_flags flags, void *host, size_t bytes) {
  if (!require_own_process() || !require_fit(device, bytes)) return NULL;
  Memory *memory = allocate(sizeof *memory);
  if (!memory) return NULL;
  memory->device = device;
  cl_int status = CL_SUCCESS;
  if (bytes > 0) memory->handle = clCreateBuffer(device->context, flags, bytes, host, &status);
  if (succeeded(status, "allocate a buffer")) return memory;
  free(memory);
  return NULL;
}

Memory *memory_new(Device *device, size_t bytes) {
  return create(device, CL_MEM_READ_WRITE, NULL, bytes);
}

Memory *memory_wrap(Device *device, void *host, size_t bytes) {
  return create(device, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, host, bytes);
}

bool memory_write(Memory *memory, size_t offset, size_t bytes, const void *from) {
  traffic.bytes_written += (double)bytes;
  if (bytes == 0) return true;
  return require_own_process() &&
         succeeded(clEnqueueWriteBuffer(memory->device->queue, memory->handle, CL_TRUE, offset,
                                        bytes, from, 0, NULL, NULL),
                   "copy data to the device");
}

bool memory_read(Memory *memory, size_t offset, size_t bytes, void *to) {
  traffic.bytes_read += (double)bytes;
  if (bytes == 0) return true;
  return require_own_process() &&
         succeeded(clEnqueueReadBuffer(memory->device->queue, memory->handle, CL_TRUE, offset,
                                       bytes, to, 0, NULL, NULL),
                   "copy data from the device");
}

void memory_release(Memory *memory) {
  if (!memory || in_forked_child()) return;
  if (memory->handle) clReleaseMemObject(memory->handle);
  free(memory);
}
