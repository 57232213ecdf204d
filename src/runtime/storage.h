// The type of R vector that holds each Rep of array.
#ifndef GPUCOMPILE_STORAGE_H
#define GPUCOMPILE_STORAGE_H

#include "ir/ir.h"

static inline SEXPTYPE storage_of(Rep array) {
  return array == REP_REALS ? REALSXP : array == REP_INTS ? INTSXP : LGLSXP;
}

static inline Rep rep_of_vector(SEXP vector) {
  return TYPEOF(vector) == REALSXP ? REP_REALS : TYPEOF(vector) == INTSXP ? REP_INTS : REP_LOGICALS;
}

static inline char *writable_bytes(SEXP vector) {
  return TYPEOF(vector) == REALSXP ? (char *)REAL(vector) : (char *)INTEGER(vector);
}

static inline Scalar get_element(const char *bytes, Rep array, int64_t at) {
  return array == REP_REALS ? (Scalar){.real = ((const double *)bytes)[at]}
                            : (Scalar){((const int *)bytes)[at]};
}

static inline void put_element(char *bytes, Rep array, int64_t at, Scalar value) {
  if (array == REP_REALS)
    ((double *)bytes)[at] = value.real;
  else
    ((int *)bytes)[at] = (int)value.integer;
}

#endif
