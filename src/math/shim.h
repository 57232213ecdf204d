// What inst/opencl/types.cl and OpenCL itself give the math library, in C11 and for one lane.
//
// Every operation here is exact or correctly rounded, so the library gives a kernel's bits. That
// needs the compiler to fuse no product with a sum on its own, which configure sees to.
#ifndef GPUCOMPILE_SHIM_H
#define GPUCOMPILE_SHIM_H

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define R_NO_REMAP_RMATH
#include <Rmath.h> // for M_PI and the like, which C11 lacks
#undef dnorm
#undef pnorm
#undef qnorm

#ifdef __FAST_MATH__
#error "The math library needs IEEE arithmetic. Remove -ffast-math or -Ofast from CFLAGS."
#endif

#define LANES 1
#define FN(name) r_##name

typedef double Real, Float;
typedef int64_t Int;
typedef uint64_t Bits;
typedef int Mask;

// All but the rare paths are inlined, so that they use the instructions that their caller may.
#define INLINE static inline __attribute__((always_inline, unused))
#define SHARED INLINE
#define COLD __attribute__((noinline, cold))
#ifndef RARELY
#define RARELY(mask) __builtin_expect(mask, 0)
#endif
#define UNROLLED _Pragma("GCC unroll 16")
#define NOT_UNROLLED

#define __global // NOLINT(bugprone-reserved-identifier)
#define constant static const
#define ulong uint64_t

typedef union {
  double real;
  uint64_t bits;
} Word;

INLINE double as_double(uint64_t bits) { return (Word){.bits = bits}.real; }
INLINE uint64_t bits_of_real(double x) { return (Word){.real = x}.bits; }
INLINE uint64_t bits_of_integer(uint64_t i) { return i; }

#define as_ulong(x) _Generic((x), double : bits_of_real, default : bits_of_integer)(x)
#define as_long(x) ((int64_t)as_ulong(x))
#define AS_BITS as_ulong
#define AS_INT as_long
#define AS_REAL as_double

#define NA_REAL as_double(0x7ff80000000007a2)
#define NAN_REAL as_double(0x7ff8000000000000)
#define INF_REAL ((double)INFINITY)
#define SIGN_BIT 0x8000000000000000

INLINE bool r_any(Mask mask) { return mask; }
INLINE Real r_fma(Real a, Real b, Real c) { return fma(a, b, c); }

// The high 64 bits of a product.
INLINE uint64_t mul_hi(uint64_t a, uint64_t b) {
  uint64_t a_lo = (uint32_t)a, a_hi = a >> 32, b_lo = (uint32_t)b, b_hi = b >> 32;
  uint64_t first = a_hi * b_lo + (a_lo * b_lo >> 32), second = a_lo * b_hi + (uint32_t)first;
  return a_hi * b_hi + (first >> 32) + (second >> 32);
}

#endif
