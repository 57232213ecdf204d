// Kernels that the user wrote (R/kernel.R). Each of these gives a string if the device fails.
#ifndef GPUCOMPILE_OWN_H
#define GPUCOMPILE_OWN_H

#include <Rinternals.h>

// `source` is a string and `device` a row of gpuDevices(). Gives a list: the program, as an
// external pointer, its job_description(), and whether the driver compiles kernels at their launch.
SEXP ffi_build_own(SEXP source, SEXP device);
// Has that done ahead for one kernel, with `size` work-items in groups of `group`. Gives NULL.
SEXP ffi_prepare_own(SEXP source, SEXP device, SEXP name, SEXP size, SEXP group);
// The KernelLimits of the kernel with this name, as named numbers.
SEXP ffi_own_limits(SEXP program, SEXP name);
// `values` is a list of vectors and numbers that suit the kernel's `parameters`. Gives a copy of
// the list, with the kernel's results in place of the vectors that it may write.
SEXP ffi_launch_own(SEXP program, SEXP name, SEXP values, SEXP parameters, SEXP size, SEXP group);

#endif
