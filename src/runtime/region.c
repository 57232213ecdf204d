// Takes a region through the stages of the compiler.
#include "runtime/region.h"

#include "bytecode/callback.h"
#include "infer/infer.h"
#include "ir/text.h"
#include "runtime/blockers.h"
#include "runtime/build.h"
#include "runtime/exposure.h"
#include "runtime/types.h"
#include "schedule/pipeline.h"

// In the units of the budget: for each node that reading makes, that the passes make, and that they
// leave.
static const double PER_READ_NODE = 0.6, PER_MADE_NODE = 0.4, PER_KEPT_NODE = 10;
// What the last two come to for each that lowering is expected to make, which is all that is known
// beforehand. Most large regions take from 3 to 5.
static const double PER_LOWERED_NODE = 4;

// With the option `gpucompile.observe`, a function of a stage's name and the IR that it left,
// headed by a comment for each case that the pass applied.
static void observe(Func *fn, const char *stage) {
  SEXP observer = Rf_GetOption1(Rf_install("gpucompile.observe"));
  if (Rf_isFunction(observer)) {
    const char *ir = print_func(fn);
    for (int i = fn->cases.count - 1; i >= 0; i--)
      ir = arena_format(fn->arena, "# %s\n%s", fn->cases.at[i], ir);
    SEXP text = PROTECT(utf8_string(ir));
    Rf_eval(PROTECT(Rf_lang3(observer, PROTECT(Rf_mkString(stage)), text)), R_BaseEnv);
    UNPROTECT(3);
  }
  if (observer != R_NilValue) verify(fn, stage);
}

// A lone sort is left to R by choice, and is no work to report.
static bool is_vector_work(const Node *node) {
  return (node->op == OP_LOOP && node->flags & FLAG_WRITTEN) || node->op == OP_RECURSION ||
         (has(node, VECTORISED) && node->op != OP_R_SORT && node->op != OP_R_ORDER &&
          takes_vector(node));
}

static void find_reported(Region *region) {
  region->is_reported = NEW(region->arena, bool, region->reading.origins.count);
  EACH_NODE_OF (node, region->reading.fn) region->is_reported[node->origin] |= is_vector_work(node);
}

// Warnings are raised before anything is written back, when a handler could tell that an earlier
// statement's variables are missing.
static bool must_start_region(const Region *region, const Node *warning) {
  if (region->reading.origins.at[warning->origin].statement == 0) return false;
  EACH_NODE (node, &region->reading.fn->body)
    if (node->op == OP_OUTPUT && node->text) return true; // a variable's name
  return false;
}

static bool always_gives_up(const Node *node) {
  return node->op == OP_CHECK && node->flags & FLAG_UNSUPPORTED && !owner_of(node) &&
         is_bool(arg(node, 0), false) && is_bool(arg(node, 1), true);
}

// Such a statement would run only near the bottom of the recursion, and trap everywhere above.
static bool recurses(const Region *region, const Site *site, const Node *node) {
  int statement = site->first + region->reading.origins.at[node->origin].statement;
  return LOGICAL_ELT(member(site->stretch, "recurses"), statement);
}

// Blocks of iterations are few.
static bool is_much_repeated(const Node *node) {
  const Node *loop = enclosing_loop(node);
  return loop && (!(loop->flags & FLAG_BLOCKS) || enclosing_loop(loop));
}

// As for a store into text, a series or a vector that grows. Any other is borrowed.
static bool copies_input(const Node *node) {
  if (!(node->flags & FLAG_OVERHEAD) || enclosing_loop(node)) return false;
  return arg(node, 0)->op != OP_SELECT || arg(arg(node, 0), 0)->op != OP_BORROW;
}

static bool has_reported_work(const Region *region, int statement) {
  for (int i = 0; i < region->reading.origins.count; i++)
    if (region->is_reported[i] && region->reading.origins.at[i].statement == statement) return true;
  return false;
}

// R makes such a store in place. A copy at each entry would dwarf the work that comes before it.
static bool is_store_for_r(const Region *region, const Site *site, const Node *node) {
  int statement = region->reading.origins.at[node->origin].statement;
  return statement > 0 && copies_input(node) && !has_reported_work(region, statement) &&
         Rf_asLogical(member(site->stretch, "may_repeat")) &&
         Rf_asLogical(member(region->report, "is_paced"));
}

// Notes what the optimised function does. Returns what the runtime cannot do, or NULL.
static const Node *survey(Region *region, const Site *site) {
  region->has_work = region->has_gaps = region->draws_on_stream = false;
  region->calls_r = region->awaits_result = false;
  EACH_NODE_OF (node, region->reading.fn) {
    region->has_work |=
        is_kernel(node) || node->op == OP_CALL_INTO || (is_host_step(node) && enclosing_loop(node));
    region->calls_r |= node->op == OP_EVALUATE;
    region->awaits_result |=
        node->op == OP_EVALUATE && !learnt_result(region->reading.fn, node->site);
    region->has_work |= region->awaits_result;
    region->has_gaps |= (node->flags & FLAG_UNSUPPORTED) != 0;
    region->draws_on_stream |= node->op == OP_DRAW || node->op == OP_DRAW_INTO;
    if (node->flags & FLAG_UNSUPPORTED && recurses(region, site, node)) return node;
    if (node->op == OP_WARN && must_start_region(region, node)) return node;
    if (always_gives_up(node) || is_store_for_r(region, site, node)) return node;
    if (!has(node, HOST) || is_host_step(node) || !is_much_repeated(node)) continue;
    if (node->flags & FLAG_ARGUMENT || comes_of_call(node)) continue;
    node->text = "names are selected or combined inside a loop";
    return node;
  }
  return NULL;
}

static bool has_small_blocks(void) {
  return Rf_asLogical(Rf_GetOption1(Rf_install("gpucompile.small_blocks"))) == true;
}

static const Node *read_and_infer(Region *region, const Source *source, WrongGuesses wrong) {
  region->reading = read_region(region->arena, source);
  Func *fn = region->reading.fn;
  for (int i = 0; i < wrong.count; i++) {
    WrongGuess copy = wrong.at[i];
    if (copy.result) copy.result = type_copy(region->arena, *copy.result);
    PUSH(region->arena, fn->wrong_guesses, copy);
  }
  fn->has_small_blocks = has_small_blocks();
  observe(fn, "read");
  const Node *blocker = infer_types(fn);
  observe(fn, "infer");
  region->effort += PER_READ_NODE * fn->node_count;
  return blocker ? blocker : find_fragile_call(fn);
}

static int count_nodes(Func *fn) {
  int count = 0;
  EACH_NODE_OF (node, fn) count++;
  return count;
}

static void optimise_if_afforded(Region *region, double most_effort) {
  Func *fn = region->reading.fn;
  int read_count = fn->node_count;
  region->stake = region->effort;
  EACH_NODE_OF (node, fn) region->stake += PER_LOWERED_NODE * lowered_size(node);
  region->is_cut_short = region->stake > most_effort;
  if (region->is_cut_short) return;
  optimise(fn, observe);
  region->effort += PER_MADE_NODE * (fn->node_count - read_count) + PER_KEPT_NODE * count_nodes(fn);
}

// Returns what keeps the statements from being compiled, or NULL.
static const Node *translate(Region *region, const Site *site, WrongGuesses wrong) {
  SEXP first = PROTECT(Rf_ScalarInteger(site->first + 1)),
       count = PROTECT(Rf_ScalarInteger(region->statement_count));
  SEXP unread = PROTECT(CALL_PACKAGE("unread_symbols", site->stretch, first, count));
  region->statements =
      arena_keep(region->arena, CALL_PACKAGE("define_statements", site->stretch, first, count));
  Source source = {.settle = settle_by_rule,
                   .frame = site->frame,
                   .report = region->report,
                   .statements = region->statements,
                   .count = region->statement_count,
                   .unread = unread};
  source.may_draw = Rf_asLogical(member(region->report, "may_draw"));
  source.always_offloads = Rf_asLogical(member(region->report, "always_offloads"));
  Sharing sharing = {.is_eager = has_small_blocks()};
  source.sharing = &sharing;
  if (!Rf_asLogical(member(member(region->report, "options"), "strict")))
    source.left_to_r = &region->left_to_r;
  const Node *blocker;
  do {
    blocker = read_and_infer(region, &source, wrong);
  } while (revise_sharing(&sharing, find_misfits(region->reading.fn)) ||
           (!blocker && revise_recursions(&sharing, region->reading.fn)));
  UNPROTECT(3);
  region->reading.fn->fixed_sizes = site->sizes;
  find_reported(region);
  if (blocker) return blocker;
  if (region->reading.drops_variables && is_frame_exposed(region, site, NULL)) {
    keep_all_variables(site);
    return translate(region, site, wrong);
  }
  record_types(region);
  find_strict_gaps(region);
  optimise_if_afforded(region, site->most_effort);
  return region->is_cut_short ? NULL : survey(region, site);
}

static void number_nodes(Region *region) {
  Func *fn = region->reading.fn;
  find_users(fn);
  region->node_count = fn->body.last ? last_within(fn->body.last)->position + 1 : 0;
  region->wanted = NEW(region->arena, int64_t, region->node_count);
  region->inputs.count = region->endings.count = 0;
  EACH_NODE (node, &fn->body) {
    if (node->op == OP_INPUT) PUSH(region->arena, region->inputs, node);
    if (node->op == OP_OUTPUT || node->op == OP_WARN || node->op == OP_RANDOM_KEY)
      PUSH(region->arena, region->endings, node);
  }
}

static void prepare_forecast(Region *region) {
  region->forecast = forecast_region(region->reading.fn);
  region->forecast_code = flatten(region->forecast.fn, NULL, FOR_HOST);
}

// Each statement that stays in R has those after it read again, so there must not be too many.
Region *compile_region(const Site *site, int limit, WrongGuesses wrong) {
  enum { MAX_STATEMENTS = 100 };
  limit = (int)least(limit, MAX_STATEMENTS);
  for (double effort = 0;;) {
    Arena *arena = arena_new();
    PROTECT(arena->owner);
    Region *region = NEW(arena, Region, 1);
    *region = (Region){.arena = arena,
                       .report = member(site->stretch, "report"),
                       .statement_count = limit,
                       .effort = effort};
    region->is_interpreted = Rf_asLogical(member(region->report, "interprets"));
    region->starts_on_host = Rf_asLogical(member(region->report, "starts_on_host"));
    region->always_fixes_sizes = Rf_asLogical(member(region->report, "fixes_sizes"));
    const Node *blocker;
    do {
      blocker = translate(region, site, wrong);
    } while (leave_call_to_r(&region->reading, blocker, &region->left_to_r));
    effort = region->effort;
    number_nodes(region);
    if (!blocker && (region->has_work || region->has_gaps)) prepare_forecast(region);
    UNPROTECT(1);
    if (blocker) limit = region->reading.origins.at[blocker->origin].statement;
    if (blocker && limit > 0) continue;
    region->culprit = blocker;
    region->refusal = blocker ? with_culprit(&region->reading, blocker->text) : NULL;
    // What later statements would find has no bearing on the refusal.
    if (blocker) region->reading.lookups.count = region->reading.first_lookups;
    return region;
  }
}

void specialise_region(Region *region) {
  Func *fn = region->reading.fn;
  choose_shape(region);
  specialise(fn, &region->target, observe);
  if (region->target.lanes == 8 && wants_more_lanes(fn)) region->target.lanes = 16;
  number_nodes(region);
  region->is_specialised = true;
  region->code = NULL;
  list_region(region);
}

static Purpose purpose_of(const Region *region) {
  if (!region->is_specialised) return FOR_HOST;
  bool waits = Rf_asLogical(member(region->report, "always_offloads")) || region->target.is_single;
  return waits && !region->is_interpreted && !region->starts_on_host ? FOR_LAUNCHING : FOR_EITHER;
}

const HostCode *code_of(Region *region) {
  if (region->code) return region->code;
  const HostCode *code = flatten(region->reading.fn, &region->target, purpose_of(region));
  region->kernels = NEW(region->arena, KernelDemand, code->loops.count);
  region->rows = NULL;
  // The tests of handing over also stand for the processors that have no machine code.
  if (region->is_specialised && !region->starts_on_host)
    region->native = translate_to_native(region->arena, code);
  return region->code = code;
}
