// Sets a device up on its first use: a context, a queue, and a probe kernel.
//
// A driver can report success and run nothing, so only the probe's result proves that the device
// works. A failure may pass, so it is not kept; the caller decides how soon to try again.
#include <stdalign.h>

#include "device/driver.h"

static const char probe_source[] = "kernel void probe(global int *x) { x[0] += x[1]; }\n";

static bool create_queue(Device *device) {
  cl_int status;
  device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
  if (!succeeded(status, "create a context")) return false;
  device->queue = clCreateCommandQueue(device->context, device->id, 0, &status);
  return succeeded(status, "create a command queue");
}

// The probe adds x[1] to x[0]. The host changes x[1] after wrapping it and looks at x[0] before
// reading it back, so it finds the new sum only if neither side works on a copy.
static bool run_probe(Device *device, Kernel *kernel) {
  static alignas(16) int cells[4];
  int *x = cells + 2; // no better aligned than an R vector has to be
  x[0] = 1;
  x[1] = 2;
  Memory *memory = memory_wrap(device, x, 2 * sizeof *x);
  x[1] = 4;
  bool ran = memory && kernel_launch(kernel, &(KernelArgument){.memory = memory}, 1, 1, 1) &&
             succeeded(clFinish(device->queue), "run a test kernel");
  device->shares_memory = ran && device->info.kind == DEVICE_CPU && x[0] == 1 + 4;

  int sum = 0;
  ran = ran && memory_read(memory, 0, sizeof sum, &sum);
  memory_release(memory);
  if (!ran) return false;
  return sum == 1 + 2 || sum == 1 + 4 ||
         fault_set("A test kernel gave a wrong result on \"%s\". Reinstall its OpenCL driver, or "
                   "choose another device from gpuDevices().",
                   device->info.name);
}

static bool probe(Device *device) {
  Program *program = program_build(device, probe_source);
  Kernel *kernel = program ? program_kernel(program, "probe") : NULL;
  bool works = kernel && run_probe(device, kernel);
  program_release(program);
  return works;
}

static bool set_up(Device *device) {
  device->bell = (Bell){.lock = PTHREAD_MUTEX_INITIALIZER, .rung = PTHREAD_COND_INITIALIZER};
  driver_setup_begin();
  device->is_set_up = create_queue(device) && probe(device);
  driver_setup_end();
  if (device->is_set_up) return true;
  if (device->queue) clReleaseCommandQueue(device->queue);
  if (device->context) clReleaseContext(device->context);
  device->queue = NULL;
  device->context = NULL;
  return false;
}

Device *device_open(int index) {
  Device *device = device_at(index);
  return device && require_own_process() && (device->is_set_up || set_up(device)) ? device : NULL;
}

bool device_shares_memory(const Device *device) { return device->shares_memory; }
