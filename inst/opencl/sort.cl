// A stable merge sort of records by their first numbers, with NA and NaN last, and selection.
// They have one lane. Several lanes sort short vectors together, with a sorting network.
//
// A record is one or two numbers, `stride` apart. Merging has no branch that depends on the data,
// and works from both ends at once, so that two comparisons are under way at a time.

#if LANES == 1

INLINE int FN(follows)(Float a, Float b) { return !(a <= b) & (b == b); }

INLINE void FN(copy_record)(__global Float *to, __global const Float *from, Int stride, int width) {
  to[0] = from[0];
  if (width == 2) to[stride] = from[stride];
}

// The two runs start at `from`, and their lengths differ by one at most.
INLINE void FN(merge_runs)(__global Float *to, __global const Float *from, Int first, Int second,
                           Int stride, int width) {
  const Int step = width * stride;
  Int left = 0, right = first * step, front = 0, back = (first + second - 1) * step;
  Int left_end = right - step, right_end = back;
  for (; front < back; front += step, back -= step) {
    Int takes_right = -(Int)FN(follows)(from[left], from[right]),
        takes_left = -(Int)FN(follows)(from[left_end], from[right_end]);
    FN(copy_record)(to + front, from + left + ((right - left) & takes_right), stride, width);
    FN(copy_record)
    (to + back, from + right_end + ((left_end - right_end) & takes_left), stride, width);
    left += step & ~takes_right;
    right += step & takes_right;
    left_end -= step & takes_left;
    right_end -= step & ~takes_left;
  }
  if (front == back)
    FN(copy_record)(to + front, from + (left <= left_end ? left : right), stride, width);
}

INLINE void FN(insertion_sort)(__global Float *records, Int count, Int stride, int width) {
  const Int step = width * stride;
  for (Int next = step; next < count * step; next += step) {
    Float key = records[next], rest = records[next + step - stride];
    Int at = next;
    for (; at > 0 && FN(follows)(records[at - step], key); at -= step)
      FN(copy_record)(records + at, records + at - step, stride, width);
    records[at + step - stride] = rest;
    records[at] = key;
  }
}

// Run r of 2^level starts at record (r count) >> level. An even number of levels leaves the result
// where the records were.
INLINE void FN(sort_records)(__global Float *from, __global Float *to, Int count, Int stride,
                             int width) {
  const Int step = width * stride;
  int level = 0;
  while (count >> level >= 8) level += 2;
  for (Int run = 0; run < (Int)1 << level; run++) {
    Int start = run * count >> level, end = (run + 1) * count >> level;
    FN(insertion_sort)(from + start * step, end - start, stride, width);
  }
  for (; level > 0; level--) {
    for (Int run = 0; run < (Int)1 << level; run += 2) {
      Int start = run * count >> level, middle = (run + 1) * count >> level,
          end = (run + 2) * count >> level;
      FN(merge_runs)
      (to + start * step, from + start * step, middle - start, end - middle, stride, width);
    }
    __global Float *merged = to;
    to = from;
    from = merged;
  }
}

// Puts the first `wanted` records in order. Candidates collect at the front, and each time that
// they come to twice as many, a sort drops half and lowers the bar for the rest.
INLINE void FN(sort_first)(__global Float *x, Int count, Int stride, int width, Int wanted) {
  const Int step = width * stride, room = wanted > 0 && wanted < count / 4 ? 2 * wanted : count;
  for (Int kept = room, seen = room;;) {
    FN(sort_records)(x, x + count * step, kept, stride, width);
    if (seen == count) return;
    const Float bar = x[(wanted - 1) * step];
    for (kept = wanted; seen < count && kept < room; seen++)
      if (FN(follows)(bar, x[seen * step]))
        FN(copy_record)(x + kept++ * step, x + seen * step, stride, width);
  }
}

// There must be room for twice `length` numbers, of which the first `wanted` will be read.
SHARED void FN(sort_numbers)(__global Float *numbers, Int length, Int stride, Int wanted) {
  FN(sort_first)(numbers, length, stride, 1, wanted);
}

SHARED void FN(sort_pairs)(__global Float *numbers, Int length, Int stride, Int wanted) {
  FN(sort_first)(numbers, length / 2, stride, 2, (wanted + 1) / 2);
}

// Keeps those below the pivot in place, and copies those above it to `spare`. Gives the number
// below.
INLINE Int FN(partition)(__global Float *x, __global Float *spare, Int count, Int stride,
                         Float pivot, Int *above) {
  Int below = 0;
  *above = 0;
  for (Int i = 0; i < count; i++) {
    Float value = x[i * stride];
    x[below * stride] = spare[*above * stride] = value;
    below += value < pivot;
    *above += value > pivot;
  }
  return below;
}

INLINE Float FN(pivot_of)(__global const Float *x, Int count, Int stride) {
  Float a = x[count / 4 * stride], b = x[count / 2 * stride], c = x[count * 3 / 4 * stride];
  Float low = a < b ? a : b, high = a < b ? b : a;
  return c < low ? low : c > high ? high : c;
}

// Puts first the number of this rank, from 1, and second the next, or the same if it is the
// greatest. NA and NaN do not count. This is quickselect, and a sort if the pivots are unlucky.
SHARED void FN(sort_partly)(__global Float *x, Int length, Int stride, Int rank) {
  __global Float *spare = x + length * stride;
  Int count = 0, k = rank - 1;
  for (Int i = 0; i < length; i++) {
    Float value = x[count * stride] = x[i * stride];
    count += value == value;
  }
  if (k < 0 || k >= count) return;
  Float next = NAN_REAL; // the least of those that have been set aside as too large
  for (int rounds = 0; count > 8 && rounds < 100; rounds++) {
    Float pivot = FN(pivot_of)(x, count, stride);
    Int above, below = FN(partition)(x, spare, count, stride, pivot, &above);
    if (k < below) {
      count = below;
      next = pivot;
    } else if (k < count - above) {
      for (Int i = 0; i < above; i++) next = next <= spare[i * stride] ? next : spare[i * stride];
      x[stride] = k + 1 < count - above || next != next ? pivot : next;
      x[0] = pivot;
      return;
    } else {
      k -= count - above;
      count = above;
      for (Int i = 0; i < count; i++) x[i * stride] = spare[i * stride];
    }
  }
  FN(sort_numbers)(x, count, stride, count);
  Float low = x[k * stride];
  x[stride] = k + 1 < count ? x[(k + 1) * stride] : next == next ? next : low;
  x[0] = low;
}

#else

// Element i of every lane's own vector.
#define AT(x, i) ((x) + (i)*LANES)

INLINE void FN(swap_where)(Mask mask, __global Float *a, __global Float *b) {
  const Real first = v_load_real(a), second = v_load_real(b);
  v_store_real(a, TO_REAL_MASK(mask) ? second : first);
  v_store_real(b, TO_REAL_MASK(mask) ? first : second);
}

INLINE void FN(order_two)(__global Float *a, __global Float *b, Mask exist, int width) {
  Mask follows = FROM_REAL_MASK(v_load_real(a) > v_load_real(b));
  if (width == 2)
    follows |= FROM_REAL_MASK((v_load_real(a) == v_load_real(b)) &
                              (v_load_real(AT(a, 1)) > v_load_real(AT(b, 1))));
  for (int k = 0; k < width; k++) v_swap_where(follows & exist, AT(a, k), AT(b, k));
}

// Batcher's merge exchange (Knuth, algorithm 5.2.2M). Every comparison sends the larger up, so a
// lane with fewer than `most` records just skips those beyond its own.
INLINE void FN(sort_network)(__global Float *x, Int count, long most, int width) {
  long top = 1;
  while (2 * top < most) top *= 2;
  for (long p = top; p > 0; p /= 2)
    for (long q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p)
      for (long i = r; i + d < most; i += ((i + 1) & p) == r ? 1 : p + 1)
        v_order_two(AT(x, i * width), AT(x, (i + d) * width), i + d < count, width);
}

// A network is not stable, which shows only in NaN and in the sign of zero.
INLINE bool FN(has_odd_key)(__global const Float *x, Int count, long most, int width) {
  Mask is_odd = 0;
  for (long i = 0; i < most; i++) {
    const Real key = v_load_real(AT(x, i * width));
    is_odd |= FROM_REAL_MASK(key != key) & (i < count);
    if (width == 1)
      is_odd |= FROM_REAL_MASK((key == 0) & (copysign((Real)1, key) < 0)) & (i < count);
  }
  return v_any(is_odd);
}

// These three do as their twins do, or else change nothing and give false.
SHARED bool FN(sort_numbers)(__global Float *x, Int length, Mask active) {
  const long most = v_greatest(length &= active, active);
  if (v_has_odd_key(x, length, most, 1)) return false;
  v_sort_network(x, length, most, 1);
  return true;
}

// The second numbers wait in the spare room, while their places break ties.
SHARED bool FN(sort_pairs)(__global Float *x, Int length, Mask active) {
  const Int count = length / 2 & active;
  const long most = v_greatest(count, active);
  __global Float *spare = AT(x, 2 * most);
  if (v_has_odd_key(x, count, most, 2)) return false;
  for (long i = 0; i < most; i++) {
    v_blend_real(AT(spare, i), v_load_real(AT(x, 2 * i + 1)), i < count);
    v_blend_real(AT(x, 2 * i + 1), (Real)(Float)i, i < count);
  }
  v_sort_network(x, count, most, 2);
  for (long i = 0; i < most; i++) {
    const Int place = __builtin_convertvector(v_load_real(AT(x, 2 * i + 1)), Int);
    v_blend_real(AT(x, 2 * i + 1), v_gather_real(spare, AT(LANE, place), i < count), i < count);
  }
  return true;
}

SHARED bool FN(sort_partly)(__global Float *x, Int length, Mask active, Int rank) {
  if (!v_sort_numbers(x, length, active)) return false;
  active &= (0 < rank) & (rank <= length);
  if (!v_any(active)) return true;
  const Real low = v_gather_real(x, AT(LANE, rank - 1), active),
             high = v_gather_real(x, AT(LANE, rank < length ? rank : rank - 1), active);
  v_blend_real(x, low, active);
  v_blend_real(AT(x, 1), high, active);
  return true;
}

#endif
