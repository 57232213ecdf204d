Cells <- Either(Matrix, Matrix, Matrix(of = Vector), Numbers, Array)
Data <- Either(Numbers(n * m), Vector(n * m), Vector(1), Numbers, Matrix, Factor)

entry(
  "matrix",
  f(data = Data, nrow = ?Given(n), ncol = ?Given(m), byrow = ?Flag),
  f(data = ?Data, nrow = ?Either(Count, Count, Counts), ncol = ?Count, byrow = ?Flag),
  f(Data, Given(n), Given(m), dimnames = list(Either(Strings, NULL), Strings(m)))
)
entry(
  "array",
  f(data = Data, dim = Either(Counts(2), c(Count, Count, Count), Counts(4), Count)),
  f(data = ?Data, dim = c(Given(n), Given(m)), dimnames = ?list(Strings, NULL))
)
entry(c("t", "row", "col"), f(x = Cells))
entry(c("upper.tri", "lower.tri"), f(x = Cells, diag = ?Flag))
entry("diag", f(x = Cells), f(x = ?Either(Count, Counts, Vector(k)), nrow = ?Count, ncol = ?Count))
entry("diag<-", f(x = Either(Matrix(n, n), Cells), value = Either(Number, Numbers, Vector(1))))
entry("aperm", f(a = Array, perm = ?Given(sample(3))), f(a = Cells, perm = ?Counts(2, 1, 2)))
entry("embed", f(x = Vector, dimension = ?Count(1, 3)))
entry("toeplitz", f(x = Vector))
