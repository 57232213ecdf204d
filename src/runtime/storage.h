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

#endif
