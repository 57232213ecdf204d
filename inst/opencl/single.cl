// The whole library for `precision = "single"`, mostly as OpenCL's own functions.
//
// A NaN argument is handed back itself, so that NA stays NA on a device that keeps payloads.

#define BUILTIN(name, builtin)                                                                     \
  INLINE Real name(Real x) { return x != x ? x : builtin(x); }

BUILTIN(FN(sqrt), sqrt)
BUILTIN(FN(abs), fabs)
BUILTIN(FN(floor), floor)
BUILTIN(FN(ceiling), ceil)
BUILTIN(FN(trunc), trunc)
BUILTIN(FN(round), rint)
BUILTIN(FN(exp), exp)
BUILTIN(FN(expm1), expm1)
BUILTIN(FN(log), log)
BUILTIN(FN(log1p), log1p)
BUILTIN(FN(log2), log2)
BUILTIN(FN(log10), log10)
BUILTIN(FN(sin), sin)
BUILTIN(FN(cos), cos)
BUILTIN(FN(tan), tan)
BUILTIN(FN(asin), asin)
BUILTIN(FN(acos), acos)
BUILTIN(FN(atan), atan)
BUILTIN(FN(sinh), sinh)
BUILTIN(FN(cosh), cosh)
BUILTIN(FN(tanh), tanh)
BUILTIN(FN(asinh), asinh)
BUILTIN(FN(acosh), acosh)
BUILTIN(FN(atanh), atanh)
BUILTIN(FN(cospi), cospi)
BUILTIN(FN(sinpi), sinpi)
BUILTIN(FN(tanpi), tanpi)
BUILTIN(FN(gamma), tgamma)
BUILTIN(FN(lgamma), lgamma)

#undef BUILTIN

INLINE Real FN(sign)(Real x) { return x > 0.0f ? 1.0f : x < 0.0f ? -1.0f : x + 0.0f; }
INLINE Real FN(atan2)(Real y, Real x) { return y != y ? y : x != x ? x : atan2(y, x); }

INLINE Real FN(pow)(Real x, Real y) {
  Real power = y != y ? y : x != x ? x : y == 2.0f ? x * x : pow(x, y);
  return x == 1.0f || y == 0.0f ? 1.0f : power;
}

// `y` is a constant, so only one of these is compiled.
INLINE Real FN(small_pow)(Real x, Real y) {
  Real square = x * x, root = FN(sqrt)(x);
  return y == 3.0f ? square * x : y == 4.0f ? square * square : y == 0.5f ? root : x * root;
}

INLINE Real FN(round_digits)(Real x, Real digits) {
  Real scale = exp10(floor(digits + 0.5f)), rounded = rint(x * scale) / scale;
  return digits != digits ? digits : fabs(x * scale) < 0x1p23f ? rounded : x;
}

INLINE Real FN(dnorm)(Real z) { return z != z ? z : 0.39894228f * exp(-0.5f * z * z); }
INLINE Real FN(pnorm)(Real z) { return z != z ? z : 0.5f * erfc(-M_SQRT1_2_F * z); }

// From the leading terms of the tail's expansion, by Newton's method on the tail's logarithm.
INLINE Real FN(qnorm)(Real p) {
  Real tail = fmin(p, 1.0f - p), log_tail = log(tail), t = -2.0f * log_tail;
  Real a = sqrt(fmax(t - log(2.0f * M_PI_F * t), 0.0f));
  for (int step = 0; step < 4; step++) {
    Real beyond = FN(pnorm)(-a);
    a += (log(beyond) - log_tail) * beyond / FN(dnorm)(a);
  }
  a = tail == 0.0f ? INF_REAL : a;
  return p != p ? p : p < 0.5f ? -a : a;
}

// The IR's operators.

INLINE RealMask FN(unordered)(Real a, Real b) { return (a != a) | (b != b); }
INLINE RealMask FN(is_na)(Real x) { return (x != x) & ((WIDE(as_uint)(x) & 0xffffU) == 1954U); }
INLINE RealMask FN(is_whole)(Real x) { return (trunc(x) == x) & (fabs(x) < 0x1p31f); }

INLINE Real FN(min)(Real a, Real b) { return (b != b && !FN(is_na)(a)) || b < a ? b : a; }
INLINE Real FN(max)(Real a, Real b) { return (b != b && !FN(is_na)(a)) || b > a ? b : a; }
INLINE Int FN(min_int)(Int a, Int b) { return min(a, b); }
INLINE Int FN(max_int)(Int a, Int b) { return max(a, b); }

INLINE Real FN(add_error)(Real a, Real b) {
  Real sum = a + b, from_b = sum - a;
  return (a - (sum - from_b)) + (b - from_b);
}

INLINE Real FN(div_rest)(Real a, Real b) { return fma(-(a / b), b, a); }

INLINE Real FN(mod)(Real a, Real b) {
  Real rest = fmod(a, b);
  rest = rest != 0.0f && (rest < 0.0f) != (b < 0.0f) ? rest + b : rest;
  return a != a ? a : b != b ? b : rest;
}

INLINE Real FN(quotient)(Real a, Real b) {
  Real whole = rint((a - FN(mod)(a, b)) / b);
  return whole == whole ? whole : FN(floor)(a / b);
}

INLINE Int FN(quotient_int)(Int a, Int b) {
#if LANES == 1
  if ((a | b) >> 32 == 0 && b) return (unsigned)a / (unsigned)b;
#endif
  Int divisor = b == 0 ? (Int)1 : b, quotient = a / divisor;
  quotient = quotient * divisor != a && (a ^ b) < 0 ? quotient - 1 : quotient;
  return b == 0 ? b : quotient;
}

INLINE Int FN(mod_int)(Int a, Int b) { return b == 0 ? b : a - FN(quotient_int)(a, b) * b; }

INLINE Real FN(to_real)(Int i) { return WIDE(convert_float)(i); }

INLINE Int FN(to_index)(Real x) {
  Int index = max(WIDE(convert_long)(clamp(x, -0x1p31f, 0x1p31f)), (Int)(-INT_MAX));
  return FROM_REAL_MASK(x != x) ? (Int)INT_MIN : min(index, (Int)INT_MAX);
}

// The middle of one of 2^23 equal intervals, so never 0 or 1.
INLINE Real FN(to_unit)(Int bits) {
  return (WIDE(convert_float)(AS_BITS(bits) >> 41) + 0.5f) * 0x1p-23f;
}
