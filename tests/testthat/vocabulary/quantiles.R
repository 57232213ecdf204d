Share <- Either(Probabilities, Probabilities, Probability, Matrix(of = Probabilities), Numbers)
Logarithm <- Either(Numbers(n, -9, 0), Number(-9, 0))
Centre <- Either(Number, Number, Numbers, Numbers(m))
Spread <- Either(Positive, Positive, Positives, Positives(m), Positive(1, 300))
Chance <- Either(Probability, Probabilities)
Trials <- Either(Count(5, 9), Counts, Count(5, 150))

entry(
  "qnorm", f(p = Share, mean = ?Centre, sd = ?Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, mean = ?Centre, sd = ?Spread, lower.tail = ?Flag, log.p = TRUE),
  tolerance = 1e-14, scale = largest_argument
)
entry(
  "qlnorm", f(p = Share, meanlog = ?Centre, sdlog = ?Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, meanlog = ?Centre, sdlog = ?Spread, lower.tail = ?Flag, log.p = TRUE),
  tolerance = 1e-12
)
entry(
  c("qcauchy", "qlogis"),
  f(p = Share, location = ?Centre, scale = ?Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, location = ?Centre, scale = ?Spread, lower.tail = ?Flag, log.p = TRUE),
  tolerance = 1e-14, scale = largest_argument
)
entry(
  "qunif", f(p = Share, min = ?Number(-4, 0), max = ?Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, min = ?Number(-4, 0), max = ?Spread, lower.tail = ?Flag, log.p = TRUE),
  tolerance = 1e-14, scale = largest_argument
)
entry(
  "qexp", f(p = Share, rate = ?Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, rate = ?Spread, lower.tail = ?Flag, log.p = TRUE), tolerance = 1e-12
)
entry(
  "qweibull", f(p = Share, shape = Spread, scale = ?Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, shape = Spread, scale = ?Spread, lower.tail = ?Flag, log.p = TRUE),
  tolerance = 1e-12
)
entry(
  "qgamma", f(p = Share, shape = Spread, rate = ?Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, shape = Spread, scale = Spread, lower.tail = ?Flag, log.p = TRUE),
  tolerance = 1e-12
)
entry(
  "qchisq", f(p = Share, df = Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, df = Spread, lower.tail = ?Flag, log.p = TRUE), tolerance = 1e-12
)
entry(
  "qt", f(p = Share, df = Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, df = Spread, lower.tail = ?Flag, log.p = TRUE), tolerance = 1e-12
)
# R subtracts 1 from a ratio that may be within 1e-6 of it.
entry(
  "qf", f(p = Share, df1 = Spread, df2 = Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, df1 = Spread, df2 = Spread, lower.tail = ?Flag, log.p = TRUE), tolerance = 3e-10
)
entry(
  "qbeta", f(p = Share, shape1 = Spread, shape2 = Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, shape1 = Spread, shape2 = Spread, lower.tail = ?Flag, log.p = TRUE),
  tolerance = 1e-12
)

# R's search may start and end at -0.
entry(
  "qbinom", f(p = Share, size = Trials, prob = Chance, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, size = Trials, prob = Chance, lower.tail = ?Flag, log.p = TRUE),
  signed_zero = FALSE
)
entry(
  "qpois", f(p = Share, lambda = Spread, lower.tail = ?Flag, log.p = ?FALSE),
  f(p = Logarithm, lambda = Spread, lower.tail = ?Flag, log.p = TRUE),
  signed_zero = FALSE
)
