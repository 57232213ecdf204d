// R's bytecode, as compiler::disassemble() gives it.
//
// The package compiles private copies in which only syntax and operators are inlined (see
// R/bytecode.R), so every other function arrives as GETFUN ... CALL, on every version of R.
// The opcodes for inlined functions are therefore listed with their operands, but refused.
#ifndef GPUCOMPILE_CODE_H
#define GPUCOMPILE_CODE_H

#include "ir/ir.h"

// clang-format off

// The name, the number of operands, the reader's handler, and the IR op or flag that it needs.
#define OPCODES(X) \
  X(LDCONST, 1, constant, 0)        X(LDNULL, 0, constant, 0) \
  X(LDTRUE, 0, constant, 0)         X(LDFALSE, 0, constant, 0) \
  X(GETVAR, 1, get_variable, 0)     X(GETVAR_MISSOK, 1, get_variable, 0) \
  X(DDVAL, 1, get_dot, 0)           X(DDVAL_MISSOK, 1, get_dot, 0) \
  X(SETVAR, 1, set_variable, 0)     X(SETVAR2, 1, set_variable, 0) \
  X(POP, 0, pop, 0)                 X(DUP2ND, 0, duplicate_second, 0)   X(SWAP, 0, swap, 0) \
  X(INCLNKSTK, 0, nothing, 0)       X(DECLNKSTK, 0, nothing, 0) \
  X(VISIBLE, 0, nothing, 0)         X(INVISIBLE, 0, invisible, 0) \
  /* control */ \
  X(RETURN, 0, return, 0)           X(GOTO, 1, jump, 0)                 X(BRIFNOT, 2, if, 0) \
  X(AND1ST, 2, short_circuit, OP_R_AND)   X(AND2ND, 1, refused, 0) \
  X(OR1ST, 2, short_circuit, OP_R_OR)     X(OR2ND, 1, refused, 0) \
  X(STARTFOR, 3, for, 0)            X(STEPFOR, 1, refused, 0)           X(ENDFOR, 0, refused, 0) \
  X(SWITCH, 4, switch, 0)           X(CALLSPECIAL, 1, special, 0) \
  X(STARTLOOPCNTXT, 2, nothing, 0)  X(ENDLOOPCNTXT, 1, nothing, 0) \
  /* operators */ \
  X(UMINUS, 1, unary, OP_R_NEGATE)  X(UPLUS, 1, unary, OP_R_PLUS)       X(NOT, 1, unary, OP_R_NOT) \
  X(ADD, 1, binary, OP_R_ADD)       X(SUB, 1, binary, OP_R_SUB)         X(MUL, 1, binary, OP_R_MUL) \
  X(DIV, 1, binary, OP_R_DIV)       X(EXPT, 1, binary, OP_R_POW)        X(COLON, 1, binary, OP_R_COLON) \
  X(EQ, 1, binary, OP_R_EQ)         X(NE, 1, binary, OP_R_NE)           X(LT, 1, binary, OP_R_LT) \
  X(LE, 1, binary, OP_R_LE)         X(GE, 1, binary, OP_R_GE)           X(GT, 1, binary, OP_R_GT) \
  X(AND, 1, binary, OP_R_AND)       X(OR, 1, binary, OP_R_OR) \
  /* calls */ \
  X(GETFUN, 1, get_function, 0)     X(CHECKFUN, 0, check_function, 0)   X(MAKECLOSURE, 1, closure, 0) \
  X(MAKEPROM, 1, promise, 0)        X(PUSHARG, 0, argument, 0)          X(SETTAG, 1, tag, 0) \
  X(PUSHCONSTARG, 1, constant_argument, 0)    X(PUSHNULLARG, 0, constant_argument, 0) \
  X(PUSHTRUEARG, 0, constant_argument, 0)     X(PUSHFALSEARG, 0, constant_argument, 0) \
  X(DOMISSING, 0, missing_argument, 0)        X(DODOTS, 0, dots, 0)     X(CALL, 1, call, 0) \
  X(GETTER_CALL, 1, getter_call, 0)           X(SETTER_CALL, 2, setter_call, 0) \
  /* subscripts: dispatch never happens, since objects are not compiled */ \
  X(STARTSUBSET_N, 2, start_subscripts, 0)    X(STARTSUBSET2_N, 2, start_subscripts, 0) \
  X(STARTSUBASSIGN_N, 2, start_subscripts, 1) X(STARTSUBASSIGN2_N, 2, nothing, 0) \
  X(VECSUBSET, 1, subset, 0)                  X(VECSUBSET2, 1, subset, FLAG_EXACT) \
  X(MATSUBSET, 1, subset, 0)                  X(MATSUBSET2, 1, subset, FLAG_EXACT) \
  X(SUBSET_N, 2, subset, 0)                   X(SUBSET2_N, 2, subset, FLAG_EXACT) \
  X(VECSUBASSIGN, 1, subassign, 0)            X(VECSUBASSIGN2, 1, subassign, FLAG_EXACT) \
  X(MATSUBASSIGN, 1, subassign, 0)            X(MATSUBASSIGN2, 1, subassign, FLAG_EXACT) \
  X(SUBASSIGN_N, 2, subassign, 0)             X(SUBASSIGN2_N, 2, subassign, FLAG_EXACT) \
  X(STARTSUBSET, 2, open_subscripts, 0)       X(STARTSUBSET2, 2, open_subscripts, 0) \
  X(STARTSUBASSIGN, 2, open_subscripts, 1)    X(STARTSUBASSIGN2, 2, open_subscripts, 1) \
  X(DFLTSUBSET, 0, subset, 0)                 X(DFLTSUBSET2, 0, subset, FLAG_EXACT) \
  X(DFLTSUBASSIGN, 0, subassign, 0)           X(DFLTSUBASSIGN2, 0, subassign, FLAG_EXACT) \
  X(DOLLAR, 2, field, 0)                      X(DOLLARGETS, 2, set_field, 0) \
  X(STARTASSIGN, 1, start_assignment, 0)      X(STARTASSIGN2, 1, start_assignment, 0) \
  X(ENDASSIGN, 1, end_assignment, 0)          X(ENDASSIGN2, 1, end_assignment, 0) \
  /* what needs R's own evaluator */ \
  X(RETURNJMP, 0, refused, 0)       X(DOTSERR, 0, refused, 0)           X(DOTCALL, 2, refused, 0) \
  /* inlined functions */ \
  X(BASEGUARD, 2, refused, 0)       X(GETBUILTIN, 1, refused, 0)        X(GETINTLBUILTIN, 1, refused, 0) \
  X(CALLBUILTIN, 1, refused, 0)     X(SQRT, 1, refused, 0)              X(EXP, 1, refused, 0) \
  X(LOG, 1, refused, 0)             X(LOGBASE, 1, refused, 0)           X(MATH1, 2, refused, 0) \
  X(SEQALONG, 1, refused, 0)        X(SEQLEN, 1, refused, 0)            X(ISNULL, 0, refused, 0) \
  X(ISLOGICAL, 0, refused, 0)       X(ISINTEGER, 0, refused, 0)         X(ISDOUBLE, 0, refused, 0) \
  X(ISCOMPLEX, 0, refused, 0)       X(ISCHARACTER, 0, refused, 0)       X(ISSYMBOL, 0, refused, 0) \
  X(ISOBJECT, 0, refused, 0)        X(ISNUMERIC, 0, refused, 0) \
  /* never emitted by R's compiler */ \
  X(BCMISMATCH, 0, refused, 0)      X(DUP, 0, refused, 0)               X(PRINTVALUE, 0, refused, 0) \
  X(DOLOOPNEXT, 0, refused, 0)      X(DOLOOPBREAK, 0, refused, 0)       X(SETLOOPVAL, 0, refused, 0) \
  X(GETGLOBFUN, 1, refused, 0)      X(GETSYMFUN, 1, refused, 0)         X(STARTC, 2, refused, 0) \
  X(DFLTC, 0, refused, 0)           X(INCLNK, 0, refused, 0)            X(DECLNK, 0, refused, 0) \
  X(DECLNK_N, 1, refused, 0)

// clang-format on

#define AS_OPCODE(name, ...) BC_##name,
typedef enum { OPCODES(AS_OPCODE) BC_UNKNOWN } Opcode;
#undef AS_OPCODE

typedef struct Code Code;
typedef LIST_OF(SEXP) Symbols;

typedef struct {
  Opcode opcode;
  int operands[4];
  int next;          // where the following instruction starts
  int previous;      // and the one before
  int loop_end;      // the closing jump of the outermost while or repeat that starts here, or 0
  const Code *inner; // of the promise or closure that it makes, if that can be read
} Instruction;

struct Code {
  Instruction *at; // by position; the first is at CODE_START
  int end;
  SEXP disassembly, constants;
  Symbols assigned; // see find_assigned()
};

enum { CODE_START = 1 };

// NULL if it is no disassembly, or has an opcode that the table lacks.
const Code *decode(Arena *arena, SEXP disassembly);
const char *opcode_name(Opcode opcode);

static inline SEXP code_constant(const Code *code, const Instruction *instruction, int operand) {
  return VECTOR_ELT(code->constants, instruction->operands[operand]);
}

// A constant that stands for code (R/deferred.R).
static inline bool is_deferral(SEXP constant) {
  return Rf_inherits(constant, "gpucompile_deferral");
}

// The closing jump of the outermost while or repeat that starts at `head` and ends before `limit`.
int loop_end_before(const Code *code, int head, int limit);
// Adds the variables that `<-` and `for` assign in this stretch, its promises included.
void find_assigned(Arena *arena, const Code *code, int from, int to, Symbols *symbols);
bool has_symbol(const Symbols *symbols, SEXP symbol);
// False if it was there already.
bool add_symbol(Arena *arena, Symbols *symbols, SEXP symbol);

#endif
