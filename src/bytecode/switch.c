// Reads switch(). Of a constant string only the arm that it selects is read. Any other string, or a
// number, makes a chain of ifs.
#include "bytecode/reader.h"

// The operands of SWITCH. The last name stands for the default, or for none.
enum { SWITCH_NAMES = 1, SWITCH_STARTS_BY_NAME, SWITCH_STARTS_BY_POSITION };

typedef struct {
  const Cursor *cursor;
  const int *starts; // of the arms in the code, by position
  int count;         // `starts[count]` is the arm for no match
  int after;
} Arms;

static SEXP switch_operand(const Arms *arms, int operand) {
  return code_constant(arms->cursor->code, arms->cursor->instruction, operand);
}

static int end_of_arm(Arms *arms, int start) {
  int next = INT_MAX;
  for (int i = 0; i <= arms->count; i++)
    if (arms->starts[i] > start && arms->starts[i] < next) next = arms->starts[i];
  return arm_end(arms->cursor, next == INT_MAX ? arms->after : next, &arms->after);
}

static Value read_arm(Reader *r, Arms *arms, int start) {
  return read_range(r, arms->cursor->code, start, end_of_arm(arms, start));
}

// With no match the value is NULL. If it is used, that case is left to R, so that the value can be
// a number.
static bool may_select_nothing(const Reader *r, const Arms *arms) {
  const Code *code = arms->cursor->code;
  return is_unused(r, code, code->at[arms->starts[arms->count]].next);
}

static int count_names(const Arms *arms) { return LENGTH(switch_operand(arms, SWITCH_NAMES)) - 1; }

static Node *name_at(Reader *r, const Arms *arms, int i) {
  return r_string(r, Rf_translateCharUTF8(STRING_ELT(switch_operand(arms, SWITCH_NAMES), i)));
}

static int start_for_name(const Arms *arms, int i) {
  return INTEGER(switch_operand(arms, SWITCH_STARTS_BY_NAME))[i];
}

static Value read_chosen_arm(Reader *r, Arms *arms, const Node *key) {
  int chosen = 0;
  while (chosen < count_names(arms) &&
         !is_text(r->arena, *key->type, name_at(r, arms, chosen)->type->text))
    chosen++;
  return read_arm(r, arms, start_for_name(arms, chosen));
}

static Value read_named_arms(Reader *r, Arms *arms, Node *key, int first) {
  int start = start_for_name(arms, first);
  if (first == count_names(arms))
    return start == arms->starts[arms->count] && !may_select_nothing(r, arms)
               ? refuse(r, "`switch()` selects nothing")
               : read_arm(r, arms, start);
  Fork fork = begin_if(r, BUILD(&r->b, OP_R_EQ, key, name_at(r, arms, first)), 0);
  begin_else(r, &fork, read_arm(r, arms, start));
  return end_if(r, &fork, read_named_arms(r, arms, key, first + 1));
}

static Value read_numbered_arms(Reader *r, Arms *arms, Node *number, int first) {
  if (first == arms->count) return read_arm(r, arms, arms->starts[first]);
  Node *is_selected = BUILD(&r->b, OP_R_EQ, number, r_integer(r, first + 1));
  if (first == arms->count - 1 && !may_select_nothing(r, arms)) {
    BUILD(&r->b, OP_R_ASSUME, is_selected, r_string(r, "`switch()` selects nothing"));
    return read_arm(r, arms, arms->starts[first]);
  }
  Fork fork = begin_if(r, is_selected, 0);
  begin_else(r, &fork, read_arm(r, arms, arms->starts[first]));
  return end_if(r, &fork, read_numbered_arms(r, arms, number, first + 1));
}

static Value read_arms(Reader *r, Arms *arms, Node *key) {
  bool has_names = switch_operand(arms, SWITCH_NAMES) != R_NilValue;
  if (has_names && is_known_string(key)) return read_chosen_arm(r, arms, key);
  if (!arms->count) return refuse(r, "`switch()` has nothing to choose from");
  key = BUILD(&r->b, OP_R_SCALAR, key);
  // A lone arm without a name is also a default for strings, which are left to R.
  if (has_names && count_names(arms) > 0) return read_named_arms(r, arms, key, 0);
  return read_numbered_arms(r, arms, BUILD(&r->b, OP_R_AS_INTEGER, key), 0);
}

void read_switch(Reader *r, Cursor *c) {
  SEXP starts = code_constant(c->code, c->instruction, SWITCH_STARTS_BY_POSITION);
  Arms arms = {c, INTEGER(starts), LENGTH(starts) - 1, c->end};
  Node *key = as_data(r, pop(c));
  // The arm for no match comes first in the code, and shows where the switch ends.
  end_of_arm(&arms, arms.starts[arms.count]);
  c->pc = arms.after;
  push(r, c, read_arms(r, &arms, key));
}
