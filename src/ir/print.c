// Prints the IR. text.h shows the format.
#include "ir/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/affine.h"
#include "ir/tokens.h"

static void print_quoted(Text *out, const char *text, char quote) {
  text_add(out, "%c", quote);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c < ' ' || *c == (unsigned char)quote || *c == '\\')
      text_add(out, "\\%02x", *c);
    else
      text_add(out, "%c", *c);
  }
  text_add(out, "%c", quote);
}

static void print_name(Text *out, const char *name) {
  if (*name && !name[strspn(name, WORD_CHARACTERS)])
    text_add(out, "%s", name);
  else
    print_quoted(out, name, '`');
}

// With the fewest digits that give the value back, and never looking like an integer.
static void print_real(Text *out, double value) {
  if (!isfinite(value)) {
    text_add(out, "%s", R_IsNA(value) ? "NA" : isnan(value) ? "NaN" : value > 0 ? "Inf" : "-Inf");
    return;
  }
  char digits[32];
  for (int precision = 15; precision <= 17; precision++) {
    (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
    if (strtod(digits, NULL) == value) break;
  }
  text_add(out, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void print_set(Text *out, unsigned set, const char *const *names, const char *separator) {
  for (int bit = 0; names[bit]; bit++)
    if (set >> bit & 1) text_add(out, "%s%s", names[bit], set >> bit > 1 ? separator : "");
}

// <integer|double vector na>, <double scalar = 2.5>, <list (a <null vector>, b <any>)>
static void print_type(Text *out, Type type) {
  text_add(out, "<");
  print_set(out, type.kinds, kind_names, "|");
  if (type.kinds && type.shapes) text_add(out, " ");
  print_set(out, type.shapes, shape_names, "|");
  text_add(out, "%s%s%s", type.may_be_na ? " na" : "", type.labelled ? " labelled" : "",
           type.negated ? " negated" : "");
  if (type.by_rows) text_add(out, " by_rows");
  if (type.variety) text_add(out, " %s", variety_names[type.variety]);
  if (type.text || type.constant) text_add(out, " = ");
  if (type.text)
    print_quoted(out, type.text, '"');
  else if (type.constant)
    print_real(out, type.value);
  for (int i = 0; i < type.field_count; i++) {
    text_add(out, "%s", i ? ", " : " (");
    print_name(out, type.fields[i].name);
    text_add(out, " ");
    print_type(out, type.fields[i].type);
  }
  text_add(out, "%s>", type.field_count ? ")" : "");
}

static void print_operand(Text *out, const Node *node) {
  if (!is_const(node))
    text_add(out, "%%%d", node->position);
  else if (node->rep == REP_R)
    print_type(out, *node->type);
  else if (node->rep == REP_REAL)
    print_real(out, node->value.real);
  else if (node->rep == REP_BOOL)
    text_add(out, "%s", node->value.integer ? "true" : "false");
  else
    text_add(out, "%" PRId64, node->value.integer);
}

// A range is shown only if the parser could not work it out: find_range() would keep any other.
static void print_range(Text *out, const Node *node) {
  Node blank = *node;
  blank.range = (Range){1, 0};
  Range found = find_range(&blank), own = node->range;
  if (found.low == 1 && found.high == 0 && (own.low != INT_MIN || own.high != INT_MAX))
    text_add(out, " from %" PRId64 " to %" PRId64, own.low, own.high);
}

static bool site_matters(const Func *fn, const Node *node) {
  for (int i = 0; i < fn->wrong_guesses.count; i++)
    if (fn->wrong_guesses.at[i].site == node->site) return true;
  return node->op == OP_CHECK && node->which != GUESS_NONE;
}

static void print_schedule(Text *out, Schedule schedule) {
  if (!schedule.is_independent && !schedule.runner && !schedule.rounds) return;
  text_add(out, " (%s", schedule.is_independent ? "independent" : "dependent");
  if (schedule.runner) text_add(out, " %s", runner_names[schedule.runner - 1]);
  if (schedule.rounds) text_add(out, " %s", rounds_names[schedule.rounds - 1]);
  text_add(out, schedule.is_shared ? " shared)" : ")");
}

static void print_attributes(Text *out, const Func *fn, const Node *node) {
  print_schedule(out, node->schedule);
  if (node->flags) {
    text_add(out, " [");
    print_set(out, node->flags, flag_names, " ");
    text_add(out, "]");
  }
  if (node->text) {
    text_add(out, " ");
    print_quoted(out, node->text, '"');
  }
  if (node->rep != REP_NONE) text_add(out, " : ");
  if (node->rep == REP_R)
    print_type(out, *node->type);
  else if (node->rep != REP_NONE)
    text_add(out, "%s", rep_names[node->rep]);
  if (node->rep == REP_INT) print_range(out, node);
  if (node->origin) text_add(out, " @%d", node->origin);
  if (site_matters(fn, node)) text_add(out, " $%d", node->site);
}

static void print_block(Text *out, const Func *fn, const Block *block, int indent);

static void print_node(Text *out, const Func *fn, const Node *node, int indent) {
  text_add(out, "%*s%%%d ", indent, "", node->position);
  if (node->name) print_name(out, node->name);
  text_add(out, "%s= %s", node->name ? " " : "", op_info[node->op].name);
  if (which_names(node->op))
    text_add(out, ".%s", which_names(node->op)[node->which]);
  else if (node->op == OP_INPUT)
    text_add(out, ".%d", node->which);
  for (int i = 0; i < node->args.count; i++) {
    text_add(out, "%s", i ? ", " : " ");
    print_operand(out, arg(node, i));
  }
  for (int i = 0; i < node->tokens.count; i++) {
    text_add(out, "%s", i ? ", " : " after ");
    print_operand(out, token(node, i));
  }
  print_attributes(out, fn, node);
  for (int i = 0; i < 2 && node->blocks[i]; i++) {
    if (i == 1 && !node->blocks[i]->first) break;
    text_add(out, "%s", i ? " else {\n" : " {\n");
    print_block(out, fn, node->blocks[i], indent + 2);
    text_add(out, "%*s}", indent, "");
  }
  text_add(out, "\n");
}

static void print_block(Text *out, const Func *fn, const Block *block, int indent) {
  EACH_NODE (node, block) print_node(out, fn, node, indent);
}

static void print_heading(Text *out, const Func *fn) {
  for (int i = 0; i < fn->labels.count; i++) {
    text_add(out, "label ");
    print_quoted(out, fn->labels.at[i], '"');
    text_add(out, "\n");
  }
  for (int i = 0; i < fn->wrong_guesses.count; i++) {
    WrongGuess wrong = fn->wrong_guesses.at[i];
    text_add(out, "wrong %s", which_names(OP_CHECK)[wrong.guess]);
    if (wrong.site != ANY_SITE) text_add(out, " $%d", wrong.site);
    text_add(out, "\n");
  }
}

const char *print_func(Func *fn) {
  Text out = text_new(fn->arena);
  find_users(fn);
  print_heading(&out, fn);
  print_block(&out, fn, &fn->body, 0);
  return out.chars;
}
