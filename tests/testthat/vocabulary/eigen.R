Symmetric <- Given((function(x) x + t(x))(Matrix(m, m)))

entry(
  "eigen",
  f(x = Either(Symmetric, Matrix(m, m), Number), symmetric = ?Flag, only.values = ?Flag)$values,
  tolerance = 1e-12, scale = largest_result, signed_zero = FALSE
)
