Use <- Either("complete.obs", "everything", "pairwise.complete.obs", "na.or.complete", "all.obs")
Method <- Either("pearson", "spearman", "kendall")
Sample <- Either(Numbers, Numbers, Matrix)

entry("sd", f(x = Sample, na.rm = ?Flag), tolerance = 1e-14)
entry("var", f(x = Numbers, na.rm = ?Flag), tolerance = 1e-14)
entry(
  "var", f(x = Matrix, na.rm = ?Flag), f(x = Sample, y = Sample, na.rm = ?Flag, use = ?Use),
  tolerance = 1e-14, scale = largest_square
)
entry(
  "cov",
  f(x = Sample, y = Sample, use = ?Use, method = ?Method),
  f(x = Matrix, y = ?NULL, use = ?Use, method = ?Method),
  tolerance = 1e-14, scale = largest_square
)
entry(
  "cor",
  f(x = Sample, y = Sample, use = ?Use, method = ?Method),
  f(x = Matrix, y = ?NULL, use = ?Use, method = ?Method),
  tolerance = 1e-14, scale = unit_scale
)
entry("cov2cor", f(V = Either(Given(crossprod(Matrix(m + 2, m))), Matrix(m, m, Positives))))
