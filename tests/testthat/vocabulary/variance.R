Sample <- Either(Doubles(n + 3), Numbers(n + 3), Doubles(n * 9), Matrix)
Side <- Either("two.sided", "less", "greater", "g")
Numeric <- function(test) list(test$statistic, test$parameter, test$p.value)
Estimates <- function(test) list(test$estimate, test$conf.int[1:2])
Columns <- function(table) list(table[[1]], table[[2]], table[[3]], table[[4]], table[[5]])
Values <- Tame(Doubles(n + 12))
Data <- Frame(Values, Values, Either(Values, Logicals(n + 12), Strings(n + 12)))
Formula <- Either(a ~ b, a ~ ., a ~ 0 + c + b, a ~ b * c, a ~ c + offset(b), a ~ 1)

entry(
  "anova", (Columns)(f(lm(Formula, Data))),
  tolerance = 1e-9, scale = unit_scale, signed_zero = FALSE
)
entry(
  "var.test", (Numeric)(f(x = Sample, y = Sample, ratio = ?Positive, alternative = ?Side)),
  (Estimates)(f(x = Sample, y = Sample, alternative = ?Side, conf.level = ?Probability)),
  tolerance = 1e-11, scale = unit_scale
)
entry("shapiro.test", f(x = Sample)$statistic, f(x = Sample)$p.value, tolerance = 1e-9)
