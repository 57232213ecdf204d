// Has the host record a run of like draws in one step, instead of going round a loop (see tape.c).
//
//   for j: record(a, b, tape, first + j, 1)   =>   record(a, b, tape, first, count)
#include "ir/affine.h"
#include "passes/pass.h"

static bool batch(const Context *context, Node *loop) {
  if (loop->op != OP_LOOP || !is_counted(loop)) return false;
  Node *record = loop->blocks[0]->last;
  if (record->op != OP_RECORD || !is_int(arg(record, 4), 1) || is_within(arg(record, 0), loop) ||
      is_within(arg(record, 1), loop))
    return false;
  EACH_NODE (node, loop->blocks[0])
    if (node != record && node->op != OP_INDEX && !is_scalar_op(node->op)) return false;
  Affine first = affine_difference(arg(record, 3), index_of(loop));
  if (!affine_follows_index(&first, loop) || affine_factor(&first, index_of(loop))) return false;
  Builder b = build_before(context->fn, loop);
  record->args.at[3] = build_affine(&b, &first);
  record->args.at[4] = arg(loop, 0);
  hoist_out_of(record, loop);
  return true;
}

const Pass pass_batch = {.name = "batch", .update = batch};
