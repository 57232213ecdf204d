// What the host executor leaves to the rest of the runtime.
#include "ir/tokens.h"
#include "runtime/calls.h"
#include "runtime/execute.h"

// A handler could tell that draws which come after a warning have been made.
static void run_warning(Run *run, const Node *warning) {
  slot_of(run, warning)->scalar = scalar_of(run, arg(warning, 0));
  if (integer_of(run, warning) && run->region->draws_on_stream)
    trap_at(run, warning, warning->text);
}

// It may have run ahead of a check, in a kernel that is still queued.
static int64_t sort(Run *run, const Node *node) {
  Buffer *buffer = buffer_of(run, arg(node, SORT_ARRAY));
  int64_t length = least(integer_of(run, arg(node, SORT_LENGTH)), buffer->data->size / 2);
  if (length <= 0) return 0;
  buffer_make_plain(run, buffer);
  buffer_to_host(run, buffer);
  buffer_write(run, buffer, 0, buffer_read(run, buffer, 0)); // which puts it at hand
  if (run->state != RUN_GOING) return 0;
  host_sort(buffer->reals, length, (int)integer_of(run, arg(node, SORT_WIDTH)),
            integer_of(run, arg(node, SORT_FIRST)), integer_of(run, arg(node, SORT_END)));
  return sorting_cost(node) * length;
}

int64_t run_step(Run *run, const Node *node) {
  enum { DRAW_COST = 30, CALL_COST = 10000 };
  switch (node->op) {
  case OP_WARN: run_warning(run, node); return 0;
  case OP_SORT_WITHIN: return sort(run, node);
  case OP_CALL_INTO: run_call(run, node); return CALL_COST;
  case OP_EVALUATE: evaluate_call(run, node); return CALL_COST;
  case OP_DRAW_INTO:
    draw_into(run, node);
    return DRAW_COST * most(integer_of(run, arg(node, 2)), 0);
  default: *slot_of(run, node) = run_object_op(run, node); return 0;
  }
}

// The host is safe at any subscript, but a kernel trusts the tokens.
static void verify_access(const Run *run, const Node *access, const Buffer *buffer, int64_t at) {
  if (run->region->is_interpreted && !is_speculated(access) && (at < 0 || at >= buffer->data->size))
    Rf_error("invalid IR: %%%d is outside its buffer", access->position);
}

// In a kernel's place the host will want more than the one element.
static void prepare_access(Run *run, const Node *access, Buffer *buffer, int64_t at) {
  verify_access(run, access, buffer, at);
  if (run->stand_in.loop && buffer->data->host_is_stale) buffer_to_host(run, buffer);
}

Scalar read_slowly(Run *run, const Node *access, Buffer *buffer, int64_t at) {
  prepare_access(run, access, buffer, at);
  return buffer_read(run, buffer, at);
}

void write_slowly(Run *run, const Node *access, Buffer *buffer, int64_t at, Scalar value) {
  prepare_access(run, access, buffer, at);
  buffer_write(run, buffer, at, value);
}

void accumulate_slowly(Run *run, const Node *access, int64_t at, Scalar term) {
  Buffer *buffer = buffer_of(run, arg(access, 0));
  Scalar old = read_slowly(run, access, buffer, at);
  write_slowly(
      run, access, buffer, at,
      (buffer->data->rep == REP_REALS ? compute_ADD_REAL : compute_ADD_INT)(old, term, term));
}
