// The text of the latest failure: what was being done, the driver's status, and what to try.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/driver.h"

#define LESS_DATA "Close other programs that use the device, or choose one with more memory."
#define RESTART "The device may have been reset or be short of memory. If this goes on, restart R."
#define OTHER_DEVICE "Update the OpenCL driver, or choose another device from gpuDevices()."

typedef struct {
  cl_int status;
  const char *name, *remedy;
} Status;

#define STATUS(status, remedy)                                                                     \
  { status, #status, remedy }

// The statuses that the calls in this folder can return.
static const Status statuses[] = {
    STATUS(CL_DEVICE_NOT_AVAILABLE, "Another program may hold the device; close it and restart R."),
    STATUS(CL_COMPILER_NOT_AVAILABLE, OTHER_DEVICE),
    STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, LESS_DATA),
    STATUS(CL_OUT_OF_RESOURCES, RESTART),
    STATUS(CL_OUT_OF_HOST_MEMORY, "Remove large objects from R, or close other programs."),
    STATUS(CL_BUILD_PROGRAM_FAILURE, OTHER_DEVICE),
    STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, RESTART),
    STATUS(CL_INVALID_VALUE, OTHER_DEVICE),
    STATUS(CL_INVALID_PLATFORM, OTHER_DEVICE),
    STATUS(CL_INVALID_DEVICE, OTHER_DEVICE),
    STATUS(CL_INVALID_CONTEXT, RESTART),
    STATUS(CL_INVALID_COMMAND_QUEUE, RESTART),
    STATUS(CL_INVALID_HOST_PTR, OTHER_DEVICE),
    STATUS(CL_INVALID_MEM_OBJECT, RESTART),
    STATUS(CL_INVALID_BUILD_OPTIONS, OTHER_DEVICE),
    STATUS(CL_INVALID_PROGRAM, RESTART),
    STATUS(CL_INVALID_PROGRAM_EXECUTABLE, OTHER_DEVICE),
    STATUS(CL_INVALID_KERNEL_NAME, "The program has no kernel of that name."),
    STATUS(CL_INVALID_KERNEL, RESTART),
    STATUS(CL_INVALID_ARG_INDEX, "The kernel takes fewer arguments than it was given."),
    STATUS(CL_INVALID_ARG_VALUE, OTHER_DEVICE),
    STATUS(CL_INVALID_ARG_SIZE, OTHER_DEVICE),
    STATUS(CL_INVALID_KERNEL_ARGS, "The kernel takes more arguments than it was given."),
    STATUS(CL_INVALID_WORK_GROUP_SIZE, OTHER_DEVICE),
    STATUS(CL_INVALID_WORK_ITEM_SIZE, OTHER_DEVICE),
    STATUS(CL_INVALID_EVENT, RESTART),
    STATUS(CL_INVALID_OPERATION, OTHER_DEVICE),
    STATUS(CL_INVALID_BUFFER_SIZE, LESS_DATA),
    STATUS(CL_INVALID_GLOBAL_WORK_SIZE, OTHER_DEVICE),
};

static char fault[FAULT_BYTES];

const char *device_fault(void) { return fault; }

bool fault_set(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault, sizeof fault, format, arguments);
  va_end(arguments);
  return false;
}

void fault_append_line(const char *text) {
  size_t used = strlen(fault);
  snprintf(fault + used, sizeof fault - used, "\n%s", text);
}

bool succeeded(cl_int status, const char *action) {
  if (status == CL_SUCCESS) return true;
  for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
    if (statuses[i].status == status)
      return fault_set("OpenCL could not %s (%s). %s", action, statuses[i].name,
                       statuses[i].remedy);
  return fault_set("OpenCL could not %s (status %d). %s", action, status, RESTART);
}

void *allocate(size_t bytes) {
  void *block = calloc(1, bytes);
  if (!block) succeeded(CL_OUT_OF_HOST_MEMORY, "get memory from the system");
  return block;
}
