Words <- Either(Integers(n, -99, 99), Integer, Counts, Numbers, Matrix(of = Integers))
Places <- Either(Count(0, 33), Counts(n, 0, 33), Words)

entry(c("bitwAnd", "bitwOr", "bitwXor"), f(a = Words, b = Words))
entry("bitwNot", f(a = Words))
entry(c("bitwShiftL", "bitwShiftR"), f(a = Words, n = Places))
