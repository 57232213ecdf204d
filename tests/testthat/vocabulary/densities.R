Value <- Either(Numbers, Numbers, Number, Matrix)
Size <- Either(Positives, Positives, Positive, Value)
Share <- Either(Probabilities, Probabilities, Probability, Value)
Tally <- Either(Counts, Counts, Count, Value)
Centre <- Either(Number, Number, Numbers, Numbers(m))
Spread <- Either(Positive, Positive, Positives, Positives(m), Positive(1, 300))
Chance <- Either(Probability, Probabilities)
Weights <- Either(Probabilities, Counts)
Trials <- Either(Count(5, 9), Counts, Count(5, 150))

entry("dnorm", f(x = Value, mean = ?Centre, sd = ?Spread, log = ?FALSE), tolerance = 1e-12)
entry("dlnorm", f(x = Size, meanlog = ?Centre, sdlog = ?Spread, log = ?FALSE), tolerance = 1e-12)
entry(
  c("dcauchy", "dlogis"), f(x = Value, location = ?Centre, scale = ?Spread, log = ?FALSE),
  tolerance = 1e-12
)
entry("dunif", f(x = Value, min = ?Number(-4, 0), max = ?Spread, log = ?FALSE), tolerance = 1e-12)
entry("dexp", f(x = Size, rate = ?Spread, log = ?FALSE), tolerance = 1e-12)
entry("dweibull", f(x = Size, shape = Spread, scale = ?Spread, log = ?FALSE), tolerance = 1e-12)
entry(
  "dgamma", f(x = Size, shape = Spread, rate = ?Spread, log = ?FALSE),
  f(x = Size, shape = Spread, scale = Spread, log = ?FALSE), tolerance = 1e-12
)
entry("dchisq", f(x = Size, df = Spread, log = ?FALSE), tolerance = 1e-12)
entry("dt", f(x = Value, df = Spread, log = ?FALSE), tolerance = 1e-12)
entry("df", f(x = Size, df1 = Spread, df2 = Spread, log = ?FALSE), tolerance = 2e-11)
entry("dbeta", f(x = Share, shape1 = Spread, shape2 = Spread, log = ?FALSE), tolerance = 1e-12)
entry("dbinom", f(x = Tally, size = Trials, prob = Chance, log = ?FALSE), tolerance = 1e-12)
entry("dpois", f(x = Tally, lambda = Spread, log = ?FALSE), tolerance = 1e-12)
entry("dgeom", f(x = Tally, prob = Chance, log = ?FALSE), tolerance = 1e-12)
entry(
  "dnbinom", f(x = Tally, size = Spread, prob = Chance, log = ?FALSE),
  f(x = Tally, size = Spread, mu = Spread, log = ?FALSE), tolerance = 1e-12
)
entry("dhyper", f(x = Tally, m = Trials, n = Trials, k = Count, log = ?FALSE), tolerance = 1e-12)
entry(
  "dmultinom",
  f(x = Counts, size = ?Either(NULL, Count), prob = Weights, log = ?FALSE),
  tolerance = 1e-12
)

# A logarithm passes through zero, whose sign in R depends on its method.
entry(
  "dnorm", f(x = Value, mean = ?Centre, sd = ?Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dlnorm", f(x = Size, meanlog = ?Centre, sdlog = ?Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  c("dcauchy", "dlogis"),
  f(x = Value, location = ?Centre, scale = ?Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dunif", f(x = Value, min = ?Number(-4, 0), max = ?Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dexp", f(x = Size, rate = ?Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dweibull", f(x = Size, shape = Spread, scale = ?Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dgamma", f(x = Size, shape = Spread, rate = ?Spread, log = Either(TRUE, Flag)),
  f(x = Size, shape = Spread, scale = Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dchisq", f(x = Size, df = Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dt", f(x = Value, df = Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "df", f(x = Size, df1 = Spread, df2 = Spread, log = Either(TRUE, Flag)),
  tolerance = 2e-11, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dbeta", f(x = Share, shape1 = Spread, shape2 = Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dbinom", f(x = Tally, size = Trials, prob = Chance, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dpois", f(x = Tally, lambda = Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dgeom", f(x = Tally, prob = Chance, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dnbinom", f(x = Tally, size = Spread, prob = Chance, log = Either(TRUE, Flag)),
  f(x = Tally, size = Spread, mu = Spread, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dhyper", f(x = Tally, m = Trials, n = Trials, k = Count, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "dmultinom",
  f(x = Counts, size = ?Either(NULL, Count), prob = Weights, log = Either(TRUE, Flag)),
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
