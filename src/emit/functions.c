// The functions that a kernel invokes, and their invocations.
//
// A function has a version for one lane, and one that takes a mask and vectors throughout. It gives
// its result through a pointer, and returns false if the kernel must stop.
#include "ir/functions.h"
#include "analysis/variance.h"
#include "emit/emitter.h"

static const char *name_of(const Emitter *e, const Node *invoke) {
  return FORMAT(e, "%s_%s", is_wide(invoke) ? "wide" : "call", variable_of(e, callee_of(invoke)));
}

void emit_invocation(Emitter *e, const Node *invoke) {
  const bool wide = is_wide(invoke);
  Text operands = text_new(e->arena);
  if (wide) text_add(&operands, "%s, ", e->mask);
  for (int i = 1; i < invoke->args.count; i++)
    text_add(&operands, "%s, ", value_as(e, arg(invoke, i), wide));
  LINE(e, "%s %s;", type_name(e, invoke->rep, wide), variable_of(e, invoke));
  LINE(e, "if (UNLIKELY(!%s(status, frame[%d], frame[%d], %s&%s))) goto stopped;",
       name_of(e, invoke), FRAME_TURN, FRAME_FUEL, operands.chars, variable_of(e, invoke));
}

static void open_function(Emitter *e, const Node *invoke) {
  const bool wide = is_wide(invoke);
  Text parameters = text_new(e->arena);
  if (wide) text_add(&parameters, "%s %s, ", type_name(e, REP_BOOL, true), e->mask);
  EACH_PARAMETER (parameter, callee_of(invoke))
    text_add(&parameters, "%s %s, ", type_name(e, parameter->rep, wide), variable_of(e, parameter));
  LINE(e, "SHARED bool %s(__global long *status, long turn, long fuel,", name_of(e, invoke));
  LINE(e, "    %s%s *result) {", parameters.chars, type_name(e, invoke->rep, wide));
  LINE(e, "const long frame[] = {[%d] = turn, [%d] = fuel};", FRAME_TURN, FRAME_FUEL);
  LINE(e, "Trap trap = {0, 0};");
}

static void define_function(Emitter *caller, const Node *invoke) {
  Node *function = callee_of(invoke);
  Emitter e = {.arena = caller->arena,
               .fn = caller->fn,
               .out = caller->out,
               .kernel = &(KernelLayout){.loop = function},
               .target = caller->target,
               .mask = is_wide(invoke) ? "active" : NULL};
  open_function(&e, invoke);
  // Functions that invoke one another can take any time without a loop.
  if (!is_gpu(&e) && node_cost(invoke) == MOST_INVOKE_COST) LINE(&e, "LEAVE_IF_STOPPED();");
  emit_statements(&e, function->blocks[0]->first, NULL);
  LINE(&e, "*result = %s;", value_as(&e, result_of(function), is_wide(invoke)));
  LINE(&e, "return true;");
  LINE(&e, "STOPPED();");
  LINE(&e, "return false;");
  LINE(&e, "}");
  emit_line(&e, "");
  caller->out = e.out;
}

// `defined` has the functions that are, for one lane and for all.
static void define_callees(Emitter *e, const Node *caller, Map defined[2]) {
  EACH_NODE_WITHIN (invoke, caller) {
    if (invoke->op != OP_INVOKE) continue;
    Node *function = callee_of(invoke);
    if (map_get(&defined[is_wide(invoke)], address_key(function))) continue;
    map_put(e->arena, &defined[is_wide(invoke)], address_key(function), function);
    if (is_wide(invoke)) find_variance(function);
    define_callees(e, function, defined);
    define_function(e, invoke);
    clear_variance(function);
  }
}

void emit_callees(Emitter *e, const Node *loop) { define_callees(e, loop, (Map[2]){{0}}); }
