// The types that the rest of the library is written in, for the current value of LANES.
//
// A program holds this file once for LANES = 1 and, on a CPU, again for a vector width, so every
// name here is a macro that can be redefined or a function named through FN().

#undef Real
#undef Int
#undef Bits
#undef Mask
#undef FN
#undef WIDE

#define INLINE static inline __attribute__((always_inline))
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#if LANES == 1
#define FN(name) r_##name
#define WIDE(name) name
#define Mask int
#else
#define FN(name) v_##name
#define WIDE(name) JOIN(name, LANES)
#define Mask WIDE(long)
#endif

#define Real WIDE(double)
#define Int WIDE(long)
#define Bits WIDE(ulong)
#define NA_REAL as_double(0x7ff80000000007a2L)

INLINE bool FN(any)(Mask mask) {
#if LANES == 1
  return mask;
#else
  return any(mask);
#endif
}
