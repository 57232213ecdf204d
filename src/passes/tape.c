// Takes the draws from R's stream out of a loop nest, so that the rest of it can become a kernel.
//
//   for i: for j: s += f(draw())   =>   for each block of i:
//                                         for i: for j: tape[next++] = draw()      on the host
//                                         for i: for j: s += f(tape[...])
//
// The first nest *records*. It is a copy without the checks, of which `dead-code` leaves only what
// decides the draws, so the host makes R's draws in R's order. The second *plays* them back. Each
// place that draws has an array, its tape, with a cell for each iteration of its loop. An inner
// loop claims cells each time that it runs, and one more tape says where they start.
//
// A block ends once it has so many cells. So tapes stay small, a trap wastes little, and the order
// of a sum depends on counts alone. A nest that is not taped is run by the host as it stands, and
// the loops within it get their turn here.
#include "analysis/carries.h"
#include "analysis/draws.h"
#include "ir/tokens.h"
#include "passes/nest.h"
#include "passes/pass.h"

enum {
  FIRST_BLOCK = 1 << 14, // cells, which take under a millisecond to draw
  LARGEST_BLOCK = 1 << 20,
  BLOCK_GROWTH = 8,
  LARGEST_ITERATION = LARGEST_BLOCK / 32 // so that a block has iterations to share out
};

typedef struct {
  Func *fn;
  Node *recording;
  Nodes claims; // for each inner loop that draws, the recording's carry of the cells claimed so far
} Taping;

// A loop that draws.
typedef struct {
  Node *played, *recording;
  Node *played_cell, *recorded_cell; // of the current iteration
  Node *end;                         // of the cells claimed, once `recorded_cell` is
  Node *bounds[2];                   // the checks that keep `played_cell` on the tapes
} Level;

// Variables of the recording, each of which is changed in just one block

static Node *value_on_entry(const Taping *t, const Block *block, Node *first) {
  if (block == t->recording->parent) return first;
  Node *owner = block->owner, *value = value_on_entry(t, owner->parent, first);
  return owner->op == OP_LOOP ? build_carry(t->fn, owner, value) : value;
}

// The value that an if gives, or `otherwise` if it does not run this arm.
static Node *value_of_arm(Func *fn, const Block *arm, Node *value, Node *otherwise) {
  bool is_first = arm == arm->owner->blocks[0];
  return build_phi(fn, arm->owner, is_first ? value : otherwise, is_first ? otherwise : value);
}

static Node *final_value(const Taping *t, const Block *block, Node *on_entry, Node *changed) {
  for (; block != t->recording->parent; block = block->owner->parent) {
    if (block->owner->op == OP_IF) {
      changed = value_of_arm(t->fn, block, changed, on_entry);
    } else {
      changed = close_carry(t->fn, on_entry, changed);
      on_entry = arg(on_entry, 0);
    }
  }
  return changed;
}

// Tapes

// A place that is skipped records 0, so that every cell has a value.
static Node *store_in_cell(Func *fn, const Level *level, Node *tape, Node *value, Block *block) {
  Node *zero = const_scalar(fn, value->rep, (Scalar){0});
  for (; block->owner != level->recording; block = block->owner->parent)
    value = value_of_arm(fn, block, value, zero);
  Builder b = {fn, block, NULL, level->recording->origin, level->recording->site};
  if (!is_counted(level->recording)) tape = BUILD(&b, OP_RESIZE, tape, level->end);
  return name_owners(fn,
                     add_token(fn, BUILD(&b, OP_STORE, tape, level->recorded_cell, value), NULL));
}

// Gives the tape that holds a value of the recording, which is made in `block`.
static Node *record(const Taping *t, const Level *level, Node *value, Block *block) {
  Node *loop = level->recording;
  Builder top = build_before(t->fn, t->recording), ahead = build_before(t->fn, loop);
  Node *blank =
      build_allocate(&top, value->rep == REP_REAL ? REP_REALS : REP_INTS, const_int(t->fn, 0));
  Node *on_entry = value_on_entry(t, loop->parent, blank);
  Node *tape = build_carry(
      t->fn, loop, is_counted(loop) ? BUILD(&ahead, OP_RESIZE, on_entry, level->end) : on_entry);
  Node *filled = close_carry(t->fn, tape, store_in_cell(t->fn, level, tape, value, block));
  return final_value(t, loop->parent, on_entry, filled);
}

static Node *play(Func *fn, const Level *level, Node *tape, Node *place) {
  Builder b = build_before(fn, place);
  Node *load = BUILD(&b, OP_LOAD, tape, level->played_cell);
  for (int i = 0; i < COUNT_OF(level->bounds); i++) add_token(fn, load, level->bounds[i]);
  return name_owners(fn, load);
}

// Inner loops

// The nest is compiled again, untaped, if one iteration proves to be more than this.
static void guess_small(const Taping *t, Builder b, Node *amount) {
  b.site = t->recording->site;
  Node *limit = const_int(t->fn, block_size(t->fn, LARGEST_ITERATION, 256));
  build_guess(&b, BUILD(&b, OP_LE, amount, limit), GUESS_FEW_DRAWS);
}

typedef struct {
  Node *first, *total; // of this run of the loop, and of the whole block
} Claim;

// A counted loop claims all its cells at once, and any other one in each iteration.
static Claim claim_cells(Taping *t, Level *level) {
  Node *loop = level->recording, *zero = const_int(t->fn, 0);
  Block *block = is_counted(loop) ? loop->parent : loop->blocks[0];
  Node *claimed = value_on_entry(t, block, zero);
  Builder b = is_counted(loop) ? build_before(t->fn, loop) : build_at_start(t->fn, loop);
  Node *count = is_counted(loop) ? BUILD(&b, OP_MAX, arg(loop, 0), zero) : const_int(t->fn, 1);
  level->end = BUILD(&b, OP_ADD, claimed, count);
  Claim claim = {is_counted(loop) ? claimed : arg(claimed, 0),
                 final_value(t, block, claimed, level->end)};
  PUSH(t->fn->arena, t->claims, arg(claim.total, 1));
  guess_small(t, b, BUILD(&b, OP_SUB, level->end, arg(claim.total, 1)));
  Builder start = build_at_start(t->fn, loop);
  level->recorded_cell = BUILD(&start, OP_ADD, index_of(loop), claim.first);
  return claim;
}

// In single precision the played nest may take another path than the recording.
static void find_cells(Func *fn, Level *level, Node *first, Node *total) {
  const char *cause = "the device wants other random numbers than the host has drawn";
  Node *loop = level->played;
  Builder ahead = build_before(fn, loop), start = build_at_start(fn, loop);
  level->played_cell = BUILD(&start, OP_ADD, index_of(loop), first);
  level->bounds[0] = build_check(&ahead, BUILD(&ahead, OP_LE, const_int(fn, 0), first), cause);
  level->bounds[1] =
      is_counted(loop)
          ? build_check(&ahead,
                        BUILD(&ahead, OP_LE, BUILD(&ahead, OP_ADD, first, arg(loop, 0)), total),
                        cause)
          : build_check(&start, BUILD(&start, OP_LT, level->played_cell, total), cause);
}

static Level level_within(Taping *t, const Level *around, Node *loop) {
  Level level = {.played = loop, .recording = loop->copy};
  Claim claim = claim_cells(t, &level);
  Node *firsts = record(t, around, claim.first, level.recording->parent);
  find_cells(t->fn, &level, play(t->fn, around, firsts, loop), claim.total);
  return level;
}

static void tape_contents(Taping *t, const Level *level, const Node *owner) {
  for (int i = 0; i < 2 && owner->blocks[i]; i++)
    EACH_NODE (node, owner->blocks[i]) {
      if (node->op == OP_DRAW) {
        replace(node, play(t->fn, level, record(t, level, node->copy, node->copy->parent), node));
      } else if (contains_op(node, OP_DRAW)) {
        Level inner = node->op == OP_LOOP ? level_within(t, level, node) : *level;
        tape_contents(t, &inner, node);
      }
    }
}

// The two nests

// Without its checks, what decides the draws might ask for any amount of work or memory.
static void limit_work(const Taping *t, Node *node) {
  bool is_loop = node->op == OP_LOOP && !contains_op(node, OP_DRAW);
  if (is_loop || node->op == OP_ALLOCATE || node->op == OP_RESIZE)
    guess_small(t, build_before(t->fn, node), arg(node, node->op == OP_RESIZE));
}

// The played nest is there to make the checks, to run for ever, and to call R.
static Taping copy_to_record(Func *fn, Node *nest) {
  int deciding = find_drawing(fn, nest).mark;
  Nodes slice = {0};
  EACH_NODE_WITHIN (node, nest)
    if (node->mark == deciding) PUSH(fn->arena, slice, node);
  Builder b = build_before(fn, nest);
  Taping t = {.fn = fn, .recording = clone_node(&b, nest, new_mark(fn))};
  remove_within(t.recording, OP_CHECK);
  for (Node *node = t.recording; node; node = following(node, t.recording)) {
    if (node->op == OP_LOOP) node->flags &= ~(unsigned)FLAG_APPLIES;
    if (node->op == OP_LOOP || node->op == OP_CALL || node->op == OP_INVOKE)
      node->flags |= FLAG_TRIAL;
    if (node->op == OP_LOOP && is_int(arg(node, 0), UNBOUNDED))
      node->args.at[0] = const_int(fn, UNBOUNDED - 1);
  }
  for (int i = 0; i < slice.count; i++) limit_work(&t, slice.at[i]->copy);
  return t;
}

static void tape_nest(Taping *t, Node *nest) {
  Builder start = build_at_start(t->fn, t->recording);
  Node *cell = index_of(t->recording);
  Node *end = is_counted(t->recording) ? arg(t->recording, 0) : build_plus(&start, cell, 1);
  tape_contents(t, &(Level){nest, t->recording, index_of(nest), cell, end, {NULL}}, nest);
}

static bool has_inner_draws(const Node *nest) {
  EACH_NODE_WITHIN (node, nest)
    if (node->op == OP_DRAW && enclosing_loop(node) != nest) return true;
  return false;
}

// The value that something in a loop's body had in the last iteration.
static Node *last_value(Func *fn, Node *loop, Node *value, Node *first) {
  return close_carry(fn, build_carry(fn, loop, first), value);
}

// Stops the recording once a tape has `room` cells, and plays just the iterations that it has made.
// Gives whether the loop would have gone on.
static Node *end_block_at(const Taping *t, Node *nest, Node *room, Node *go) {
  Func *fn = t->fn;
  Node *recording = t->recording, *goes_on = last_value(fn, recording, go, const_bool(fn, true));
  Builder b = {fn, recording->blocks[0], NULL, recording->origin, recording->site};
  for (int i = 0; i < t->claims.count; i++)
    go = BUILD(&b, OP_AND, go, BUILD(&b, OP_LT, arg(t->claims.at[i], 1), room));
  recording->args.at[1] = go;
  if (is_counted(recording)) return goes_on;
  nest->args.at[0] =
      last_value(fn, recording, build_plus(&b, index_of(recording), 1), const_int(fn, 0));
  nest->args.at[1] = const_bool(fn, true);
  return goes_on;
}

// The room on each tape in the current block.
static Node *growing_room(Func *fn, Node *blocks, int tapes) {
  Node *room =
      build_carry(fn, blocks, const_int(fn, most(block_size(fn, FIRST_BLOCK / tapes, 2), 1)));
  Node *largest = const_int(fn, most(block_size(fn, LARGEST_BLOCK / tapes, 18), 1));
  room->range = (Range){1, largest->value.integer};
  Builder b = build_at_start(fn, blocks);
  room->args.at[1] =
      BUILD(&b, OP_MIN, BUILD(&b, OP_MUL, room, const_int(fn, BLOCK_GROWTH)), largest);
  return room;
}

static void tape_in_blocks(Func *fn, Node *nest, int sites) {
  Node *total = arg(nest, 0), *blocks = nest_loop(fn, nest, total);
  Node *first = build_carry(fn, blocks, const_int(fn, 0)), *room = growing_room(fn, blocks, sites);
  blocks->flags = room->flags = FLAG_BLOCKS;
  first->flags = FLAG_DONE;
  first->range = index_of(nest)->range;
  Builder b = build_before(fn, nest), end = build_in(&b, blocks->blocks[0]);
  restrict_loop(fn, nest, first, BUILD(&b, OP_MIN, BUILD(&b, OP_SUB, total, first), room));
  Taping t = copy_to_record(fn, nest);
  Node *go = arg(t.recording, 1);
  // Inner loops may fill the block early, so its tapes must grow as those of a `while` do.
  if (has_inner_draws(nest)) t.recording->args.at[1] = const_bool(fn, false);
  tape_nest(&t, nest);
  Node *goes_on = end_block_at(&t, nest, room, go);
  first->args.at[1] = BUILD(&end, OP_ADD, first, arg(nest, 0));
  blocks->args.at[1] = BUILD(&end, OP_AND, goes_on, BUILD(&end, OP_LT, arg(first, 1), total));
}

// Whether to tape

// As in rnorm(n), where R too holds a value for every iteration.
static bool is_vector_draw(const Node *loop) {
  return !(loop->flags & FLAG_WRITTEN) && is_counted(loop) && !has_inner_draws(loop);
}

static bool is_read_within(Func *fn, Node *carry) {
  Nodes versions = {0};
  int seen = carry->mark = new_mark(fn);
  PUSH(fn->arena, versions, carry);
  for (int i = 0; i < versions.count; i++)
    for (int k = 0; k < versions.at[i]->users.count; k++) {
      Node *user = versions.at[i]->users.at[k];
      if (user->mark == seen || !is_within(user, owner_of(carry))) continue;
      if (user->op == OP_LOAD) return true;
      user->mark = seen;
      PUSH(fn->arena, versions, user);
    }
  return false;
}

// `parallelise` will have the last word.
static bool looks_independent(Func *fn, const Node *loop) {
  EACH_CARRY (carry, loop)
    if (is_array(carry->rep) ? is_read_within(fn, carry)
                             : classify_carry(fn, carry) != CARRY_REDUCTION)
      return false;
  return true;
}

// Draws that nothing in the loop decides are made in one step (idioms.c).
static bool pays(Func *fn, const Node *loop, Drawing d) {
  enum { WORK_IN_A_DRAW = 12, LEAST_GAIN = 3 };
  if (contains_op(loop, OP_EVALUATE)) return false;
  if (is_vector_draw(loop) && d.deciding_work == 0) return true;
  bool leaves_much = d.other_work >= WORK_IN_A_DRAW * d.draws + LEAST_GAIN * d.deciding_work;
  return leaves_much && !d.needs_arrays && !contains_op(loop, OP_CALL) &&
         (d.has_vector_work || looks_independent(fn, loop));
}

// While a promise is pending, the host must come to it in R's order.
static bool may_tape(const Func *fn, const Node *loop) {
  return contains_op(loop, OP_DRAW) && trusts(fn, loop->site, GUESS_FEW_DRAWS) &&
         (is_vector_draw(loop) || !fn->awaits_promise);
}

static void find_nests(Func *fn, const Block *block, Nodes *nests) {
  EACH_NODE (node, block) {
    if (node->op == OP_LOOP && may_tape(fn, node)) {
      Drawing d = find_drawing(fn, node);
      if (d.can_run_ahead && (fn->always_offloads || pays(fn, node, d))) {
        PUSH(fn->arena, *nests, node);
        continue;
      }
    }
    for (int arm = 0; arm < 2 && node->blocks[arm]; arm++) find_nests(fn, node->blocks[arm], nests);
  }
}

static void tape_nests(Func *fn) {
  Nodes nests = {0};
  find_users(fn);
  find_nests(fn, &fn->body, &nests);
  for (int i = 0; i < nests.count; i++) {
    Node *nest = nests.at[i];
    // Blocks would keep it from fusing with its uses, which matters only if it is short or
    // repeated.
    if (is_vector_draw(nest) && (enclosing_loop(nest) || !can_be_long(nest))) {
      Taping t = copy_to_record(fn, nest);
      tape_nest(&t, nest);
    } else {
      tape_in_blocks(fn, nest, find_drawing(fn, nest).sites);
    }
  }
}

const Pass pass_tape = {
    .name = "tape", .forms = FORM_ARRAYS, .prepare = tape_nests, .finish = speculate};
