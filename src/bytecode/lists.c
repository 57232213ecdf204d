// Keeps the length and the names of a list out of the code where that can be done, since a loop
// that R runs may bring another list, or another key, each time round.
#include "bytecode/describe.h"
#include "bytecode/reader.h"

enum { FIRST_KEY = 2 };

// The subscript of `x[[key]]` or `x[, key]`, or NULL.
static const Node *key_of(const Node *node, const Node *list) {
  if ((node->op != OP_R_SUBSET && node->op != OP_R_ASSIGN) || arg(node, 0) != list) return NULL;
  int count = node->args.count - FIRST_KEY;
  bool picks_one = node->flags & FLAG_EXACT
                       ? count == 1
                       : count == 2 && arg(node, FIRST_KEY)->type->kinds == KIND_EMPTY;
  return picks_one ? arg(node, node->args.count - 1) : NULL;
}

static bool is_of_statement(const Reader *r, const Node *node, const Node *other) {
  const Origin *origins = r->reading.origins.at;
  return node->op != OP_INPUT && node->op != OP_OUTPUT &&
         origins[node->origin].statement == origins[other->origin].statement;
}

static Node *start_of_statement(const Reader *r, Node *node) {
  while (node->prev && is_of_statement(r, node->prev, node)) node = node->prev;
  return node;
}

static bool is_all_of_statement(const Reader *r, Node *node) {
  for (const Node *other = start_of_statement(r, node); other && is_of_statement(r, other, node);
       other = other->next)
    if (other != node && other->op != OP_R_VARIABLE) return false;
  return true;
}

// R gets or sets one element at once, where compiled code would take the whole list apart. The
// value that is set has a guard of its own.
static bool is_better_in_r(const Reader *r, Node *node, const Node *list) {
  const Node *key = key_of(node, list);
  if (!key || is_const(key) || owner_of(node)) return false;
  return (node->op == OP_R_ASSIGN && !r->source->always_offloads) || is_all_of_statement(r, node);
}

// Nothing of the statement is typed, so a region that starts with it is refused for any list.
static void leave_to_r(Reader *r, Node *node, Lookup *list) {
  Builder b = build_before(r->b.fn, start_of_statement(r, node));
  build_bare(&b, OP_R_UNSUPPORTED, REP_R)->text =
      "R is quicker at getting or setting one element of a list";
  list->is_any_list = r->reading.origins.at[node->origin].statement == 0;
}

typedef enum { PICKS_AT_RUN_TIME = 1 << 0, NEEDS_RECORD = 1 << 1 } Use;

static bool is_for_instances(const Node *node) {
  const Node *owner = owner_of(node);
  return owner && arg(owner, 0)->op == OP_R_IS_INSTANCE && node->parent == owner->blocks[0];
}

// A series has no way to gain a name, nor to give NULL for one that it lacks.
static unsigned use_by(const Node *user, const Node *list, Type record) {
  if (user->op == OP_R_FIELD || user->op == OP_R_SET_FIELD) return NEEDS_RECORD;
  const Node *key = key_of(user, list);
  if (!key || is_for_instances(user)) return 0;
  if (!is_known_string(key)) return is_const(key) ? 0 : PICKS_AT_RUN_TIME;
  return is_const(key) || type_field(record, key->type->text) < 0 ? NEEDS_RECORD
                                                                  : PICKS_AT_RUN_TIME;
}

static unsigned uses_of(Node *list, Type record, int mark) {
  if (list->mark == mark) return 0;
  list->mark = mark;
  unsigned uses = 0;
  for (int i = 0; i < list->users.count; i++) {
    Node *user = list->users.at[i];
    uses |= use_by(user, list, record);
    if (is_join(user) || user->op == OP_R_VARIABLE ||
        (user->op == OP_R_ASSIGN && arg(user, 0) == list))
      uses |= uses_of(user, record, mark);
  }
  return uses;
}

static bool is_of_one_sort(Type element) {
  return !has_several(element.kinds & ~(Kinds)KIND_NULL) &&
         !(may_have_dim(element) && has_several(element.shapes));
}

// A record whose elements are picked at run time would be made a series there anyway.
static void read_as_series(Reader *r, Node *input, Lookup *list) {
  Type record = list->type, series = type_as_series(r->arena, record);
  if (is_table(record) || series.kinds != KIND_SERIES || !can_be_packed(element_type(series)) ||
      !is_of_one_sort(element_type(series)))
    return;
  if (uses_of(input, record, new_mark(r->b.fn)) == PICKS_AT_RUN_TIME)
    *input->type = list->type = series;
}

void loosen_lists(Reader *r) {
  r->b.fn->has_fresh_users = false;
  EACH_NODE (input, &r->b.fn->body) {
    if (input->op != OP_INPUT || !(input->type->kinds & KINDS_LISTS) || is_instance(*input->type))
      continue;
    refresh_users(r->b.fn);
    Lookup *list = &r->reading.lookups.at[input->which];
    for (int i = 0; i < input->users.count; i++)
      if (is_better_in_r(r, input->users.at[i], input)) leave_to_r(r, input->users.at[i], list);
    if (input->type->kinds == KIND_LIST) read_as_series(r, input, list);
  }
}
