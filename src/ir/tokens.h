// What keeps each access to memory within bounds.
//
// A load, store, read, write or accumulation names what it rests on in its `tokens`, as a statement
// names its certificates in Futhark. A token is
//
//   a check            which has to come before the access,
//   a loop or an if    which has to be around it,
//   or `true`          for a subscript that is in range by construction.
//
// A loop or an if is not enough by itself. The verifier holds every access to this, unless
// speculate() has made it safe at any subscript.
#ifndef GPUCOMPILE_TOKENS_H
#define GPUCOMPILE_TOKENS_H

#include "ir/build.h"

static inline bool is_access(const Node *node) { return has(node, ACCESSES); }
static inline Node *token(const Node *access, int i) { return resolve(access->tokens.at[i]); }
// Outside its buffer, such an access reads any value and writes none.
static inline bool is_speculated(const Node *access) { return access->flags & FLAG_SPECULATED; }

// At a subscript that is in range by construction.
Node *build_read(Builder *b, Node *buffer, Node *at);
Node *build_write(Builder *b, Node *buffer, Node *at, Node *value);

// NULL stands for a check that is known to hold. Returns the access.
Node *add_token(Func *fn, Node *access, Node *token);
// Drops repeats, and a `true` that stands beside a check.
void tidy_tokens(Func *fn, Node *access);
// Makes it rest on the loops and ifs that are now around it, and returns it.
Node *name_owners(Func *fn, Node *access);
// For every access within a loop or an if.
void add_token_within(Func *fn, const Node *owner, Node *token);
// Makes an access rest on all that `model` does too, and returns it.
Node *inherit_tokens(Func *fn, Node *access, const Node *model);
// In the node and all that it holds. NULL stands for a check that is known to hold.
void swap_token(Func *fn, Node *node, const Node *old, Node *new);
// For an access that leaves a loop or an if: `heir` stands for that, and for the tokens within it.
void hand_over_tokens(Func *fn, Node *access, const Node *owner, Node *heir);

// What is wrong with a node's tokens where it stands, or NULL. Needs `position`.
const char *token_fault(const Node *node);
// Makes each access safe at any subscript if it no longer stands behind its tokens. A pass that
// runs work ahead of checks ends with this. Those checks must still trap before a result is used.
void speculate(Func *fn);

#endif
