// R's signif(x, digits): scale by a power of ten, round, and scale back, with R's roundings.
// Needs: log.cl
// Needs: round.cl

#define MOST_DIGITS 22.0

// Rounds a positive x to a number of decimal places, which may be negative.
INLINE Real FN(signif_moderate)(Real x, Real places) {
  Real excess = places > DBL_MAX_10_EXP ? places - DBL_MAX_10_EXP : 0.0;
  Real scale = FN(ten_to)(FN(abs)(places - excess)), rescale = FN(ten_to)(excess);
  Real fine = FN(round)(x * scale * rescale) / scale / rescale;
  return places > 0.0 ? fine : FN(round)(x / scale) * scale;
}

// Near the ends of the range R scales in two steps, rounds halves up, and truncates instead where
// rounding up could overflow.
static COLD Real FN(signif_extreme)(Real x, Real digits, Real places, Real magnitude) {
  Real first = places > 0.0 ? digits + MOST_DIGITS : digits - MOST_DIGITS;
  Real scale = FN(ten_to)(first), rescale = FN(ten_to)(places - first);
  Real nudge = DBL_MAX_10_EXP - magnitude >= FN(ten_to)(-digits) ? 0.5 : 0.0;
  return FN(floor)(x * scale * rescale + nudge) / scale / rescale;
}

INLINE Real FN(signif)(Real x, Real digits) {
  Real size = FN(abs)(x), magnitude = FN(log10)(size);
  Real kept = digits < 1.0 ? 1.0 : FN(floor)(digits + 0.5);
  Real places = kept - 1.0 - FN(floor)(magnitude);
  Real y = FN(signif_moderate)(size, places);
  Mask is_unchanged = (size == INF_REAL) | (x == 0.0) | (kept > MOST_DIGITS);
  Mask is_extreme = (FN(abs)(magnitude) >= DBL_MAX_10_EXP - 2) & !is_unchanged;
  if (RARELY(is_extreme)) y = is_extreme ? FN(signif_extreme)(size, kept, places, magnitude) : y;
  y = is_unchanged ? x : FN(flip_sign)(y, x);
  return FN(unless_either_missing)(y, x, digits);
}
