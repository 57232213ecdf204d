// Hands the outcome of a finished run to R: warnings first, then variables and the result.
#include <R_ext/Random.h>

#include "bytecode/callback.h"
#include "runtime/attempt.h"
#include "runtime/loans.h"
#include "runtime/output.h"
#include "runtime/ownership.h"

static void assign_enclosing(const Run *run, SEXP symbol, SEXP value) {
  const Lookup *lookup = run->region->reading.lookups.at;
  while (!lookup->is_assigned || lookup->symbol != symbol) lookup++;
  Rf_defineVar(symbol, value, run->found[lookup->same_binding_as].environment);
}

static void raise_warning(const Reading *reading, const Node *warning) {
  const Blame *blame = reading->blames.at;
  while (blame->site != warning->site) blame++;
  SEXP message = PROTECT(CALL_PACKAGE("translate_message", PROTECT(Rf_mkString(warning->text))));
  Rf_warningcall(blame->call, "%s", Rf_translateChar(STRING_ELT(message, 0)));
  UNPROTECT(2);
}

static void deliver(const Run *run, const Node *output, SEXP frame, Attempt *attempt) {
  SEXP value = slot_of(run, output)->object;
  if (!value || (output->text && is_log_name(output->text))) return;
  switch ((Output)output->which) {
  case OUTPUT_VARIABLE: Rf_defineVar(Rf_install(output->text), value, frame); break;
  case OUTPUT_ENCLOSING: assign_enclosing(run, Rf_install(output->text), value); break;
  case OUTPUT_RESULT: attempt->value = value; break;
  case OUTPUT_VISIBLE: attempt->is_visible = Rf_asLogical(value); break;
  case OUTPUT_RETURNS:
    attempt->outcome = Rf_asLogical(value) ? ATTEMPT_RETURNED : ATTEMPT_DONE;
    break;
  }
}

const Node *first_warning(const Run *run) {
  const Nodes *endings = &run->region->endings;
  for (int i = 0; i < endings->count; i++)
    if (endings->at[i]->op == OP_WARN && integer_of(run, endings->at[i])) return endings->at[i];
  return NULL;
}

Attempt commit(const Run *run, SEXP frame) {
  const Reading *reading = &run->region->reading;
  Attempt attempt = {.outcome = ATTEMPT_DONE};
  // A promise that was only peeked at is forced now, as R would have by this point.
  for (int i = 0; i < reading->lookups.count; i++)
    if (run->found[i].is_peeked) Rf_eval(reading->lookups.at[i].symbol, run->found[i].environment);
  if (run->has_drawn) Rf_defineVar(R_SeedsSymbol, run->seed, R_GlobalEnv);
  const Nodes *endings = &run->region->endings;
  for (int i = 0; i < endings->count; i++) {
    const Node *node = endings->at[i];
    if (node->op == OP_RANDOM_KEY) {
      draw_key();
      PutRNGstate();
    }
    if (node->op == OP_WARN && integer_of(run, node)) raise_warning(reading, node);
  }
  Objects old_lists = find_owned_lists(run);
  redo_changes(run);
  for (int i = 0; i < endings->count; i++)
    if (endings->at[i]->op == OP_OUTPUT) deliver(run, endings->at[i], frame, &attempt);
  empty_dead_lists(old_lists);
  run->region->successes++;
  return attempt;
}
