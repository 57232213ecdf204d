// What a stretch of code does besides giving a value, for a reader that wants to run it ahead of
// R's turn.
#ifndef GPUCOMPILE_EFFECTS_H
#define GPUCOMPILE_EFFECTS_H

#include "bytecode/reader.h"

// What the reader was like before the code.
typedef struct {
  int draws, oldest_assigned;
  bool awaited_promise;
} Watch;

typedef enum { NO_EFFECT, DRAWS, OTHER_EFFECT } Effect;

static inline int count_draws(const Reader *r) { return r->effects + r->reading.draw_count; }
Watch begin_watch(Reader *r);
// Puts the variables back as they were.
Effect end_watch(Reader *r, Watch watch);

// Whether a node is unfit to run where R would not run it.
bool is_rash(const Node *node);
// The node that was built last in this block, or NULL.
static inline const Node *last_built(const Reader *r) {
  return r->b.before ? r->b.before->prev : r->b.block->last;
}
bool is_rash_since(const Reader *r, const Node *last);
// Ahead of the call that it is for. NULL if that might show.
Node *evaluate_argument(Reader *r, Value argument, bool is_certain);

#endif
