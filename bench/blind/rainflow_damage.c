#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>

static inline double wear(double a, double b, double ultimate, double strength, double exponent) {
  return pow(fabs(a - b) * ultimate / ((2 * ultimate - a - b) * strength), exponent);
}

SEXP baseline(SEXP stress_, SEXP ultimate_, SEXP strength_, SEXP exponent_) {
  const R_xlen_t n = XLENGTH(stress_);
  const double *stress = REAL(stress_), ultimate = asReal(ultimate_);
  const double strength = asReal(strength_), exponent = asReal(exponent_);
  double *stack = malloc(n * sizeof(double)), damage = 0;
  R_xlen_t peaks = 1, top = -1, cycles = 0;

  stack[0] = stress[0];
  int before = (stress[1] > stress[0]) - (stress[1] < stress[0]);
  for (R_xlen_t i = 1; i < n - 1; i++) {
    const int after = (stress[i + 1] > stress[i]) - (stress[i + 1] < stress[i]);
    stack[peaks] = stress[i];
    peaks += after != before;
    before = after;
  }
  stack[peaks++] = stress[n - 1];

  /* The stack grows over the peaks that have been read already. */
  for (R_xlen_t i = 0; i < peaks; i++) {
    const double peak = stack[i];
    while (top >= 2) {
      const double a = stack[top], b = stack[top - 1], inner = fabs(a - b);
      if (inner > fabs(peak - a) || inner > fabs(b - stack[top - 2])) break;
      damage += wear(a, b, ultimate, strength, exponent);
      cycles++;
      top -= 2;
    }
    stack[++top] = peak;
  }
  for (R_xlen_t i = 0; i < top; i++)
    damage += wear(stack[i + 1], stack[i], ultimate, strength, exponent) / 2;
  free(stack);

  const char *names[] = {"cycles", "damage", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  SET_VECTOR_ELT(out, 0, ScalarReal(cycles + top / 2.0));
  SET_VECTOR_ELT(out, 1, ScalarReal(damage));
  UNPROTECT(1);
  return out;
}
