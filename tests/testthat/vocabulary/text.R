Anything <- Either(Factor, Factor, Strings, "a", Vector, Matrix(of = Strings), ListOf(Number), NULL)

entry("character", f(length = ?Count))
entry(c("as.character", "is.factor", "levels", "nlevels"), f(x = Anything))
