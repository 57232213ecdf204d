Items <- Either(Vector, Factor, Matrix, ListOf(Number))
Weights <- Either(Probabilities, Counts, NULL)

entry(
  "sample",
  f(x = Items, size = ?Count, replace = ?Flag, prob = ?Weights),
  f(x = Either(Count(1, 9), Given(Count / 2)), size = ?Count, replace = ?Flag)
)
entry(
  "sample.int", f(n = Count(1, 9), size = ?Count, replace = ?Flag),
  f(n = Given(n), size = ?Count, replace = ?Flag, prob = Weights)
)
