// A series as machine values. Its one field is its *columns*: Parts of the elements' type, in which
// each part that can vary is an array with a place for each element.
#ifndef GPUCOMPILE_SERIES_H
#define GPUCOMPILE_SERIES_H

#include "lower/lower.h"

// Its elements are void, if they may be.
Parts *new_series(Builder *b, Type type, Node *length);
// A series of the fields of a record.
Parts *pack_series(Builder *b, Type type, Parts *const *elements, int count);
// The columns of a series, as a wider type of element has them.
Parts *widen_elements(Builder *b, const Parts *series, Type element);

// Positions count from 0.
Parts *series_get(Builder *b, const Parts *series, Node *position);
// These two change `series`, which must be the caller's own copy.
void series_put(Builder *b, Parts *series, Node *position, Parts *value);
void series_grow(Builder *b, Parts *series, Node *length);

// The columns of an R list, and the other way round.
Parts *take_columns(Builder *b, Node *list, Type element);
Node *box_columns(Builder *b, const Parts *columns, Node *count);

#endif
