// What a built program says of its kernels and their parameters.
#include <stdio.h>
#include <string.h>

#include "device/driver.h"

static const char action[] = "describe a kernel";

static char description[1 << 18];

static bool add_word(const char *word, char end) {
  size_t used = strlen(description), room = sizeof description - used;
  return (size_t)snprintf(description + used, room, "%s%c", word, end) < room ||
         fault_set("The program has too many kernels.");
}

int kernel_parameter_count(const Kernel *kernel) {
  cl_uint count;
  cl_int status = clGetKernelInfo(kernel->handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  return succeeded(status, action) ? (int)count : -1;
}

static bool ask(const Kernel *kernel, int position, cl_kernel_arg_info what, size_t bytes,
                void *answer) {
  return succeeded(clGetKernelArgInfo(kernel->handle, (cl_uint)position, what, bytes, answer, NULL),
                   action);
}

static bool add_parameter(const Kernel *kernel, int position) {
  char name[NAME_BYTES], type[NAME_BYTES];
  cl_kernel_arg_address_qualifier space;
  cl_kernel_arg_type_qualifier qualifiers;
  if (!ask(kernel, position, CL_KERNEL_ARG_NAME, sizeof name, name) ||
      !ask(kernel, position, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type) ||
      !ask(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space) ||
      !ask(kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers))
    return false;
  bool is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST;
  const char *access = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? "private"
                       : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? "local"
                       : is_const                             ? "read-only"
                                                              : "writable";
  return add_word(name, '\t') && add_word(type, '\t') && add_word(access, '\t');
}

static bool add_kernel(Program *program, const char *name) {
  const Kernel *kernel = program_kernel(program, name);
  int count = kernel ? kernel_parameter_count(kernel) : -1;
  bool is_added = count >= 0 && add_word(name, '\t');
  for (int i = 0; is_added && i < count; i++) is_added = add_parameter(kernel, i);
  return is_added && add_word("", '\n');
}

const char *program_description(Program *program) {
  char names[1 << 14] = "";
  if (!succeeded(
          clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL),
          action))
    return NULL;
  *description = '\0';
  for (char *name = names, *end; *name; name = end) {
    end = name + strcspn(name, ";");
    if (*end) *end++ = '\0';
    if (!add_kernel(program, name)) return NULL;
  }
  return description;
}

static bool ask_of_group(const Kernel *kernel, cl_kernel_work_group_info what, size_t bytes,
                         void *answer) {
  return succeeded(
      clGetKernelWorkGroupInfo(kernel->handle, kernel->device->id, what, bytes, answer, NULL),
      action);
}

bool kernel_limits(const Kernel *kernel, KernelLimits *limits) {
  cl_ulong needed, room;
  size_t group, required[3];
  if (!ask_of_group(kernel, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed, &needed) ||
      !ask_of_group(kernel, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group) ||
      !ask_of_group(kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required) ||
      !succeeded(
          clGetDeviceInfo(kernel->device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, NULL),
          action))
    return false;
  *limits = (KernelLimits){needed, room, group, required[0]};
  return true;
}
