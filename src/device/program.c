// Builds OpenCL C source for a device, and hands out the kernels of the result.
#include <stdlib.h>
#include <string.h>

#include "device/driver.h"

// No fast-math, so that arithmetic is R's. Without -w a driver prints to R's console.
#define BUILD_OPTIONS "-cl-std=CL1.2 -w"

// Defining the guard of clang's opencl-c.h takes a build of a small kernel from 160 ms to 40, and a
// load from the cache from 30 ms to 10. Our source then declares what it calls (builtins.cl).
// Before PoCL 3 that header also held the types. PoCL divides floats exactly without being asked.
static const char *options_for(const Device *device, SourceKind kind) {
  const DeviceInfo *info = &device->info;
  if (kind == SOURCE_USERS) return BUILD_OPTIONS " -cl-kernel-arg-info";
  if (info->compiles_at_launch)
    return strtol(info->driver, NULL, 10) >= 3 ? BUILD_OPTIONS " -D_OPENCL_H_ -DSKIPS_HEADER"
                                               : BUILD_OPTIONS;
  return info->divides_floats_exactly ? BUILD_OPTIONS " -cl-fp32-correctly-rounded-divide-sqrt"
                                      : BUILD_OPTIONS;
}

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

static bool has_no_kernels(const Program *program) {
  size_t count;
  return !clGetProgramInfo(program->handle, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL) &&
         count == 0;
}

static bool compile(Program *program, SourceKind kind) {
  Device *device = program->device;
  save_signal_handlers();
  cl_int status =
      clBuildProgram(program->handle, 1, &device->id, options_for(device, kind), NULL, NULL);
  restore_signal_handlers();
  if (status == CL_SUCCESS) {
    device->doubts_cache |= has_no_kernels(program);
    return true;
  }
  char *log = build_log(program);
  succeeded_on(device, status, "build a program");
  if (log && *log) fault_append_line(log);
  free(log);
  return false;
}

static Program *new_program(Device *device) {
  Program *program =
      require_own_process() && require_linker(device) ? allocate(sizeof *program) : NULL;
  if (program) *program = (Program){.device = device, .resets = device->resets};
  return program;
}

// `status` is that of creating it.
static Program *built(Program *program, SourceKind kind, cl_int status) {
  if (succeeded_on(program->device, status, "load a program") && compile(program, kind))
    return program;
  program_release(program);
  return NULL;
}

Program *program_build(Device *device, SourceKind kind, const char *source) {
  Program *program = new_program(device);
  if (!program) return NULL;
  cl_int status;
  program->handle = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
  return built(program, kind, status);
}

Program *program_load(Device *device, SourceKind kind, const char *binary, size_t bytes) {
  Program *program = new_program(device);
  if (!program) return NULL;
  cl_int status;
  program->handle = clCreateProgramWithBinary(device->context, 1, &device->id, &bytes,
                                              (const unsigned char **)&binary, NULL, &status);
  return built(program, kind, status);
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
