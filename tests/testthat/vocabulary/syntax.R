Condition <- Either(Flag, Number, Logicals)
End <- Either(Count(-4, 9), Given(Count(-20, 20) / 10), Flag)

entry(":", f(End, End))
entry("(", f(Either(Vector, invisible(Vector))))
entry(c("&&", "||"), f(Condition, Condition))
entry("if", if (Condition) Vector else Either(Vector, NULL), if (Condition) Number)
entry("for", local({
  last <- NULL
  for (v in Either(Vector, Matrix, Factor, ListOf(Number), NULL)) last <- v
  last
}))
entry(
  "switch",
  switch(Count(1, 3), Number, Number, Number),
  switch(Either("a", Strings(1), Factor(1), Count), a = , b = Number, c = Numbers, ?Number)
)
entry("::", base::rev(Vector), stats::setNames(Numbers, Strings))
entry("invisible", f(x = ?Vector))
entry("missing", (function(a = 1, b) c(missing(a), missing(b)))(a = ?Number, b = ?Vector))
entry("match.arg", (function(side = c("left", "lower", "right")) match.arg(side) == "left")(
  ?Either("right", "lo", "l", "up", NULL, Strings(1))
))
entry(c("stop", "warning"), if (Number > 3) f("it is ", Number) else Vector)
