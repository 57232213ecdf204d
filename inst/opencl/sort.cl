// A stable sort of records by their first numbers, with NA and NaN last. A record is one or two
// numbers. Only the numbers from `first` up to `end` will be read, so the rest may end as anything,
// and a few of them cost a selection. There must be room for twice `length` numbers, which lie
// `stride` apart.
//
// One lane runs a quicksort that skips the parts which nobody wants (Martinez, 2004). Several lanes
// sort short vectors together, with a network.

#if LANES == 1

#if defined(CLANG_X86) && defined(__AVX512F__)
#if __has_builtin(__builtin_ia32_compressdf512_mask) && __has_builtin(__builtin_ia32_cmppd512_mask)
#define SORTS_IN_VECTORS
#endif
#endif

#ifdef SORTS_IN_VECTORS

#define FEW_RECORDS 32

// Counts how many keys each record follows, all at once. Ties take the next places in turn.
INLINE void FN(sort_few)(__global Float *x, Int count, Int stride, int width) {
  const Int step = width * stride;
  union {
    double16 vectors[2];
    Float each[FEW_RECORDS];
  } keys = {0};
  Float rests[FEW_RECORDS];
  NOT_UNROLLED for (Int i = 0; i < count; i++) {
    keys.each[i] = x[i * step];
    if (width == 2) rests[i] = x[i * step + stride];
  }
  long16 low = 0, high = 0;
  NOT_UNROLLED for (Int i = 0; i < count; i++) {
    const Float key = keys.each[i];
    if (key != key) continue;
    low = keys.vectors[0] <= key ? low : low + 1;
    high = keys.vectors[1] <= key ? high : high + 1;
  }
  const union {
    long16 vectors[2];
    long each[FEW_RECORDS];
  } ranks = {{low, high}};
  uchar ties[FEW_RECORDS] = {0};
  NOT_UNROLLED for (Int i = 0; i < count; i++) {
    __global Float *place = x + (ranks.each[i] + ties[ranks.each[i]]++) * step;
    place[0] = keys.each[i];
    if (width == 2) place[stride] = rests[i];
  }
}

typedef double8 __attribute__((aligned(8))) EightReals;

// As partition(), for a whole number of vectors. Gives how many numbers went first.
INLINE Int FN(partition_vectors)(__global Float *x, __global Float *spare, Int length, int width,
                                 Float pivot) {
  enum { LESS = 17, CURRENT_ROUNDING = 4 };
  Int below = 0;
  NOT_UNROLLED for (Int i = 0; i < length; i += 8) {
    const double8 some = *(__global EightReals *)(x + i);
    uint is_below = __builtin_ia32_cmppd512_mask(some, (double8)pivot, LESS, 255, CURRENT_ROUNDING);
    if (width == 2) is_below = (is_below & 0x55) * 3;
    *(__global EightReals *)(x + below) = __builtin_ia32_compressdf512_mask(some, some, is_below);
    *(__global EightReals *)(spare + i - below) =
        __builtin_ia32_compressdf512_mask(some, some, ~is_below);
    below += __builtin_popcount(is_below);
  }
  return below;
}

#else

#define FEW_RECORDS 12

INLINE int FN(follows)(Float a, Float b) { return !(a <= b) & (b == b); }

// By insertion.
INLINE void FN(sort_few)(__global Float *x, Int count, Int stride, int width) {
  const Int step = width * stride;
  for (Int next = step; next < count * step; next += step) {
    const Float key = x[next], rest = x[next + step - stride];
    Int at = next;
    for (; at > 0 && FN(follows)(x[at - step], key); at -= step)
      for (int k = 0; k < width; k++) x[at + k * stride] = x[at - step + k * stride];
    x[at + step - stride] = rest;
    x[at] = key;
  }
}

#endif

// Keeps the records below the pivot at the front, with its ties if asked, and gives their number.
// The others follow them by way of `spare`, if any is before `end`. No branch depends on a key.
INLINE Int FN(partition)(__global Float *x, __global Float *spare, Int count, Int stride, int width,
                         Int end, Float pivot, bool takes_ties) {
  const Int step = width * stride;
  Int i = 0, below = 0;
#ifdef SORTS_IN_VECTORS
  if (stride == 1 && !takes_ties) {
    i = count & -(8 / width);
    below = FN(partition_vectors)(x, spare, i * width, width, pivot) / width;
  }
#endif
  NOT_UNROLLED for (; i < count; i++) {
    const Float key = x[i * step], rest = x[i * step + step - stride];
    __global Float *low = x + below * step, *high = spare + (i - below) * step;
    low[step - stride] = high[step - stride] = rest;
    low[0] = high[0] = key;
    below += takes_ties ? key <= pivot : key < pivot;
  }
  if (below < end)
    for (i = 0; i < (count - below) * width; i++) x[below * step + i * stride] = spare[i * stride];
  return below;
}

// Of `size` keys at random, so that no pattern in the data makes for bad pivots.
INLINE Float FN(extreme_of_sample)(__global const Float *x, Int count, Int step, Int size,
                                   Float sign, Bits *seed) {
  Float least = INF_REAL;
  NOT_UNROLLED for (; size > 0; size--) {
    *seed = *seed * 6364136223846793005UL + 1442695040888963407UL;
    const Float drawn = x[(Int)((*seed >> 33) * (Bits)count >> 31) * step],
                key = sign * (drawn < INF_REAL ? drawn : INF_REAL);
    least = key < least ? key : least;
  }
  return sign * least;
}

// The median of three. If all that is wanted lies near one end, the three are drawn from near
// there, and most of the records are dropped at once. Inf stands for NaN.
INLINE Float FN(pivot_of)(__global const Float *x, Int count, Int step, Int first, Int end,
                          Bits *seed) {
  const bool is_low = end <= count - first;
  const Int reach = is_low ? end : count - first;
  Int size = 1;
  while (size < 64 && 12 * size * reach <= count) size *= 2;
  Float three[3];
  NOT_UNROLLED for (int i = 0; i < 3; i++) three[i] =
      FN(extreme_of_sample)(x, count, step, size, is_low ? 1 : -1, seed);
  const Float low = three[0] < three[1] ? three[0] : three[1],
              high = three[0] > three[1] ? three[0] : three[1],
              capped = three[2] < high ? three[2] : high;
  return capped > low ? capped : low;
}

typedef struct {
  int start, end;
} Stretch;

// Gives the parts of a stretch that are still to be sorted. If nothing is below the pivot, its ties
// are split off instead, and are then in order. So is what lies above Inf.
INLINE void FN(divide)(__global Float *x, __global Float *spare, Int stride, int width, Int first,
                       Int end, Stretch *low, Stretch *high, Bits *seed) {
  const int start = low->start, count = low->end - start;
  x += start * (width * stride);
  const Float pivot = FN(pivot_of)(x, count, width * stride, first - start, end - start, seed);
  const int below = (int)FN(partition)(x, spare, count, stride, width, end - start, pivot, false);
  *high = (Stretch){start + below, low->end};
  low->end = high->start;
  if (below) return;
  high->start += (int)FN(partition)(x, spare, count, stride, width, end - start, pivot, true);
  if (pivot == INF_REAL) high->start = high->end;
}

// The longer part waits, so that fewer than 32 do.
INLINE void FN(sort_records)(__global Float *x, Int count, Int stride, int width, Int first,
                             Int end) {
  const Int step = width * stride;
  Stretch waiting[32];
  waiting[0] = (Stretch){0, (int)count};
  Bits seed = 0;
  for (int depth = 1; depth > 0;) {
    Stretch low = waiting[--depth], high;
    if (low.end <= first || end <= low.start) continue;
    if (low.end - low.start <= FEW_RECORDS) {
      FN(sort_few)(x + low.start * step, low.end - low.start, stride, width);
      continue;
    }
    FN(divide)(x, x + count * step, stride, width, first, end, &low, &high, &seed);
    const bool is_low_longer = low.end - low.start > high.end - high.start;
    waiting[depth++] = is_low_longer ? low : high;
    waiting[depth++] = is_low_longer ? high : low;
  }
}

SHARED void FN(sort_numbers)(__global Float *x, Int length, Int stride, Int first, Int end) {
  FN(sort_records)(x, length, stride, 1, first, end);
}

SHARED void FN(sort_pairs)(__global Float *x, Int length, Int stride, Int first, Int end) {
  FN(sort_records)(x, length / 2, stride, 2, first / 2, end - end / 2);
}

#else

// Element i of every lane's own vector.
#define AT(x, i) ((x) + (i)*LANES)

// Batcher's merge exchange (Knuth, algorithm 5.2.2M), which compares element i with i + d.
#define EACH_COMPARISON(i, d, count)                                                               \
  for (long top = count < 2 ? 0 : 1L << (63 - __builtin_clzl(count - 1)), p = top; p > 0; p /= 2)  \
    for (long q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p)                              \
  NOT_UNROLLED for (long i = r; i + d < count; i += ((i + 1) & p) == r ? 1 : p + 1)

// A network is not stable, which shows only in NaN and in the sign of zero.
INLINE bool FN(has_odd_key)(__global const Float *x, Int count, long most, int width) {
  Mask is_odd = 0;
  NOT_UNROLLED for (long i = 0; i < most; i++) {
    const Real key = v_load_real(AT(x, i * width));
    is_odd |= FROM_REAL_MASK(key != key) & (i < count);
    if (width == 1)
      is_odd |= FROM_REAL_MASK((key == 0) & (copysign((Real)1, key) < 0)) & (i < count);
  }
  return v_any(is_odd);
}

// The lanes that one register holds. A network takes them apart, or it would run out of registers.
#ifdef PIECE
typedef PIECE(double) Piece;
#else
typedef Real Piece;
#endif
enum { PIECES = sizeof(Real) / sizeof(Piece) };

INLINE void FN(order_two)(Piece *x, int i, int j) {
  const Piece a = x[i], b = x[j];
  x[i] = a < b ? a : b;
  x[j] = a > b ? a : b;
}

INLINE void FN(sort_four)(Piece *x) {
  Piece four[4];
  UNROLLED for (int k = 0; k < 4; k++) four[k] = x[k * PIECES];
  v_order_two(four, 0, 1), v_order_two(four, 2, 3);
  v_order_two(four, 0, 2), v_order_two(four, 1, 3), v_order_two(four, 1, 2);
  UNROLLED for (int k = 0; k < 4; k++) x[k * PIECES] = four[k];
}

// Copies the numbers in sorted blocks of four, padded with Inf. Gives false if any is 0 or NaN.
INLINE bool FN(load_blocks)(Real *to, __global const Float *x, Int length, long most) {
  Mask are_plain = -1;
  NOT_UNROLLED for (long i = 0; i < most; i++) {
    const Real key = TO_REAL_MASK(i < length) ? v_load_real(AT(x, i)) : INF_REAL;
    are_plain &= v_mask(FROM_REAL_MASK((key < 0) | (key > 0)));
    to[i] = key;
  }
  NOT_UNROLLED for (long i = most; i % 4; i++) to[i] = INF_REAL;
  NOT_UNROLLED for (long i = 0; i < most; i += 4) {
    NOT_UNROLLED for (int piece = 0; piece < PIECES; piece++)
        v_sort_four((Piece *)(to + i) + piece);
  }
  return !v_any(~are_plain);
}

INLINE void FN(merge_fours)(Piece *low, Piece *high) {
  Piece eight[8];
  UNROLLED for (int k = 0; k < 4; k++) eight[k] = low[k * PIECES], eight[k + 4] = high[k * PIECES];
  UNROLLED for (int k = 0; k < 4; k++) v_order_two(eight, k, k + 4);
  UNROLLED for (int k = 2; k < 4; k++) v_order_two(eight, k, k + 2);
  UNROLLED for (int k = 1; k < 7; k += 2) v_order_two(eight, k, k + 1);
  UNROLLED for (int k = 0; k < 4; k++) low[k * PIECES] = eight[k], high[k * PIECES] = eight[k + 4];
}

// A network sorts blocks too, if each comparison merges two of them. That is done in registers.
INLINE void FN(sort_blocks)(Real *x, long count) {
  EACH_COMPARISON(i, d, count) {
    NOT_UNROLLED for (int piece = 0; piece < PIECES; piece++)
        v_merge_fours((Piece *)(x + 4 * i) + piece, (Piece *)(x + 4 * (i + d)) + piece);
  }
}

// Element k of what merging two sorted runs would give. However k + 1 numbers are taken from their
// fronts, the greatest is at least that.
INLINE Real FN(merged_at)(const Real *x, long middle, long end, long k) {
  Real least = k < middle ? x[k] : INF_REAL;
  if (middle + k < end) least = x[middle + k] < least ? x[middle + k] : least;
  NOT_UNROLLED for (long i = max(middle + k - end, 0L); i < min(middle, k); i++) {
    const Real a = x[i], b = x[middle + k - 1 - i], greatest = a > b ? a : b;
    least = greatest < least ? greatest : least;
  }
  return least;
}

// These two do as their twins do, or else change nothing and give false. For a selection, sorting
// each half is enough.
SHARED bool FN(sort_numbers)(__global Float *x, Int length, Mask active, Int first, Int end) {
  enum { LONGEST = 256, FEW = 4 };
  const long most = v_greatest(length &= active, active), blocks = (most + 3) / 4,
             from = most - min(v_greatest(most - first, active), most),
             to = min(v_greatest(end, active), most),
             split = to - from <= FEW ? blocks / 2 : blocks;
  Real sorted[LONGEST];
  if (most > LONGEST) return false;
  if (!v_load_blocks(sorted, x, length, most) && v_has_odd_key(x, length, most, 1)) return false;
  NOT_UNROLLED for (int run = 0; run < 2; run++)
      v_sort_blocks(sorted + run * 4 * split, run ? blocks - split : split);
  NOT_UNROLLED for (long k = from; k < to; k++) v_blend_real(
      AT(x, k), split < blocks ? v_merged_at(sorted, 4 * split, most, k) : sorted[k], k < length);
  return true;
}

// Every comparison sends the larger up, so a lane with few pairs just skips those beyond its own.
INLINE void FN(order_pairs)(__global Float *a, __global Float *b, Mask exist) {
  const Mask follows = exist & FROM_REAL_MASK((v_load_real(a) > v_load_real(b)) |
                                              ((v_load_real(a) == v_load_real(b)) &
                                               (v_load_real(AT(a, 1)) > v_load_real(AT(b, 1)))));
  for (int k = 0; k < 2; k++) {
    const Real first = v_load_real(AT(a, k)), second = v_load_real(AT(b, k));
    v_store_real(AT(a, k), TO_REAL_MASK(follows) ? second : first);
    v_store_real(AT(b, k), TO_REAL_MASK(follows) ? first : second);
  }
}

// The second numbers wait in the spare room, while their places break ties.
SHARED bool FN(sort_pairs)(__global Float *x, Int length, Mask active, Int first, Int end) {
  const Int count = length / 2 & active;
  const long most = v_greatest(count, active);
  __global Float *spare = AT(x, 2 * most);
  if (v_has_odd_key(x, count, most, 2)) return false;
  for (long i = 0; i < most; i++) {
    v_blend_real(AT(spare, i), v_load_real(AT(x, 2 * i + 1)), i < count);
    v_blend_real(AT(x, 2 * i + 1), (Real)(Float)i, i < count);
  }
  EACH_COMPARISON(i, d, most) v_order_pairs(AT(x, 2 * i), AT(x, 2 * (i + d)), i + d < count);
  for (long i = 0; i < most; i++) {
    const Int place = __builtin_convertvector(v_load_real(AT(x, 2 * i + 1)), Int);
    v_blend_real(AT(x, 2 * i + 1), v_gather_real(spare, AT(LANE, place), i < count), i < count);
  }
  return true;
}

#endif
