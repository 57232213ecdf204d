// Random draws, as the vocabulary asks for them.
//
// A parallel stream gives a draw the same value whenever it is made. R's own stream does not, so
// there a draw is compiled only where the reader is sure to follow R's order of evaluation.
#include <string.h>

#include "bytecode/reader.h"

#define WITHOUT_PARALLEL ", which only `rng = \"parallel\"` compiles"

// .uniform(): one draw from (0, 1).
Value draw_uniform(Reader *r, const Call *call) {
  (void)call;
  if (!r->source->may_draw) return refuse(r, "it draws random numbers in a way" WITHOUT_PARALLEL);
  for (const Displacement *d = r->displacement; d; d = d->outer)
    if (d->is_repeat) return refuse(r, "a lazy argument that draws is not certain to be evaluated");
  return data(BUILD(&r->b, OP_R_UNIFORM, r_integer(r, ++r->reading.draw_count)));
}

bool is_probing(const Reader *r) {
  for (const Node *owner = r->b.block->owner; owner; owner = owner_of(owner))
    if (owner->op == OP_R_PROBE) return true;
  return false;
}

// .draw(distribution, a, b, c): the next variate from R's stream.
Value draw_from_stream(Reader *r, const Call *call) {
  const char *name = as_data(r, call->arguments.at[0].value)->type->text;
  Node *parameters[3];
  for (int i = 0; i < COUNT_OF(parameters); i++)
    parameters[i] = i + 1 < call->arguments.count ? as_data(r, call->arguments.at[i + 1].value)
                                                  : r_integer(r, 0);
  if (!may_affect(r, NULL)) return no_value(r);
  Node *draw = BUILD(&r->b, OP_R_DRAW, parameters[0], parameters[1], parameters[2]);
  while (strcmp(distribution_names[draw->which], name) != 0) draw->which++;
  if (!is_probing(r)) r->drew_at = ++r->clock;
  r->may_force = FORCES_NONE; // a promise that is forced from here on might draw too
  return data(draw);
}

// The vocabulary uses all its arguments, so it may evaluate one early if no draw is overtaken.
void admit_drawing_argument(Reader *r, Promise *promise, bool is_early, int drew_before) {
  bool is_timely = !is_early || (r->scope->is_vocabulary && drew_before < promise->made_at);
  if (promise->was_repeated || !is_timely)
    refuse(r, "a lazy argument draws random numbers at an uncertain time" WITHOUT_PARALLEL);
}
