// What the files of typing rules share.
#ifndef GPUCOMPILE_TYPING_H
#define GPUCOMPILE_TYPING_H

#include <math.h>

#include "infer/rules.h"

typedef Typing Rule(Func *fn, const Node *node);
#define RULE(name)                                                                                 \
  Typing rule_##name(Func *fn __attribute__((unused)), const Node *node __attribute__((unused)))

#define AS_DECLARATION(id, name, signature, properties, rule, lowering) Rule rule_##rule;
R_OPS(AS_DECLARATION)
#undef AS_DECLARATION

// Only the rules that say so keep a matrix by rows.
static inline Type operand(const Node *node, int i) { return by_columns(*arg(node, i)->type); }
static inline Typing gives(Type type) { return (Typing){.type = type}; }
static inline Typing gives_logical(bool value) { return gives(type_constant(KIND_LOGICAL, value)); }
static inline Typing gives_integer(int value) { return gives(type_constant(KIND_INTEGER, value)); }
static inline Typing refuses(const char *reason) { return (Typing){.refusal = reason}; }
static inline Typing refuses_finally(const char *reason) {
  return (Typing){.refusal = reason, .is_final = true};
}
static inline bool is_known_number(Type type) {
  return type.constant && !type.text && !isnan(type.value);
}

// Those among them that are numbers. If none is, logical, as the NA that stands in would be.
static inline Kinds numeric_kinds(Kinds kinds) {
  return kinds & KINDS_NUMERIC ? kinds & KINDS_NUMERIC : KIND_LOGICAL;
}

// rules.c
// Whether the operands from this one on are all numbers or NULL.
bool takes_numbers(const Node *node, int from);
extern const Typing not_numbers;

// rules_lists.c
Typing measure_list(const Node *node);

#endif
