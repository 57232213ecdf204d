// The printing comes before the commit. So if it fails, the frame is still as the span found it.
#include "runtime/output.h"

#include <string.h>

#include "bytecode/callback.h"
#include "runtime/exposure.h"

bool is_output_name(SEXP name) {
  static SEXP words;
  if (!words) words = member(package_namespace(), "output_words");
  for (int i = 0; TYPEOF(name) == SYMSXP && i < LENGTH(words); i++)
    if (STRING_ELT(words, i) == PRINTNAME(name)) return true;
  return false;
}

bool is_log_name(const char *name) { return !strncmp(name, "<log ", 5); }

// The variables that the run is about to assign, as a pairlist.
static SEXP assignments(const Run *run) {
  SEXP head = PROTECT(Rf_list1(R_NilValue));
  for (int i = 0; i < run->region->endings.count; i++) {
    const Node *node = run->region->endings.at[i];
    if (node->op != OP_OUTPUT || !node->text || !slot_of(run, node)->object) continue;
    SETCDR(head, Rf_cons(slot_of(run, node)->object, CDR(head)));
    SET_TAG(CDR(head), Rf_install(node->text));
  }
  UNPROTECT(1);
  return CDR(head);
}

static bool meets_method(Printing *printing, SEXP frame) {
  SEXP functions = member(printing->plan, "functions");
  for (int i = 0; i < LENGTH(functions); i++)
    add_function(printing->arena, &printing->dispatch, Rf_installTrChar(STRING_ELT(functions, i)));
  return find_method(printing->arena, &printing->dispatch, frame) != NULL;
}

// As a progress bar's own variables do, and the locked one that a text connection writes to.
static bool changes_by_printing(SEXP symbol, Found found) {
  SEXP home = found.environment;
  if (found.state != FOUND_VALUE || home == R_EmptyEnv || home == R_BaseEnv ||
      R_EnvironmentIsLocked(home))
    return false;
  if (TYPEOF(found.value) == STRSXP && R_existsVarInFrame(home, symbol) &&
      R_BindingIsLocked(symbol, home))
    return true;
  return is_own_namespace(R_ParentEnv(home));
}

static bool reads_what_printing_changes(const Run *run) {
  const Lookups *lookups = &run->region->reading.lookups;
  for (int i = 0; i < lookups->count; i++)
    if (lookups->at[i].mode == LOOKUP_VARIABLE &&
        changes_by_printing(lookups->at[i].symbol, run->found[i]))
      return true;
  return false;
}

bool print_logs(const Run *run, Printing *printing, SEXP frame) {
  if (reads_what_printing_changes(run) || meets_method(printing, frame) ||
      may_handlers_see_work(run->region, frame))
    return false;
  SEXP assigned = PROTECT(assignments(run));
  const bool has_printed =
      Rf_asLogical(CALL_PACKAGE("print_logs", printing->plan, assigned, printing->values, frame));
  UNPROTECT(1);
  return has_printed;
}
