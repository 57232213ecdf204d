# The matrices are far from singular, or else the digits lost would be a matter of chance.
Square <- Given(Matrix(m, m) + 20L * (row(diag(m)) == sample(m)[col(diag(m))]))
Triangle <- Given(Matrix(m, m) + diag(9L, m))
Definite <- Given(crossprod(Matrix(m, m)) + diag(m))
Sides <- Either(Numbers(m), Matrix(m, k))

entry(
  "solve", f(a = Square, b = ?Sides, tol = ?1e-10), f(a = Number, b = ?Number),
  tolerance = 1e-10, scale = largest_result, signed_zero = FALSE
)
entry(
  "qr", f(x = Either(Square, Matrix(m + 6, k, Doubles)))$qr, f(x = Square)[[2]],
  tolerance = 1e-10, scale = largest_result, signed_zero = FALSE
)
entry(
  "qr.solve", f(a = Square, b = ?Sides), f(a = Matrix(m + 6, k, Doubles), b = Doubles(m + 6)),
  tolerance = 1e-10, scale = largest_result, signed_zero = FALSE
)
entry(
  c("backsolve", "forwardsolve"),
  f(Triangle, x = Sides, k = ?Count(1, 2), upper.tri = ?Flag, transpose = ?Flag),
  tolerance = 1e-12, scale = largest_result, signed_zero = FALSE
)
entry(
  "chol", f(x = Either(Definite, Triangle, Positive), pivot = ?FALSE),
  tolerance = 1e-10, scale = largest_result, signed_zero = FALSE
)
entry(
  "chol2inv", f(x = Either(Triangle, Positive), size = ?Count(1, 2)),
  tolerance = 1e-12, scale = largest_result, signed_zero = FALSE
)
entry("det", f(x = Square), tolerance = 1e-10)
entry(
  "determinant", f(x = Square, logarithm = ?Flag)$modulus[[1]], f(x = Square)$sign,
  tolerance = 1e-10
)
