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
typedef struct Job Job;

typedef enum { DEVICE_CPU, DEVICE_GPU, DEVICE_OTHER } DeviceKind;

typedef struct {
  const char *name, *platform, *driver;
  DeviceKind kind;
  bool has_doubles;
  bool divides_floats_exactly; // or else 41 / 41 may be less than 1
  int compute_units;
  bool compiles_at_launch; // as PoCL does, for each size of work-group, and again for a large grid
  size_t memory_bytes, largest_buffer;
} DeviceInfo;

// A card needs some of its memory for its display and its programs.
static inline size_t usable_memory(const DeviceInfo *info) {
  return info->memory_bytes - info->memory_bytes / 8;
}

enum { NAME_BYTES = 256, PATH_BYTES = 4096, LARGE_GRID = 65535 };

// To be filled in before a driver or the builder starts.
typedef struct {
  char builder[PATH_BYTES]; // its file, or nothing if R's process is to build
  char cache[PATH_BYTES];   // PoCL's folder
  char rates[PATH_BYTES];   // the folder of the devices' calibrations, or ""
  int threads;              // that PoCL starts
  bool may_pin;             // each of them to a core
  int default_threads;      // that a launch uses
} Settings;
extern Settings settings;

// The cores in the affinity mask, or 0 if that is not known.
int allowed_cores(void);

const char *device_fault(void);
// False in a child that was forked after a driver had started.
bool require_own_process(void);

// Every device of every platform, in a fixed order. No driver means no devices.
int device_count(void);
const DeviceInfo *device_info(int index);
// Why the system cannot load a driver's library, which OpenCL's loader keeps to itself, or NULL.
const char *driver_load_fault(const char *library);

const DeviceInfo *info_of(const Device *device);
// True if the host and a running kernel see each other's writes to wrapped memory.
bool device_shares_memory(const Device *device);

// Counts the contexts that a reset has cost it. Kernels and memory from before one are of no use.
int device_resets(Device *device);

// Seconds, for one addition or the like.
typedef struct {
  double serial;           // that waits for the one before
  double parallel, floats; // with the whole device at work, in doubles and in floats
  double per_byte;         // that is copied to it or from it
} Rates;

// What a calibration has found of a device, if one had been kept when this process first asked.
const Rates *kept_rates(int index);

// In place of an index: the first processor that has doubles, which is found without a driver in
// R's process.
enum { ANY_PROCESSOR = -1 };

// With no source, the device is only set up and probed.
typedef enum { SOURCE_NONE, SOURCE_OURS, SOURCE_USERS } SourceKind;

// So many work-items in groups of so many, or of the driver's choice for 0.
typedef struct {
  size_t items[2], group[2]; // the second is 0 in a line
} NDRange;

static inline NDRange line_of(size_t items, size_t group) { return (NDRange){{items}, {group}}; }

typedef struct {
  int device;
  SourceKind kind;
  bool is_awaited; // or else R has work to do meanwhile, and comes first
  bool calibrates; // the device and the processor first, unless their rates are kept

  // A launch that is then to need no compiler, unless it has no items:
  char kernel[NAME_BYTES];
  NDRange range;
  size_t frame_bytes; // of one of ours (src/emit/emit.h)
  bool is_frame_an_argument;
} Order;

// Has the source built in another process, the builder.
Job *job_start(const Order *order, const char *source);
// Sleeps until the job ends, which it tells, or for about this long at most.
bool job_wait(Job *job, int milliseconds);
// Does the same for all jobs.
bool serve_queue(int milliseconds);
// Of a job that has ended. These may start the driver. The job owns the program, and replaces it
// if the device has been reset.
Device *job_device(const Job *job);
Program *job_program(Job *job);
// Of a user's program, a line for each kernel. It has the kernel's name, and then each parameter's
// name, type and space (private, local, read-only or writable), all followed by tabs.
const char *job_description(Job *job);
// Stops the build, if it has not ended. To wait for it starts it again.
void job_cancel(Job *job);
void job_release(Job *job);
// It is started again when a job is waited for.
void stop_builder(void);

// The program owns its kernels.
Kernel *program_kernel(Program *program, const char *name);

// A driver may abort the process rather than refuse a launch that is beyond these.
typedef struct {
  size_t local_bytes, local_room; // what the kernel needs, and what the device has
  size_t largest_group;
  size_t required_group; // or 0
} KernelLimits;
bool kernel_limits(const Kernel *kernel, KernelLimits *limits);

// The bytes that memory_new() can still give.
size_t device_room(const Device *device);
Memory *memory_new(Device *device, size_t bytes);
// Uses the host's bytes in place. Only for a device that shares memory.
Memory *memory_wrap(Device *device, void *host, size_t bytes);
bool memory_write(Memory *memory, size_t offset, size_t bytes, const void *from);
bool memory_read(Memory *memory, size_t offset, size_t bytes, void *to);
// In a reset of its device.
bool memory_is_lost(const Memory *memory);
void memory_release(Memory *memory);

// A buffer, which may be NULL, or else a value of so many bytes.
typedef struct {
  Memory *memory;
  const void *value;
  size_t bytes;
} KernelArgument;

// Queues it.
bool kernel_launch(Kernel *kernel, const KernelArgument *arguments, int count, NDRange range);

typedef enum { LAUNCH_FINISHED, LAUNCH_RUNNING, LAUNCH_FAILED } LaunchState;

// Sleeps until the last launch ends, or for this long at most.
LaunchState device_wait(Device *device, int milliseconds);

// What all devices have been asked for so far.
typedef struct {
  double bytes_written, bytes_read, launches, waits, builds;
} Traffic;
extern Traffic traffic;

#endif
