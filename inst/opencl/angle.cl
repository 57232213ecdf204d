// Reduces an angle to x = k pi / 2 + r, with k whole and |r| <= pi / 4.
//
// A double can lie within 2^-61 of a multiple of pi / 2, so r needs far more of pi than a double
// holds: three doubles' worth below 2^40, and above that a window on the bits of 1 / (2 pi).
// Needs: pair.cl

#define HUGE_ANGLE 0x1p40

// The low two bits of `quadrant` are k modulo 4.
#define Angle FN(Angle)
typedef struct {
  Pair r;
  Bits quadrant;
} Angle;

// Huge angles are reduced one lane at a time, so this part serves every lane count.
#ifndef HAVE_HUGE_ANGLES
#define HAVE_HUGE_ANGLES

// 1 / (2 pi) in base 2^64, whole part first.
constant ulong turns_per_radian[] = {
    0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410,
    0x7f9458eaf7aef158, 0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf,
    0xba208d7d4baed121, 0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e,
    0xc7fe25fff7816603, 0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b,
    0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea};

INLINE ulong turn_bits_from(int bit) {
  return turns_per_radian[bit / 64] << bit % 64 |
         turns_per_radian[bit / 64 + 1] >> 1 >> (63 - bit % 64);
}

// The high half of the fraction of a turn in |x|, to 128 bits. The bits of 1 / (2 pi) that are
// skipped would only add whole turns.
INLINE ulong fraction_of_turn(double x, ulong *low_half) {
  ulong mantissa = (as_ulong(x) & 0xfffffffffffffUL) | 0x10000000000000UL;
  int skipped = 64 + (int)(as_ulong(x) >> 52 & 0x7ff) - 1075;
  ulong middle = turn_bits_from(skipped + 64);
  *low_half = mantissa * middle + mul_hi(mantissa, turn_bits_from(skipped + 128));
  ulong carry = *low_half < mantissa * middle;
  return mantissa * turn_bits_from(skipped) + mul_hi(mantissa, middle) + carry;
}

// Returns k and sets the two parts of r, for a huge and finite x.
static COLD double reduce_huge_angle(double x, double *r_hi, double *r_lo) {
  ulong turn_lo, turn_hi = fraction_of_turn(x, &turn_lo);
  ulong k = (turn_hi + 0x2000000000000000UL) >> 62;
  ulong rest = turn_hi - (k << 62);

  // What is left, in right angles, cut into three pieces that each fit a double
  double first = (double)as_long(rest & 0xffffffff00000000UL) * 0x1p-62;
  double second = (double)((rest & 0xffffffffUL) << 20 | turn_lo >> 44) * 0x1p-82;
  double third = (double)(turn_lo & 0xfffffffffffUL) * 0x1p-126;
  double hi = first + second, lo = (first - hi) + second + third;

  double r = hi * HALF_PI_HI, sign = x < 0 ? -1.0 : 1.0;
  *r_hi = sign * r;
  *r_lo = sign * (fma(hi, HALF_PI_HI, -r) + fma(hi, HALF_PI_LO, lo * HALF_PI_HI));
  return sign * (double)k;
}
#endif

// Fills `parts` with the two of r and with k, in the lanes where x is huge and finite, and with NaN
// elsewhere. It returns no struct, because Oclgrind cannot run what clang makes of that.
static COLD void FN(reduce_huge_angles)(Real x, Real parts[3]) {
  const double *from = (const double *)&x;
  double *hi = (double *)parts, *lo = hi + LANES, *k = lo + LANES;
  NOT_UNROLLED
  for (int i = 0; i < LANES; i++) {
    hi[i] = lo[i] = k[i] = NAN_REAL;
    if (fabs(from[i]) >= HUGE_ANGLE && fabs(from[i]) < INF_REAL)
      k[i] = reduce_huge_angle(from[i], hi + i, lo + i);
  }
}

// An infinite or NaN x gives a NaN r.
INLINE Angle FN(reduce_angle)(Real x) {
  Real rounded = FN(fma)(x, M_2_PI, ROUNDER);
  Real k = rounded - ROUNDER;
  Pair middle = FN(pair_product)(k, -HALF_PI_LO);
  Pair r = FN(pair_ordered_sum)(FN(fma)(k, -HALF_PI_HI, x), middle.hi);
  r.lo += FN(fma)(k, -HALF_PI_LOWER, middle.lo);
  Mask is_huge = FN(abs)(x) >= HUGE_ANGLE;
  if (RARELY(is_huge)) {
    Real parts[3];
    FN(reduce_huge_angles)(x, parts);
    r.hi = is_huge ? parts[0] : r.hi;
    r.lo = is_huge ? parts[1] : r.lo;
    rounded = is_huge ? parts[2] + ROUNDER : rounded;
  }
  Angle angle = {r, AS_BITS(rounded)};
  return angle;
}
