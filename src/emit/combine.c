// Puts together the carries of iterations that ran apart: in the lanes of a vector, or in the
// work-items of a group. The host does the rest, with the twin of this in ir/evaluate.c.
#include "emit/emitter.h"

// For a last value, a running best or its payload: the variable that says whether a part wins.
static const char *wins(const Emitter *e, const Node *carry) {
  while (is_payload(carry)) carry = carry->prev;
  return FORMAT(e, "wins%d", carry->position);
}

static void take_if_it_wins(Emitter *e, const Node *carry, const char *total, const char *part) {
  LINE(e, "%s = %s ? %s : %s;", total, wins(e, carry), part, total);
}

static void choose_part(Emitter *e, const Node *carry, const char *part, const char *iteration) {
  const char *total = final_value(e, carry), *so_far = final_value(e, partner_of(carry));
  const char *test =
      FORMAT(e, "%s %c %s", iteration, keeps_first(carry->which) ? '<' : '>', so_far);
  if (is_running_best(carry->which))
    test = FORMAT(e, "%s == %s ? %s : %s %c %s", part, total, test, part,
                  seeks_least(carry->which) ? '<' : '>', total);
  declare_variable(e, REP_BOOL, false, wins(e, carry), test);
  take_if_it_wins(e, carry, total, part);
  take_if_it_wins(e, carry, so_far, iteration);
}

// Into the final values of a carry and its partner.
static void combine_part(Emitter *e, const Node *carry, const char *part, const char *other_part) {
  const Node *partner = partner_of(carry);
  const char *total = final_value(e, carry), *other = partner ? final_value(e, partner) : NULL;
  const char *of_integers = carry->rep == REP_INT ? "_int" : "";
  switch ((Combine)carry->which) {
  case COMBINE_NONE:
  case COMBINE_PARTNER: break;
  case COMBINE_PAYLOAD: take_if_it_wins(e, carry, total, part); break;
  case COMBINE_SUM:
    if (partner) LINE(e, "%s += %s + r_add_error(%s, %s);", other, other_part, total, part);
    LINE(e, "%s += %s;", total, part);
    break;
  case COMBINE_PRODUCT: LINE(e, "%s *= %s;", total, part); break;
  case COMBINE_MIN: LINE(e, "%s = r_min%s(%s, %s);", total, of_integers, total, part); break;
  case COMBINE_MAX: LINE(e, "%s = r_max%s(%s, %s);", total, of_integers, total, part); break;
  default: choose_part(e, carry, part, other_part);
  }
}

static const char *lane_of(const Emitter *e, const Node *carry) {
  return carry ? FORMAT(e, "%s[lane]", variable_of(e, carry)) : NULL;
}

void combine_lanes(Emitter *e, const Node *loop) {
  LINE(e, "for (int lane = 0; lane < %d; lane++) {", e->target->lanes);
  EACH_CARRY (carry, loop) combine_part(e, carry, lane_of(e, carry), lane_of(e, partner_of(carry)));
  LINE(e, "}");
}

static const char *cell_of(const Emitter *e, const Node *carry, const char *item) {
  return FORMAT(e, "cells[%d][%s]", carry_number(e->kernel, carry), item);
}

static const char *value_in_cell(const Emitter *e, const Node *carry, const char *item) {
  return carry ? from_word(e, carry->rep, cell_of(e, carry, item)) : NULL;
}

void leave_in_cells(Emitter *e) {
  EACH_CARRY (carry, e->kernel->loop)
    LINE(e, "%s = %s;", cell_of(e, carry, "item"), to_word(e, carry->rep, final_value(e, carry)));
}

void combine_cells(Emitter *e) {
  const Node *loop = e->kernel->loop;
  LINE(e, "for (int apart = get_local_size(0) / 2; apart > 0; apart /= 2) {");
  LINE(e, "barrier(CLK_LOCAL_MEM_FENCE);");
  LINE(e, "if (item < apart) {");
  EACH_CARRY (carry, loop)
    declare_variable(e, carry->rep, false, final_value(e, carry), value_in_cell(e, carry, "item"));
  EACH_CARRY (carry, loop)
    combine_part(e, carry, value_in_cell(e, carry, "item + apart"),
                 value_in_cell(e, partner_of(carry), "item + apart"));
  leave_in_cells(e);
  LINE(e, "}");
  LINE(e, "}");
}
