// Reads switch(). Of a constant string only the arm that it selects is read. Any other string, or a
// number, makes a chain of ifs.
#include "bytecode/reader.h"

typedef struct {
  const Cursor *cursor;
  SEXP labels; // where each arm starts, by position, and last the one for no match
  int after;
} Arms;

static int end_of_arm(Arms *arms, int start) {
  int next = INT_MAX;
  for (int i = 0; i < LENGTH(arms->labels); i++) {
    int label = INTEGER(arms->labels)[i];
    if (label > start && label < next) next = label;
  }
  return arm_end(arms->cursor, next == INT_MAX ? arms->after : next, &arms->after);
}

static Value read_arm(Reader *r, Arms *arms, int start) {
  return read_range(r, arms->cursor->code, start, end_of_arm(arms, start));
}

static int label_for_string(Reader *r, const Cursor *c, const Node *key) {
  SEXP names = code_constant(c->code, c->instruction, 1);
  int chosen = 0;
  while (chosen < LENGTH(names) - 1 &&
         r_string(r, Rf_translateCharUTF8(STRING_ELT(names, chosen))) != key)
    chosen++;
  return INTEGER(code_constant(c->code, c->instruction, 2))[chosen];
}

// The last name stands for the default, or for none.
static Value read_named_arms(Reader *r, Arms *arms, Node *key, int first) {
  const Cursor *c = arms->cursor;
  SEXP names = code_constant(c->code, c->instruction, 1);
  const int *starts = INTEGER(code_constant(c->code, c->instruction, 2));
  int last = LENGTH(names) - 1;
  if (first == last && starts[last] == INTEGER(arms->labels)[LENGTH(arms->labels) - 1])
    return refuse(r, "`switch()` selects nothing");
  if (first == last) return read_arm(r, arms, starts[last]);
  Node *name = r_string(r, Rf_translateCharUTF8(STRING_ELT(names, first)));
  Fork fork = begin_if(r, BUILD(&r->b, OP_R_EQ, key, name), 0);
  begin_else(r, &fork, read_arm(r, arms, starts[first]));
  return end_if(r, &fork, read_named_arms(r, arms, key, first + 1));
}

// A number that selects no arm gives NULL, which is left to R so that the value can be a number.
static Value read_numbered_arms(Reader *r, Arms *arms, Node *number, int first) {
  Node *is_selected = BUILD(&r->b, OP_R_EQ, number, r_integer(r, first + 1));
  if (first == LENGTH(arms->labels) - 2) {
    BUILD(&r->b, OP_R_ASSUME, is_selected, r_string(r, "`switch()` selects nothing"));
    return read_arm(r, arms, INTEGER(arms->labels)[first]);
  }
  Fork fork = begin_if(r, is_selected, 0);
  begin_else(r, &fork, read_arm(r, arms, INTEGER(arms->labels)[first]));
  return end_if(r, &fork, read_numbered_arms(r, arms, number, first + 1));
}

void read_switch(Reader *r, Cursor *c) {
  Arms arms = {c, code_constant(c->code, c->instruction, 3), c->end};
  Node *key = as_data(r, pop(c));
  bool has_names = code_constant(c->code, c->instruction, 1) != R_NilValue;
  // The arm for no match comes first, and shows where the switch ends.
  end_of_arm(&arms, INTEGER(arms.labels)[LENGTH(arms.labels) - 1]);
  c->pc = arms.after;
  if (has_names && is_const(key) && key->type->text)
    push(r, c, read_arm(r, &arms, label_for_string(r, c, key)));
  else if (has_names)
    push(r, c, read_named_arms(r, &arms, BUILD(&r->b, OP_R_SCALAR, key), 0));
  else if (LENGTH(arms.labels) > 1)
    push(r, c,
         read_numbered_arms(r, &arms, BUILD(&r->b, OP_R_AS_INTEGER, BUILD(&r->b, OP_R_SCALAR, key)),
                            0));
  else
    refuse(r, "`switch()` has nothing to choose from");
}
