// What a built program says of its kernels and their parameters.
#include "device/driver.h"

static const char action[] = "describe a kernel";

bool program_kernel_names(const Program *program, char *names, size_t bytes) {
  return succeeded(clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL),
                   action);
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

bool kernel_parameter(const Kernel *kernel, int position, Parameter *parameter) {
  cl_kernel_arg_address_qualifier space;
  cl_kernel_arg_type_qualifier qualifiers;
  if (!ask(kernel, position, CL_KERNEL_ARG_NAME, NAME_BYTES, parameter->name) ||
      !ask(kernel, position, CL_KERNEL_ARG_TYPE_NAME, NAME_BYTES, parameter->type) ||
      !ask(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space) ||
      !ask(kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers))
    return false;
  bool is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST;
  parameter->space = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? SPACE_PRIVATE
                     : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? SPACE_LOCAL
                     : is_const                             ? SPACE_READ_ONLY
                                                            : SPACE_WRITABLE;
  return true;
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
