// Keeps what gpuExplain() shows: for each statement's marker, where it last ran and why.
#include "bytecode/callback.h"
#include "runtime/run.h"

// A marker's tally (R/mark.R), which is updated in place.
enum { TALLY_WHERE, TALLY_LAUNCHES, TALLY_REPLAYS, TALLY_SECONDS };

// Whether the draws that a loop records decide what it draws next. Needs `users`.
static bool draws_in_turn(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_RECORD && node->users.count) return true;
  return false;
}

// How much a node says of where its statement ran, from least to most.
typedef enum {
  BY_STRAY_OPERATION,
  BY_COMPILERS_LOOP,
  BY_BLAS_CALL,
  BY_USERS_LOOP,
  BY_DRAWS_IN_TURN // which hold the host up
} Evidence;

static Evidence evidence_of(const Node *node) {
  if (draws_in_turn(node)) return BY_DRAWS_IN_TURN;
  if (node->op == OP_CALL_INTO) return BY_BLAS_CALL;
  if (node->op != OP_LOOP || contains_op(node, OP_RECORD)) return BY_STRAY_OPERATION;
  return node->flags & FLAG_WRITTEN ? BY_USERS_LOOP : BY_COMPILERS_LOOP;
}

// Between equal evidence, the more parallel place wins.
static void account(Run *run, const Node *node, Account seen) {
  Account *known = &run->accounts[node->origin];
  int weight = (int)evidence_of(node) * (WHERE_PARALLEL + 1) + (int)seen.where;
  if (weight > known->weight)
    *known = (Account){seen.where, seen.reason, weight, known->launches, known->seconds};
}

static Account placement(const Node *loop, const Node *kernel) {
  if (loop == kernel && loop->flags & FLAG_GRID)
    return (Account){.where = WHERE_PARALLEL, .reason = ""};
  if (loop->flags & FLAG_LANES)
    return (Account){.where = WHERE_PARALLEL, .reason = "across the lanes of one core"};
  const char *inside = kernel->flags & FLAG_GRID ? "the loop around it is the parallel one"
                                                 : "too little work to spread out";
  return (Account){.where = WHERE_SERIAL, .reason = loop->text ? loop->text : inside};
}

void account_for_loop(Run *run, const Node *loop, bool is_launched) {
  if (run->is_accounted[loop->position]) return;
  run->is_accounted[loop->position] = true;
  if (!is_launched) {
    if (loop->flags & FLAG_KERNEL || has_host_step(loop))
      account(run, loop, (Account){.where = WHERE_HOST, .reason = loop->text ? loop->text : ""});
    return;
  }
  account(run, loop, placement(loop, loop));
  EACH_NODE_WITHIN (node, loop)
    account(run, node, placement(node->op == OP_LOOP ? node : enclosing_loop(node), loop));
}

void account_for_call(Run *run, const Node *call, double seconds) {
  account(run, call, (Account){.where = WHERE_HOST, .reason = "BLAS or LAPACK does it"});
  run->accounts[call->origin].seconds += seconds;
}

static double *tally_of(const Region *region, int origin) {
  return REAL(member(region->reading.origins.at[origin].marker, "tally"));
}

static void set_reason(const Region *region, int origin, const char *reason) {
  Rf_defineVar(Rf_install("reason"), PROTECT(utf8_string(reason)),
               region->reading.origins.at[origin].marker);
  UNPROTECT(1);
}

static void set_where(const Region *region, int origin, Where where, const char *reason) {
  double *tally = tally_of(region, origin);
  if (tally[TALLY_WHERE] != where) set_reason(region, origin, reason);
  tally[TALLY_WHERE] = where;
}

void publish_accounts(const Run *run) {
  for (int origin = 0; origin < run->region->reading.origins.count; origin++) {
    Account account = run->accounts[origin];
    if (!account.where || !(run->region->is_reported[origin] || account.launches)) continue;
    set_where(run->region, origin, account.where, account.reason);
    tally_of(run->region, origin)[TALLY_LAUNCHES] += account.launches;
    tally_of(run->region, origin)[TALLY_SECONDS] += account.seconds;
  }
}

void publish_left_to_r(const Region *region, const char *reason) {
  for (int origin = 0; origin < region->reading.origins.count; origin++)
    if (region->is_reported[origin]) set_where(region, origin, WHERE_R, reason);
}

// It counts against the statement of the region under which the trap happened, whose origin is the
// first of that statement's.
void publish_replay(const Run *run) {
  const Region *region = run->region;
  const Origin *origins = region->reading.origins.at;
  int origin = 0;
  while (origins[origin].statement != origins[run->trap->origin].statement) origin++;
  double *tally = tally_of(region, origin);
  tally[TALLY_REPLAYS]++;
  if (!tally[TALLY_WHERE]) tally[TALLY_WHERE] = WHERE_R;
  set_reason(region, origin, arena_format(region->arena, "replayed in R because %s", run->fault));
}
