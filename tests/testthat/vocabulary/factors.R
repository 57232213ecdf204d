Group <- Either(Counts, Factor, Logicals, Strings, Vector)

entry("as.factor", f(x = Group))
entry(
  "factor",
  f(x = Group), f(x = Counts, levels = Either(Given(1:k), Counts(k))),
  f(x = Strings, levels = Strings(k)),
  f(x = Counts(n + 9, 1, 2), levels = ?Given(2:1), labels = Either(Given(c("u", "t")), Strings(2)))
)
entry("table", f(Group, ?Group), f(a = Group, b = ?Group))
entry(
  "gl", f(n = Count(1, 4), k = Count(1, 4), length = ?Count(0, 20)),
  f(n = Given(k), k = Count(1, 4), labels = Either(Given(letters[1:k]), Strings(k)))
)
