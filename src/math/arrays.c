// The math functions on whole arrays, in a form that a C compiler can vectorise.
//
// A branch for rare arguments would prevent that. So here the library only notes that it has met
// one, and the array is then done again an element at a time. Either way the bits are the same.
#include "math/host.h"

static int64_t has_met_rarity;
#define RARELY(mask) (has_met_rarity |= (mask), false)
#include "math/library.h"

#define CALL_1(function) ((void)y, function(x[k]))
#define CALL_2(function) function(x[k], y[k])
#define ON_ARRAY(id, name, arity, ...)                                                             \
  WITH_WIDE_VECTORS static void array_##name(double *restrict to, const double *x,                 \
                                             const double *y, int count) {                         \
    for (int k = 0; k < count; k++) to[k] = CALL_##arity(r_##name);                                \
  }
MATH_FUNCTIONS(ON_ARRAY)

void host_math_on_array(Math function, double *to, const double *x, const double *y, int count) {
#define AS_ENTRY(id, name, ...) array_##name,
  static void (*const on_array[])(double *, const double *, const double *,
                                  int) = {MATH_FUNCTIONS(AS_ENTRY)};
  has_met_rarity = !HAS_WIDE_VECTORS;
  if (!has_met_rarity) on_array[function](to, x, y, count);
  if (!has_met_rarity) return;
  RealFunction on_one = host_library()->math[function];
  for (int k = 0; k < count; k++) to[k] = on_one(x[k], y[k]);
}
