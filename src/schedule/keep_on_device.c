// Keeps the host from waiting for a graphics card at each step of a time loop.
//
//   for t: v = step(u); s = sum(v); e[t] = s; u = v / s; u[1] = u[2]
//
// The host would wait for `s`, and to copy an element. Instead the card combines the sum's parts
// itself, and kernels of one work-item do the small work. A value that one kernel hands to another,
// or to the next step, goes through a cell of memory. None of this is done if the host needs such a
// value, as for the length of a loop or to know when to stop.
#include "ir/evaluate.h"
#include "ir/tokens.h"
#include "passes/nest.h"
#include "schedule/pipeline.h"
#include "schedule/totals.h"

typedef struct {
  Func *fn;
  Node *loop;
  bool keeps_sums;
  int mark;          // of the statements and carries that the card is to work out
  Node *last_kernel; // of one work-item
  Map cells;         // by value: its buffer
} Keeping;

static bool is_small_work(const Node *node) {
  if (node->blocks[0])
    return !is_kernel(node) && !contains_op(node, OP_LOOP) && !contains_op(node, OP_RESERVE) &&
           !contains_op(node, OP_MOVE) && !contains_op(node, OP_SORT_WITHIN) &&
           !contains_op(node, OP_ACCUMULATE) && !has_host_step(node);
  return is_scalar_op(node->op) || node->op == OP_READ || node->op == OP_WRITE ||
         node->op == OP_CHECK;
}

static bool is_plain_reduction(const Node *node) {
  if (!is_grid(node) || !has_carries(node) || contains_op(node, OP_ACCUMULATE)) return false;
  EACH_CARRY (carry, node) {
    const Combine how = carry->which;
    if (carry->rep != REP_REAL ||
        !(how == COMBINE_SUM || how == COMBINE_PARTNER || how == COMBINE_PRODUCT ||
          how == COMBINE_MIN || how == COMBINE_MAX))
      return false;
  }
  return true;
}

// Finding what is kept

// The statement of the time loop that gives a value or holds a node. Or the carry that it is.
static Node *statement_for(const Keeping *k, const Node *node) {
  Node *statement = statement_of(node, k->loop);
  return statement->op == OP_PHI || statement->op == OP_EXIT ? arg(statement, 0) : statement;
}

static bool is_kept(const Keeping *k, const Node *value) {
  return is_within(value, k->loop) && statement_for(k, value)->mark == k->mark &&
         (owner_of(value) == k->loop || !is_kernel(statement_for(k, value)));
}

static bool needs_card(const Keeping *k, const Node *node) {
  if (node->op == OP_WRITE || (node->op == OP_READ && is_changed_in(k->loop, arg(node, 0))))
    return true;
  for (int i = 0; i < node->args.count; i++)
    if (is_kept(k, arg(node, i))) return true;
  return false;
}

static bool mark_kept_once(const Keeping *k) {
  bool has_grown = false;
  EACH_NODE_WITHIN (node, k->loop) {
    Node *statement = statement_for(k, node);
    if (statement->mark == k->mark) continue;
    const bool is_small = statement->op == OP_CARRY || is_small_work(statement);
    if (is_small ? needs_card(k, node) : k->keeps_sums && is_plain_reduction(statement))
      statement->mark = k->mark, has_grown = true;
  }
  return has_grown;
}

// The outermost, or NULL.
static Node *kernel_around(const Keeping *k, const Node *node) {
  Node *kernel = NULL;
  for (Node *loop = enclosing_loop(node); loop != k->loop; loop = enclosing_loop(loop))
    if (is_kernel(loop)) kernel = loop;
  return kernel;
}

static bool fits_in_cell(const Node *value) {
  return value->rep != REP_INT || (value->range.low >= INT_MIN && value->range.high <= INT_MAX);
}

// A kernel's count and its carries' first values come from the host.
static bool can_take(const Keeping *k, const Node *user, const Node *value) {
  const Node *statement = statement_for(k, user), *kernel = kernel_around(k, user);
  if (!fits_in_cell(value)) return false;
  if (statement->mark == k->mark) return user != statement || !is_kernel(statement);
  return kernel && !may_be_stepped(kernel) && !(user->op == OP_CARRY && owner_of(user) == kernel);
}

static bool find_kept(Keeping *k) {
  k->mark = new_mark(k->fn);
  bool has_any = false;
  while (mark_kept_once(k)) has_any = true;
  EACH_NODE_WITHIN (user, k->loop)
    for (int i = 0; i < user->args.count; i++)
      if (!arg(user, i)->blocks[0] && is_kept(k, arg(user, i)) && !can_take(k, user, arg(user, i)))
        return false;
  return has_any && !is_kept(k, arg(k->loop, 1));
}

// Sums

// Neighbouring parts then read neighbouring elements.
static void take_every_so_many(Func *fn, Node *loop, Node *part, Node *parts) {
  Builder before = build_before(fn, loop);
  Node *left = BUILD(&before, OP_SUB, arg(loop, 0), part);
  Node *old = recount(fn, loop, build_ceiling_quotient(&before, left, parts));
  Builder b = build_at_start(fn, loop);
  replace(old, BUILD(&b, OP_OFFSET, part, parts, index_of(loop)));
}

static void replace_exits(const Node *carry, Node *by) {
  for (Node *exit; (exit = exit_of(carry));) replace(exit, by);
}

static Node *identity_of(Func *fn, const Node *carry) {
  return const_scalar(fn, REP_REAL, combine_identity(carry));
}

// Each work-item of the group adds up some rows of `parts`, into a row of `shares` after the first.
static void add_up_shares(Builder *group, const Totals *parts, Node *count, const Totals *shares,
                          Node *items) {
  Func *fn = group->fn;
  Builder item = build_independent(group, items);
  Node *own = index_of(item.block->owner), *loop = build_loop(&item, count);
  Nodes sums = {0};
  for (int i = 0; i < parts->carries.count; i++)
    PUSH(fn->arena, sums, build_carry(fn, loop, identity_of(fn, parts->carries.at[i])));
  Builder b = build_in(&item, loop->blocks[0]);
  const Nodes next = build_combination(&b, parts, sums, read_totals(&b, parts, index_of(loop)));
  for (int i = 0; i < sums.count; i++) sums.at[i] = close_carry(fn, sums.at[i], next.at[i]);
  for (int i = 0; i < sums.count; i++)
    write_total(&item, shares, build_plus(&item, own, 1), i, sums.at[i]);
  take_every_so_many(fn, loop, own, items);
}

static void combine_on_card(const Keeping *k, Node *grid) {
  Func *fn = k->fn;
  const int64_t most_shares = block_size(fn, 128, 4), most_parts = block_size(fn, 1 << 15, 7);
  Builder outside = build_before(fn, k->loop), b = build_before(fn, grid);
  const Totals parts = build_totals(&outside, grid, const_int(fn, most_parts)),
               shares = build_totals(&outside, grid, const_int(fn, most_shares));
  Node *count = BUILD(&b, OP_MIN, BUILD(&b, OP_MAX, arg(grid, 0), const_int(fn, 0)), parts.rows),
       *items = BUILD(&b, OP_MIN, count, const_int(fn, most_shares - 1));
  Nodes firsts = {0};
  EACH_CARRY (carry, grid) PUSH(fn->arena, firsts, arg(carry, 0));
  Builder part = build_independent(&b, count), group = build_group_kernel(&b);
  add_up_shares(&group, &parts, count, &shares, items);
  build_group_scan(&group, &shares, firsts, build_plus(&group, items, 1), most_shares);
  const Nodes totals = read_totals(&b, &shares, items);
  for (int i = 0; i < totals.count; i++) {
    totals.at[i]->mark = k->mark;
    replace_exits(parts.carries.at[i], totals.at[i]);
  }
  Node *outer = part.block->owner;
  place(grid, part.block, NULL);
  hand_schedule_to(outer, grid);
  grid->schedule.is_independent = false;
  take_every_so_many(fn, grid, index_of(outer), count);
  for (int i = 0; i < totals.count; i++) {
    Node *carry = parts.carries.at[i];
    carry->args.at[0] = identity_of(fn, carry);
    write_total(&part, &parts, index_of(outer), i, build_exit(fn, carry));
  }
  EACH_CARRY (carry, grid) carry->which = COMBINE_NONE;
}

// Small work

static Node *new_small_kernel(Keeping *k, Builder b) {
  b.origin = k->loop->origin;
  Node *kernel = build_loop(&b, const_int(k->fn, 1));
  kernel->schedule.runner = RUNS_SERIAL;
  kernel->text = k->loop->text;
  return k->last_kernel = kernel;
}

// The host's own arithmetic goes ahead of the kernel, rather than end it.
static void gather_small_work(Keeping *k) {
  Node *kernel = NULL;
  for (Node *node = build_at_start(k->fn, k->loop).before, *next; node; node = next) {
    next = node->next;
    if (statement_for(k, node)->mark == k->mark) {
      if (!kernel) kernel = new_small_kernel(k, build_before(k->fn, node));
      place(node, kernel->blocks[0], NULL);
    } else if (kernel && (is_scalar_op(node->op) || node->op == OP_CHECK)) {
      place(node, kernel->parent, kernel);
    } else {
      kernel = NULL;
    }
  }
}

// Cells

static void store(Builder *b, Node *cell, Node *value) {
  Node *zero = const_int(b->fn, 0);
  if (value->rep == REP_BOOL) value = BUILD(b, OP_SELECT, value, const_int(b->fn, 1), zero);
  build_write(b, cell, zero, value);
}

static Node *load(Builder b, Node *cell, Rep rep) {
  Node *value = build_read(&b, cell, const_int(b.fn, 0));
  return rep == REP_BOOL ? build_differs(&b, value, 0) : value;
}

static Node *cell_for(Keeping *k, Node *value) {
  Node *cell = map_get(&k->cells, address_key(value));
  if (cell) return cell;
  Builder b = build_before(k->fn, k->loop);
  cell = build_bare(&b, OP_BUFFER, value->rep == REP_REAL ? REP_REALS : REP_INTS);
  BUILD(&b, OP_RESERVE, cell, const_int(k->fn, 1));
  map_put(k->fn->arena, &k->cells, address_key(value), cell);
  if (value->op != OP_CARRY) b = build_in(&b, value->parent);
  store(&b, cell, value->op == OP_CARRY ? arg(value, 0) : value);
  return cell;
}

// A last kernel hands the carries on. It reads all their next values before it stores any.
static void hand_on_carries(Keeping *k) {
  Builder end = build_in(&(Builder){k->fn, .origin = k->loop->origin}, k->loop->blocks[0]);
  Node *last = k->loop->blocks[0]->last, *kernel = NULL;
  EACH_CARRY (carry, k->loop) {
    if (carry->mark != k->mark) continue;
    if (!kernel) kernel = last == k->last_kernel ? last : new_small_kernel(k, end);
    Builder b = build_in(&end, kernel->blocks[0]);
    Node *cell = cell_for(k, carry);
    store(&b, cell, arg(carry, 1));
    carry->args.at[1] = arg(carry, 0);
    replace_exits(carry, load(build_after(k->fn, k->loop), cell, carry->rep));
  }
}

static bool comes_from_elsewhere(const Keeping *k, const Node *value, const Node *kernel) {
  if (value->op == OP_CARRY && owner_of(value) == k->loop) return value->mark == k->mark;
  return is_within(value, k->loop) && owner_of(value) != k->loop && value != kernel &&
         !is_within(value, kernel) && is_kernel(owner_of(value));
}

static void pass_through_cells(Keeping *k) {
  EACH_NODE_WITHIN (user, k->loop) {
    Node *kernel = kernel_around(k, user);
    for (int i = 0; kernel && i < user->args.count; i++) {
      Node *value = arg(user, i);
      if (comes_from_elsewhere(k, value, kernel))
        user->args.at[i] = load(build_at_start(k->fn, kernel), cell_for(k, value), value->rep);
    }
  }
}

static bool is_time_loop(const Context *context, const Node *node) {
  return is_for_gpu(context) && node->schedule.runner == RUNS_EITHER;
}

static bool keep_on_device(const Context *context, Node *loop) {
  Keeping k = {context->fn, loop, .keeps_sums = true};
  find_users(k.fn);
  if (!find_kept(&k)) {
    k.keeps_sums = false;
    if (!find_kept(&k)) return false;
  }
  for (Node *node = loop->blocks[0]->first, *next; node; node = next) {
    next = node->blocks[0] ? after_results(node) : node->next;
    if (node->mark == k.mark && is_grid(node)) combine_on_card(&k, node);
  }
  gather_small_work(&k);
  hand_on_carries(&k);
  pass_through_cells(&k);
  return true;
}

const Pass pass_keep_on_device = {.name = "keep-on-device",
                                  .forms = FORM_BUFFERS,
                                  .check = is_time_loop,
                                  .rewrite = keep_on_device,
                                  .finish = speculate};
