Terms <- Either(Numbers, Numbers, Number, Matrix, Vector)

entry("cumsum", f(x = Terms), tolerance = 1e-15, scale = largest_argument)
entry("cumprod", f(x = Terms), tolerance = 1e-14)
entry(c("cummax", "cummin"), f(x = Terms), signed_zero = FALSE, mixes_nan = TRUE)
