// The x86-64 instructions for each instruction of register code.
//
// A template is bytes in hexadecimal, with capitals for the 32-bit fields that native.c fills in:
//   A B C D   where that operand's register is, from rdi      K   the operand d itself
//   T         the way to the instruction a                    W   where the wide register b is
//   X         the way out, to have the executor do this instruction      N   its number
// rsi points to the NativeState. No value stays in a machine register between two templates.
#ifndef GPUCOMPILE_X86_H
#define GPUCOMPILE_X86_H

// clang-format off
#define MOV_RAX(r)       "488b87" #r
#define MOV_RCX(r)       "488b8f" #r
#define MOV_RDX(r)       "488b97" #r
#define STORE_RAX(r)     "488987" #r
#define STORE_RCX(r)     "48898f" #r
#define STORE_RDX(r)     "488997" #r
#define STORE_BYTE(r, b) "48c787" #r #b "000000"
#define ADD_RAX(r)       "480387" #r
#define SUB_RAX(r)       "482b87" #r
#define IMUL_RAX(r)      "480faf87" #r
#define AND_RAX(r)       "482387" #r
#define OR_RAX(r)        "480b87" #r
#define CMP_RAX(r)       "483b87" #r
#define CMP_ZERO(r)      "4883bf" #r "00"
#define CMOV_RAX(cc, r)  "480f4" cc "87" #r
#define SET_RAX(cc)      "0f9" cc "c0" "0fb6c0"
#define JUMP_WHEN(cc, to) "0f8" cc #to
#define INC_RAX          "48ffc0"
#define FLIP_RAX(bit)    "480fbaf8" #bit
#define CLEAR_RAX(bit)   "480fbaf0" #bit

#define MOV_XMM0(r)      "f20f1087" #r
#define STORE_XMM0(r)    "f20f1187" #r
#define ADDSD(r)         "f20f5887" #r
#define MULSD(r)         "f20f5987" #r
#define SUBSD(r)         "f20f5c87" #r
#define MINSD(r)         "f20f5d87" #r
#define DIVSD(r)         "f20f5e87" #r
#define MAXSD(r)         "f20f5f87" #r
#define UCOMISD(r)       "660f2e87" #r
#define CLEAR_XMM0       "0f57c0"

// The condition codes. Doubles compare as if unsigned, and a NaN sets the parity flag.
#define CC_B  "2"
#define CC_AE "3"
#define CC_E  "4"
#define CC_NE "5"
#define CC_BE "6"
#define CC_A  "7"
#define CC_S  "8"
#define CC_P  "a"
#define CC_NP "b"
#define CC_L  "c"
#define CC_GE "d"
#define CC_LE "e"
#define CC_G  "f"

#define UNLESS_NAN(r)    MOV_XMM0(r) "660f2ec0" /* ucomisd xmm0, xmm0 */ JUMP_WHEN(CC_P, X)
// To eax. NaN and overflow give the least integer.
#define TRUNCATE(r)      "f20f2c87" #r "3d00000080" /* cmp eax, INT_MIN */ JUMP_WHEN(CC_E, X)
// The quotient in rax and the remainder in rdx, if b >= 0 and c > 0.
#define DIVIDE           CMP_ZERO(B) JUMP_WHEN(CC_L, X) CMP_ZERO(C) JUMP_WHEN(CC_LE, X) \
                         MOV_RAX(B) "31d2" /* xor edx, edx */ "48f7b7C" /* div [c] */
// The elements of the buffer b in rcx and the subscript in rax, if that is below the limit.
#define LOCATE(limit)    MOV_RCX(B) MOV_RAX(C) ADD_RAX(D) "483b41" limit /* cmp rax, [rcx + limit] */ \
                         JUMP_WHEN(CC_AE, X) "488b4910" /* mov rcx, [rcx + 16] */
#define READABLE         "00"
#define WRITABLE         "08"
#define LOAD_ELEMENT     "488b04c1" /* mov rax, [rcx + 8 rax] */
#define STORE_ELEMENT    "488914c1" /* mov [rcx + 8 rax], rdx */
#define SPEND_FUEL       "48812eK"  /* sub [rsi], d */ JUMP_WHEN(CC_S, X)

#define COMPARISON(name, test, holds, fails) \
  [DO_##name]        = test SET_RAX(holds) STORE_RAX(A), \
  [DO_IF_##name]     = test JUMP_WHEN(holds, T), \
  [DO_UNLESS_##name] = test JUMP_WHEN(fails, T)

#define X86_TEMPLATES \
  COMPARISON(EQ_INT,  MOV_RAX(B) CMP_RAX(C), CC_E, CC_NE), \
  COMPARISON(LT_INT,  MOV_RAX(B) CMP_RAX(C), CC_L, CC_GE), \
  COMPARISON(LE_INT,  MOV_RAX(B) CMP_RAX(C), CC_LE, CC_G), \
  COMPARISON(LT_REAL, MOV_XMM0(C) UCOMISD(B), CC_A, CC_BE), \
  COMPARISON(LE_REAL, MOV_XMM0(C) UCOMISD(B), CC_AE, CC_B), \
  COMPARISON(UNORDERED_REAL, MOV_XMM0(B) UCOMISD(C), CC_P, CC_NP), \
  COMPARISON(IS_NA_REAL, UNLESS_NAN(B), CC_P, CC_NP), \
  COMPARISON(EQ_REAL, MOV_XMM0(B) "f20fc287C00" /* cmpeqsd xmm0, [c] */ \
                      "660f7ec0" /* movd eax, xmm0 */ "a801" /* test al, 1 */, CC_NE, CC_E), \
  COMPARISON(IS_WHOLE_REAL, TRUNCATE(B) CLEAR_XMM0 "f20f2ac0" /* cvtsi2sd xmm0, eax */ \
                            UCOMISD(B), CC_E, CC_NE), \
  [DO_ADD_INT]        = MOV_RAX(B) ADD_RAX(C) STORE_RAX(A), \
  [DO_SUB_INT]        = MOV_RAX(B) SUB_RAX(C) STORE_RAX(A), \
  [DO_MUL_INT]        = MOV_RAX(B) IMUL_RAX(C) STORE_RAX(A), \
  [DO_MIN_INT]        = MOV_RAX(B) CMP_RAX(C) CMOV_RAX(CC_G, C) STORE_RAX(A), \
  [DO_MAX_INT]        = MOV_RAX(B) CMP_RAX(C) CMOV_RAX(CC_L, C) STORE_RAX(A), \
  [DO_OFFSET_INT]     = MOV_RAX(C) IMUL_RAX(D) ADD_RAX(B) STORE_RAX(A), \
  [DO_QUOTIENT_INT]   = DIVIDE STORE_RAX(A), \
  [DO_MOD_INT]        = DIVIDE STORE_RDX(A), \
  [DO_TO_REAL_INT]    = CLEAR_XMM0 "f2480f2a87B" /* cvtsi2sd xmm0, [b] */ STORE_XMM0(A), \
  [DO_ADD_REAL]       = MOV_XMM0(B) ADDSD(C) STORE_XMM0(A), \
  [DO_SUB_REAL]       = MOV_XMM0(B) SUBSD(C) STORE_XMM0(A), \
  [DO_SUB_APART_REAL] = MOV_XMM0(B) SUBSD(C) STORE_XMM0(A), \
  [DO_MUL_REAL]       = MOV_XMM0(B) MULSD(C) STORE_XMM0(A), \
  [DO_DIV_REAL]       = MOV_XMM0(B) DIVSD(C) STORE_XMM0(A), \
  [DO_MIN_REAL]       = UNLESS_NAN(C) MINSD(B) STORE_XMM0(A), \
  [DO_MAX_REAL]       = UNLESS_NAN(C) MAXSD(B) STORE_XMM0(A), \
  [DO_NEGATE_REAL]    = MOV_RAX(B) FLIP_RAX(3f) STORE_RAX(A), \
  [DO_MATH_REAL]      = MOV_RAX(B) CLEAR_RAX(3f) STORE_RAX(A), \
  [DO_TO_INDEX_REAL]  = TRUNCATE(B) "4898" /* cdqe */ STORE_RAX(A), \
  [DO_ADD_ERROR_REAL] = MOV_XMM0(B) ADDSD(C) "0f28c8" /* xmm1 = xmm0 */ "f20f5c8fB" /* xmm1 -= b */ \
                        "f20f5cc1" /* xmm0 -= xmm1 */ "f20f1097B" /* xmm2 = b */ \
                        "f20f5cd0" /* xmm2 -= xmm0 */ MOV_XMM0(C) "f20f5cc1" /* xmm0 -= xmm1 */ \
                        "f20f58c2" /* xmm0 += xmm2 */ STORE_XMM0(A), \
  [DO_AND_BOOL]       = MOV_RAX(B) AND_RAX(C) STORE_RAX(A), \
  [DO_OR_BOOL]        = MOV_RAX(B) OR_RAX(C) STORE_RAX(A), \
  [DO_NOT_BOOL]       = MOV_RAX(B) FLIP_RAX(00) STORE_RAX(A), \
  [DO_SELECT_BOOL]    = MOV_RAX(D) CMP_ZERO(B) CMOV_RAX(CC_NE, C) STORE_RAX(A), \
  [DO_MOVE]           = MOV_RAX(B) STORE_RAX(A), \
  [DO_MOVE_TWO]       = MOV_RAX(B) STORE_RAX(A) MOV_RAX(D) STORE_RAX(C), \
  [DO_SWAP]           = MOV_RAX(A) MOV_RCX(B) STORE_RAX(B) STORE_RCX(A), \
  [DO_JUMP]           = "e9T", \
  [DO_IF]             = CMP_ZERO(B) JUMP_WHEN(CC_NE, T), \
  [DO_UNLESS]         = CMP_ZERO(B) JUMP_WHEN(CC_E, T), \
  [DO_READ_REAL]      = LOCATE(READABLE) LOAD_ELEMENT STORE_RAX(A), \
  [DO_READ_INT]       = LOCATE(READABLE) "48630481" /* movsxd rax, [rcx + 4 rax] */ STORE_RAX(A), \
  [DO_WRITE_REAL]     = LOCATE(WRITABLE) MOV_RDX(A) STORE_ELEMENT, \
  [DO_WRITE_INT]      = LOCATE(WRITABLE) MOV_RDX(A) "891481" /* mov [rcx + 4 rax], edx */, \
  [DO_BUFFER]         = CMP_ZERO(A) JUMP_WHEN(CC_E, X), \
  [DO_RESERVE]        = MOV_RCX(A) MOV_RAX(B) "483b41" WRITABLE JUMP_WHEN(CC_G, X), \
  [DO_ENTER]          = STORE_BYTE(B, 00) STORE_BYTE(D, 01) CMP_ZERO(C) JUMP_WHEN(CC_LE, T), \
  [DO_NEXT]           = SPEND_FUEL MOV_RAX(B) INC_RAX STORE_RAX(B) CMP_RAX(C) JUMP_WHEN(CC_L, T), \
  [DO_LANE]           = MOV_RAX(B) SUB_RAX(C) AND_RAX(D) STORE_RAX(A), \
  [DO_LOAD_LANE]      = MOV_RCX(B) MOV_RAX(C) LOAD_ELEMENT STORE_RAX(A), \
  [DO_STORE_LANE]     = MOV_RCX(B) MOV_RAX(C) MOV_RDX(A) STORE_ELEMENT, \
  [DO_BIT]            = MOV_RCX(C) "482b8fD" /* sub rcx, [d] */ "488b4608" /* mov rax, [rsi + 8] */ \
                        "488b80W" /* mov rax, [rax + w] */ "48d3e8" /* shr rax, cl */ \
                        "83e001" /* and eax, 1 */ STORE_RAX(A), \
  [DO_ELEMENT]        = MOV_RAX(C) SUB_RAX(D) "488b4e08" /* mov rcx, [rsi + 8] */ \
                        "488b84c1W" /* mov rax, [rcx + 8 rax + w] */ STORE_RAX(A)

// With the instruction's number in eax.
#define X86_RETURN "b8Nc3"
// clang-format on

#endif
