// The bits that two of R's integers share, each held in a double.
// Needs: pair.cl

INLINE Bits FN(twos_complement)(Real x) { return AS_BITS(x + ROUNDER) - as_ulong(ROUNDER); }

INLINE Real FN(bit_and)(Real x, Real y) {
  return AS_REAL((FN(twos_complement)(x) & FN(twos_complement)(y)) + as_ulong(ROUNDER)) - ROUNDER;
}
