Anything <- Either(
  Numbers, Matrix, Matrix, Array, Vector, Factor, Frame(Numbers, Strings), ListOf(Number), NULL
)
Cells <- Either(Matrix, Matrix, Array, Matrix(of = Vector), Numbers, Frame(Numbers, Numbers))
Labels <- Either(Strings, Strings, NULL, Factor, Counts)

entry(c("length", "nrow", "ncol", "NROW", "NCOL", "dim", "names"), f(x = Anything))
entry(c("rownames", "colnames", "dimnames"), f(x = Cells))
entry("unname", f(obj = Anything))
entry("drop", f(x = Either(Matrix(n, 1), Matrix(1, m), Matrix(of = Vector), Anything)))
entry(
  "dim<-",
  f(x = Vector(n * m), value = Either(Given(c(n, m)), c(Given(m), Given(n)), Given(c(n, 1, m)))),
  f(x = Anything, value = Either(NULL, Counts(2), Given(c(m, n) + 0)))
)
entry("names<-", f(x = Either(Vector, Anything), value = Labels))
entry("setNames", f(object = Either(Vector, Anything), nm = Labels), f(nm = Labels))
entry("rownames<-", f(x = Cells, value = Labels))
entry("colnames<-", f(x = Cells, value = Either(Strings(m), NULL, Factor(m))))
entry(
  "dimnames<-",
  f(x = Cells, value = Either(list(Labels, Either(Strings(m), NULL)), NULL, list(Strings))),
  f(x = Array, value = list(Strings(k), Either(NULL, Strings(m)), Labels))
)
