// Lowers ifelse(), once its arguments are evaluated.
#include "lower/lower.h"

typedef struct {
  const Parts *test, *arms[2];
  bool is_recycled[2], expects_na;
} Choice;

static Node *choose(Builder *b, const Choice *choice, Node *k, Node *yes, Node *no, Node *neither) {
  Truth truth = truth_of(b, element(b, choice->test, k, rep_of_element(choice->test->type)),
                         choice->test->type);
  Node *chosen = BUILD(b, OP_SELECT, truth.is_zero, no, yes);
  if (choice->expects_na) return BUILD(b, OP_SELECT, truth.is_na, neither, chosen);
  build_guess(b, BUILD(b, OP_NOT, truth.is_na), GUESS_NOT_NA);
  return chosen;
}

static Node *chosen_element(Builder *b, const Choice *choice, Node *k, Rep rep) {
  Node *values[2];
  for (int i = 0; i < 2; i++)
    values[i] = element(b, choice->arms[i],
                        recycled_index(b, choice->arms[i], k, choice->is_recycled[i]), rep);
  return choose(b, choice, k, values[0], values[1], na_constant(b->fn, rep));
}

// The result has the highest kind among the arms that are chosen from.
static Node *chosen_tag(Builder *b, const Choice *choice) {
  Node *logical = const_int(b->fn, KIND_LOGICAL), *yes = choice->arms[0]->of[PART_TAG],
       *no = choice->arms[1]->of[PART_TAG];
  if (is_scalar(choice->test->type))
    return choose(b, choice, const_int(b->fn, 0), yes, no, logical);
  Fill loop = begin_update(b, logical, length_of(choice->test));
  Node *tag = choose(&loop.body, choice, loop.index, yes, no, logical);
  return close_carry(b->fn, loop.carry, BUILD(&loop.body, OP_MAX, loop.carry, tag));
}

Parts *lower_select(Builder *b, const Node *node) {
  Type type = *node->type;
  Choice choice = {.test = parts_of(b, arg(node, 0)),
                   .expects_na = !trusts(b->fn, b->site, GUESS_NOT_NA)};
  Parts *result = copy_parts(b, choice.test, type);
  if (!choice.expects_na) build_guess(b, build_differs(b, length_of(result), 0), GUESS_NOT_NA);
  for (int i = 0; i < 2; i++) {
    choice.arms[i] = parts_of(b, arg(node, 1 + i));
    choice.is_recycled[i] = check_recycling(b, choice.arms[i], length_of(result), true);
  }
  bool needs_tag = has_several(type.kinds) && node->need & NEED_TYPE;
  result->of[PART_TAG] =
      needs_tag ? chosen_tag(b, &choice) : new_parts(b, type, NULL, NULL)->of[PART_TAG];
  if (is_scalar(type)) {
    result->of[PART_DATA] = chosen_element(b, &choice, const_int(b->fn, 0), rep_of_element(type));
  } else {
    Fill fill = begin_fill(b, storage_of(type), length_of(result));
    result->of[PART_DATA] =
        end_fill(&fill, chosen_element(&fill.body, &choice, fill.index, rep_of_element(type)));
  }
  return result;
}
