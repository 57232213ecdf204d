Code <- Either(Numbers * 2L, sqrt(Numbers), invisible(Vector), Numbers[[Count]], Factor)

entry(c("force", "identity"), f(x = Code))
entry("local", f(expr = Code), f({
  a <- Numbers
  a[a > 0]
}))
entry("with", f(
  data = Either(Frame(Numbers, Numbers), list(a = Numbers, b = Number), ListOf(Number)),
  expr = Either(a < b, a, invisible(b), c(b, Number))
))
entry(
  "subset", f(x = Vector, subset = Logicals),
  f(x = Frame(Numbers, Numbers), subset = Either(a < b, a > Number, Flag))$b,
  sum(f(x = Frame(Numbers, Numbers), subset = ?(a < b), select = Either(b, -a, c("b", "a"))))
)
entry("stopifnot", f(Either(Numbers < 9, Flag, Logicals, NULL), "it is small" = ?(Number < 4)))
entry("tryCatch", f(expr = Code, error = ?function(e) 0, warning = ?function(w) Number))
entry("try", is.numeric(f(expr = Code, silent = TRUE)), f(expr = Vector, silent = ?Flag))
entry(c("suppressWarnings", "suppressMessages"), f(expr = Code))
