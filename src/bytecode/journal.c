// Notes which variables change in a stretch of code, so that an if costs what it assigns and not
// what is in scope.
#include "bytecode/reader.h"

void open_journal(Reader *r) {
  Journal *journal = NEW(r->arena, Journal, 1);
  *journal = (Journal){.outer = r->journal, .variable_count = r->variables.count};
  r->journal = journal;
}

void set_value(Reader *r, Variable *variable, Value value) {
  Journal *journal = r->journal;
  if (journal && variable->position < journal->variable_count && variable->noted_in != journal) {
    PUSH(r->arena, journal->changes,
         (Change){variable, variable->noted_in, variable->value, variable->value});
    variable->noted_in = journal;
  }
  if (variable->value.kind == VALUE_PROMISE && variable->value.promise->cell)
    variable->timed = variable->value.promise;
  variable->value = value;
}

void close_journal(Reader *r) {
  const Journal *journal = r->journal;
  for (int i = 0; i < journal->changes.count; i++) {
    const Change *change = &journal->changes.at[i];
    change->variable->value = change->before;
    change->variable->noted_in = change->noted_before;
  }
  r->journal = journal->outer;
}
