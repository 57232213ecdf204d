List <- Either(
  ListOf(Numbers(m)), ListOf(Number), ListOf(Counts(sample(0:3, 1)), 20), ListOf(Number, 20),
  ListOf(Matrix(m, k)), ListOf(Strings(m)), list(Numbers, a = Vector(1), NULL),
  lapply(Numbers, function(v) c(v, 1)), Frame(Numbers, Numbers)
)
Joiner <- Either(cbind, rbind, c, sum, "max", pmin)

entry("as.list", f(x = Either(Numbers, Vector, Matrix, Factor, NULL, List)))
entry("lengths", f(x = List, use.names = ?Flag))
entry("unlist", f(x = Either(List, List, Vector), recursive = ?Flag, use.names = ?Flag))
entry("simplify2array", f(x = List, higher = ?Flag))
entry(
  "do.call", f(what = Joiner, args = List, quote = ?Flag),
  f(what = Either(rep, function(x, times) x > times), args = list(times = Count, Numbers)),
  tolerance = 1e-14, scale = largest_argument, signed_zero = FALSE
)
entry("[", List[Either(Counts(k, 1, 2), -Count(1, 2), Logicals(2), Strings(k))])
entry("[[", List[[Either(Count(1, 2), "a", Strings(1), Counts(2, 1, 2))]])
entry("$", Either(list(a = Vector, b = 1), List)$a, list(all = Number, bee = Numbers)$b)
entry("[[<-", local({
  x <- List
  x[[Either(Count(1, 3), "a")]] <- Either(Numbers(m), Number, NULL)
  x
}))
entry("$<-", local({
  x <- Either(list(a = Number, b = Numbers), List, NULL)
  x$a <- Either(Numbers, Vector(1), NULL)
  x
}))
