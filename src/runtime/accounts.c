// Keeps what gpuExplain() shows: for each statement's marker, where it last ran and why.
#include "bytecode/callback.h"
#include "ir/functions.h"
#include "runtime/build.h"
#include "runtime/run.h"

// A marker's tally (R/mark.R), which is updated in place.
enum { TALLY_WHERE, TALLY_LAUNCHES, TALLY_REPLAYS, TALLY_SECONDS };

// What a region knows of one of its statements.
struct Row {
  const char *reason; // the last that it has published
  // The loops that say most about the statement if the host runs it. A run may reach only one of
  // them, since the schedule makes versions of a nest for different sizes.
  LIST_OF(const LoopCode *) loops;
  int weight;
};

// How much a node says of where its statement ran, from least to most.
typedef enum { BY_STRAY_OPERATION, BY_COMPILERS_LOOP, BY_BLAS_CALL, BY_USERS_LOOP } Evidence;

static Evidence evidence_of(const Node *node) {
  if (node->op == OP_CALL_INTO) return BY_BLAS_CALL;
  if (node->op != OP_LOOP || node->flags & (FLAG_TRIAL | FLAG_BLOCKS)) return BY_STRAY_OPERATION;
  return node->flags & FLAG_WRITTEN ? BY_USERS_LOOP : BY_COMPILERS_LOOP;
}

// Between equal evidence, the more parallel place wins.
static int weight_of(const Node *node, Where where) {
  return (int)evidence_of(node) * (WHERE_PARALLEL + 1) + (int)where;
}

static void account(Run *run, const Node *node, Account seen) {
  Account *known = &run->accounts[node->origin];
  int weight = weight_of(node, seen.where);
  if (weight <= known->weight) return;
  known->where = seen.where;
  known->reason = seen.reason;
  known->weight = weight;
}

static Account placement(const Node *loop, const Node *kernel) {
  if (loop == kernel && is_grid(loop)) return (Account){.where = WHERE_PARALLEL, .reason = ""};
  if (has_lanes(loop))
    return (Account){.where = WHERE_PARALLEL, .reason = "across the lanes of one core"};
  const char *inside =
      is_grid(kernel) ? "the loop around it is the parallel one" : "too little work to spread out";
  return (Account){.where = WHERE_SERIAL, .reason = loop->text ? loop->text : inside};
}

static void account_within(Run *run, const Node *kernel) {
  account(run, kernel, placement(kernel, kernel));
  EACH_NODE_WITHIN (node, kernel)
    account(run, node, placement(node->op == OP_LOOP ? node : enclosing_loop(node), kernel));
}

void account_for_kernel(Run *run, const LoopCode *code) {
  const Node *loop = code->node;
  if (state_of(run, code)->is_launched) return;
  state_of(run, code)->is_launched = true;
  const Nodes grids = shared_grids(run->arena, loop);
  for (int i = 0; i < grids.count; i++)
    if (scalar_of(run, code->forecast.sharing_gains.at[i]).real > 0)
      account_within(run, grids.at[i]);
  account_within(run, loop);
  const Account invoked = {.where = WHERE_SERIAL,
                           .reason = "its function is compiled apart, for several calls"};
  Nodes loops = loops_invoked_by(run->region->reading.fn, run->arena, loop);
  for (int i = 0; i < loops.count; i++)
    if (loops.at[i]->flags & FLAG_WRITTEN) account(run, loops.at[i], invoked);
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

static bool is_in_kernel(const LoopCode *loop) {
  return loop && (is_kernel(loop->node) || is_in_kernel(loop->outer));
}

static void offer_loop(Arena *arena, Row *rows, const Node *node, const LoopCode *loop) {
  Row *row = &rows[node->origin];
  int weight = weight_of(node, WHERE_HOST);
  if (weight > row->weight) *row = (Row){.weight = weight};
  bool is_known = row->loops.count && row->loops.at[row->loops.count - 1] == loop;
  if (weight == row->weight && !is_known) PUSH(arena, row->loops, loop);
}

static Row *new_rows(const Region *region) {
  Arena *arena = region->arena;
  Row *rows = NEW(arena, Row, region->reading.origins.count);
  for (int i = 0; i < region->code->loops.count; i++) {
    const LoopCode *loop = region->code->loops.at[i];
    if (!is_in_kernel(loop) && !has_host_step(loop->node)) continue;
    offer_loop(arena, rows, loop->node, loop);
    EACH_NODE_WITHIN (node, loop->node)
      if (node->op != OP_LOOP && enclosing_loop(node) == loop->node)
        offer_loop(arena, rows, node, loop);
    Nodes invoked = loops_invoked_by(region->reading.fn, arena, loop->node);
    for (int k = 0; k < invoked.count; k++)
      if (invoked.at[k]->flags & FLAG_WRITTEN) offer_loop(arena, rows, invoked.at[k], loop);
  }
  return rows;
}

// The loop whose kernel would have run this one, or NULL if the host is meant to.
static const LoopCode *kernel_around(const Run *run, const LoopCode *loop) {
  const LoopCode *kernel = NULL;
  for (; loop; loop = loop->outer)
    if (is_kernel(loop->node) && !state_of(run, loop)->is_stepped) kernel = loop;
  return kernel;
}

static const char *why_on_host(const Run *run, const LoopCode *loop) {
  Region *region = run->region;
  const LoopCode *kernel = kernel_around(run, loop);
  if (!kernel || region->is_interpreted) return loop->node->text ? loop->node->text : "";
  if (run->wants_kernels && region->fault) return region->fault;
  if (is_beyond_card(run, kernel)) return "one iteration would keep the graphics card too long";
  bool is_building = region->kernels[kernel->number].is_wanted &&
                     kernel_state(region, kernel->node) == KERNEL_BUILDING;
  if (is_building) return "its kernel was still being built";
  return kernel->outer && kernel->outer->node->flags & FLAG_BLOCKS
             ? "too little work but drawing R's random numbers; try `rng = \"parallel\"`"
             : "too little work for a kernel";
}

static const LoopCode *reached_loop(const Run *run, const Row *row) {
  for (int i = 0; i < row->loops.count; i++)
    if (*register_at(run, row->loops.at[i]->is_reached)) return row->loops.at[i];
  return NULL;
}

static Account final_account(const Run *run, int origin) {
  const Row *row = &run->region->rows[origin];
  Account account = run->accounts[origin];
  const LoopCode *loop = reached_loop(run, row);
  if (!loop || row->weight <= account.weight) return account;
  const LoopCode *kernel = kernel_around(run, loop);
  if (kernel && state_of(run, kernel)->is_launched) return account;
  account.where = WHERE_HOST;
  account.reason = why_on_host(run, loop);
  return account;
}

void publish_accounts(Run *run) {
  Region *region = run->region;
  if (!region->rows) region->rows = new_rows(region);
  for (int origin = 0; origin < region->reading.origins.count; origin++) {
    if (!region->is_reported[origin] && !run->accounts[origin].launches) continue;
    Account account = final_account(run, origin);
    Row *row = &region->rows[origin];
    if (!account.where) continue;
    double *tally = tally_of(region, origin);
    if (tally[TALLY_WHERE] != account.where || (row->reason && row->reason != account.reason))
      set_reason(region, origin, account.reason);
    row->reason = account.reason;
    tally[TALLY_WHERE] = account.where;
    tally[TALLY_LAUNCHES] += account.launches;
    tally[TALLY_SECONDS] += account.seconds;
  }
}

// Of the statement of the region that an origin runs under, which is the first of its origins.
static int outermost_origin(const Region *region, int origin) {
  const Origin *origins = region->reading.origins.at;
  int first = 0;
  while (origins[first].statement != origins[origin].statement) first++;
  return first;
}

double publish_times(const Run *run) {
  const double least_seconds = 1e-3;
  const Reading *reading = &run->region->reading;
  double total = 0;
  for (int origin = 0; origin < reading->origins.count; origin++) {
    const double seconds = run->accounts[origin].seconds + run->accounts[origin].seconds_on_host;
    if (seconds < least_seconds) continue;
    SEXP marker = reading->origins.at[outermost_origin(run->region, origin)].marker,
         elapsed = member(marker, "elapsed");
    if (!Rf_isReal(elapsed)) continue;
    *REAL(elapsed) += seconds;
    total += seconds;
  }
  return total;
}

void publish_left_to_r(const Region *region, const char *reason) {
  for (int origin = 0; origin < region->reading.origins.count; origin++) {
    if (!region->is_reported[origin]) continue;
    double *tally = tally_of(region, origin);
    if (tally[TALLY_WHERE] != WHERE_R) set_reason(region, origin, reason);
    tally[TALLY_WHERE] = WHERE_R;
  }
}

void publish_replay(const Run *run) {
  const Region *region = run->region;
  const int origin = outermost_origin(region, run->trap->origin);
  double *tally = tally_of(region, origin);
  tally[TALLY_REPLAYS]++;
  if (!tally[TALLY_WHERE]) tally[TALLY_WHERE] = WHERE_R;
  set_reason(region, origin, arena_format(region->arena, "replayed in R because %s", run->fault));
}
