// Gets a region's kernels built, while R's thread goes on with the work.
#ifndef GPUCOMPILE_RUNTIME_BUILD_H
#define GPUCOMPILE_RUNTIME_BUILD_H

#include "runtime/region.h"

// target.c. Fixes the region's `target` and `shares_memory`, which specialise() needs, and starts
// no driver if only processors have one. With no usable device the shape is a processor's, which
// the host can run. A region that is mostly serial is better off on a processor than on a card.
void choose_shape(Region *region, bool is_mostly_serial);

// All that follows is for a region that has been specialised, and whose nodes stay as they are.

typedef enum { KERNEL_UNWANTED, KERNEL_BUILDING, KERNEL_READY, KERNEL_FAILED } KernelState;

// Quick, and raises no R error. Once a kernel is ready the region has its `device`, and a launch
// waits for no compiler. After a failure the region's `fault` says why.
KernelState kernel_state(Region *region, const Node *loop);
// Starts a build of one kernel, and of the driver if need be, in the background.
void request_kernel(Region *region, const Node *loop);
// Builds them all, and waits in a way that can be interrupted. Returns why that failed, or NULL.
const char *await_kernels(Region *region);

// Of a loop whose kernel is ready.
const KernelLayout *layout_of(const Region *region, const Node *loop);
Kernel *kernel_of(const Region *region, const Node *loop);

// Lets gpuSource() show a region that is about to run. Its kernels are emitted only if it does.
void list_region(Region *region);
// The IR and the kernels, as two strings, of a region that list_region() has handed to R.
SEXP ffi_region_source(SEXP handle);

// The finalizer of an external pointer to a Program.
void release_program(SEXP handle);

#endif
