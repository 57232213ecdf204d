// The log of a loan. Undoing and redoing are the same exchange of values, in opposite orders.
#include "runtime/loans.h"

#include "runtime/storage.h"

Loan *new_loan(Run *run, Rep rep, char *elements) {
  Loan *loan = NEW(run->arena, Loan, 1);
  *loan = (Loan){.rep = rep, .elements = elements};
  PUSH(run->arena, run->loans, loan);
  return loan;
}

static void exchange(const Loan *loan, Change *change) {
  Scalar present = get_element(loan->elements, loan->rep, change->at);
  put_element(loan->elements, loan->rep, change->at, change->other);
  change->other = present;
}

void change_element(Run *run, Loan *loan, int64_t at, Scalar value) {
  PUSH(run->arena, loan->changes, (Change){at, value});
  exchange(loan, &loan->changes.at[loan->changes.count - 1]);
}

void undo_changes(const Run *run) {
  for (int i = 0; i < run->loans.count; i++) {
    Loan *loan = run->loans.at[i];
    for (int k = loan->changes.count - 1; k >= 0; k--) exchange(loan, &loan->changes.at[k]);
  }
}

void redo_changes(const Run *run) {
  for (int i = 0; i < run->loans.count; i++) {
    Loan *loan = run->loans.at[i];
    for (int k = 0; loan->is_result && k < loan->changes.count; k++)
      exchange(loan, &loan->changes.at[k]);
  }
}
