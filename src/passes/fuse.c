// Fusion: where an array is filled by a loop, a load from it becomes that loop's body.
//
// Arrays are still values here, so this is always right but for two things. The producer's checks
// must still run for every element: it is removed only if a consumer visits them all, and is
// otherwise left to check alone. And a load must not move past a store to its array, or the array
// would have to be copied. Going backward, each body is copied once, into its final consumer.
#include "passes/fills.h"
#include "passes/pass.h"

static Node *allocated_length(const Node *array) {
  if (array->op == OP_ALLOCATE) return arg(array, 0);
  if (array->op != OP_EXIT || !filling_store(arg(array, 1))) return NULL;
  return allocated_length(arg(arg(array, 1), 0));
}

// `y <- numeric(n); for (i in 1:n) y[i] <- ...` has no use for the zeros.
static void drop_overwritten_contents(Func *fn, Node *loop) {
  EACH_CARRY (carry, loop) {
    Node *first = arg(carry, 0),
         *length = is_array(carry->rep) && filling_store(carry) ? allocated_length(first) : NULL;
    if (!length || first->op == OP_ALLOCATE ||
        !are_checked_equal(fn, loop->parent, length, arg(loop, 0)))
      continue;
    for (int i = 0; i < first->users.count; i++)
      if (first->users.at[i] == carry) first->users.at[i--] = first->users.at[--first->users.count];
    Builder b = build_before(fn, loop);
    carry->args.at[0] = build_allocate(&b, carry->rep, arg(loop, 0));
  }
}

typedef struct {
  Func *fn;
  Node *loop, *store, *array;
  Nodes loads;
  bool has_other_uses, has_checks, has_loads;
  int cost;
} Producer;

static bool is_in_function(const Func *fn, const Node *node) {
  while (owner_of(node)) node = owner_of(node);
  return node->parent == &fn->body;
}

static bool find_producer(Producer *p, Node *loop) {
  enum { LOOP_COST = 1000 };
  Node *carry = index_of(loop)->next;
  if (!carry || carry->op != OP_CARRY || !is_array(carry->rep) ||
      (carry->next && carry->next->op == OP_CARRY) || has_host_step(loop))
    return false;
  p->loop = loop;
  p->store = filling_store(carry);
  p->array = loop->next;
  if (!p->store || !p->array || p->array->op != OP_EXIT ||
      allocated_length(p->array) != arg(loop, 0))
    return false;
  for (int i = 0; i < p->array->users.count; i++) {
    Node *user = p->array->users.at[i];
    if (!is_in_function(p->fn, user)) continue;
    if (user->op == OP_LOAD && !(user->flags & FLAG_SPECULATED))
      PUSH(p->fn->arena, p->loads, user);
    else
      p->has_other_uses = true;
  }
  EACH_NODE_WITHIN (node, loop) {
    p->cost += node->op == OP_LOOP ? LOOP_COST : node == p->store ? 0 : node_cost(node);
    p->has_checks |= node->op == OP_CHECK || (node->op == OP_LOOP && !is_counted(node));
    p->has_loads |= node->op == OP_LOAD;
  }
  return true;
}

static bool is_overwritten_before(const Producer *p, const Node *array, const Node *load) {
  for (int i = 0; array->op != OP_PART && i < array->users.count; i++) {
    const Node *user = array->users.at[i];
    if (user->op != OP_LOAD && user->position > p->array->position &&
        user->position < load->position)
      return true;
  }
  return false;
}

static bool can_move_to(const Producer *p, const Node *load) {
  EACH_NODE_WITHIN (node, p->loop)
    for (int i = 0; i < node->args.count; i++) {
      const Node *operand = arg(node, i);
      if (is_array(operand->rep) && !is_within(operand, p->loop) &&
          is_overwritten_before(p, operand, load))
        return false;
    }
  return true;
}

// True if the load runs at most once for each element.
static bool runs_once(const Producer *p, const Node *load) {
  const Node *consumer = enclosing_loop(load);
  return consumer && arg(load, 1) == index_of(consumer) &&
         enclosing_loop(consumer) == enclosing_loop(p->loop);
}

static bool visits_all(const Producer *p, const Node *load) {
  Node *consumer = owner_of(load);
  return runs_once(p, load) && consumer->op == OP_LOOP && is_counted(consumer) &&
         consumer->parent == p->loop->parent &&
         are_checked_equal(p->fn, consumer->parent, arg(consumer, 0), arg(p->loop, 0));
}

// Loads at one index in one loop can share the first one's value.
static Node *first_like(const Producer *p, Node *load) {
  Node *first = load;
  for (int i = 0; i < p->loads.count; i++) {
    Node *other = p->loads.at[i];
    if (arg(other, 1) != arg(load, 1) || !block_encloses(other->parent, first->parent)) continue;
    bool is_earlier = other->position < first->position;
    if (other->position == first->position) // both were copied to the same place
      for (const Node *node = other; node && !is_earlier; node = following(node, NULL))
        is_earlier = node == first;
    if (is_earlier) first = other;
  }
  return first;
}

static void share_loads(Producer *p) {
  Nodes distinct = {0}, firsts = {0};
  for (int i = 0; i < p->loads.count; i++)
    PUSH(p->fn->arena, firsts, first_like(p, p->loads.at[i]));
  for (int i = 0; i < p->loads.count; i++) {
    if (firsts.at[i] == p->loads.at[i])
      PUSH(p->fn->arena, distinct, firsts.at[i]);
    else
      replace(p->loads.at[i], firsts.at[i]);
  }
  p->loads = distinct;
}

static bool is_worth_fusing(const Producer *p, bool is_covered) {
  enum { TRIVIAL_COST = 5, REPEATED_COST = 24 };
  if (p->cost <= TRIVIAL_COST && (!p->has_other_uses || !p->has_loads)) return true;
  if (p->has_other_uses) return false;
  bool all_run_once = true;
  for (int i = 0; i < p->loads.count; i++)
    all_run_once &=
        enclosing_loop(p->loads.at[i]) == enclosing_loop(p->loop) || runs_once(p, p->loads.at[i]);
  if (all_run_once && p->cost * p->loads.count <= REPEATED_COST) return true;
  return all_run_once && p->loads.count == 1 && (is_covered || !p->has_checks);
}

static void note_uses(Func *fn, Node *node, int position) {
  node->position = position;
  for (int i = 0; i < node->args.count; i++)
    if (is_array(arg(node, i)->rep)) PUSH(fn->arena, arg(node, i)->users, node);
}

static void inline_body(const Producer *p, Node *load) {
  Func *fn = p->fn;
  int mark = new_mark(fn);
  Builder b = build_before(fn, load);
  const Node *before = load->prev;
  set_copy(index_of(p->loop), arg(load, 1), mark);
  for (Node *node = arg(p->store, 0)->next; node; node = node->next)
    if (node != p->store) clone_node(&b, node, mark);
  for (Node *copy = before ? before->next : load->parent->first; copy != load;
       copy = following(copy, NULL))
    note_uses(fn, copy, load->position);
  if (enclosing_loop(load)) enclosing_loop(load)->flags |= p->loop->flags & FLAG_WRITTEN;
  Node *value = copy_of(arg(p->store, 2), mark);
  if (!value->name && !is_const(value) && value->position == load->position)
    value->name = p->array->name;
  replace(load, value);
}

static bool fuse(const Context *context, Node *loop) {
  Producer p = {.fn = context->fn};
  drop_overwritten_contents(p.fn, loop);
  if (!find_producer(&p, loop)) return false;
  share_loads(&p);
  bool is_covered = false;
  for (int i = 0; i < p.loads.count; i++) {
    if (!can_move_to(&p, p.loads.at[i])) return false;
    is_covered = is_covered || visits_all(&p, p.loads.at[i]);
  }
  if (!is_worth_fusing(&p, is_covered)) return false;
  for (int i = 0; i < p.loads.count; i++) inline_body(&p, p.loads.at[i]);
  if (!p.has_other_uses && (is_covered || !p.has_checks)) {
    remove_node(p.array);
    remove_node(loop);
  }
  return true;
}

// A producer is fused only once the loops within it have been.
static bool fuse_after_contents(const Context *context, Node *owner) {
  return owner->op == OP_LOOP && fuse(context, owner);
}

const Pass pass_fuse = {
    .name = "fuse", .backward = true, .prepare = find_users, .update = fuse_after_contents};
