// A step of the plan that has R compute with matrices, so that its BLAS and LAPACK do the work.
#include <string.h>

#include "bytecode/callback.h"
#include "runtime/run.h"

// From three operands: the data, their length and the number of rows.
static SEXP matrix_at(Run *run, const Node *call, int first) {
  Buffer *buffer = buffer_of(run, arg(call, first));
  int64_t length = least(integer_of(run, arg(call, first + 1)), buffer->data->size),
          rows = integer_of(run, arg(call, first + 2));
  buffer_to_host(run, buffer);
  SEXP matrix = Rf_allocMatrix(REALSXP, (int)rows, rows > 0 ? (int)(length / rows) : 0);
  if (XLENGTH(matrix))
    memcpy(REAL(matrix), buffer->data->host, (size_t)XLENGTH(matrix) * sizeof(double));
  return matrix;
}

void run_call(Run *run, const Node *call) {
  enum { RESULT, RESULT_LENGTH, MATRIX_A, MATRIX_B = MATRIX_A + 3 };
  double started_at = seconds_now();
  SEXP a = PROTECT(matrix_at(run, call, MATRIX_A)), b = PROTECT(matrix_at(run, call, MATRIX_B));
  SEXP value = PROTECT(CALL_PACKAGE("compute_in_r", PROTECT(utf8_string(call->text)), a, b));
  int64_t length = integer_of(run, arg(call, RESULT_LENGTH));
  if (Rf_isReal(value) && XLENGTH(value) == length)
    buffer_replace(run, buffer_of(run, arg(call, RESULT)), REAL(value), length);
  else
    trap_at(run, call, "R's linear algebra fails or warns");
  UNPROTECT(4);
  account_for_call(run, call, seconds_now() - started_at);
}
