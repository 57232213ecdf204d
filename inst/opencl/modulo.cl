// R's %% and %/% for doubles, bit for bit as R computes them on x86-64.
//
// R takes q = floor(a / b), forms a - q b in long double, and reduces what is left by b once more.
// Where doubles do the first step without rounding, as for whole numbers below 2^53, it is already
// the answer. Elsewhere the rounding to 64 bits shows in R's result, so we round a Pair likewise.
// Needs: pair.cl

// Above this, R takes a number to have no fraction even in long double.
#define LONG_WHOLE 0x1p63

INLINE Mask FN(signs_differ)(Real a, Real b) {
  return ((a < 0.0) & (b > 0.0)) | ((a > 0.0) & (b < 0.0));
}

// The nearest long double, given a low part within half the last bit of the high one.
INLINE Pair FN(round_to_long)(Pair a) {
  Bits inward = FN(signs_differ)(a.hi, a.lo) ? AS_BITS(a.hi) - 1UL : AS_BITS(a.hi);
  Real rounder = AS_REAL(inward & as_ulong(INF_REAL)) * (ROUNDER / 0x1p63);
  return FN(pair)(a.hi, (a.lo + rounder) - rounder);
}

// a - q b in long double.
INLINE Pair FN(long_remainder)(Real a, Real q, Real b) {
  Pair product = FN(round_to_long)(FN(pair_product)(q, b));
  Pair difference = FN(pair_sum)(a, -product.hi);
  return FN(round_to_long)(FN(pair_sum)(difference.hi, difference.lo - product.lo));
}

// R's two steps. Returns the remainder and sets the quotient.
static COLD Real FN(long_division)(Real a, Real b, Real *quotient) {
  Real scale = FN(abs)(a) > 0x1p1022 && FN(abs)(b) > 1.0 ? 4.0 : 1.0; // q b must not overflow
  a /= scale;
  b /= scale;
  Real q = FN(floor)(a / b);
  Pair first = FN(long_remainder)(a, q, b);

  // Only b plus a small a of the other sign leaves a low part, and that needs no second step.
  Mask is_done = first.lo != 0.0;
  Real more = FN(floor)(first.hi / b);
  more = FN(signs_differ)(FN(fma)(-more, b, first.hi), b) ? more - 1.0 : more;
  Pair second = FN(long_remainder)(first.hi, more, b);
  *quotient = is_done ? q : q + more;
  return scale * (is_done ? FN(pair_value)(first) : FN(pair_value)(second));
}

static COLD Real FN(long_mod)(Real a, Real b) {
  Real quotient, rest = FN(long_division)(a, b, &quotient);
  Mask is_within = FN(abs)(b) > LONG_WHOLE && FN(abs)(a) <= FN(abs)(b) && FN(abs)(a) < INF_REAL;
  Real within = FN(abs)(a) == FN(abs)(b) ? 0.0 : FN(signs_differ)(a, b) ? a + b : a;
  return b == 0.0 ? NAN_REAL : a != a ? a : b != b ? b : is_within ? within : rest;
}

static COLD Real FN(long_quotient)(Real a, Real b) {
  Real quotient, ratio = a / b;
  FN(long_division)(a, b, &quotient);
  Real below_one = FN(signs_differ)(a, b) ? -1.0 : 0.0;
  Real y = FN(abs)(ratio) < 1.0 ? below_one : FN(abs)(ratio) <= LONG_WHOLE ? quotient : ratio;
  return a != a ? a : y;
}

// Where doubles might not give R's remainder. At most one of the two operations can round, so their
// errors are equal only when both are zero. The sign is wrong if a / b underflowed.
INLINE Mask FN(rounds_in_double)(Real a, Real q, Real b) {
  Pair product = FN(pair_product)(q, b);
  Real rest = a - product.hi;
  return (product.lo != (rest + product.hi) - a) | (rest * b < 0.0) | (FN(abs)(b) > LONG_WHOLE);
}

// Where the 11 more bits of a long double hold a - q b, and it needs no second step. This covers
// most fractions, such as an angle modulo 2 pi.
INLINE Mask FN(is_exact_in_long)(Real a, Real q, Real b) {
  Real ratio = FN(abs)(a / b);
  return (ratio > 0x1p-11) & (ratio < 0x1p11) & (FN(fma)(-q, b, a) * b > 0.0);
}

// Sets `needs` to the lanes in which doubles will not do, if there are any.
INLINE bool FN(needs_long_division)(Real a, Real q, Real b, Mask *needs) {
  *needs = FN(rounds_in_double)(a, q, b);
  if (!RARELY(*needs)) return false;
  *needs &= !FN(is_exact_in_long)(a, q, b);
  return RARELY(*needs);
}

INLINE Real FN(mod)(Real a, Real b) {
  Mask needs;
  Real q = FN(floor)(a / b), rest = FN(fma)(-q, b, a);
  if (FN(needs_long_division)(a, q, b, &needs)) rest = needs ? FN(long_mod)(a, b) : rest;
  return rest;
}

INLINE Real FN(quotient)(Real a, Real b) {
  Mask needs;
  Real q = FN(floor)(a / b) + 0.0; // never -0
  if (FN(needs_long_division)(a, q, b, &needs)) q = needs ? FN(long_quotient)(a, b) : q;
  return q;
}
