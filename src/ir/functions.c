// Finding, placing and summarising functions.
#include "ir/functions.h"

#include <math.h>

Node *parameter_for(const Node *invoke, int operand) {
  EACH_PARAMETER (parameter, callee_of(invoke))
    if (--operand == 0) return parameter;
  return NULL;
}

Node *enclosing_function(const Node *node) {
  Node *owner = owner_of(node);
  while (owner && owner->op != OP_FUNCTION) owner = owner_of(owner);
  return owner;
}

Nodes list_functions(Func *fn) {
  Nodes functions = {0};
  EACH_NODE (node, &fn->body)
    if (node->op == OP_FUNCTION) PUSH(fn->arena, functions, node);
  return functions;
}

static void collect_loops(Arena *arena, const Node *caller, int seen, Nodes *loops) {
  EACH_NODE_WITHIN (node, caller) {
    if (node->op == OP_LOOP && caller->op == OP_FUNCTION) PUSH(arena, *loops, node);
    if (node->op != OP_INVOKE || callee_of(node)->mark == seen) continue;
    callee_of(node)->mark = seen;
    collect_loops(arena, callee_of(node), seen, loops);
  }
}

Nodes loops_invoked_by(Func *fn, Arena *arena, const Node *loop) {
  Nodes loops = {0};
  collect_loops(arena, loop, new_mark(fn), &loops);
  return loops;
}

void place_function(Func *fn, Node *function) {
  remove_node(function);
  Node *after = fn->body.first;
  while (after && (after->op == OP_INPUT || after->op == OP_FUNCTION)) after = after->next;
  place(function, &fn->body, after);
}

void remove_unused_functions(Func *fn) {
  const int used = new_mark(fn);
  EACH_NODE_BACKWARD (statement, &fn->body) {
    if (statement->op == OP_FUNCTION && statement->mark != used) {
      remove_node(statement);
      continue;
    }
    if (statement->op == OP_INVOKE) callee_of(statement)->mark = used;
    EACH_NODE_WITHIN (node, statement)
      if (node->op == OP_INVOKE) callee_of(node)->mark = used;
  }
}

bool may_not_end(const Node *node) {
  if (node->op == OP_INVOKE) return callee_of(node)->summary->may_not_end;
  return node->op == OP_LOOP && node->flags & FLAG_WRITTEN && is_int(arg(node, 0), UNBOUNDED);
}

int depth_of_ifs(const Block *block) {
  int64_t deepest = 0;
  EACH_NODE (node, block) {
    if (node->op == OP_INVOKE) deepest = most(deepest, callee_of(node)->summary->depth_of_ifs);
    for (int i = 0; i < 2 && node->blocks[i]; i++)
      deepest = most(deepest, (node->op == OP_IF) + depth_of_ifs(node->blocks[i]));
  }
  return (int)deepest;
}

static double cost_of_block(const Block *block) {
  enum { ASSUMED_TRIPS = 16 };
  double cost = 0;
  EACH_NODE (node, block) {
    double trips = node->op == OP_LOOP ? (double)least(arg(node, 0)->range.high, ASSUMED_TRIPS) : 1;
    cost += node_cost(node);
    for (int i = 0; i < 2 && node->blocks[i]; i++) cost += trips * cost_of_block(node->blocks[i]);
  }
  return cost;
}

void summarise_functions(Func *fn) {
  EACH_NODE (function, &fn->body) {
    if (function->op != OP_FUNCTION) continue;
    *function->summary =
        (Summary){.cost = (int)fmin(cost_of_block(function->blocks[0]), MOST_INVOKE_COST),
                  .depth_of_ifs = depth_of_ifs(function->blocks[0])};
    EACH_NODE_WITHIN (node, function) function->summary->may_not_end |= may_not_end(node);
  }
}
