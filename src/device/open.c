// Sets a device up, with a context and a queue, on its first use and again after a reset.
//
// A failure may pass, so it is not kept; the caller decides how soon to try again.
#include "device/driver.h"

static bool create_queue(Device *device) {
  cl_int status;
  device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
  if (!succeeded(status, "create a context")) return false;
  device->queue = clCreateCommandQueue(device->context, device->id, 0, &status);
  return succeeded(status, "create a command queue");
}

static void close_device(Device *device) {
  shrink_pool(device, 0);
  if (device->last_launch) clReleaseEvent(device->last_launch);
  if (device->queue) clReleaseCommandQueue(device->queue);
  if (device->context) clReleaseContext(device->context);
  device->last_launch = NULL;
  device->queue = NULL;
  device->context = NULL;
  device->bytes_in_use = 0;
}

static bool set_up(Device *device) {
  if (!device->resets) // after one, a late callback may be ringing it
    device->bell = (Bell){.lock = PTHREAD_MUTEX_INITIALIZER, .rung = PTHREAD_COND_INITIALIZER};
  driver_setup_begin();
  bool is_set_up = create_queue(device);
  driver_setup_end();
  if (!is_set_up) close_device(device);
  return is_set_up;
}

bool succeeded_on(Device *device, cl_int status, const char *action) {
  device->has_failed |= status != CL_SUCCESS && device->info.kind != DEVICE_CPU;
  return succeeded(status, action);
}

// OpenCL has no status for a lost context, and each vendor gives another. So one word is copied.
static bool context_works(const Device *device) {
  const cl_int word = 0;
  cl_int status;
  cl_mem cell = clCreateBuffer(device->context, CL_MEM_READ_WRITE, sizeof word, NULL, &status);
  if (status != CL_SUCCESS) return status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  status = clEnqueueWriteBuffer(device->queue, cell, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL);
  clReleaseMemObject(cell);
  return status == CL_SUCCESS || status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

int device_resets(Device *device) {
  if (!device->has_failed || in_forked_child()) return device->resets;
  device->has_failed = false;
  shrink_pool(device, 0); // it may have lacked memory, and a buffer that failed is of no use
  if (!device->queue || context_works(device)) return device->resets;
  close_device(device);
  return ++device->resets;
}

Device *device_open(int index) {
  Device *device = require_own_process() ? device_at(index) : NULL;
  if (!device) return NULL;
  device_resets(device);
  return device->queue || set_up(device) ? device : NULL;
}

bool device_shares_memory(const Device *device) { return device->shares_memory; }
