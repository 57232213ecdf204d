// Takes the draws from R's stream out of a loop nest, so that the nest can become a kernel.
//
//   for i: for j: s += f(draw())   =>   for i: for j: record(tape, next)      on the host
//                                       for i: for j: s += f(tape[...])
//
// The first nest is a whole copy, less the checks. `dead-code` leaves of it only what decides which
// draws are made, so the host makes R's draws in R's order. Each place that draws has a tape, with
// a cell for each iteration of its loop. An inner loop claims cells for its iterations each time
// that it runs, and a tape of its own says where they start.
#include "ir/tokens.h"
#include "passes/nest.h"
#include "passes/pass.h"

typedef struct {
  Func *fn;
  Builder between; // the two nests
} Taping;

static Node *tape_of(Func *fn, const Node *node) { return const_int(fn, node->id); }

static Node *play_back(Taping *t, Node *place, Node *cell) {
  Node *object = BUILD(&t->between, OP_TAPE, tape_of(t->fn, place));
  Node *values = build_part(&t->between, object, PART_DATA, REP_REALS),
       *length = build_part(&t->between, object, PART_LENGTH, REP_INT);
  // The device's math is not quite the host's, so it might take another path.
  const char *cause = "the device wants other random numbers than the host has drawn";
  Builder b = build_before(t->fn, place);
  Node *low = build_check(&b, BUILD(&b, OP_LE, const_int(t->fn, 0), cell), cause),
       *high = build_check(&b, BUILD(&b, OP_LT, cell, length), cause);
  Node *load = add_token(t->fn, add_token(t->fn, BUILD(&b, OP_LOAD, values, cell), low), high);
  return name_owners(t->fn, load);
}

// The cell of the current iteration, in each nest.
typedef struct {
  Node *recorded, *played;
} Cell;

// For a loop that may end early. There are only so many cells, so one that never would is stopped.
static void claim_each_iteration(Func *fn, Node *loop, Node *tape) {
  Builder b = build_at_start(fn, loop);
  if (!is_counted(loop)) BUILD(&b, OP_CLAIM, tape, const_int(fn, -1), const_int(fn, 1));
}

static Cell cell_within(Taping *t, Node *loop, Cell around) {
  Node *copy = loop->copy, *tape = tape_of(t->fn, loop);
  Builder before = build_before(t->fn, copy), recording = build_at_start(t->fn, copy);
  Node *claimed = is_counted(copy) ? arg(copy, 0) : const_int(t->fn, 0);
  Node *first = BUILD(&before, OP_CLAIM, tape, around.recorded, claimed);
  claim_each_iteration(t->fn, copy, tape);
  Node *played = play_back(t, loop, around.played);
  Builder ahead = build_before(t->fn, loop), playing = build_at_start(t->fn, loop);
  return (Cell){BUILD(&recording, OP_ADD, index_of(copy), first),
                BUILD(&playing, OP_ADD, index_of(loop), BUILD(&ahead, OP_TO_INDEX, played))};
}

static void tape_draw(Taping *t, Node *draw, Cell cell) {
  Node *copy = draw->copy;
  Builder b = build_before(t->fn, copy);
  replace(copy, build_op(&b, OP_RECORD, draw->which,
                         (Node *const[]){arg(copy, 0), arg(copy, 1), tape_of(t->fn, draw),
                                         cell.recorded, const_int(t->fn, 1), NULL}));
  replace(draw, play_back(t, draw, cell.played));
}

static void tape_contents(Taping *t, Node *owner, Cell cell) {
  for (int i = 0; i < 2 && owner->blocks[i]; i++)
    EACH_NODE (node, owner->blocks[i]) {
      if (node->op == OP_DRAW)
        tape_draw(t, node, cell);
      else if (contains_op(node, OP_DRAW))
        tape_contents(t, node, node->op == OP_LOOP ? cell_within(t, node, cell) : cell);
    }
}

static bool needs_other_loop(Node *node, const Node *nest, int seen) {
  if (!is_within(node, nest) || node->mark == seen) return false;
  node->mark = seen;
  if (node->op == OP_CALL || (node->op == OP_LOOP && !contains_op(node, OP_RECORD))) return true;
  for (int i = 0; i < node->args.count; i++)
    if (needs_other_loop(arg(node, i), nest, seen)) return true;
  return needs_other_loop(owner_of(node), nest, seen);
}

// Only an error may end a while loop, so there a check stays if the host can afford it.
static bool may_end_loop(Func *fn, Node *check, const Node *nest) {
  const Node *loop = enclosing_loop(check);
  while (loop && !is_int(arg(loop, 0), UNBOUNDED)) loop = enclosing_loop(loop);
  return loop && !needs_other_loop(check, nest, new_mark(fn));
}

// The second nest is there to make the checks, to run for ever, and to call R.
static void drop_duties(Func *fn, Node *nest) {
  for (Node *node = first_within(nest), *next; node; node = next) {
    next = following(node, nest);
    if (node->op == OP_CHECK && !may_end_loop(fn, node, nest)) remove_node(node);
    if (node->op == OP_LOOP && is_int(arg(node, 0), UNBOUNDED) && !contains_op(node, OP_RECORD))
      node->args.at[0] = const_int(fn, UNBOUNDED - 1);
    if (node->op == OP_CALL) node->flags |= FLAG_TRIAL;
  }
}

// While a promise is pending, the host must come to it in R's order.
static bool draws_in_nest(const Context *context, const Node *node) {
  return node->op == OP_LOOP && !context->loop && !context->fn->awaits_promise &&
         contains_op(node, OP_DRAW);
}

static bool tape(const Context *context, Node *loop) {
  Func *fn = context->fn;
  Builder b = build_before(fn, loop);
  Node *recording = clone_node(&b, loop, new_mark(fn)), *ends = build_bare(&b, OP_CHECK, REP_NONE);
  Taping t = {fn, build_before(fn, ends)};
  tape_contents(&t, loop, (Cell){index_of(recording), index_of(loop)});
  claim_each_iteration(fn, recording, tape_of(fn, loop));
  remove_node(ends);
  drop_duties(fn, recording);
  return true;
}

const Pass pass_tape = {.name = "tape",
                        .forms = FORM_ARRAYS,
                        .check = draws_in_nest,
                        .rewrite = tape,
                        .finish = speculate};
