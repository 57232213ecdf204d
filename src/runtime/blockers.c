// A strict function is judged by its code and types, since its tests have small data. So a gap in
// one of its loops counts whether or not an iteration reaches it (R/strict.R).
#include "runtime/blockers.h"

#include "bytecode/callback.h"

static SEXP marker_of(const Region *region, const Node *node) {
  return region->reading.origins.at[node->origin].marker;
}

SEXP blamed_marker(const Region *region, const char *reason) {
  const Node *culprit = region->culprit;
  if (reason == region->replay_cause) return R_NilValue;
  if (!culprit) return region->reading.origins.at[0].marker;
  const bool is_condition = culprit->op == OP_CHECK && !(culprit->flags & FLAG_UNSUPPORTED);
  return is_condition ? R_NilValue : marker_of(region, culprit);
}

static bool is_written_loop(const Node *node) {
  return node->op == OP_LOOP && node->flags & FLAG_WRITTEN;
}

static bool is_in_written_loop(const Node *node) {
  const Node *loop = enclosing_loop(node);
  return loop && (is_written_loop(loop) || is_in_written_loop(loop));
}

// Any other gap is under an `if` of the vocabulary's, which stands for unusual data.
static bool is_whole_statement(const Node *gap) {
  const Node *owner = owner_of(gap);
  return owner && owner->origin != gap->origin;
}

static void add_gap(Region *region, const Node *gap) {
  SEXP gaps = CALL_PACKAGE("with_strict_gap", region->strict_gaps, region->report,
                           marker_of(region, gap), PROTECT(utf8_string(gap->text)));
  region->strict_gaps = arena_keep(region->arena, PROTECT(gaps));
  UNPROTECT(2);
}

void find_strict_gaps(Region *region) {
  if (!Rf_asLogical(member(member(region->report, "options"), "strict"))) return;
  EACH_NODE_OF (node, region->reading.fn) {
    if (is_written_loop(node) && !region->strict_gaps) region->strict_gaps = R_NilValue;
    if (node->op == OP_R_UNSUPPORTED && is_whole_statement(node) && is_in_written_loop(node))
      add_gap(region, node);
  }
}

void refuse_strict_gaps(const Region *region, SEXP frame) {
  if (region->strict_gaps && region->strict_gaps != R_NilValue)
    CALL_PACKAGE("refuse_strict_gaps", region->strict_gaps, region->report, frame);
}

SEXP ffi_is_compiled_name(SEXP name) { return Rf_ScalarLogical(is_compiled_name(name)); }
