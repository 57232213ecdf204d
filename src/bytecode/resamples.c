// What a value was sampled from. Levels cannot be made inside a loop, so those of text that changes
// there are taken from its source. These are guesses, which the vocabulary checks.
#include "bytecode/reader.h"

enum { MAX_DEPTH = 12 };

bool takes_rows(const Node *node) {
  return node->op == OP_R_SUBSET && !(node->flags & FLAG_EXACT) &&
         (node->args.count == 3 || arg(node, node->args.count - 1)->type->kinds == KIND_EMPTY);
}

static Node *source_within(Reader *r, Node *x, int depth);

static Node *source_or_self(Reader *r, Node *x, int depth) {
  Node *source = source_within(r, x, depth);
  x = resolve(x);
  return source ? source : is_const(x) || block_encloses(x->parent, r->b.block) ? x : NULL;
}

// The constant string that some path gives, or NULL.
static Node *string_within(Node *x, int depth) {
  x = resolve(x);
  if (is_const(x)) return x->type->text ? x : NULL;
  if (depth == MAX_DEPTH || (x->op != OP_PHI && x->op != OP_R_VARIABLE)) return NULL;
  Node *found = x->op == OP_PHI ? string_within(arg(x, 1), depth + 1) : NULL;
  return found ? found : string_within(arg(x, x->args.count - 1), depth + 1);
}

static Node *arms_of(Reader *r, const Node *select) {
  Node *yes = string_within(arg(select, 1), 0), *no = string_within(arg(select, 2), 0);
  return yes && no ? BUILD(&r->b, OP_R_STRINGS, yes, no) : NULL;
}

// NULL if there is none. sample() takes elements in the second arm of an if.
static Node *source_within(Reader *r, Node *x, int depth) {
  x = resolve(x);
  if (depth++ == MAX_DEPTH) return NULL;
  if (takes_rows(x) || x->op == OP_R_SET_FIELD) return source_or_self(r, arg(x, 0), depth);
  if (x->op == OP_R_SELECT) return arms_of(r, x);
  if (x->op == OP_R_VARIABLE || x->op == OP_R_RESHAPE) return source_within(r, arg(x, 0), depth);
  if (x->op != OP_PHI) return NULL;
  Node *source = source_within(r, arg(x, 2), depth);
  return source ? source : source_within(r, arg(x, 1), depth);
}

// What the code has put in a table under this name, or NULL.
static Node *column_of(Node *table, const Node *name) {
  table = resolve(table);
  if (table->op == OP_R_SET_FIELD && arg(table, 1) == name) return arg(table, 2);
  if (table->op == OP_R_SET_FIELD || table->op == OP_R_VARIABLE || table->op == OP_R_AS_TABLE)
    return column_of(arg(table, 0), name);
  for (int i = 0; table->op == OP_R_LIST && i < table->args.count; i += 2)
    if (arg(table, i) == name) return arg(table, i + 1);
  return NULL;
}

// .source(x, name): what x, or its column of that name, is a resample or changed copy of, or NULL.
Value find_source(Reader *r, const Call *call) {
  Node *x = as_data(r, argument(call, 0));
  if (call->arguments.count > 1) x = column_of(x, as_data(r, argument(call, 1)));
  Node *source = x ? source_within(r, x, 0) : NULL;
  return source ? data(source) : read_constant(r, R_NilValue);
}

// .taken_from(x): if x is written `whole[rows, ]`, a list of those two. Otherwise NULL.
Value taken_from(Reader *r, const Call *call) {
  const Node *x = as_data(r, argument(call, 0));
  if (!takes_rows(x) || x->args.count != 4) return read_constant(r, R_NilValue);
  return data(
      BUILD(&r->b, OP_R_LIST, r_string(r, "whole"), arg(x, 0), r_string(r, "rows"), arg(x, 2)));
}
