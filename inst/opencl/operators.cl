// The IR's scalar operations that are not an OpenCL operator.
//
// Integers are held in 64 bits but stay below 2^51, so they convert to and from doubles by adding
// and subtracting ROUNDER.
// Needs: pair.cl

INLINE Mask FN(unordered)(Real a, Real b) { return (a != a) | (b != b); }

INLINE Mask FN(is_whole)(Real x) {
  Mask fits = FN(abs)(x) <= INT_MAX;
  return (FN(trunc)(x) == x) & fits;
}

// Many CPUs add and multiply in different units, and a sum leaves the multipliers idle. So they get
// some of the subtractions, by a factor that the compiler cannot see through: it is made from the
// launch's turn, which is never negative.
#if LANES > 1 && defined(CLANG_X86)
#define MINUS_ONE copysign(1.0, as_double(~frame[FRAME_TURN]))
#define v_sub_apart(a, b) v_fma(b, MINUS_ONE, a)
#define v_add_error(a, b) v_add_error_by(a, b, MINUS_ONE)
INLINE Real FN(add_error_by)(Real a, Real b, double minus_one) {
  Real sum = a + b, from_b = FN(fma)(a, minus_one, sum);
  return FN(fma)(sum - from_b, minus_one, a) + FN(fma)(from_b, minus_one, b);
}
#else
INLINE Real FN(sub_apart)(Real a, Real b) { return a - b; }
INLINE Real FN(add_error)(Real a, Real b) { return FN(pair_sum)(a, b).lo; }
#endif

INLINE Real FN(div_rest)(Real a, Real b) { return FN(fma)(-(a / b), b, a); }

INLINE Int FN(min_int)(Int a, Int b) { return b < a ? b : a; }
INLINE Int FN(max_int)(Int a, Int b) { return b > a ? b : a; }

#if LANES == 1
INLINE Real FN(to_real)(Int i) { return (Real)i; }
INLINE Int FN(from_whole)(Real x) { return (Int)x; }
#else
INLINE Real FN(to_real)(Int i) { return AS_REAL(i + as_long(ROUNDER)) - ROUNDER; }
INLINE Int FN(from_whole)(Real x) { return AS_INT(x + ROUNDER) - as_long(ROUNDER); }
#endif

INLINE Int FN(to_index)(Real x) {
  Real limit = INT_MAX;
  Real capped = limit < x ? limit : x, bounded = -limit > capped ? -limit : capped;
#if LANES > 1 && defined(CLANG_X86) // whose conversion gives R's NA for a NaN
#define CONVERT(eight) __builtin_ia32_cvttpd2dq256(eight.lo), __builtin_ia32_cvttpd2dq256(eight.hi)
#if LANES == 8
  return convert_long8((int8)(CONVERT(bounded)));
#else
  return convert_long16((int16)(CONVERT(bounded.lo), CONVERT(bounded.hi)));
#endif
#else
  return FN(from_whole)(FN(trunc)(x != x ? -limit - 1 : bounded));
#endif
}

// Dividing as doubles is exact at these sizes, quicker than dividing integers, and cannot fault.
// 32 bits are quicker where they will do, above all on a card that is slow with doubles.
INLINE Int FN(quotient_int)(Int a, Int b) {
#if LANES == 1
  if ((a | b) >> 32 == 0 && b) return (unsigned)a / (unsigned)b;
#endif
  Real quotient = FN(floor)(FN(to_real)(a) / FN(to_real)(b));
  return FN(from_whole)(b == 0 ? (Real)0 : quotient);
}

// A subscript that wraps round is within one period, and then needs no division.
INLINE Int FN(mod_int)(Int a, Int b) {
#if LANES == 1
  Int wrapped = a + (a < 0 ? b : 0) - (a >= b ? b : 0);
  if (wrapped >= 0 && wrapped < b) return wrapped;
#endif
  return b == 0 ? b : a - FN(quotient_int)(a, b) * b;
}

// The middle of one of 2^52 equal intervals, so never 0 or 1.
INLINE Real FN(to_unit)(Int bits) {
  return AS_REAL((AS_BITS(bits) >> 12) | 0x3ff0000000000000UL) - (1.0 - 0x1p-53);
}
