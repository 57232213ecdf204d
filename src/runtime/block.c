// Goes through the statements of a block in the function's own frame. Each is run as part of a
// region or by R, as statement.c chooses.
//
// The braces, ifs and jumps between statements are followed here, so that nothing is made for code
// that is not reached. R's `visible` flag is that of the last thing evaluated, so nothing may be
// evaluated after a block's last statement.
#include "runtime/block.h"

#include "bytecode/callback.h"
#include "runtime/spans.h"

static const double PER_PLAIN_STATEMENT = 0.1; // which R runs apart from the code around it

enum { TEST, YES, NO }; // the blocks of an `if`

// Making ready

static Piece piece_of(Arena *arena, SEXP code, bool is_urgent) {
  enum { INTERPRETED_RUNS = 2000 };
  int runs = TYPEOF(code) != LANGSXP ? -1 : is_urgent ? 0 : INTERPRETED_RUNS;
  return (Piece){arena_keep(arena, code), runs};
}

SEXP ffi_new_block(SEXP recipe) {
  Budget *budget = budget_of(member(recipe, "report"));
  GuardedBlock *block = NEW(budget->arena, GuardedBlock, 1);
  *block = (GuardedBlock){.budget = budget,
                          .recipe = arena_keep(budget->arena, recipe),
                          .follows_return = Rf_asLogical(member(recipe, "follows_return")),
                          .may_repeat = Rf_asLogical(member(member(recipe, "place"), "may_repeat")),
                          .code = member(recipe, "code"),
                          .plain = piece_of(budget->arena, member(recipe, "plain"),
                                            Rf_asLogical(member(recipe, "is_urgent")))};
  return budget_handle(budget, block);
}

static Statement planned_statement(Arena *arena, SEXP plan) {
  SEXP stretch = member(plan, "stretch");
  Statement statement = {
      .syntax = (Syntax)(Rf_asInteger(member(plan, "form")) - 1),
      .jumps = Rf_asLogical(member(plan, "jumps")),
      .is_resumable = Rf_asLogical(member(plan, "is_resumable")),
      .is_heavy = Rf_asLogical(member(plan, "is_heavy")),
      .size = Rf_asInteger(member(plan, "size")),
      .plain = piece_of(arena, member(plan, "plain"), Rf_asLogical(member(plan, "is_urgent")))};
  if (Rf_isReal(member(plan, "elapsed"))) statement.elapsed = REAL(member(plan, "elapsed"));
  if (stretch != R_NilValue)
    statement.guard = (Guard){.stretch = stretch,
                              .position = Rf_asInteger(member(plan, "position")) - 1,
                              .extent = Rf_asInteger(member(plan, "extent"))};
  statement.guard.usable = statement.guard.extent;
  return statement;
}

static void open_block(GuardedBlock *block, SEXP frame) {
  Arena *arena = block->budget->arena;
  SEXP plans = arena_keep(arena, PROTECT(CALL_PACKAGE("plan_block", block->recipe, frame)));
  int count = Rf_length(plans);
  Statement *statements = NEW(arena, Statement, count);
  SEXP *code = NEW(arena, SEXP, count);
  for (int i = 0; i < count; i++) {
    code[i] = member(VECTOR_ELT(plans, i), "code");
    statements[i] = planned_statement(arena, VECTOR_ELT(plans, i));
    statements[i].position = i + 1;
    statements[i].code = &code[i];
  }
  UNPROTECT(1);
  if (!block->statements) block->statements = statements, block->count = count;
}

static SEXP inside_of(const GuardedBlock *block, Statement *statement, bool is_brief, SEXP frame) {
  SEXP *kept = is_brief ? &statement->brief_inside : &statement->inside;
  if (*kept) return *kept;
  SEXP position = PROTECT(Rf_ScalarInteger(statement->position)),
       inside =
           CALL_PACKAGE("guard_inside", block->recipe, position, Rf_ScalarLogical(is_brief), frame);
  *kept = arena_keep(block->budget->arena, PROTECT(inside));
  UNPROTECT(2);
  return inside;
}

// Values

static SEXP evaluate(SEXP call, SEXP frame) {
  SEXP value = Rf_eval(PROTECT(call), frame);
  UNPROTECT(1);
  return value;
}

// R's API sets the flag only by evaluating something.
static SEXP with_visibility(SEXP value, bool is_visible) {
  static SEXP hiding;
  PROTECT(value);
  if (!hiding) R_PreserveObject(hiding = Rf_lang1(member(R_BaseEnv, "invisible")));
  Rf_eval(is_visible ? R_NilValue : hiding, R_BaseEnv);
  UNPROTECT(1);
  return value;
}

// A region's result is the block's value, unless it has to leave a loop or a call of R's.
static SEXP give_result(const GuardedBlock *block, const Statement *first, Choice choice,
                        SEXP frame, Jump *jump) {
  if (block->follows_return) *jump = JUMP_RETURN;
  SEXP value = PROTECT(choice.value);
  if (!block->follows_return && !Rf_asLogical(member(first->guard.stretch, "gives_value")))
    evaluate(CALL_PACKAGE("returning", value, Rf_ScalarLogical(choice.is_visible)), frame);
  UNPROTECT(1);
  return with_visibility(value, choice.is_visible);
}

// Statements

static SEXP run_plain(const GuardedBlock *block, Statement *statement, SEXP frame, Jump *jump) {
  if (statement->syntax == SYNTAX_RETURN) *jump = JUMP_RETURN;
  return run_piece(&statement->plain, block->budget->arena, block->recipe, statement->position,
                   frame);
}

// R judges any condition but a plain number or logical, and most are errors.
static bool is_true(SEXP condition, SEXP statement, SEXP frame) {
  bool is_plain = (TYPEOF(condition) == LGLSXP || TYPEOF(condition) == INTSXP ||
                   TYPEOF(condition) == REALSXP) &&
                  XLENGTH(condition) == 1;
  int truth = is_plain ? Rf_asLogical(condition) : NA_LOGICAL;
  if (truth != NA_LOGICAL) return truth;
  PROTECT(condition);
  truth = Rf_asLogical(evaluate(CALL_PACKAGE("compile_test", condition, statement), frame));
  UNPROTECT(1);
  return truth;
}

static SEXP run_part(SEXP blocks, int at, SEXP frame, Jump *jump) {
  if (at == LENGTH(blocks)) return with_visibility(R_NilValue, false);
  return run_block(R_ExternalPtrAddr(VECTOR_ELT(blocks, at)), frame, jump);
}

static SEXP run_inside(const GuardedBlock *block, Statement *statement, Way way, SEXP frame,
                       Jump *jump) {
  SEXP inside = inside_of(block, statement, way == WAY_BRIEF, frame);
  if (inside == R_NilValue) return run_plain(block, statement, frame, jump);
  if (statement->syntax == SYNTAX_RETURN) *jump = JUMP_RETURN;
  if (TYPEOF(inside) != VECSXP) return Rf_eval(inside, frame);
  if (statement->syntax == SYNTAX_BRACES) return run_part(inside, 0, frame, jump);
  bool is_yes = is_true(run_part(inside, TEST, frame, jump), *statement->code, frame);
  return run_part(inside, is_yes ? YES : NO, frame, jump);
}

// No statement may come after a loop or an apply call, to notice that it was slow.
static SEXP noting_if_slow(Budget *budget, Syntax syntax, SEXP value) {
  if (budget->in_r_since <= 0 || (syntax != SYNTAX_LOOP && syntax != SYNTAX_APPLY)) return value;
  PROTECT(value);
  note_if_slow(budget);
  UNPROTECT(1);
  return with_visibility(value, syntax == SYNTAX_APPLY);
}

// Runs the statement at `*at`, and any that go with it, and moves on past them.
static SEXP run_chosen(GuardedBlock *block, int *at, SEXP frame, Jump *jump) {
  Statement *first = &block->statements[*at];
  Choice choice = choose_way(block, first, frame);
  if (choice.way == WAY_SPANS) choice = run_in_spans(block, first, choice.interrupted, frame);
  *at = choice.way == WAY_RETURNED ? block->count : *at + choice.count;
  if (choice.way == WAY_RETURNED) return give_result(block, first, choice, frame, jump);
  if (choice.way == WAY_DONE) return with_visibility(R_NilValue, false);
  SEXP value =
      choice.way != WAY_PLAIN ? run_inside(block, first, choice.way, frame, jump) : R_NilValue;
  for (int i = 0; choice.way == WAY_PLAIN && i < choice.count && *jump == JUMP_NONE; i++)
    value = run_plain(block, &first[i], frame, jump);
  if (*jump != JUMP_NONE) return value;
  return noting_if_slow(block->budget, first[choice.count - 1].syntax, value);
}

// What a region has not measured itself goes to its first loop or apply call, or else to its last
// statement.
static void charge(Budget *budget, const Statement *first, int count, double seconds) {
  while (--count > 0 && first->syntax != SYNTAX_LOOP && first->syntax != SYNTAX_APPLY) first++;
  if (!first->elapsed || seconds < 0) return;
  *first->elapsed += seconds;
  budget->profiled += seconds;
}

// The clock would be felt in a loop's small statements, whose time is then the loop's.
static SEXP run_profiled(GuardedBlock *block, int *at, SEXP frame, Jump *jump) {
  const int first = *at;
  const Statement *statement = &block->statements[first];
  if (block->may_repeat && statement->syntax != SYNTAX_LOOP && statement->syntax != SYNTAX_APPLY)
    return run_chosen(block, at, frame, jump);
  Budget *budget = block->budget;
  const double start = seconds_now() - budget->profiled;
  SEXP value = run_chosen(block, at, frame, jump);
  charge(budget, statement, *at - first, seconds_now() - budget->profiled - start);
  return value;
}

static SEXP run_next(GuardedBlock *block, int *at, SEXP frame, Jump *jump) {
  Statement *statement = &block->statements[*at];
  Budget *budget = block->budget;
  if (statement->syntax == SYNTAX_BREAK || statement->syntax == SYNTAX_NEXT) {
    *jump = statement->syntax == SYNTAX_BREAK ? JUMP_BREAK : JUMP_NEXT;
    return R_NilValue;
  }
  if (statement->jumps || !budget->is_paced) return run_profiled(block, at, frame, jump);
  if (is_resting(&statement->pace, budget)) {
    ++*at;
    budget->balance -= PER_PLAIN_STATEMENT;
    return run_plain(block, statement, frame, jump);
  }
  begin_pass(&statement->pace, budget);
  SEXP value = run_profiled(block, at, frame, jump);
  end_pass(&statement->pace, budget);
  return value;
}

SEXP run_block(GuardedBlock *block, SEXP frame, Jump *jump) {
  R_CheckStack();
  if (!block->statements) open_block(block, frame);
  if (block->count == 0) return Rf_eval(R_NilValue, frame);
  Budget *budget = block->budget;
  int depth = budget->depth;
  double patience = budget->patience;
  SEXP value = R_NilValue;
  for (int at = 0; at < block->count && *jump == JUMP_NONE;) {
    note_if_slow(budget);
    value = run_next(block, &at, frame, jump);
    budget->depth = depth, budget->patience = patience;
  }
  return value;
}

// Following it spares R's compiler the arm that is not taken.
static bool is_worth_following(const Statement *statement) {
  enum { FEW_NAMES = 40 };
  return statement->syntax == SYNTAX_IF && statement->size > FEW_NAMES &&
         statement->plain.runs_left == 0;
}

SEXP run_unguarded(GuardedBlock *block, SEXP frame) {
  R_CheckStack();
  if (!block->statements) open_block(block, frame);
  SEXP value = R_NilValue;
  for (int at = 0; at < block->count; at++) {
    Statement *statement = &block->statements[at];
    if (!is_worth_following(statement)) {
      value = run_plain(block, statement, frame, &(Jump){JUMP_NONE});
      continue;
    }
    SEXP parts = inside_of(block, statement, false, frame);
    SEXP condition = run_unguarded(R_ExternalPtrAddr(VECTOR_ELT(parts, TEST)), frame);
    const int arm = is_true(condition, *statement->code, frame) ? YES : NO;
    if (arm < LENGTH(parts)) run_unguarded(R_ExternalPtrAddr(VECTOR_ELT(parts, arm)), frame);
  }
  return value;
}

SEXP ffi_run_block(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  GuardedBlock *block = R_ExternalPtrAddr(CADR(arguments));
  Jump jump = JUMP_NONE;
  return block ? run_block(block, frame, &jump) : Rf_eval(VECTOR_ELT(CADDR(arguments), 0), frame);
}
