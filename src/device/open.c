// Sets a device up on its first use: a context and a queue.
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

static bool set_up(Device *device) {
  device->bell = (Bell){.lock = PTHREAD_MUTEX_INITIALIZER, .rung = PTHREAD_COND_INITIALIZER};
  driver_setup_begin();
  bool is_set_up = create_queue(device);
  driver_setup_end();
  if (is_set_up) return true;
  if (device->context) clReleaseContext(device->context);
  device->queue = NULL;
  device->context = NULL;
  return false;
}

Device *device_open(int index) {
  Device *device = require_own_process() ? device_at(index) : NULL;
  return device && (device->queue || set_up(device)) ? device : NULL;
}

bool device_shares_memory(const Device *device) { return device->shares_memory; }
