// Puts together the carries of iterations that ran apart: in the lanes of a vector, or in the
// work-items of a group. The host does the rest, with the twin of this in ir/evaluate.c.
#include "emit/emitter.h"

// Into the final values of a carry and its partner.
static void combine_part(Emitter *e, const Node *carry, const char *part, const char *other_part) {
  const Node *partner = partner_of(carry);
  const char *total = final_value(e, carry), *other = partner ? final_value(e, partner) : NULL;
  const char *of_integers = carry->rep == REP_INT ? "_int" : "";
  switch ((Combine)carry->which) {
  case COMBINE_LAST:
    LINE(e, "%s = %s > %s ? %s : %s;", total, other_part, other, part, total);
    LINE(e, "%s = %s > %s ? %s : %s;", other, other_part, other, other_part, other);
    break;
  case COMBINE_SUM:
    if (partner) LINE(e, "%s += %s + r_add_error(%s, %s);", other, other_part, total, part);
    LINE(e, "%s += %s;", total, part);
    break;
  case COMBINE_PRODUCT: LINE(e, "%s *= %s;", total, part); break;
  case COMBINE_MIN: LINE(e, "%s = r_min%s(%s, %s);", total, of_integers, total, part); break;
  case COMBINE_MAX: LINE(e, "%s = r_max%s(%s, %s);", total, of_integers, total, part); break;
  default: break;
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
