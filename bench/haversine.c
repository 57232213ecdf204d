#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP lat1_, SEXP lon1_, SEXP lat2_, SEXP lon2_) {
  const R_xlen_t n = XLENGTH(lat1_);
  const double *lat1 = REAL(lat1_), *lon1 = REAL(lon1_);
  const double *lat2 = REAL(lat2_), *lon2 = REAL(lon2_);
  const double rad = M_PI / 180;
  SEXP out = PROTECT(allocVector(REALSXP, n));
  double *km = REAL(out);

#pragma omp parallel for
  for (R_xlen_t i = 0; i < n; i++) {
    double s_lat = sin((lat2[i] - lat1[i]) * rad / 2);
    double s_lon = sin((lon2[i] - lon1[i]) * rad / 2);
    double a = s_lat * s_lat + cos(lat1[i] * rad) * cos(lat2[i] * rad) * (s_lon * s_lon);
    double s = sqrt(a);
    km[i] = 2 * 6371 * asin(s < 1 ? s : 1);
  }
  UNPROTECT(1);
  return out;
}
