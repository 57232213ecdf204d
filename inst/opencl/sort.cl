// A stable merge sort of records by their first numbers, with NA and NaN last. It has one lane.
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
    FN(copy_record)(to + back, from + right_end + ((left_end - right_end) & takes_left), stride, width);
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
INLINE void FN(sort_records)(__global Float *from, Int count, Int stride, int width) {
  const Int step = width * stride;
  __global Float *to = from + count * step;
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
      FN(merge_runs)(to + start * step, from + start * step, middle - start, end - middle, stride, width);
    }
    __global Float *merged = to;
    to = from;
    from = merged;
  }
}

// There must be room for twice `length` numbers.
SHARED void FN(sort_numbers)(__global Float *numbers, Int length, Int stride) {
  FN(sort_records)(numbers, length, stride, 1);
}

SHARED void FN(sort_pairs)(__global Float *numbers, Int length, Int stride) {
  FN(sort_records)(numbers, length / 2, stride, 2);
}
