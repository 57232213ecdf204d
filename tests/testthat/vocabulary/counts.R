Side <- Either("two.sided", "less", "greater", "g")
Numeric <- function(test) list(test$statistic, test$parameter, test$p.value, test$estimate)
Interval <- function(test) test$conf.int[1:2]

entry(
  "chisq.test",
  f(x = Either(Matrix(k, 2, Counts(n, 9, 30)), Counts(n, 5, 30)), correct = ?Flag)$p.value,
  suppressWarnings(f(x = Matrix(k, 2, Counts), correct = ?Flag))$p.value,
  f(x = Counts(2, 9, 30), p = Given(c(0.4, 0.6)))$parameter,
  f(x = Logicals(60), y = Either(Logicals(60), Factor(60), Strings(60)))$statistic,
  tolerance = 1e-12, scale = unit_scale
)
entry(
  "prop.test",
  (Numeric)(f(
    x = Count(10, 30), n = Count(40, 60), p = ?Probability(0.2, 0.8), alternative = ?Side,
    correct = ?Flag
  )),
  (Numeric)(f(x = Counts(k, 10, 30), n = Counts(k, 40, 60), alternative = ?Side, correct = ?Flag)),
  f(x = Matrix(k, 2, Counts(n, 9, 30)), correct = ?Flag)$p.value,
  (Interval)(f(
    x = Count(0, 40), n = Count(40, 44), alternative = ?Side, conf.level = ?Probability,
    correct = ?Flag
  )),
  (Interval)(f(
    x = Counts(2, 10, 30), n = Counts(2, 40, 60), alternative = ?Side, conf.level = ?Probability,
    correct = ?Flag
  )),
  tolerance = 1e-12, scale = unit_scale
)
entry(
  "binom.test",
  (Numeric)(f(x = Count(0, 9), n = Count(9, 40), p = ?Probability, alternative = ?Side)),
  (Interval)(f(x = Count(0, 9), n = Count(9, 12), alternative = ?Side, conf.level = ?Probability)),
  tolerance = 1e-12, scale = unit_scale
)
entry(
  "fisher.test",
  f(x = Matrix(2, 2, Either(Counts, Counts(n, 0, 300))), alternative = ?Side)$p.value,
  f(x = Logicals(30), y = Logicals(30), alternative = ?Side)$p.value,
  tolerance = 1e-11
)
