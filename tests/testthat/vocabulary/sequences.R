End <- Either(Count(-4, 9), Given(Count(-20, 20) / 10))

entry("seq_along", f(along.with = Either(Vector, Matrix, Factor, ListOf(Number), NULL)))
entry("seq_len", f(length.out = Count))
entry(
  c("seq", "seq.int"),
  f(from = End, to = ?End),
  f(from = End, to = Count(9, 12), by = Either(Count(1, 3), Given(Count(1, 9) / 10))),
  f(from = ?End, to = ?End, by = Either(Count(-2, 2), Given(Count(-9, 9) / 10))),
  f(from = ?End, to = ?End, length.out = Count(0, 7)),
  f(from = End, to = End, length.out = Count(3, 7)),
  f(from = ?End, by = End, length.out = Count(0, 7)),
  f(to = End, by = ?End, length.out = Count(0, 7)),
  f(from = ?End, to = ?End, along.with = Vector),
  f(Either(Counts, Strings, NULL))
)
entry("combn", f(x = Either(Count(3, 7), Numbers(m + 1)), m = Count(1, 3)))
