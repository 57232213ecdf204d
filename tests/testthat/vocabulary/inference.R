Sample <- Either(Doubles(n + 3), Numbers(n + 3), Numbers, Matrix)
Side <- Either("two.sided", "less", "greater", "g")
Numeric <- function(test) {
  list(test$statistic, test$parameter, test$p.value, test$estimate, test$conf.int[1:2])
}
Ranked <- function(test) list(test$statistic, test$parameter, test$p.value, test$estimate)
Groups <- Frame(Sample, Either(Logicals(n + 3), Factor(n + 3), Strings(n + 3)))
Parts <- function(fit) {
  list(fit$coefficients, fit$residuals, fit$fitted.values, fit$rank, fit$df.residual)
}

entry(
  "t.test",
  (Numeric)(f(
    x = Sample, y = ?Either(Sample, NULL), alternative = ?Side, mu = ?Number, paired = ?Flag,
    var.equal = ?Flag, conf.level = ?Probability
  )),
  f(x = Sample, y = ?Sample)$stderr,
  (Numeric)(f(a ~ b, data = Groups, alternative = ?Side, mu = ?Number, var.equal = ?Flag)),
  tolerance = 1e-12, scale = unit_scale
)
entry(
  "cor.test",
  (Numeric)(f(
    x = Sample, y = Sample, alternative = ?Side, method = ?Either("pearson", "spearman"),
    conf.level = ?Probability
  )),
  (Ranked)(f(
    x = Doubles(n + 9), y = Given(runif(n + 9)), alternative = ?Side, method = "spearman",
    exact = ?Flag
  )),
  suppressWarnings(f(x = Numbers(n + 9), y = Numbers(n + 9), method = "spearman"))$p.value,
  tolerance = 1e-12, scale = unit_scale
)
entry(
  "lm.fit",
  (Parts)(
    f(x = Matrix(n + 5, k, Either(Doubles, Numbers)), y = Either(Doubles(n + 5), Numbers(n + 5)))
  ),
  tolerance = 1e-11, scale = largest_result, signed_zero = FALSE
)
entry(
  "p.adjust",
  f(
    p = Either(Probabilities, Numbers, Matrix(of = Probabilities)),
    method = ?Either("holm", "bonferroni", "hochberg", "BH", "fdr", "none", "BY")
  )
)
entry("ppoints", f(n = Either(Count(1, 15), Counts, Given(Count / 2)), a = ?Probability))
