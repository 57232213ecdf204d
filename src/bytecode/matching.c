// Matches a call's arguments to a closure's formals as R does: by whole name, then by abbreviation,
// then by position.
#include <string.h>

#include "bytecode/reader.h"

typedef struct {
  const Call *call;
  Variables formals;
  Variable **bound_to; // by argument
  bool *is_taken;      // by formal
  int dots;            // the position of `...`, or the number of formals
} Matching;

static bool is_abbreviation(SEXP tag, SEXP formal) {
  return !strncmp(symbol_text(tag), symbol_text(formal), strlen(symbol_text(tag)));
}

typedef enum { BY_WHOLE_NAME, BY_ABBREVIATION } Round;

// False if a name fits two formals, or a formal two names. No formal after `...` is abbreviated.
static bool match_names(Matching *m, Round round) {
  bool exact = round == BY_WHOLE_NAME;
  for (int f = 0; f < (exact ? m->formals.count : m->dots); f++) {
    Variable *formal = m->formals.at[f];
    if (m->is_taken[f] || f == m->dots) continue;
    for (int a = 0; a < m->call->arguments.count; a++) {
      SEXP tag = m->call->arguments.at[a].tag;
      if (!tag || (m->bound_to[a] && m->bound_to[a]->symbol == tag)) continue;
      if (exact ? tag != formal->symbol : !is_abbreviation(tag, formal->symbol)) continue;
      if (m->is_taken[f] || m->bound_to[a]) return false;
      m->is_taken[f] = true;
      m->bound_to[a] = formal;
    }
  }
  return true;
}

static void match_positions(Matching *m) {
  for (int a = 0, f = 0; a < m->call->arguments.count; a++) {
    if (m->call->arguments.at[a].tag) continue;
    while (f < m->dots && m->is_taken[f]) f++;
    if (f < m->dots) m->bound_to[a] = m->formals.at[f++];
  }
}

bool bind_arguments(Reader *r, const Call *call, const Scope *scope) {
  int count = call->arguments.count;
  Matching m = {call, scope->variables, NEW(r->arena, Variable *, count),
                NEW(r->arena, bool, scope->variables.count), 0};
  while (m.dots < m.formals.count && m.formals.at[m.dots]->symbol != R_DotsSymbol) m.dots++;
  if (!match_names(&m, BY_WHOLE_NAME) || !match_names(&m, BY_ABBREVIATION)) return false;
  match_positions(&m);
  Call *rest = NEW(r->arena, Call, 1);
  for (int a = 0; a < count; a++) {
    if (!m.bound_to[a])
      PUSH(r->arena, rest->arguments, call->arguments.at[a]);
    else
      m.bound_to[a]->value = call->arguments.at[a].value;
  }
  if (m.dots < m.formals.count) m.formals.at[m.dots]->value = (Value){VALUE_CALL, .call = rest};
  return m.dots < m.formals.count || rest->arguments.count == 0;
}

const Call *match_call(Reader *r, const Call *call) {
  Scope scope = {0};
  for (SEXP formal = call->function->formals; formal != R_NilValue; formal = CDR(formal)) {
    Variable *variable = NEW(r->arena, Variable, 1);
    variable->symbol = TAG(formal);
    PUSH(r->arena, scope.variables, variable);
  }
  if (!bind_arguments(r, call, &scope)) return NULL;
  Call *matched = NEW(r->arena, Call, 1);
  for (int i = 0; i < scope.variables.count; i++) {
    const Variable *formal = scope.variables.at[i];
    bool is_dots = formal->value.kind == VALUE_CALL;
    if (is_dots ? formal->value.call->arguments.count > 0 : formal->value.kind != VALUE_MISSING)
      PUSH(r->arena, matched->arguments,
           (Argument){is_dots ? NULL : formal->symbol, formal->value});
  }
  return matched;
}
