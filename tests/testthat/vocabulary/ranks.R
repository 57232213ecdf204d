Sample <- Either(Doubles(n + 3), Numbers(n + 3), Numbers, Matrix)
Untied <- Either(Given(rnorm(n + 3)), Given(rexp(m * 9)), Sample)
Side <- Either("two.sided", "less", "greater", "g")
Numeric <- function(test) list(test$statistic, test$parameter, test$p.value)
Distance <- function(test) list(test$statistic, test$p.value)
Groups <- Frame(Sample, Either(Logicals(n + 3), Factor(n + 3), Strings(n + 3)))
Group <- Either(Counts(n + 3, 1, 3), Factor(n + 3), Strings(n + 3), Logicals(n + 3))

entry(
  "wilcox.test",
  f(
    x = Sample, y = ?Either(Sample, NULL), alternative = ?Side, mu = ?Number, paired = ?Flag,
    exact = ?Flag, correct = ?Flag
  )$p.value,
  f(a ~ b, data = Groups, alternative = ?Side, mu = ?Number, exact = ?Flag)$statistic,
  suppressWarnings(f(x = Counts(n + 3), y = ?Counts(n + 3), alternative = ?Side))$p.value,
  tolerance = 1e-12
)
entry(
  "kruskal.test", (Numeric)(f(x = Numbers(n + 3), g = Group)),
  (Numeric)(f(a ~ b, data = Frame(Numbers(n + 3), Group))),
  tolerance = 1e-11, scale = unit_scale
)
entry(
  "ks.test", (Distance)(f(x = Untied, y = Untied)),
  (Distance)(f(x = Untied, y = Either("pnorm", pcauchy), ?Number)),
  tolerance = 1e-12, scale = unit_scale
)
