Key <- Either(Numbers, Numbers, Counts, Factor, Matrix(n, 1), Vector)
Method <- Either("auto", "radix", "shell", "quick")

entry("sort", f(x = Key, decreasing = ?Flag, na.last = ?Flag, method = ?Method), f(x = Numbers))
entry("sort", f(x = Key, partial = Either(Count(1, 3), Count, Counts(2, 1, 3))))
entry("sort", f(x = Key, decreasing = ?Flag, index.return = TRUE))
entry("order", f(Key, ?Key, na.last = ?Flag, decreasing = ?Flag, method = ?Method))
entry("is.unsorted", f(x = Either(Given(sort(Numbers)), Key), na.rm = ?Flag, strictly = ?Flag))
entry("rank", f(
  x = Key, na.last = ?Either("keep", Flag),
  ties.method = ?Either("average", "first", "last", "min", "max", "random")
))
