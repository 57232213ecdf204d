// The values of scalar machine operations, outside any loop of the host or kernel.
#ifndef GPUCOMPILE_EVALUATE_H
#define GPUCOMPILE_EVALUATE_H

#include "ir/ir.h"

enum { MAX_SCALAR_OPERANDS = 3 };

Scalar evaluate(const Node *node, const Scalar operands[MAX_SCALAR_OPERANDS]);

// What a carry starts as in iterations that run apart from those before them.
Scalar combine_identity(const Node *carry);
// For a last value or a running best, each with its partner.
bool supersedes(const Node *carry, const Scalar later[2], const Scalar total[2]);
// Folds the carry and its partner from later iterations into `total`.
void combine(const Node *carry, Scalar total[2], const Scalar later[2]);

#endif
