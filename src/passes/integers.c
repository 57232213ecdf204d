// Every step is exact so long as its operands are whole and its result is small enough.
#include "passes/integers.h"

#include "analysis/whole.h"

typedef struct {
  Func *fn;
  bool may_guess;
  int site;
  int depth;
  Nodes carries; // that have been given integers
} Search;

static Builder build_after_value(const Search *s, Node *value) {
  Node *next = value->next;
  while (next && is_join(next)) next = next->next;
  return (Builder){s->fn, value->parent, next, value->origin, s->site};
}

static bool require(const Search *s, Builder *b, Node *condition) {
  if (s->may_guess) build_guess(b, condition, GUESS_WHOLE);
  return s->may_guess || is_bool(condition, true);
}

static bool require_within(const Search *s, Builder *b, Node *integer, int64_t limit) {
  return require(s, b, BUILD(b, OP_LE, const_int(s->fn, -limit), integer)) &&
         require(s, b, BUILD(b, OP_LE, integer, const_int(s->fn, limit)));
}

static bool has_integer(const Search *s, const Node *real) {
  return real->mark == s->fn->last_mark && real->copy;
}

static Node *integer_for(Search *s, Node *real);

// What is carried has to fit in 32 bits.
static Node *integer_for_carry(Search *s, Node *carry) {
  Node *loop = owner_of(carry), *own = build_carry(s->fn, loop, const_int(s->fn, 0));
  own->name = carry->name;
  own->range = (Range){-INT_MAX, INT_MAX};
  set_copy(carry, own, s->fn->last_mark);
  PUSH(s->fn->arena, s->carries, carry);
  for (int i = 0; i < 2; i++) {
    own->args.at[i] = integer_for(s, arg(carry, i));
    Builder b = {s->fn, i ? carry->parent : loop->parent, i ? NULL : loop, loop->origin, s->site};
    require_within(s, &b, arg(own, i), INT_MAX);
  }
  return own;
}

static Node *arithmetic(const Search *s, Builder *b, const Node *real, Node *x, Node *y) {
  const int64_t exact = (int64_t)1 << 50;
  Op op = real->op == OP_MATH ? OP_QUOTIENT : real->op;
  if (!y) {
    Node *negated = BUILD(b, OP_SUB, const_int(s->fn, 0), x);
    return op == OP_NEGATE ? negated : BUILD(b, OP_MAX, x, negated);
  }
  if ((op == OP_MOD || op == OP_QUOTIENT) && !require(s, b, build_differs(b, y, 0))) return NULL;
  if (op == OP_MUL && // so that the product fits in 64 bits
      !(require_within(s, b, x, -INT_NA) && require_within(s, b, y, -INT_NA)))
    return NULL;
  Node *result = BUILD(b, op, x, y);
  return require_within(s, b, result, exact) ? result : NULL;
}

static Node *integer_from_sources(Search *s, Node *real, Sources sources) {
  Node *of[2] = {NULL};
  for (int i = sources.first; i < sources.end; i++)
    if (!(of[i - sources.first] = integer_for(s, arg(sources.node, i)))) return NULL;
  if (has_integer(s, real)) return real->copy; // on the way round a loop
  Builder b = build_after_value(s, real);
  switch (real->op) {
  case OP_EXIT: return build_exit(s->fn, of[0]);
  case OP_PHI: return build_phi(s->fn, arg(real, 0), of[0], of[1]);
  case OP_SELECT: return BUILD(&b, OP_SELECT, arg(real, 0), of[0], of[1]);
  default: return arithmetic(s, &b, real, of[0], of[1]);
  }
}

// A total that is wanted only after its loop is better left a sum of doubles, which has no checks.
static bool is_wanted_within(const Search *s, const Node *carry) {
  if (carry->op != OP_CARRY) return false;
  return has_integer(s, carry) || (enclosing_loop(owner_of(carry)) && !is_const(arg(carry, 0)));
}

static bool follows_from_sources(const Search *s, const Node *real, Sources sources) {
  if (sources.first == sources.end) return false;
  if (real->op == OP_EXIT && !is_wanted_within(s, arg(real, 1))) return false;
  if (!s->may_guess) return real->op != OP_CARRY;
  return !(is_join(real) || real->op == OP_SELECT) || stays_whole(real);
}

static Node *new_integer_for(Search *s, Node *real) {
  Sources sources = sources_of(real);
  if (follows_from_sources(s, real, sources))
    return real->op == OP_CARRY ? integer_for_carry(s, real)
                                : integer_from_sources(s, real, sources);
  if (!s->may_guess) return NULL;
  Builder b = build_after_value(s, real);
  require(s, &b, BUILD(&b, OP_IS_WHOLE, real));
  return BUILD(&b, OP_TO_INDEX, real);
}

static Node *integer_for(Search *s, Node *real) {
  enum { MAX_DEPTH = 16 }; // analysis/whole.c has already kept a guess small
  if (is_const(real))
    return is_whole_constant(real) ? const_int(s->fn, (int64_t)real->value.real) : NULL;
  if (real->op == OP_TO_REAL) return arg(real, 0);
  // A guess may find what an earlier proof did not.
  if (s->may_guess ? !has_integer(s, real) : real->mark != s->fn->last_mark) {
    if (!s->may_guess && s->depth == MAX_DEPTH) return NULL;
    s->depth++;
    set_copy(real, new_integer_for(s, real), s->fn->last_mark);
    s->depth--;
  }
  return real->copy ? resolve(real->copy) : NULL;
}

static void replace_by_integer(const Search *s, Node *real, Node *integer) {
  Builder b = build_after_value(s, integer);
  Node *converted = BUILD(&b, OP_TO_REAL, integer);
  converted->name = real->name;
  replace(real, converted);
}

// One carry is enough, unless the double may be -0.
static void drop_carry(const Search *s, Node *carry) {
  Node *loop = owner_of(carry), *first = arg(carry, 0), *zero = const_real(s->fn, 0);
  if (may_be_negative_zero(arg(carry, 1), carry)) return;
  Builder b = build_before(s->fn, loop);
  b.site = s->site;
  if (may_be_negative_zero(first, NULL)) {
    Node *inverse = BUILD(&b, OP_DIV, const_real(s->fn, 1), first);
    require(s, &b,
            BUILD(&b, OP_OR, BUILD(&b, OP_LT, first, zero), BUILD(&b, OP_LT, zero, inverse)));
  }
  for (Node *exit; (exit = exit_of(carry));)
    replace_by_integer(s, exit, build_exit(s->fn, carry->copy));
  replace_by_integer(s, carry, carry->copy);
}

Node *guess_integer(Func *fn, Node *real, int site) {
  Search s = {fn, .may_guess = true, .site = site};
  Node *integer = integer_for(&s, real);
  for (int i = 0; i < s.carries.count; i++) drop_carry(&s, s.carries.at[i]);
  return integer;
}

Node *known_integer(Func *fn, Node *real) {
  return integer_for(&(Search){fn, .site = real->site}, real);
}
