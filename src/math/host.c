// Compiles inst/opencl as C, and tabulates its functions.
//
// The library is mostly calls of fma(). Older x86 processors lack the instruction, so by default a
// compiler calls the C library for each. A second build uses the instruction, for the same bits.
#include "math/host.h"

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

#ifdef __x86_64__
#define WITH_FMA __attribute__((target("fma")))
#define HAS_FMA __builtin_cpu_supports("fma")
#else
#define WITH_FMA
#define HAS_FMA false
#endif

#define CALL_1(function) ((void)y, function(x))
#define CALL_2(function) function(x, y)
#define BUILD_TWICE(name, arity)                                                                   \
  static double plain_##name(double x, double y) { return CALL_##arity(r_##name); }                \
  WITH_FMA static double fused_##name(double x, double y) { return CALL_##arity(r_##name); }

#define OPERATORS(X) X(min) X(max) X(quotient) X(mod) X(div_rest)

#define BUILD_MATH(id, name, arity, ...) BUILD_TWICE(name, arity)
#define BUILD_OPERATOR(name) BUILD_TWICE(name, 2)
MATH_FUNCTIONS(BUILD_MATH)
OPERATORS(BUILD_OPERATOR)

#define PLAIN_MATH(id, name, ...) plain_##name,
#define FUSED_MATH(id, name, ...) fused_##name,
#define PLAIN_OPERATOR(name) .name = plain_##name,
#define FUSED_OPERATOR(name) .name = fused_##name,

const HostLibrary *host_library(void) {
  static const HostLibrary plain = {{MATH_FUNCTIONS(PLAIN_MATH)}, OPERATORS(PLAIN_OPERATOR)};
  static const HostLibrary fused = {{MATH_FUNCTIONS(FUSED_MATH)}, OPERATORS(FUSED_OPERATOR)};
  return HAS_FMA ? &fused : &plain;
}

int64_t host_to_index(double x) { return r_to_index(x); }
double host_to_unit(int64_t bits) { return r_to_unit(bits); }

int64_t host_random(int64_t key, int64_t stream, int64_t counter) {
  return r_random(key, stream, counter);
}

void host_sort(double *numbers, int64_t length, int width) {
  (width == 1 ? r_sort_numbers : r_sort_pairs)(numbers, length, 1);
}
