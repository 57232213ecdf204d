// Decodes bytecode, and answers the questions about it that need a look ahead.
#include "bytecode/code.h"

#include <R_ext/Utils.h>

#include "bytecode/callback.h"

#define AS_ROW(name, operands, ...) {#name, #name ".OP", operands},
static const struct {
  const char *name, *symbol;
  int operands;
} opcodes[BC_UNKNOWN] = {OPCODES(AS_ROW)};

const char *opcode_name(Opcode opcode) { return opcodes[opcode].name; }

static Opcode find_opcode(SEXP symbol) {
  static SEXP symbols[BC_UNKNOWN];
  Opcode opcode = 0;
  for (; opcode < BC_UNKNOWN; opcode++) {
    if (!symbols[opcode]) symbols[opcode] = Rf_install(opcodes[opcode].symbol);
    if (symbols[opcode] == symbol) break;
  }
  return opcode;
}

// `next` jumps back to the head too, but only the loop's own jump is followed by its NULL value.
static bool closes_loop(const Code *code, int pc) {
  const Instruction *jump = &code->at[pc];
  if (jump->opcode != BC_GOTO || jump->operands[0] > pc || jump->next >= code->end) return false;
  return code->at[jump->next].opcode == BC_LDNULL || code->at[jump->next].opcode == BC_ENDLOOPCNTXT;
}

static const Code *decode_inner(Arena *arena, const Code *code, const Instruction *instruction) {
  switch (instruction->opcode) {
  case BC_MAKEPROM: return decode(arena, code_constant(code, instruction, 0));
  case BC_MAKECLOSURE: return decode(arena, VECTOR_ELT(code_constant(code, instruction, 0), 1));
  default: return NULL;
  }
}

const Code *decode(Arena *arena, SEXP disassembly) {
  if (TYPEOF(disassembly) != VECSXP) return NULL;
  SEXP words = VECTOR_ELT(disassembly, 1);
  Code *code = NEW(arena, Code, 1);
  code->end = Rf_length(words);
  code->at = NEW(arena, Instruction, code->end + 1);
  code->disassembly = disassembly;
  code->constants = VECTOR_ELT(disassembly, 2);
  for (int pc = CODE_START; pc < code->end; pc = code->at[pc].next) {
    Instruction *instruction = &code->at[pc];
    instruction->opcode = find_opcode(VECTOR_ELT(words, pc));
    if (instruction->opcode == BC_UNKNOWN) return NULL;
    instruction->next = pc + 1 + opcodes[instruction->opcode].operands;
    if (instruction->next > code->end) return NULL;
    for (int i = 0; i < opcodes[instruction->opcode].operands; i++)
      instruction->operands[i] = Rf_asInteger(VECTOR_ELT(words, pc + 1 + i));
    instruction->inner = decode_inner(arena, code, instruction);
    code->at[instruction->next].previous = pc;
  }
  for (int pc = CODE_START; pc < code->end; pc = code->at[pc].next)
    if (closes_loop(code, pc)) code->at[code->at[pc].operands[0]].loop_end = pc;
  find_assigned(arena, code, CODE_START, code->end, &code->assigned);
  return code;
}

int loop_end_before(const Code *code, int head, int limit) {
  for (int pc = code->at[head].loop_end; pc > head; pc = code->at[pc].previous)
    if (pc < limit && closes_loop(code, pc) && code->at[pc].operands[0] == head) return pc;
  return 0;
}

bool has_symbol(const Symbols *symbols, SEXP symbol) {
  for (int i = 0; i < symbols->count; i++)
    if (symbols->at[i] == symbol) return true;
  return false;
}

bool add_symbol(Arena *arena, Symbols *symbols, SEXP symbol) {
  if (has_symbol(symbols, symbol)) return false;
  PUSH(arena, *symbols, symbol);
  return true;
}

// The `x` of `x`, `"x"` or `names(x)[1]`, or NULL.
static SEXP assigned_variable(SEXP target) {
  while (TYPEOF(target) == LANGSXP) target = CADR(target);
  if (TYPEOF(target) == STRSXP && XLENGTH(target)) return Rf_installTrChar(STRING_ELT(target, 0));
  return TYPEOF(target) == SYMSXP ? target : NULL;
}

static void find_assigned_in_syntax(Arena *arena, SEXP code, Symbols *symbols) {
  if (TYPEOF(code) != LANGSXP || CAR(code) == Rf_install("function")) return;
  R_CheckStack();
  const bool assigns = CAR(code) == Rf_install("<-") || CAR(code) == Rf_install("=") ||
                       CAR(code) == Rf_install("for");
  for (SEXP cell = code; cell != R_NilValue; cell = CDR(cell))
    find_assigned_in_syntax(arena, CAR(cell), symbols);
  SEXP variable = assigns ? assigned_variable(CADR(code)) : NULL;
  if (variable) add_symbol(arena, symbols, variable);
}

void find_assigned(Arena *arena, const Code *code, int from, int to, Symbols *symbols) {
  for (int pc = from; pc < to; pc = code->at[pc].next) {
    const Instruction *instruction = &code->at[pc];
    Opcode opcode = instruction->opcode;
    if (opcode == BC_SETVAR || opcode == BC_ENDASSIGN || opcode == BC_STARTFOR) {
      add_symbol(arena, symbols, code_constant(code, instruction, opcode == BC_STARTFOR));
    } else if (opcode == BC_LDCONST && is_deferral(code_constant(code, instruction, 0))) {
      SEXP holder = VECTOR_ELT(code_constant(code, instruction, 0), 0);
      find_assigned_in_syntax(arena, member(holder, "marked"), symbols);
    } else if (opcode == BC_MAKEPROM && instruction->inner) {
      const Symbols *inner = &instruction->inner->assigned;
      for (int i = 0; i < inner->count; i++) add_symbol(arena, symbols, inner->at[i]);
    }
  }
}
