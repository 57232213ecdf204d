// What the files of this folder share: the OpenCL objects behind the handles of device.h, and the
// checks around every driver call. No other folder includes this file or an OpenCL header.
#ifndef GPUCOMPILE_DRIVER_H
#define GPUCOMPILE_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#if __has_include(<CL/cl.h>)
#include <CL/cl.h>
#else // Apple's framework
#define CL_SILENCE_DEPRECATION
#include <OpenCL/opencl.h>
#endif

#include <pthread.h>
#include <time.h>

#include "device/device.h"

enum { FAULT_BYTES = 4096, POOL_SIZE = 64 };

// Lets a thread of the driver wake the thread that waits for a launch.
typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t rung;
  bool has_rung;
} Bell;

// A card's buffers that are not in use, oldest first.
typedef struct {
  Memory *at[POOL_SIZE];
  int count;
  size_t bytes;
} Pool;

// A device lives as long as the process, so a late callback never meets freed memory.
struct Device {
  DeviceInfo info;
  cl_device_id id;
  bool has_own_memory;

  cl_context context;
  cl_command_queue queue; // NULL until it is opened
  bool is_proved, shares_memory;
  // It has done as PoCL does with a spoiled file in its cache, where it does not crash: built a
  // program without kernels, or failed to run a kernel.
  bool doubts_cache;
  bool has_failed; // since its context was last seen to work
  int resets;

  size_t bytes_in_use;
  Pool pool;

  bool has_sought_rates, has_rates;
  Rates rates;

  cl_event last_launch; // NULL once it has been seen to end
  double launched_at;
  bool last_launch_rings;
  Bell bell;
};

struct Program {
  Device *device;
  int resets; // of the device, when it was made
  cl_program handle;
  Kernel *kernels;
};

struct Kernel {
  Device *device;
  cl_kernel handle;
  Kernel *next;
  char name[];
};

struct Memory {
  Device *device;
  int resets;    // of the device, when it was made
  cl_mem handle; // NULL for zero bytes, which OpenCL refuses to allocate
  size_t bytes;  // of the device's own memory
};

// fault.c. fault_set() returns false, so that it can end a chain of checks. `action` completes
// "OpenCL could not ...". allocate() gives zeroed bytes, or NULL with a fault.
bool fault_set(const char *format, ...) __attribute__((format(printf, 1, 2)));
void fault_append_line(const char *text);
bool succeeded(cl_int status, const char *action);
void *allocate(size_t bytes);

// list.c. NULL, with a fault, when there is no such device.
Device *device_at(int index);

// open.c. Gives the device a context and a queue, unless it has them.
Device *device_open(int index);
// As succeeded(), for a call that fails if the device has been reset.
bool succeeded_on(Device *device, cl_int status, const char *action);

// memory.c. Releases buffers from the pool until it holds at most so many bytes.
void shrink_pool(Device *device, size_t bytes);

// calibrate.c. Measures the rates of a card and of the processor, and keeps them, unless that has
// been done. A failure only leaves them unknown.
void calibrate(int card);

// probe.c. Proves that an open device works, once, and finds whether it shares memory.
bool probe(Device *device);

// program.c. A binary is what the same driver has made of a source of that kind.
Program *program_build(Device *device, SourceKind kind, const char *source);
Program *program_load(Device *device, SourceKind kind, const char *binary, size_t bytes);
void program_release(Program *program);

// describe.c. The count is negative on failure. The description is that of job_description(), and
// lasts until the next.
int kernel_parameter_count(const Kernel *kernel);
const char *program_description(Program *program);

// process.c. The first pair goes around calls that may start a driver, and the second around those
// that may start only its compiler. A require_ function sets the fault when it returns false.
void driver_setup_begin(void);
void driver_setup_end(void);
void save_signal_handlers(void);
void restore_signal_handlers(void);
bool in_forked_child(void);
bool require_linker(const Device *device);

#endif
