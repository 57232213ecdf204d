// The functions of one number whose results are exact or correctly rounded.
//
// OpenCL does not promise that a builtin keeps a NaN's payload, which is what tells NA from NaN, so
// here and throughout the library a NaN argument is handed back itself. x86 instructions keep it.

#ifdef CLANG_X86
INLINE Real FN(abs)(Real x) { return __builtin_elementwise_abs(x); }
INLINE Real FN(floor)(Real x) { return __builtin_elementwise_floor(x); }
INLINE Real FN(ceiling)(Real x) { return __builtin_elementwise_ceil(x); }
INLINE Real FN(trunc)(Real x) { return __builtin_elementwise_trunc(x); }
INLINE Real FN(round)(Real x) { return __builtin_elementwise_roundeven(x); }
INLINE Real FN(sqrt)(Real x) { return sqrt(x); }
#else
INLINE Real FN(abs)(Real x) { return AS_REAL(AS_BITS(x) & ~SIGN_BIT); }
INLINE Real FN(floor)(Real x) { return x != x ? x : floor(x); }
INLINE Real FN(ceiling)(Real x) { return x != x ? x : ceil(x); }
INLINE Real FN(trunc)(Real x) { return x != x ? x : trunc(x); }
INLINE Real FN(round)(Real x) { return x != x ? x : rint(x); }
INLINE Real FN(sqrt)(Real x) { return x != x ? x : sqrt(x); }
#endif

// The least double scales up past 1, and a NaN fails both tests. Adding zero turns -0 into R's 0.
INLINE Real FN(sign)(Real x) {
  Real large = FN(fma)(x * 0x1p600, 0x1p600, 0.0), capped = 1.0 < large ? 1.0 : large;
  return -1.0 > capped ? -1.0 : capped;
}

// x, negated if the sign bit of `sign` is set.
INLINE Real FN(flip_sign)(Real x, Real sign) {
  return AS_REAL(AS_BITS(x) ^ (AS_BITS(sign) & SIGN_BIT));
}

// Any NaN but R's NA, for an argument out of a function's domain; a NaN argument stays what it is.
INLINE Real FN(undefined_at)(Real x) { return x != x ? x : NAN_REAL; }

INLINE Mask FN(is_na)(Real x) { return (x != x) & ((AS_BITS(x) & 0xffffffffUL) == 1954UL); }

// The result of a function of a and b, in which NA beats NaN. In a + b a compiler would choose.
INLINE Real FN(unless_either_missing)(Real result, Real a, Real b) {
  return FN(is_na)(a) ? a : b != b ? b : a != a ? a : result;
}
