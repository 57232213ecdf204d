// Splits costly work from the cheap serial work that uses it, as in a search for the best of many.
//
//   for i: v = f(i); if (v < best) ...   =>   for each strip of iterations:
//                                               for its i, in parallel: saved[i] = f(i)
//                                               for its i: if (saved[i] < best) ...
//
// A statement of the body is serial if it uses a carry, a buffer from outside that the loop
// changes, or anything of another serial statement's. The rest run early, checks and all.
#include "ir/affine.h"
#include "passes/cut.h"
#include "passes/dependence.h"
#include "passes/nest.h"

typedef struct {
  Func *fn;
  Node *loop;
  int serial;     // the mark of those statements
  Nodes crossing; // the values that they take from the others
} Split;

static bool is_serial(const Split *s, const Node *node) {
  return statement_of(node, s->loop)->mark == s->serial;
}

static void make_serial(const Split *s, Node *node) {
  node = statement_of(node, s->loop);
  if (node->mark == s->serial) return;
  node->mark = s->serial;
  for (Node *part = node; part; part = part == node ? first_within(node) : following(part, node)) {
    for (int i = 0; i < part->users.count; i++)
      if (is_within(part->users.at[i], s->loop)) make_serial(s, part->users.at[i]);
    for (int i = 0; i < part->args.count; i++) {
      Node *operand = arg(part, i);
      bool goes_along = operand->op == OP_BUFFER || operand->blocks[0];
      if (goes_along && is_within(operand, s->loop)) make_serial(s, operand);
    }
  }
}

static void find_serial_statements(Split *s) {
  s->serial = new_mark(s->fn);
  EACH_CARRY (carry, s->loop) make_serial(s, carry);
  EACH_NODE_WITHIN (node, s->loop)
    for (int i = 0; i < node->args.count; i++) {
      const Node *operand = arg(node, i);
      if (is_array(operand->rep) && !is_within(operand, s->loop) && is_changed_in(s->loop, operand))
        make_serial(s, node);
    }
}

// An endless loop must not run ahead of the check that would have kept R from it.
static bool is_worth_splitting(const Split *s) {
  enum { LEAST_COST = 40, LOOP_COST = 100 };
  int early_cost = 0, serial_cost = 0;
  bool may_not_end = false, may_trap = false;
  EACH_NODE_WITHIN (node, s->loop) {
    bool is_long = node->op == OP_LOOP && can_be_long(node);
    *(is_serial(s, node) ? &serial_cost : &early_cost) += is_long ? LOOP_COST : node_cost(node);
    bool is_users_while = node->flags & FLAG_WRITTEN && is_int(arg(node, 0), UNBOUNDED);
    may_not_end |= is_users_while && !is_serial(s, node);
    may_trap |= is_serial(s, node) && node->op == OP_CHECK;
  }
  return early_cost >= LEAST_COST + serial_cost && !(may_not_end && may_trap);
}

static bool follows_index(Node *value, const Node *loop) {
  if (value->rep != REP_INT) return false;
  Affine form = affine_of(value);
  return affine_follows_index(&form, loop);
}

// False if one of them cannot be saved.
static bool find_crossing(Split *s) {
  EACH_NODE (node, s->loop->blocks[0]) {
    bool crosses = false;
    for (int i = 0; i < node->users.count && !is_serial(s, node); i++)
      crosses |= is_serial(s, node->users.at[i]);
    if (!crosses || node->op == OP_INDEX) continue;
    if (node->rep == REP_INT && !follows_index(node, s->loop) &&
        (node->range.low < INT_MIN || node->range.high > INT_MAX))
      return false;
    PUSH(s->fn->arena, s->crossing, node);
  }
  return true;
}

// Writes a value in the early loop, and gives it back in the serial one.
static Node *pass_on(Builder *early, Builder *late, Node *value) {
  Func *fn = early->fn;
  Node *loop = early->block->owner, *copy = resolve(value->copy);
  Builder before = build_before(fn, loop);
  Node *saved = build_bare(&before, OP_BUFFER, value->rep == REP_REAL ? REP_REALS : REP_INTS);
  saved->name = value->name;
  BUILD(&before, OP_RESERVE, saved, arg(loop, 0));
  if (value->rep == REP_BOOL)
    copy = BUILD(early, OP_SELECT, copy, const_int(fn, 1), const_int(fn, 0));
  BUILD(early, OP_WRITE, saved, index_of(loop), copy);
  Node *read = BUILD(late, OP_READ, saved, index_of(late->block->owner));
  return value->rep == REP_BOOL ? build_differs(late, read, 0) : read;
}

static Node *computed_afresh(Builder *b, Node *integer) {
  Affine form = affine_of(integer);
  return build_affine(b, &form);
}

static void split(const Split *s) {
  enum { CPU_STRIP = 1 << 14, GPU_STRIP = 1 << 22 };
  Func *fn = s->fn;
  Node *loop = s->loop, *total = arg(loop, 0), *strip = build_by_device(fn, CPU_STRIP, GPU_STRIP);
  Nodes moving = {0}, afresh = {0};
  EACH_NODE (node, loop->blocks[0])
    if (!is_serial(s, node) && node->op != OP_INDEX) PUSH(fn->arena, moving, node);
  Builder b = build_before(fn, loop), late = build_at_start(fn, loop);
  Node *strips = nest_loop(fn, loop, build_ceiling_quotient(&b, total, strip));
  strips->text = loop->text;
  for (int i = 0; i < s->crossing.count; i++)
    PUSH(fn->arena, afresh,
         follows_index(s->crossing.at[i], loop) ? computed_afresh(&late, s->crossing.at[i]) : NULL);
  b = build_before(fn, loop);
  Node *first = BUILD(&b, OP_MUL, index_of(strips), strip);
  Node *count = BUILD(&b, OP_MIN, BUILD(&b, OP_SUB, total, first), strip);
  Node *ahead = build_loop(&b, count);
  ahead->flags = FLAG_INDEPENDENT | (loop->flags & FLAG_WRITTEN);
  Builder early = build_in(&b, ahead->blocks[0]);
  int copied = new_mark(fn);
  set_copy(index_of(loop), BUILD(&early, OP_ADD, index_of(ahead), first), copied);
  for (int i = 0; i < moving.count; i++) clone_node(&early, moving.at[i], copied);
  restrict_loop(fn, loop, first, count);
  for (int i = 0; i < s->crossing.count; i++)
    if (!afresh.at[i]) afresh.at[i] = pass_on(&early, &late, s->crossing.at[i]);
  for (int i = 0; i < s->crossing.count; i++) replace(s->crossing.at[i], afresh.at[i]);
  for (int i = 0; i < moving.count; i++) remove_node(moving.at[i]);
}

static bool precompute(const Context *context, Node *loop) {
  if (!is_lone_dependent_loop(context, loop) || !can_be_long(loop) || has_host_step(loop))
    return false;
  Split s = {.fn = context->fn, .loop = loop};
  find_users(s.fn);
  find_serial_statements(&s);
  if (!is_worth_splitting(&s) || !find_crossing(&s)) return false;
  split(&s);
  return true;
}

const Pass pass_precompute = {
    .name = "precompute", .forms = FORM_BUFFERS, .backward = true, .update = precompute};
