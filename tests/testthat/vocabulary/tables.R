Table <- Either(Frame(Numbers, Numbers), Frame(Numbers, Numbers, Strings, Factor), Frame(Numbers))
Rows <- Either(Count(1, 2), Counts(k, 1, 2), Counts(k), -Count, Logicals)
Column <- Either(Count(1, 2), "a", "b", Count, Strings(1))
Columns <- Either(c("b", "a"), Counts(2, 1, 2), -1, Logicals(2))
Value <- Either(Number, Number, Numbers, Numbers(k), Vector(1))

entry("is.data.frame", f(x = Either(Table, Vector, Matrix, ListOf(Number), NULL)))
entry(
  "[",
  Table[Rows, Column], Table[, Column], Table[Rows, ]$a, nrow(Table[Rows, ]),
  unlist(Table[Rows, Columns], use.names = FALSE), max(Table[Columns]),
  Table[Rows, Column, drop = Flag], Table[Rows, ],
  signed_zero = FALSE
)
entry("[[", Table[[Column]], Table[[Rows, Column]])
entry("$", Table$b)
entry("[<-", local({
  x <- Table
  Either(x[Rows, Column] <- Value, x[, Column] <- Value, x[Rows, ] <- Numbers(2))
  x
}))
entry("[[<-", local({
  x <- Table
  Either(x[[Column]] <- Value, x[[Rows, Column]] <- Value)
  x
}))
entry("$<-", local({
  x <- Table
  Either(x$a <- Value, x$new <- Value, x$b[Rows] <- Value)
  x
}))
