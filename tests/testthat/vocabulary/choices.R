Arm <- Either(Numbers, Number, Numbers(m), Vector, Vector(1), Matrix)

entry("ifelse", f(test = Either(Logicals, Flag, Numbers, Matrix), yes = Arm, no = Arm))
entry(
  c("pmin", "pmax"),
  f(Either(Numbers, Number, Matrix), Either(Numbers, Number, Arm), ?Number, na.rm = ?Flag),
  f(Numbers, Number, na.rm = TRUE),
  f(Numbers, na.rm = ?Flag),
  signed_zero = FALSE, mixes_nan = TRUE
)
