Anything <- Either(Numbers, Vector, Vector, Factor, Matrix, ListOf(Number), ListOf(Numbers(m)))

entry("c", f(Numbers, ?Vector(m), ?Either(NULL, Matrix), a = ?Number), f(ListOf(Number), Anything))
entry("list", f(Numbers, ?NULL, a = ?Anything, b = ?Number))
entry(c("logical", "integer", "double", "numeric"), f(length = ?Count))
entry("vector", f(
  mode = ?Either("numeric", "double", "integer", "logical", "complex", "character", "list"),
  length = ?Count
))
entry(
  "rep",
  f(x = Anything, times = ?Either(Count, Counts)),
  f(x = Anything, times = ?Count, length.out = ?Count(0, 12), each = ?Count)
)
entry("rep.int", f(x = Anything, times = Either(Count, Counts)))
entry("rep_len", f(x = Anything, length.out = Count(0, 12)))
entry("rev", f(x = Anything))
entry("append", f(x = Anything, values = Either(Numbers(m), Vector(1), NULL), after = ?Count))
entry(c("head", "tail"), f(x = Anything, n = ?Count(-4, 6)))
entry(
  "diff",
  f(x = Either(Numbers, Matrix, Complexes), lag = ?Count(1, 2), differences = ?Count(1, 2)),
  mixes_nan = TRUE
)
