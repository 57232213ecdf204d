// Builds OpenCL C source for a device, and hands out the kernels of the result.
#include <stdlib.h>
#include <string.h>

#include "device/driver.h"

// No fast-math, so that arithmetic is R's. Without -w a driver prints to R's console.
#define BUILD_OPTIONS "-cl-std=CL1.2 -w"

// The caller frees the log. NULL when the driver has none to give.
static char *build_log(const Program *program) {
  cl_device_id id = program->device->id;
  size_t bytes = 0;
  if (clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes))
    return NULL;
  char *log = allocate(bytes + 1);
  if (log && clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL)) {
    free(log);
    return NULL;
  }
  return log;
}

static bool compile(Program *program, const char *source, const char *options) {
  const Device *device = program->device;
  cl_int status;
  program->handle = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
  if (!succeeded(status, "load a program")) return false;
  status = clBuildProgram(program->handle, 1, &device->id, options, NULL, NULL);
  if (status == CL_SUCCESS) return true;
  char *log = build_log(program);
  succeeded(status, "build a program");
  if (log && *log) fault_append_line(log);
  free(log);
  return false;
}

static Program *build(Device *device, const char *source, const char *options) {
  if (!require_own_process() || !require_linker(device)) return NULL;
  Program *program = allocate(sizeof *program);
  if (!program) return NULL;
  program->device = device;
  traffic.builds++;
  if (compile(program, source, options)) return program;
  program_release(program);
  return NULL;
}

Program *program_build(Device *device, const char *source) {
  return build(device, source, BUILD_OPTIONS);
}

Program *program_build_described(Device *device, const char *source) {
  return build(device, source, BUILD_OPTIONS " -cl-kernel-arg-info");
}

static Kernel *add_kernel(Program *program, const char *name) {
  size_t name_bytes = strlen(name) + 1;
  Kernel *kernel = allocate(sizeof *kernel + name_bytes);
  if (!kernel) return NULL;
  cl_int status;
  kernel->handle = clCreateKernel(program->handle, name, &status);
  if (!succeeded(status, "create a kernel")) {
    free(kernel);
    return NULL;
  }
  memcpy(kernel->name, name, name_bytes);
  kernel->device = program->device;
  kernel->next = program->kernels;
  program->kernels = kernel;
  return kernel;
}

Kernel *program_kernel(Program *program, const char *name) {
  if (!require_own_process()) return NULL;
  for (Kernel *kernel = program->kernels; kernel; kernel = kernel->next)
    if (strcmp(kernel->name, name) == 0) return kernel;
  return add_kernel(program, name);
}

// A failed release leaves nothing to be done, and must not replace the fault that led to it.
void program_release(Program *program) {
  if (!program || in_forked_child()) return;
  while (program->kernels) {
    Kernel *kernel = program->kernels;
    program->kernels = kernel->next;
    clReleaseKernel(kernel->handle);
    free(kernel);
  }
  if (program->handle) clReleaseProgram(program->handle);
  free(program);
}
