// Parses the IR's text, taking all that it knows of each op from the op table.
//
// Nodes are made as written, without folding. A loop and its carries name values from further down,
// so operands are looked up only once all the text is read. What the text leaves out is then
// rebuilt: implied representations, the ranges of integers, and the sites of R operations.
#include "ir/text.h"

#include <string.h>

#include "ir/affine.h"
#include "ir/build.h"
#include "ir/functions.h"
#include "ir/scan.h"

enum { MAX_NUMBER = 1 << 20, MAX_DEPTH = 1000 };

typedef struct {
  Node *user;
  Nodes *list; // its operands or its tokens
  int place, number;
} Reference;

typedef struct {
  Scanner *s;
  Func *fn;
  Nodes numbered; // by the number after the %
  LIST_OF(Reference) references;
  int first_free_site; // after those that wrong guesses are about
} Parser;

static int parse_count(Parser *p) { return (int)scan_integer(p->s, 0, MAX_NUMBER); }

// While the parser runs, a node's `mark` is its line.
static const Scanner *at_line_of(Parser *p, const Node *node) {
  p->s->line = node->mark;
  return p->s;
}

static void parse_wrong_guess(Parser *p) {
  WrongGuess wrong = {ANY_SITE, scan_choice(p->s, which_names(OP_CHECK), "a guess"), NULL};
  if (scan_accept(p->s, "$")) wrong.site = parse_count(p);
  if (wrong.site >= p->first_free_site) p->first_free_site = wrong.site + 1;
  PUSH(p->fn->arena, p->fn->wrong_guesses, wrong);
}

static void parse_heading(Parser *p) {
  if (scan_peek(p->s) == '\n') scan_end_of_line(p->s);
  for (;; scan_end_of_line(p->s)) {
    if (scan_accept(p->s, "label"))
      PUSH(p->fn->arena, p->fn->labels, scan_string(p->s));
    else if (scan_accept(p->s, "wrong"))
      parse_wrong_guess(p);
    else
      return;
  }
}

static bool has_which(Op op) { return which_names(op) || op == OP_INPUT; }

// Names have dots too, so the word is matched against the table rather than split.
static Op parse_op(Parser *p) {
  const char *word = scan_word(p->s);
  for (Op op = 0; op < OP_COUNT; op++) {
    size_t length = strlen(op_info[op].name);
    if (strncmp(word, op_info[op].name, length) != 0) continue;
    if (word[length] && (word[length] != '.' || !has_which(op))) continue;
    p->s->at -= strlen(word + length);
    return op;
  }
  scan_error(p->s, "there is no op `%s`", word);
}

static int parse_which(Parser *p, Op op) {
  if (!has_which(op)) return 0;
  const char *what = arena_format(p->fn->arena, "a variant of `%s`", op_info[op].name);
  if (*p->s->at++ != '.') scan_error(p->s, "expected a dot and %s", what);
  return op == OP_INPUT ? parse_count(p) : scan_choice(p->s, which_names(op), what);
}

// NULL if no constant comes next.
static Node *parse_constant(Parser *p) {
  if (scan_peek(p->s) == '<') return const_r(p->fn, scan_type(p->s));
  if (scan_accept(p->s, "true")) return const_bool(p->fn, true);
  if (scan_accept(p->s, "false")) return const_bool(p->fn, false);
  if (scan_is_at_integer(p->s)) return const_int(p->fn, scan_integer(p->s, -INT64_MAX, INT64_MAX));
  return scan_is_at_number(p->s) ? const_real(p->fn, scan_real(p->s)) : NULL;
}

static bool parse_operand(Parser *p, Node *node, Nodes *list) {
  Node *constant = parse_constant(p);
  if (!constant && !scan_accept(p->s, "%")) return false;
  if (!constant)
    PUSH(p->fn->arena, p->references, (Reference){node, list, list->count, parse_count(p)});
  PUSH(p->fn->arena, *list, constant);
  return true;
}

static void parse_operands(Parser *p, Node *node, Nodes *list) {
  if (!parse_operand(p, node, list)) return;
  while (scan_accept(p->s, ","))
    if (!parse_operand(p, node, list)) scan_error(p->s, "expected an operand after the comma");
}

static void set_rep(Parser *p, Node *node, Rep rep) {
  node->rep = rep;
  if (rep == REP_R) node->type = NEW(p->fn->arena, Type, 1);
}

static void parse_result(Parser *p, Node *node) {
  bool has_type = scan_peek(p->s) == '<';
  set_rep(p, node, has_type ? REP_R : scan_choice(p->s, rep_names, "a representation or a type"));
  if (has_type) *node->type = scan_type(p->s);
  if (node->rep != REP_INT || !scan_accept(p->s, "from")) return;
  node->range.low = scan_integer(p->s, -UNBOUNDED, UNBOUNDED);
  scan_expect(p->s, "to");
  node->range.high = scan_integer(p->s, node->range.low, UNBOUNDED);
}

// From 1, or 0 if the next word is none of them.
static int accept_one_of(Parser *p, const char *const *words) {
  for (int i = 0; words[i]; i++)
    if (scan_accept(p->s, words[i])) return i + 1;
  return 0;
}

static Schedule parse_schedule(Parser *p) {
  static const char *const orders[] = {"dependent", "independent", NULL};
  Schedule schedule = {.is_independent = scan_choice(p->s, orders, "a schedule")};
  schedule.runner = accept_one_of(p, runner_names);
  schedule.rounds = accept_one_of(p, rounds_names);
  schedule.is_shared = scan_accept(p->s, "shared");
  scan_expect(p->s, ")");
  return schedule;
}

static void parse_attributes(Parser *p, Node *node) {
  if (scan_accept(p->s, "(")) node->schedule = parse_schedule(p);
  if (scan_accept(p->s, "["))
    while (!scan_accept(p->s, "]")) node->flags |= 1U << scan_choice(p->s, flag_names, "a flag");
  if (scan_peek(p->s) == '"') node->text = scan_string(p->s);
  if (scan_accept(p->s, ":")) parse_result(p, node);
  if (scan_accept(p->s, "@")) node->origin = parse_count(p);
  if (scan_accept(p->s, "$")) node->site = (int)scan_integer(p->s, 0, INT_MAX);
}

static void define_number(Parser *p, int number, Node *node) {
  while (!p->numbered.at || p->numbered.count <= number) PUSH(p->fn->arena, p->numbered, NULL);
  if (p->numbered.at[number])
    scan_error(p->s, "%%%d is already defined on line %d", number, p->numbered.at[number]->mark);
  p->numbered.at[number] = node;
}

static void parse_node(Parser *p, Block *block, int depth);

static void parse_block(Parser *p, Block *block, int depth) {
  if (depth > MAX_DEPTH) scan_error(p->s, "blocks are nested too deeply");
  scan_expect(p->s, "{");
  scan_end_of_line(p->s);
  while (!scan_accept(p->s, "}")) {
    if (!scan_peek(p->s)) scan_error(at_line_of(p, block->owner), "a block is not closed");
    parse_node(p, block, depth);
  }
}

static void parse_node(Parser *p, Block *block, int depth) {
  scan_expect(p->s, "%");
  int number = parse_count(p);
  const char *name = scan_peek(p->s) == '=' ? NULL : scan_name(p->s);
  scan_expect(p->s, "=");
  Node *node = node_new(p->fn, parse_op(p), REP_NONE);
  node->name = name;
  node->mark = p->s->line;
  node->site = p->first_free_site + number;
  node->which = parse_which(p, node->op);
  define_number(p, number, node);
  place(node, block, NULL);
  parse_operands(p, node, &node->args);
  if (scan_accept(p->s, "after")) parse_operands(p, node, &node->tokens);
  parse_attributes(p, node);
  if (node->blocks[0]) parse_block(p, node->blocks[0], depth + 1);
  if (node->blocks[1] && scan_accept(p->s, "else")) parse_block(p, node->blocks[1], depth + 1);
  scan_end_of_line(p->s);
}

static void resolve_references(Parser *p) {
  for (int i = 0; i < p->references.count; i++) {
    Reference use = p->references.at[i];
    if (use.number >= p->numbered.count || !p->numbered.at[use.number])
      scan_error(at_line_of(p, use.user), "%%%d is not defined", use.number);
    use.list->at[use.place] = p->numbered.at[use.number];
  }
}

// The operands are not yet verified, and a fault in them is better reported as such.
static Rep unstated_rep(const Node *node) {
  if (!node->args.count && operand_letter(node->op, 0) == 'a') return REP_NONE;
  if (node->op != OP_INDEX) return implied_rep(node);
  const Node *loop = owner_of(node);
  return loop && loop->args.count ? arg(loop, 0)->rep : REP_NONE;
}

static void complete(Parser *p) {
  resolve_references(p);
  EACH_NODE_OF (node, p->fn)
    if (node->rep == REP_NONE) set_rep(p, node, unstated_rep(node));
  Fault fault = find_fault(p->fn);
  if (fault.node)
    scan_error(at_line_of(p, fault.node), "`%s` %s", op_info[fault.node->op].name, fault.problem);
  EACH_NODE_OF (node, p->fn) {
    node->mark = 0;
    if (node->rep == REP_INT) node->range = find_range(node);
  }
  summarise_functions(p->fn);
}

Func *parse_func(Arena *arena, const char *text) {
  Parser p = {.s = &(Scanner){arena, text, 1}, .fn = func_new(arena)};
  parse_heading(&p);
  while (scan_peek(p.s)) parse_node(&p, &p.fn->body, 0);
  complete(&p);
  return p.fn;
}
