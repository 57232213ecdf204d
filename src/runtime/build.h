// Gets a region's kernels built, while R's thread goes on with the work.
#ifndef GPUCOMPILE_RUNTIME_BUILD_H
#define GPUCOMPILE_RUNTIME_BUILD_H

#include "runtime/region.h"

// target.c. Once the device is chosen (runtime/choice.h), fixes the region's lanes and
// `shares_memory`, which specialise() needs. With no usable device the shape is a processor's,
// which the host can run.
void choose_shape(Region *region);

// All that follows is for a region that has been specialised, and whose nodes stay as they are.

typedef enum { KERNEL_UNWANTED, KERNEL_BUILDING, KERNEL_READY, KERNEL_FAILED } KernelState;

// Takes microseconds, but for some 10 ms to load a kernel that has just been built, and 30 more to
// start the driver for the first. Once a kernel is ready the region has its `device`. After a
// failure the region's `fault` says why, and the kernel is unwanted again when a retry is due.
KernelState kernel_state(Region *region, const Node *loop);
// Starts a build of one kernel in the background.
void request_kernel(Region *region, const Node *loop);
// Waits for the device, after which every kernel counts as ready, and is built when kernel_of() is
// first asked for it. Returns why that failed, or NULL.
const char *await_kernels(Region *region);

// Before a run. Kernels that a reset of the card has cost are to be loaded again, and if the card
// has failed to build one, the processor takes over.
void renew_kernels(Region *region);
// After a run that the device has failed. Returns true if the region has moved from a card to the
// processor, in the same shape. Otherwise it takes the fault, and the host is to do this call.
bool recover_from(Region *region, const char *fault);

const KernelLayout *layout_of(Region *region, const Node *loop);
// Whether kernel_of() will give it without waiting.
bool is_built(Region *region, const Node *loop);
// Of a loop whose kernel is ready. An interrupt may unwind. If it is NULL, the `fault` says why.
Kernel *kernel_of(Region *region, const Node *loop);
// Of a grid in the GPU's shape that has been built: a power of two, and at most GPU_GROUP.
int64_t largest_group(Region *region, const Node *loop);
// target.c. How many work-items share a loop on the region's device, if that is a processor.
int64_t thread_count(const Region *region);

// Lets gpuSource() show a region that is about to run. Its kernels are emitted only if it does.
void list_region(Region *region);
// The IR and the kernels, as two strings, of a region that list_region() has handed to R.
SEXP ffi_region_source(SEXP handle);
// The source that a driver is given for each of its kernels, as a pairlist with their names.
SEXP ffi_region_programs(SEXP handle);

#endif
