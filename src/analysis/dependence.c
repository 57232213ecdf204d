// Builds a loop's dependence graph. Whatever is neither proved nor checked is a dependence.
#include "analysis/dependence.h"

#include <string.h>

#include "analysis/access.h"

static void add_edge(Graph *graph, Dependence edge) { PUSH(graph->fn->arena, graph->edges, edge); }

static bool go_by_rising_index(Graph *graph, const Node *write, const Node *other) {
  Node *read =
      arg(write, 1) == arg(other, 1) ? rising_index_behind(arg(write, 1), graph->loop) : NULL;
  const Nodes *known = &graph->rising;
  if (read && !(known->count && known->at[known->count - 1] == read))
    PUSH(graph->fn->arena, graph->rising, read);
  return read;
}

// Adds any edge from a write to another access, and tells whether to look for more.
static bool link_accesses(Graph *graph, Node *write, Node *other) {
  enum { MOST_EDGES = 64 };
  Nodes *conditions =
      trusts(graph->fn, graph->loop->site, GUESS_DISJOINT) ? &graph->conditions : NULL;
  const Access x = describe_access(arg(write, 1), graph->loop),
               y = describe_access(arg(other, 1), graph->loop);
  if (are_disjoint(graph->fn, &x, &y, conditions)) return true;
  if (conditions && go_by_rising_index(graph, write, other)) return true;
  Dependence edge = {LINK_ELEMENT, arg(write, 0), .write = write, .other = other};
  if (graph->edges.count >= MOST_EDGES || !find_distance(&x, &y, graph->loop, &edge.distance))
    edge.distance = 0;
  add_edge(graph, edge);
  return edge.distance != 0;
}

static bool is_among(Nodes accesses, const Node *access) {
  for (int i = 0; i < accesses.count; i++)
    if (accesses.at[i]->op == access->op && arg(accesses.at[i], 1) == arg(access, 1)) return true;
  return false;
}

static void link_elements(Graph *graph, const Node *buffer) {
  Nodes accesses = {0};
  EACH_NODE_WITHIN (node, graph->loop)
    if ((node->op == OP_READ || node->op == OP_WRITE) && arg(node, 0) == buffer &&
        !is_among(accesses, node))
      PUSH(graph->fn->arena, accesses, node);
  const int conditions = graph->conditions.count, rising = graph->rising.count;
  for (int i = 0; i < accesses.count; i++)
    for (int k = 0; accesses.at[i]->op == OP_WRITE && k < accesses.count; k++)
      if (!link_accesses(graph, accesses.at[i], accesses.at[k])) {
        graph->conditions.count = conditions;
        graph->rising.count = rising;
        return;
      }
}

static void link_memory(Graph *graph) {
  const int seen = new_mark(graph->fn);
  EACH_NODE_WITHIN (node, graph->loop) {
    if (node->op == OP_CALL_INTO) add_edge(graph, (Dependence){.link = LINK_CALL});
    bool reshapes = node->op == OP_RESERVE || node->op == OP_MOVE || node->op == OP_SORT_WITHIN;
    for (int i = 0; reshapes && is_array(arg(node, i)->rep); i++)
      if (!is_within(arg(node, i), graph->loop))
        add_edge(graph, (Dependence){LINK_BUFFER, .variable = arg(node, i)});
    if (node->op != OP_WRITE || arg(node, 0)->mark == seen || is_within(arg(node, 0), graph->loop))
      continue;
    arg(node, 0)->mark = seen;
    link_elements(graph, arg(node, 0));
  }
}

Graph find_dependences(Func *fn, Node *loop) {
  Graph graph = {.fn = fn, .loop = loop};
  if (!is_counted(loop)) add_edge(&graph, (Dependence){.link = LINK_CONDITION});
  link_memory(&graph);
  EACH_CARRY (carry, loop) {
    const CarryKind kind = classify_carry(fn, carry);
    if (kind != CARRY_REDUCTION) add_edge(&graph, (Dependence){LINK_CARRY, carry, .kind = kind});
  }
  if (has_host_step(loop)) add_edge(&graph, (Dependence){.link = LINK_STREAM});
  return graph;
}

static void check_rising(Func *fn, const Node *loop, Node *read) {
  Builder b = build_after(fn, read);
  b.site = loop->site;
  Node *previous = BUILD(&b, OP_READ, arg(read, 0), build_plus(&b, index_of(loop), -1));
  previous->flags |= FLAG_SPECULATED;
  Node *is_first = BUILD(&b, OP_EQ, index_of(loop), const_int(fn, 0));
  build_guess(&b, BUILD(&b, OP_OR, is_first, BUILD(&b, OP_LT, previous, read)), GUESS_DISJOINT);
}

void rely_on(const Graph *graph) {
  for (int i = 0; i < graph->rising.count; i++)
    check_rising(graph->fn, graph->loop, graph->rising.at[i]);
  Builder b = build_before(graph->fn, graph->loop);
  for (int i = 0; i < graph->conditions.count; i++)
    build_guess(&b, graph->conditions.at[i], GUESS_DISJOINT);
}

bool has_only_links(const Graph *graph, Link link) {
  for (int i = 0; i < graph->edges.count; i++)
    if (graph->edges.at[i].link != link) return false;
  return true;
}

static const char *what_happens_to_variable(const Dependence *edge) {
  if (edge->link == LINK_CARRY) return "depends on its value in the iteration before";
  if (edge->link == LINK_BUFFER) return "is handed whole from one iteration to the next";
  if (edge->other->op == OP_WRITE) return "may be written in the same place by two iterations";
  return edge->distance == 1 ? "is read where the iteration before wrote it"
                             : "may be read where another iteration writes it";
}

// Adds the other variables that no plan could free. R/blockers.R knows the words between causes.
static const char *with_other_recurrences(const Graph *graph, const char *text) {
  Arena *arena = graph->fn->arena;
  for (int i = 1; i < graph->edges.count; i++) {
    const Dependence *edge = &graph->edges.at[i];
    const bool recurs = edge->link == LINK_CARRY ? edge->kind == CARRY_RECURRENCE
                                                 : edge->link == LINK_ELEMENT && edge->distance > 0;
    if (!recurs || !edge->variable->name) continue;
    const char *name = arena_format(arena, "`%s`", edge->variable->name);
    if (!strstr(text, name))
      text = arena_format(arena, "%s; also %s %s", text, name, what_happens_to_variable(edge));
  }
  return text;
}

const char *describe_dependence(const Graph *graph) {
  const Dependence *edge = graph->edges.at;
  if (!graph->edges.count) return NULL;
  Arena *arena = graph->fn->arena;
  EACH_NODE_WITHIN (node, graph->loop)
    if (node->op == OP_EVALUATE)
      return arena_format(arena, "R evaluates `%s()` for it", node->text);
  const Node *owner = owner_of(graph->loop); // a block of draws ends when it is full
  const bool is_for_draws = graph->loop->flags & FLAG_BLOCKS ||
                            (owner && owner->flags & FLAG_BLOCKS && has_host_step(graph->loop));
  if (edge->link == LINK_CONDITION && !is_for_draws)
    return "whether it goes on depends on the iteration before";
  if (edge->link == LINK_CALL) return "it calls BLAS or LAPACK";
  if (edge->link == LINK_STREAM || is_for_draws)
    return "R's random numbers come one after another; `rng = \"parallel\"` would spread them";
  const char *name = edge->variable->name;
  const char *subject = name ? arena_format(arena, "`%s`", name) : "a value";
  return with_other_recurrences(
      graph, arena_format(arena, "%s %s", subject, what_happens_to_variable(edge)));
}

static void mark_statement(const Node *loop, Node *node, int mark);

static void mark_users(const Node *loop, Node *value, int mark) {
  for (int i = 0; i < value->users.count; i++)
    if (is_within(value->users.at[i], loop)) mark_statement(loop, value->users.at[i], mark);
}

// A loop or an if goes with its results, and all the uses of a buffer that changes go together.
static void mark_statement(const Node *loop, Node *node, int mark) {
  node = statement_of(node, loop);
  if (node->mark == mark) return;
  node->mark = mark;
  for (Node *part = node; part; part = part == node ? first_within(node) : following(part, node)) {
    mark_users(loop, part, mark);
    for (int i = 0; i < part->args.count; i++) {
      Node *operand = arg(part, i);
      if (is_within(operand, loop)) {
        if (operand->op == OP_BUFFER || operand->blocks[0]) mark_statement(loop, operand, mark);
      } else if (is_array(operand->rep) && operand->mark != mark && is_changed_in(loop, operand)) {
        operand->mark = mark;
        mark_users(loop, operand, mark);
      }
    }
  }
}

int mark_downstream_of_cycles(const Graph *graph) {
  const int mark = new_mark(graph->fn);
  EACH_CARRY (carry, graph->loop) mark_statement(graph->loop, carry, mark);
  for (int i = 0; i < graph->edges.count; i++)
    if (graph->edges.at[i].variable) mark_users(graph->loop, graph->edges.at[i].variable, mark);
  return mark;
}
