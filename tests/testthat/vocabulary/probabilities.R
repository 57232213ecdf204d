Value <- Either(Numbers, Numbers, Number, Matrix)
Size <- Either(Positives, Positives, Positive, Value)
Share <- Either(Probabilities, Probabilities, Probability, Value)
Tally <- Either(Counts, Counts, Count, Value)
Centre <- Either(Number, Number, Numbers, Numbers(m))
Spread <- Either(Positive, Positive, Positives, Positives(m), Positive(1, 300))
Chance <- Either(Probability, Probabilities)
Trials <- Either(Count(5, 9), Counts, Count(5, 150))

# The logarithm of a probability that rounds to 1 is a zero of either sign in R, by its method.
entry(
  "pnorm", f(q = Value, mean = ?Centre, sd = ?Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "plnorm", f(q = Size, meanlog = ?Centre, sdlog = ?Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  c("pcauchy", "plogis"),
  f(q = Value, location = ?Centre, scale = ?Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "punif", f(q = Value, min = ?Number(-4, 0), max = ?Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pexp", f(q = Size, rate = ?Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pweibull", f(q = Size, shape = Spread, scale = ?Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pgamma", f(q = Size, shape = Spread, rate = ?Spread, lower.tail = ?Flag, log.p = ?Flag),
  f(q = Size, shape = Spread, scale = Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pchisq", f(q = Size, df = Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pt", f(q = Value, df = Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pf", f(q = Size, df1 = Spread, df2 = Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pbeta", f(q = Share, shape1 = Spread, shape2 = Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pbinom", f(q = Tally, size = Trials, prob = Chance, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "ppois", f(q = Tally, lambda = Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pgeom", f(q = Tally, prob = Chance, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "pnbinom", f(q = Tally, size = Spread, prob = Chance, lower.tail = ?Flag, log.p = ?Flag),
  f(q = Tally, size = Spread, mu = Spread, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
entry(
  "phyper", f(q = Tally, m = Trials, n = Trials, k = Count, lower.tail = ?Flag, log.p = ?Flag),
  tolerance = 1e-12, signed_zero = FALSE
)
