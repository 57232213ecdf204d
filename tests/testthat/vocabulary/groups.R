entry("split", f(
  x = Either(Vector, Matrix(n, 1)), f = Either(Factor, Counts, Vector), drop = ?Flag
))
