// Moving vectors to and from memory, for kernels that run LANES iterations at once.
//
// A lane that is idle may hold any index, so nothing here goes outside a buffer on its behalf.

#if LANES > 1

#if LANES == 8
#define LANE ((Int)(0, 1, 2, 3, 4, 5, 6, 7))
#define EACH_LANE(p, i) p[i.s0], p[i.s1], p[i.s2], p[i.s3], p[i.s4], p[i.s5], p[i.s6], p[i.s7]
#define BACKWARDS(x) (x).s76543210
#define FROM_LANE_4(x) (x).s45674567
#define FROM_LANE_2(x) (x).s23232323
#define FROM_LANE_1(x) (x).s11111111
#else
#define LANE ((Int)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define EACH_LANE(p, i)                                                                            \
  p[i.s0], p[i.s1], p[i.s2], p[i.s3], p[i.s4], p[i.s5], p[i.s6], p[i.s7], p[i.s8], p[i.s9],        \
      p[i.sa], p[i.sb], p[i.sc], p[i.sd], p[i.se], p[i.sf]
#define BACKWARDS(x) (x).sfedcba9876543210
#define FROM_LANE_8(x) (x).s89abcdef89abcdef
#define FROM_LANE_4(x) (x).s4567456745674567
#define FROM_LANE_2(x) (x).s2323232323232323
#define FROM_LANE_1(x) (x).s1111111111111111
#endif

// How many elements lie between the start of a cache line, or a shorter vector, and this one.
#define MISALIGNMENT(p) ((long)((size_t)(p) / sizeof *(p) % (sizeof *(p) == 4 ? LANES : 8)))

// The first step ends where `p` is aligned. A select here would make each round wait for the
// address of the one before, so the branch has something in it that cannot be run ahead.
#define NEXT_STEP(step, p)                                                                         \
  if (__builtin_expect(!step, 0)) {                                                                \
    const volatile long first_step = LANES - MISALIGNMENT(p);                                      \
    step = first_step;                                                                             \
  } else                                                                                           \
    step = LANES

#define LANES_OF(Vector, Element)                                                                  \
  union {                                                                                          \
    Vector whole;                                                                                  \
    Element each[LANES];                                                                           \
  }

#define UNALIGNED(Stored) WIDE(Stored) __attribute__((aligned(4)))
typedef UNALIGNED(Float) Unaligned_real;
typedef UNALIGNED(int) Unaligned_int;

// Loads and stores that touch only the lanes of a mask. A load gives any value in the others.
#if defined(CLANG_X86) && defined(__AVX2__)
#ifdef __AVX512VL__
#define PIECE(name) name##8
#define BITS_OF(mask) __builtin_ia32_cvtq2mask512(mask)
#define LOAD_real(p, mask) __builtin_ia32_loadupd512_mask((void *)(p), (double8)0, BITS_OF(mask))
#define LOAD_int(p, mask) __builtin_ia32_loaddqusi256_mask((void *)(p), (int8)0, BITS_OF(mask))
#define STORE_real(p, x, mask) __builtin_ia32_storeupd512_mask((void *)(p), x, BITS_OF(mask))
#define STORE_int(p, x, mask) __builtin_ia32_storedqusi256_mask((void *)(p), x, BITS_OF(mask))
#else
#define PIECE(name) name##4
#define LOAD_real(p, mask) __builtin_ia32_maskloadpd256((void *)(p), mask)
#define LOAD_int(p, mask) __builtin_ia32_maskloadd((void *)(p), __builtin_convertvector(mask, int4))
#define STORE_real(p, x, mask) __builtin_ia32_maskstorepd256((void *)(p), mask, x)
#define STORE_int(p, x, mask)                                                                      \
  __builtin_ia32_maskstored((void *)(p), __builtin_convertvector(mask, int4), x)
#endif
#define PIECE_LANES vec_step(PIECE(long))
#define PIECES_OF(Element)                                                                         \
  union {                                                                                          \
    WIDE(Element) whole;                                                                           \
    PIECE(Element) each[LANES / PIECE_LANES];                                                      \
  }
#define EACH_PIECE(k) UNROLLED for (int k = 0; k < LANES / PIECE_LANES; k++)
#define MASKED_FUNCTIONS(name, Stored)                                                             \
  INLINE WIDE(Stored) v_load_some_##name(__global const Stored *p, Mask wanted) {                  \
    const PIECES_OF(long) masks = {wanted};                                                        \
    PIECES_OF(Stored) x;                                                                           \
    EACH_PIECE(k) x.each[k] = LOAD_##name((size_t)(p + k * PIECE_LANES), masks.each[k]);           \
    return x.whole;                                                                                \
  }                                                                                                \
  INLINE void v_store_some_##name(__global Stored *p, WIDE(Stored) values, Mask wanted) {          \
    const PIECES_OF(long) masks = {wanted};                                                        \
    const PIECES_OF(Stored) x = {values};                                                          \
    EACH_PIECE(k) STORE_##name((size_t)(p + k * PIECE_LANES), x.each[k], masks.each[k]);           \
  }
#else
#define MASKED_FUNCTIONS(name, Stored)                                                             \
  INLINE WIDE(Stored) v_load_some_##name(__global const Stored *p, Mask wanted) {                  \
    const LANES_OF(Mask, long) masks = {wanted};                                                   \
    LANES_OF(WIDE(Stored), Stored) x = {0};                                                        \
    NOT_UNROLLED for (int lane = 0; lane < LANES; lane++) if (masks.each[lane]) x.each[lane] =     \
        p[lane];                                                                                   \
    return x.whole;                                                                                \
  }                                                                                                \
  INLINE void v_store_some_##name(__global Stored *p, WIDE(Stored) values, Mask wanted) {          \
    const LANES_OF(Mask, long) masks = {wanted};                                                   \
    const LANES_OF(WIDE(Stored), Stored) x = {values};                                             \
    for (int lane = 0; lane < LANES; lane++)                                                       \
      if (masks.each[lane]) p[lane] = x.each[lane];                                                \
  }
#endif

// `name` is real or int, `Value` its type in a register and `Stored` its type in memory. `FIT`
// makes a mask as wide as a `Value`. Only a CPU has lanes, and its compiler is clang, which lets a
// vector be unaligned and be subscripted.
#define MEMORY_FUNCTIONS(name, Value, Stored, FIT)                                                 \
  MASKED_FUNCTIONS(name, Stored)                                                                   \
                                                                                                   \
  INLINE Value v_load_##name(__global const Stored *p) {                                           \
    return __builtin_convertvector(*(__global const Unaligned_##name *)p, Value);                  \
  }                                                                                                \
  INLINE void v_store_##name(__global Stored *p, Value x) {                                        \
    *(__global Unaligned_##name *)p = __builtin_convertvector(x, WIDE(Stored));                    \
  }                                                                                                \
  INLINE Value v_gather_##name(__global const Stored *p, Int at, Mask active) {                    \
    at &= active;                                                                                  \
    return (Value)(EACH_LANE(p, at));                                                              \
  }                                                                                                \
  /* An index vector often holds runs, as that of `x[-c(1, n)]` does. */                           \
  INLINE Value v_look_up_##name(__global const Stored *p, Int at, Mask active) {                   \
    if (v_any(~active | (at != at.s0 + LANE))) return v_gather_##name(p, at, active);              \
    return v_load_##name(p + at.s0);                                                               \
  }                                                                                                \
  /* A vector that is subscripted in a loop would be spilled again in every round. */              \
  INLINE void v_scatter_##name(__global Stored *p, Int at, Value x, Mask active) {                 \
    const LANES_OF(Int, long) places = {at};                                                       \
    const LANES_OF(Mask, long) wanted = {active};                                                  \
    const LANES_OF(WIDE(Stored), Stored) values = {__builtin_convertvector(x, WIDE(Stored))};      \
    for (int lane = 0; lane < LANES; lane++)                                                       \
      if (wanted.each[lane]) p[places.each[lane]] = values.each[lane];                             \
  }                                                                                                \
  INLINE void v_put_##name(__global Stored *p, Int at, Value x, Mask active) {                     \
    if (v_any(~active | (at != at.s0 + LANE)))                                                     \
      v_scatter_##name(p, at, x, active);                                                          \
    else                                                                                           \
      v_store_##name(p + at.s0, x);                                                                \
  }                                                                                                \
  /* The first lane is active. Idle ones go where it does, and it writes last. */                  \
  INLINE Value v_read_row_##name(__global const Stored *p, Int at, Mask active) {                  \
    at = active ? at : at.s0;                                                                      \
    return (Value)(EACH_LANE(p, at));                                                              \
  }                                                                                                \
  INLINE void v_write_row_##name(__global Stored *p, Int at, Mask active, Value x) {               \
    at = active ? at : at.s0;                                                                      \
    _Pragma("unroll") for (int lane = LANES - 1; lane >= 0; lane--) p[at[lane]] = x[lane];         \
  }                                                                                                \
  /* Consecutive elements of a buffer of `size`, of which those outside it may be anything. */     \
  INLINE Value v_read_##name(__global const Stored *p, long at, long size, bool is_full) {         \
    if (__builtin_expect(is_full, 1) || (at >= 0 && at <= size - LANES))                           \
      return v_load_##name(p + at);                                                                \
    return __builtin_convertvector(v_load_some_##name(p + at, AS_BITS(at + LANE) < (ulong)size),   \
                                   Value);                                                         \
  }                                                                                                \
  INLINE void v_write_##name(__global Stored *p, long at, Value x, Mask active, bool is_full) {    \
    if (__builtin_expect(is_full, 1))                                                              \
      v_store_##name(p + at, x);                                                                   \
    else                                                                                           \
      v_store_some_##name(p + at, __builtin_convertvector(x, WIDE(Stored)), active);               \
  }                                                                                                \
  /* Lane by lane, since several may add to one element. */                                        \
  INLINE void v_add_to_each_##name(__global Stored *p, Int at, Value x) {                          \
    _Pragma("unroll") for (int lane = 0; lane < LANES; lane++) p[at[lane]] += x[lane];             \
  }                                                                                                \
  /* For memory that no other work-item touches. */                                                \
  INLINE void v_blend_##name(__global Stored *p, Value x, Mask active) {                           \
    v_store_##name(p, FIT(active) ? x : v_load_##name(p));                                         \
  }

MEMORY_FUNCTIONS(real, Real, Float, TO_REAL_MASK)
MEMORY_FUNCTIONS(int, Int, int, )

// For integers that fit in 32 bits, of which a register holds twice as many. The conversions
// between one of these and the next cancel.
#define SHORT_FUNCTION(name, value)                                                                \
  INLINE Int v_short_##name(Int x, Int y) {                                                        \
    const WIDE(int) a = __builtin_convertvector(x, WIDE(int)),                                     \
                    b = __builtin_convertvector(y, WIDE(int));                                     \
    return __builtin_convertvector(value, Int);                                                    \
  }
SHORT_FUNCTION(add, a + b)
SHORT_FUNCTION(sub, a - b)
SHORT_FUNCTION(min, a < b ? a : b)
SHORT_FUNCTION(max, a > b ? a : b)

INLINE bool FN(any_not_less)(Int x, Int y) {
#ifdef CLANG_X86
  const WIDE(int) fails =
      __builtin_convertvector(x, WIDE(int)) >= __builtin_convertvector(y, WIDE(int));
#if LANES == 16
  return __builtin_ia32_movmskps256(as_float8(fails.lo | fails.hi));
#else
  return __builtin_ia32_movmskps256(as_float8(fails));
#endif
#else
  return FN(any)(x >= y);
#endif
}

// Without AVX-512, LLVM packs the results of comparisons into bits to combine them, and unpacks
// them again, at several times the cost of the comparisons. It cannot once they have been through
// here.
INLINE Mask FN(mask)(Mask mask) {
#if defined(CLANG_X86) && !defined(__AVX512F__)
  union {
    Mask whole;
    long4 quarters[LANES / 4];
  } parts = {mask};
#pragma unroll
  for (int i = 0; i < LANES / 4; i++) __asm__("" : "+x"(parts.quarters[i]));
  mask = parts.whole;
#endif
  return mask;
}

INLINE Float FN(total)(Real x, Mask active) {
  x = TO_REAL_MASK(active) ? x : -(Real)0;
  Float total = x[0];
  for (int lane = 1; lane < LANES; lane++) total += x[lane];
  return total;
}

INLINE void FN(add_to_stretch)(__global Float *p, long at, Real x, Mask active, bool is_full) {
  if (__builtin_expect(is_full, 1))
    v_store_real(p + at, v_load_real(p + at) + x);
  else
    v_store_some_real(p + at, v_load_some_real(p + at, active) + x, active);
}

// It is at least 0.
INLINE long FN(greatest)(Int x, Mask active) {
  x = active & (x > 0) ? x : 0;
#if LANES == 16
  const long8 eight = x.lo > x.hi ? x.lo : x.hi;
#else
  const long8 eight = x;
#endif
  const long4 four = eight.lo > eight.hi ? eight.lo : eight.hi;
  const long2 two = four.lo > four.hi ? four.lo : four.hi;
  return two.lo > two.hi ? two.lo : two.hi;
}

#endif
