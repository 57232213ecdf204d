// A stable merge sort of records by their first numbers, with NA and NaN last, and selection.
// They have one lane.
//
// A record is one or two numbers, `stride` apart. Merging has no branch that depends on the data,
// and works from both ends at once, so that two comparisons are under way at a time.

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
INLINE void FN(sort_records)(__global Float *from, __global Float *to, Int count, Int stride, int width) {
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

// Puts the first `wanted` records in order. Candidates collect at the front, and each time that they
// come to twice as many, a sort drops half and lowers the bar for the rest.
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
