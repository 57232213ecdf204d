// What the passes that fuse need to know of a loop that fills an array.
#include "passes/producer.h"

#include "ir/affine.h"
#include "passes/fills.h"

Node *allocated_length(const Node *array) {
  if (array->op == OP_ALLOCATE) return arg(array, 0);
  if (array->op != OP_EXIT || !filling_store(arg(array, 1))) return NULL;
  return allocated_length(arg(arg(array, 1), 0));
}

static bool is_in_function(const Func *fn, const Node *node) {
  while (owner_of(node)) node = owner_of(node);
  return node->parent == &fn->body;
}

bool find_producer(Producer *p, Node *loop) {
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

static const Node *loop_counted_by(const Node *index) {
  return index->op == OP_INDEX ? arg(index, 0) : NULL;
}

// The outer one of two loops, of which one is all that holds the other, and whose indices are the
// row and the column of an offset. Otherwise NULL.
static const Node *nest_over(const Node *offset) {
  if (offset->op != OP_OFFSET) return NULL;
  const Node *rows = loop_counted_by(arg(offset, 0)), *columns = loop_counted_by(arg(offset, 2));
  if (!rows || !columns) return NULL;
  return owner_of(rows) == columns ? columns : owner_of(columns) == rows ? rows : NULL;
}

// The outermost of the loops that take the load from element to element, or NULL.
static const Node *consumer_of(const Node *load) {
  const Node *loop = enclosing_loop(load), *nest = nest_over(arg(load, 1));
  if (nest)
    return loop && owner_of(loop) == nest &&
                   (index_of(loop) == arg(arg(load, 1), 0) ||
                    index_of(loop) == arg(arg(load, 1), 2))
               ? nest
               : NULL;
  return loop && plain_subscript(load) == index_of(loop) ? loop : NULL;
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

bool can_move_to(const Producer *p, const Node *load, const Node *spared) {
  EACH_NODE_WITHIN (node, p->loop)
    for (int i = 0; i < node->args.count; i++) {
      const Node *operand = arg(node, i);
      if (is_array(operand->rep) && !is_within(operand, p->loop) &&
          is_overwritten_before(p, operand, operand == spared ? consumer_of(load) : load))
        return false;
    }
  return true;
}

bool runs_once(const Producer *p, const Node *load) {
  const Node *consumer = consumer_of(load);
  return consumer && enclosing_loop(consumer) == enclosing_loop(p->loop);
}

static bool are_as_long(Func *fn, const Block *block, Node *a, Node *b) {
  return are_equal_integers(a, b) || are_checked_equal(fn, block, a, b);
}

bool covers_cells(Func *fn, const Block *block, const Node *offset, Node *length) {
  Node *rows = arg(loop_counted_by(arg(offset, 0)), 0),
       *columns = arg(loop_counted_by(arg(offset, 2)), 0);
  if (!are_as_long(fn, block, rows, arg(offset, 1))) return false;
  for (const Block *around = block; around; around = around->owner ? around->owner->parent : NULL)
    EACH_NODE (product, around)
      for (int i = 0; product->op == OP_MUL && product->rep == REP_INT && i < 2; i++)
        if (are_equal_integers(arg(product, i), rows) &&
            are_equal_integers(arg(product, 1 - i), columns) &&
            are_as_long(fn, block, product, length))
          return true;
  return false;
}

bool visits_all(const Producer *p, const Node *load) {
  const Node *consumer = consumer_of(load), *innermost = owner_of(load);
  if (!consumer || consumer->parent != p->loop->parent || !is_counted(consumer) ||
      innermost->op != OP_LOOP || !is_counted(innermost))
    return false;
  return consumer == innermost
             ? are_as_long(p->fn, p->loop->parent, arg(consumer, 0), arg(p->loop, 0))
             : covers_cells(p->fn, p->loop->parent, arg(load, 1), arg(p->loop, 0));
}

static void note_uses(Func *fn, Node *node, int position) {
  node->position = position;
  for (int i = 0; i < node->args.count; i++)
    if (is_array(arg(node, i)->rep)) PUSH(fn->arena, arg(node, i)->users, node);
}

Node *copy_body_to(const Producer *p, Node *load) {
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
  return value;
}

// Directly, or through the arrays that have been filled since that one was made.
static bool reads(Node *loop, const Node *array, int seen) {
  if (loop->mark == seen || loop->position < array->position) return false;
  loop->mark = seen;
  EACH_NODE_WITHIN (node, loop) {
    const Node *source = node->op == OP_LOAD ? arg(node, 0) : NULL;
    if (source == array || (source && source->op == OP_EXIT && reads(arg(source, 0), array, seen)))
      return true;
  }
  return false;
}

// An input, or an array from outside the loop around, is copied in any case.
Node *carry_updated_from(const Producer *p, const Node *load) {
  const Node *consumer = consumer_of(load);
  if (!consumer) return NULL;
  EACH_CARRY (carry, consumer) {
    const Node *old = arg(carry, 0);
    if (is_array(old->rep) && old->op != OP_PART &&
        enclosing_loop(old) == enclosing_loop(consumer) && reads(p->loop, old, new_mark(p->fn)))
      return carry;
  }
  return NULL;
}
