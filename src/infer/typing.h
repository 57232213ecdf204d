// What the files of typing rules share.
#ifndef GPUCOMPILE_TYPING_H
#define GPUCOMPILE_TYPING_H

#include <math.h>

#include "infer/rules.h"

typedef Typing Rule(Func *fn, const Node *node);
#define SHARED_RULE(name)                                                                          \
  Typing rule_##name(Func *fn __attribute__((unused)), const Node *node __attribute__((unused)))
#define RULE(name) static SHARED_RULE(name)

static inline Type operand(const Node *node, int i) { return by_columns(*arg(node, i)->type); }
static inline Typing gives(Type type) { return (Typing){.type = type}; }
static inline Typing refuses(const char *reason) { return (Typing){.refusal = reason}; }
static inline Typing refuses_finally(const char *reason) {
  return (Typing){.refusal = reason, .is_final = true};
}
static inline bool is_known_number(Type type) {
  return type.constant && !type.text && !isnan(type.value);
}

extern const Typing not_numbers;

// rules_lists.c
Rule rule_list, rule_field, rule_set_field, rule_new_series;
Typing measure_list(const Node *node);

// rules_wrapped.c
Rule rule_complex, rule_imaginary, rule_unwrap, rule_rewrap, rule_companion, rule_text,
    rule_strings, rule_label_text, rule_as_labels;

#endif
