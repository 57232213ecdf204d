// inst/opencl, as C.
#ifndef GPUCOMPILE_LIBRARY_H
#define GPUCOMPILE_LIBRARY_H

#include "math/shim.h"

// Each file comes after those that it needs.
// clang-format off
#include "../../inst/opencl/basic.cl"
#include "../../inst/opencl/minmax.cl"
#include "../../inst/opencl/random.cl"
#include "../../inst/opencl/round.cl"
#include "../../inst/opencl/pair.cl"
#include "../../inst/opencl/operators.cl"
#include "../../inst/opencl/modulo.cl"
#include "../../inst/opencl/bits.cl"
#include "../../inst/opencl/exp.cl"
#include "../../inst/opencl/log.cl"
#include "../../inst/opencl/small_pow.cl"
#include "../../inst/opencl/pow.cl"
#include "../../inst/opencl/signif.cl"
#include "../../inst/opencl/angle.cl"
#include "../../inst/opencl/trig.cl"
#include "../../inst/opencl/trigpi.cl"
#include "../../inst/opencl/asin.cl"
#include "../../inst/opencl/atan.cl"
#include "../../inst/opencl/hyperbolic.cl"
#include "../../inst/opencl/asinh.cl"
#include "../../inst/opencl/normal.cl"
#include "../../inst/opencl/gamma.cl"
#include "../../inst/opencl/sort.cl"
// clang-format on

#endif
