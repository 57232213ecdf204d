Sample <- Either(Numbers, Numbers, Numbers, Matrix, Number)
Type <- Either(7, Count(1, 9))

entry("median", f(x = Sample, na.rm = ?Flag), signed_zero = FALSE)
entry(
  "mad", f(x = Sample, center = ?Number, constant = ?Number, na.rm = ?Flag),
  signed_zero = FALSE, mixes_nan = TRUE
)
entry(
  "quantile",
  f(
    x = Sample, probs = ?Either(Probabilities(m), Probability, Probabilities(12)), na.rm = ?Flag,
    names = ?Flag, type = ?Type
  ),
  tolerance = 1e-14, scale = largest_argument, signed_zero = FALSE
)
entry(
  "IQR", f(x = Sample, na.rm = ?Flag, type = ?Type),
  tolerance = 1e-14, scale = largest_argument, signed_zero = FALSE
)
entry("fivenum", f(x = Sample))
entry("ecdf", f(x = Sample)(Either(Numbers(m), Number, Matrix)), tolerance = 2e-16)
