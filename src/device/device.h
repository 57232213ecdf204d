// OpenCL, as much of it as the runtime needs, with every status checked.
//
// Nothing here raises an R error. A call that fails returns NULL or false, and device_fault()
// then gives the cause and the remedy in a user's words.
#ifndef GPUCOMPILE_DEVICE_H
#define GPUCOMPILE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Device Device;
typedef struct Program Program;
typedef struct Kernel Kernel;
typedef struct Memory Memory;

typedef enum { DEVICE_CPU, DEVICE_GPU, DEVICE_OTHER } DeviceKind;

typedef struct {
  const char *name, *platform, *driver;
  DeviceKind kind;
  bool has_doubles;
  int compute_units;
  int vector_width; // doubles in one hardware register
  size_t memory_bytes, largest_buffer;
} DeviceInfo;

const char *device_fault(void);

// Every device of every platform, in a fixed order. No driver means no devices.
int device_count(void);
const DeviceInfo *device_info(int index);
// Why the system cannot load a driver's library, which OpenCL's loader keeps to itself, or NULL.
const char *driver_load_fault(const char *library);

// Sets the device up on first use and proves with a probe kernel that it works.
Device *device_open(int index);
// True if the host and a running kernel see each other's writes to wrapped memory.
bool device_shares_memory(const Device *device);

Program *program_build(Device *device, const char *source);
// For source that a user wrote: the program can then describe its kernels.
Program *program_build_described(Device *device, const char *source);
// The program owns its kernels.
Kernel *program_kernel(Program *program, const char *name);
void program_release(Program *program);

enum { NAME_BYTES = 256 };
typedef enum { SPACE_PRIVATE, SPACE_READ_ONLY, SPACE_WRITABLE, SPACE_LOCAL } Space;
typedef struct {
  char name[NAME_BYTES], type[NAME_BYTES];
  Space space;
} Parameter;

// Separated by semicolons.
bool program_kernel_names(const Program *program, char *names, size_t bytes);
// Negative on failure.
int kernel_parameter_count(const Kernel *kernel);
bool kernel_parameter(const Kernel *kernel, int position, Parameter *parameter);

// A driver may abort the process rather than refuse a launch that is beyond these.
typedef struct {
  size_t local_bytes, local_room; // what the kernel needs, and what the device has
  size_t largest_group;
} KernelLimits;
bool kernel_limits(const Kernel *kernel, KernelLimits *limits);

Memory *memory_new(Device *device, size_t bytes);
// Uses the host's bytes in place. Only for a device that shares memory.
Memory *memory_wrap(Device *device, void *host, size_t bytes);
bool memory_write(Memory *memory, size_t offset, size_t bytes, const void *from);
bool memory_read(Memory *memory, size_t offset, size_t bytes, void *to);
void memory_release(Memory *memory);

// A buffer, which may be NULL, or else a value of so many bytes.
typedef struct {
  Memory *memory;
  const void *value;
  size_t bytes;
} KernelArgument;

// Queues `items` work-items in groups of `group`, or of the driver's choice for 0.
bool kernel_launch(Kernel *kernel, const KernelArgument *arguments, int count, size_t items,
                   size_t group);

typedef enum { LAUNCH_FINISHED, LAUNCH_RUNNING, LAUNCH_FAILED } LaunchState;

// Sleeps until the last launch ends, or for this long at most.
LaunchState device_wait(Device *device, int milliseconds);

// What all devices have been asked for so far.
typedef struct {
  double bytes_written, bytes_read, launches, waits, builds;
} Traffic;
extern Traffic traffic;

#endif
