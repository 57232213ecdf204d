// R's doubles as a device in single precision holds them.
#ifndef GPUCOMPILE_SINGLE_H
#define GPUCOMPILE_SINGLE_H

#include "device/device.h"
#include "passes/pass.h"

// As in a kernel's frame and results.
int64_t word_from_scalar(const Target *target, Rep rep, Scalar value);
Scalar scalar_from_word(const Target *target, Rep rep, int64_t word);

// Copy `count` elements, from element `at`, to or from memory that holds floats.
bool write_floats(Memory *memory, int64_t at, int64_t count, const double *from);
bool read_floats(Memory *memory, int64_t at, int64_t count, double *to);

#endif
