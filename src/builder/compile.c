// Does a build, and all that the driver would put off, so that R's process has only to load it.
//
// Most drivers finish their work in clBuildProgram(), and give a binary. PoCL makes machine code at
// a kernel's first launch, for that size of work-group, and leaves it in its cache.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "builder/builder.h"

static Reply *new_reply(Outcome outcome, size_t contents_bytes) {
  Reply *reply = allocate(sizeof *reply + contents_bytes);
  if (!reply) _exit(EXIT_FAILURE);
  reply->bytes = sizeof *reply + contents_bytes;
  reply->outcome = outcome;
  return reply;
}

Reply *failure(void) {
  size_t bytes = strlen(device_fault()) + 1;
  Reply *reply = new_reply(OUTCOME_FAILED, bytes);
  memcpy(reply->contents, device_fault(), bytes);
  return reply;
}

static bool ask_of(const Program *program, cl_program_info what, size_t bytes, void *answer) {
  return succeeded(clGetProgramInfo(program->handle, what, bytes, answer, NULL),
                   "give a program's binary");
}

static Reply *with_binary(const Program *program) {
  size_t bytes;
  if (!ask_of(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes)) return failure();
  Reply *reply = new_reply(OUTCOME_BUILT, bytes);
  char *binary = reply->contents;
  if (ask_of(program, CL_PROGRAM_BINARIES, sizeof binary, &binary)) return reply;
  free(reply);
  return failure();
}

// A frame of zeros gives one of our kernels no iterations.
static bool launch_idly(Program *program, const Order *order) {
  enum { LEAST_BYTES = 1024 };
  Kernel *kernel = program_kernel(program, order->kernel);
  int count = kernel ? kernel_parameter_count(kernel) : -1;
  if (count < 1) return false;
  size_t bytes = order->frame_bytes + LEAST_BYTES;
  void *zeros = allocate(bytes);
  Memory *memory = zeros ? memory_wrap(program->device, zeros, bytes) : NULL;
  KernelArgument arguments[count];
  for (int i = 0; i < count; i++) arguments[i] = (KernelArgument){.memory = memory};
  if (order->is_frame_an_argument)
    arguments[0] = (KernelArgument){.value = zeros, .bytes = order->frame_bytes};
  bool ran = memory && kernel_launch(kernel, arguments, count, order->items, order->group) &&
             succeeded(clFinish(program->device->queue), "finish a kernel");
  memory_release(memory);
  free(zeros);
  return ran;
}

// A user's kernel cannot be launched without its data. But PoCL makes the code for a launch that is
// named in this variable when it is asked for a binary.
static bool compile_for_launch(const Program *program, const Order *order) {
  char launch[64];
  size_t bytes;
  snprintf(launch, sizeof launch, "%zu-1-1-goffs0%s", order->group,
           order->items < LARGE_GRID ? "-smallgrid" : "");
  setenv("POCL_BINARY_SPECIALIZE_WG", launch, true);
  return ask_of(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes);
}

static bool fill_cache(Program *program, const Order *order) {
  if (order->kind == SOURCE_OURS) return launch_idly(program, order);
  return order->items == 0 || compile_for_launch(program, order);
}

// A card's binary need not describe a user's parameters, so R's process builds that source again.
static Reply *finish(Program *program, const Order *order) {
  const DeviceInfo *info = &program->device->info;
  if (info->compiles_at_launch)
    return fill_cache(program, order) ? new_reply(OUTCOME_BUILT, 0) : failure();
  return order->kind == SOURCE_USERS && info->kind != DEVICE_CPU ? new_reply(OUTCOME_BUILT, 0)
                                                                 : with_binary(program);
}

static Reply *build(Device *device, const Request *request) {
  const Order *order = &request->order;
  if (order->kind == SOURCE_NONE) return new_reply(OUTCOME_BUILT, 0);
  if (*request->folder && chdir(request->folder) != 0) return new_reply(OUTCOME_LEFT_TO_R, 0);
  Program *program = program_build(device, order->kind, request->source);
  Reply *reply = program ? finish(program, order) : failure();
  program_release(program);
  return reply;
}

Reply *fulfil(const Request *request) {
  Device *device = device_at(request->order.device);
  if (!device) return failure();
  if (!device_open(request->order.device))
    return device->info.kind == DEVICE_CPU ? failure() : new_reply(OUTCOME_LEFT_TO_R, 0);
  device->has_built_nothing = false;
  Reply *reply = probe(device) ? build(device, request) : failure();
  reply->shares_memory = device->shares_memory;
  reply->doubts_cache = device->has_built_nothing;
  return reply;
}
