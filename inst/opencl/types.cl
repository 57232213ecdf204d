// The types and primitives that the library is written in, for the current value of LANES.
//
// A program holds the library once for LANES = 1 and, on a CPU, again for 8 or 16, so every name in
// it is a macro that can be redefined or goes through FN(). Both forms give the same bits, and no
// lane's result depends on another lane. A true Mask is 1 with one lane and -1 with more: combine
// masks with logical or bitwise operators (not ~), choose with ?:, and never do arithmetic on them.
//
// The host compiles the library too, as C, with src/math/shim.h in place of this file. So outside
// `#if LANES > 1` it may use no vector type, and of OpenCL's functions only the exact ones.

#undef FN
#undef WIDE
#undef Mask

#if LANES == 1
#define FN(name) r_##name
#define WIDE(name) name
#define Mask int
#else
#define FN(name) v_##name
#define WIDE(name) JOIN(name, LANES)
#define Mask WIDE(long)
#endif

#define JOIN(a, b) JOIN_TOKENS(a, b)
#define JOIN_TOKENS(a, b) a##b

#define Real WIDE(Float)
#define Int WIDE(long)
#define Bits WIDE(ulong)
#define AS_BITS(x) WIDE(as_ulong)(x)
#define AS_INT(x) WIDE(as_long)(x)

#undef TO_REAL_MASK
#undef FROM_REAL_MASK
#if defined(SINGLE) && LANES > 1 // comparing floats gives a mask that is half as wide
#define TO_REAL_MASK(mask) __builtin_convertvector(mask, RealMask)
#define FROM_REAL_MASK(mask) __builtin_convertvector(mask, Mask)
#else
#define TO_REAL_MASK(mask) (mask)
#define FROM_REAL_MASK(mask) (mask)
#endif

// The words are those of a kernel's frame and results.
#ifdef SINGLE
#define Float float
#define RealMask WIDE(int)
#define TO_WORD(x) as_uint(x)
#define FROM_WORD(word) as_float((uint)(word))
#define NA_REAL as_float(0x7fc007a2)
#define NAN_REAL as_float(0x7fc00000)
#define INF_REAL INFINITY
#else
#define Float double
#define TO_WORD(x) as_long(x)
#define FROM_WORD(word) as_double(word)
#define AS_REAL(x) WIDE(as_double)(x)
#define NA_REAL as_double(0x7ff80000000007a2UL)
#define NAN_REAL as_double(0x7ff8000000000000UL)
#define INF_REAL as_double(0x7ff0000000000000UL)
#define SIGN_BIT 0x8000000000000000UL
#endif

#define INLINE static inline __attribute__((always_inline))

// Marks a function for rare arguments, which is compiled once however many calls there are.
#define COLD __attribute__((noinline, cold))

// Marks a function that a density calls several times over, which would be slow to build inline.
#define SHARED static __attribute__((noinline))

#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")

// PoCL's builtins are library code: its vector floor() is 15 times slower than the instruction, and
// inlining its fma() is slow to build. Where we know the CPU, we ask clang for the instruction.
#if defined(__clang__) && defined(__AVX__) && defined(__FMA__) && !defined(SINGLE)
#if __has_builtin(__builtin_elementwise_roundeven)
#define CLANG_X86
#endif
#endif

#ifdef CLANG_X86
#define RARELY(mask) __builtin_expect(FN(any)(mask), 0)
#else
#define RARELY(mask) FN(any)(mask)
#endif

INLINE bool FN(any)(Mask mask) {
#if LANES == 1
  return mask;
#else
#if LANES == 16
  long8 eight = mask.lo | mask.hi;
#else
  long8 eight = mask;
#endif
  long4 four = eight.lo | eight.hi;
#if defined(CLANG_X86) && defined(__AVX512DQ__)
  return __builtin_ia32_cvtq2mask512(eight);
#elif defined(CLANG_X86)
  return __builtin_ia32_movmskpd256(as_double4(four));
#else
  long2 two = four.lo | four.hi;
  return (two.lo | two.hi) < 0;
#endif
#endif
}

// a * b + c, rounded once. Unlike the builtin, it takes scalars among vectors.
INLINE Real FN(fma)(Real a, Real b, Real c) {
#ifdef CLANG_X86
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
#else
  return fma(a, b, c);
#endif
}
