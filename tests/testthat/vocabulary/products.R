Left <- Either(Matrix, Matrix, Numbers(m), Number, Matrix(of = Complexes))
Side <- Either(Numbers, Numbers, Number, Vector, Matrix)

entry(
  "%*%", f(Left, Either(Matrix(m, k), Numbers(m), Matrix(1, k))),
  tolerance = 1e-14, scale = largest_square, signed_zero = FALSE
)
entry(
  "crossprod", f(x = Left, y = ?Either(Matrix(n, k), Numbers, Numbers(m), NULL)),
  tolerance = 1e-14, scale = largest_square, signed_zero = FALSE
)
entry(
  "tcrossprod", f(x = Left, y = ?Either(Matrix(k, m), Numbers(m), NULL)),
  tolerance = 1e-14, scale = largest_square, signed_zero = FALSE
)
entry(
  "outer",
  f(X = Side, Y = Numbers(m), FUN = ?Either("*", "-", `*`, "==", pmax, function(a, b) b)),
  f(X = Numbers, Y = Side, FUN = function(a, b, limit) a - b > limit, limit = Number),
  mixes_nan = TRUE, signed_zero = FALSE
)
entry("%o%", f(Side, Numbers(m)), mixes_nan = TRUE, signed_zero = FALSE)
entry(
  c("kronecker", "%x%"), f(Left, Either(Matrix(k, k), Numbers(k))),
  mixes_nan = TRUE, signed_zero = FALSE
)
