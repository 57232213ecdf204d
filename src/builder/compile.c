// Does a build, and all that the driver would put off, so that R's process has only to load it.
//
// Most drivers finish their work in clBuildProgram(), and give a binary. PoCL makes machine code at
// a kernel's first launch, for that size of work-group, and leaves it in its cache.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "builder/builder.h"

static Reply *new_reply(Outcome outcome, const char *text, size_t binary_bytes) {
  size_t text_bytes = strlen(text) + 1, bytes = sizeof(Reply) + text_bytes + binary_bytes;
  Reply *reply = allocate(bytes);
  if (!reply) _exit(EXIT_FAILURE);
  *reply = (Reply){.bytes = bytes, .outcome = outcome, .binary_bytes = binary_bytes};
  memcpy(reply->text, text, text_bytes);
  return reply;
}

Reply *failure(void) { return new_reply(OUTCOME_FAILED, device_fault(), 0); }

static bool ask_of(const Program *program, cl_program_info what, size_t bytes, void *answer) {
  return succeeded(clGetProgramInfo(program->handle, what, bytes, answer, NULL),
                   "give a program's binary");
}

static Reply *with_binary(const Program *program, const char *description) {
  size_t bytes;
  if (!ask_of(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes)) return failure();
  Reply *reply = new_reply(OUTCOME_BUILT, description, bytes);
  char *binary = binary_of(reply);
  if (ask_of(program, CL_PROGRAM_BINARIES, sizeof binary, &binary)) return reply;
  free(reply);
  return failure();
}

static bool await_launch(Device *device) {
  LaunchState state = LAUNCH_RUNNING;
  while (state == LAUNCH_RUNNING) state = device_wait(device, 100);
  device->doubts_cache |= state == LAUNCH_FAILED;
  return state == LAUNCH_FINISHED;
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
  bool ran = memory && kernel_launch(kernel, arguments, count, order->range) &&
             await_launch(program->device);
  memory_release(memory);
  free(zeros);
  return ran;
}

// Whether this process has a file mapped whose path holds this, as far as the system tells.
static bool has_loaded(const char *part) {
  FILE *maps = fopen("/proc/self/maps", "r");
  if (!maps) return true;
  bool is_found = false;
  for (char line[2 * PATH_BYTES]; !is_found && fgets(line, sizeof line, maps);)
    is_found = strstr(line, part);
  fclose(maps);
  return is_found;
}

// A user's kernel cannot be launched without its data. But when PoCL is asked for a binary, it
// makes and loads the code for a launch that is named in a variable, which PoCL 3 reads only once.
// If that code fails to load, PoCL 7 says nothing, and would run any other of the same name.
static bool compile_for_launch(const Program *program, const Order *order) {
  char launch[64], folder[sizeof launch + NAME_BYTES + 3];
  size_t bytes;
  snprintf(launch, sizeof launch, "%zu-1-1-goffs0%s", order->range.group[0],
           order->range.items[0] < LARGE_GRID ? "-smallgrid" : "");
  snprintf(folder, sizeof folder, "/%s/%s/", order->kernel, launch);
  setenv("POCL_BINARY_SPECIALIZE_WG", launch, true);
  if (!ask_of(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes)) return false;
  program->device->doubts_cache |= !has_loaded(folder);
  return true;
}

static bool fill_cache(Program *program, const Order *order) {
  if (order->kind == SOURCE_OURS) return launch_idly(program, order);
  return order->range.items[0] == 0 || compile_for_launch(program, order);
}

static Reply *finish(Program *program, const Order *order) {
  const char *description = order->kind == SOURCE_USERS ? program_description(program) : "";
  if (!description) return failure();
  if (!program->device->info.compiles_at_launch) return with_binary(program, description);
  return fill_cache(program, order) ? new_reply(OUTCOME_BUILT, description, 0) : failure();
}

static Reply *build(Device *device, const Request *request) {
  const Order *order = &request->order;
  if (order->calibrates) calibrate(order->device);
  if (order->kind == SOURCE_NONE) return new_reply(OUTCOME_BUILT, "", 0);
  if (*request->folder && chdir(request->folder) != 0) return new_reply(OUTCOME_LEFT_TO_R, "", 0);
  Program *program = program_build(device, order->kind, request->source);
  Reply *reply = program ? finish(program, order) : failure();
  program_release(program);
  return reply;
}

Reply *fulfil(const Request *request) {
  Device *device = device_at(request->order.device);
  if (!device) return failure();
  if (!device_open(request->order.device))
    return device->info.kind == DEVICE_CPU ? failure() : new_reply(OUTCOME_LEFT_TO_R, "", 0);
  device->doubts_cache = false;
  Reply *reply = probe(device) ? build(device, request) : failure();
  reply->shares_memory = device->shares_memory;
  reply->doubts_cache = device->doubts_cache;
  return reply;
}
