// Tables in which the parts of a loop leave their carries, for a graphics card to combine.
#ifndef GPUCOMPILE_TOTALS_H
#define GPUCOMPILE_TOTALS_H

#include "ir/build.h"

// It has a column of doubles for each carry, whose `which` says how it is combined.
typedef struct {
  Nodes carries;
  Node *buffer, *rows;
} Totals;

Totals build_totals(Builder *b, const Node *loop, Node *rows);
Node *read_total(Builder *b, const Totals *totals, Node *row, int carry);
void write_total(Builder *b, const Totals *totals, Node *row, int carry, Node *value);
// Gives each carry's total of the two, with its rounding error in its partner's.
Nodes build_combination(Builder *b, const Totals *totals, Nodes earlier, Nodes later);
Nodes read_totals(Builder *b, const Totals *totals, Node *row);

// A kernel that one work-group runs, sharing the independent loops in it. Gives its body's end.
Builder build_group_kernel(Builder *b);
// Gives the body of a new independent loop.
Builder build_independent(Builder *b, Node *count);
// In such a kernel: puts `firsts` in row 0, and gives each of `count` rows the total up to itself.
// There may be at most `most`, which is a power of two.
void build_group_scan(Builder *b, const Totals *totals, Nodes firsts, Node *count, int64_t most);

#endif
