# The cases of first-calls.R: functions of published packages, unchanged, each with a function that
# makes arguments on which plain R takes about half a second.

case(boot::boot, function() {
  d <- cbind(rnorm(200), rnorm(200))
  statistic <- function(d, i) cor(d[i, 1], d[i, 2])
  list(d, statistic, R = 8000)
})

case(boot::envelope, function() {
  curves <- t(replicate(10000, cumsum(rnorm(50))))
  list(mat = curves)
})

case(stats::medpolish, function() {
  x <- outer(rnorm(3500), rnorm(12), "+") + rnorm(42000)
  list(x, trace.iter = FALSE)
})

case(stats::cor, function() {
  x <- matrix(rnorm(100 * 130), 100)
  x[sample(length(x), 400)] <- NA
  list(x, method = "spearman", use = "pairwise.complete.obs")
})

case(stats::mantelhaen.test, function() {
  counts <- array(rpois(3 * 3 * 5000, 8) + 1, c(3, 3, 5000))
  list(counts)
})

case(pracma::sample_entropy, function() {
  x <- sin(1:450 / 5) + rnorm(450, sd = 0.3)
  list(x)
})

case(pracma::movavg, function() {
  x <- cumsum(rnorm(120000))
  list(x, 50, "s")
})

case(pracma::inpolygon, function() {
  x <- runif(20000, -1, 1)
  y <- runif(20000, -1, 1)
  angle <- 2 * pi * (1:300) / 300
  radius <- 0.7 + 0.2 * sin(7 * angle)
  list(x, y, radius * cos(angle), radius * sin(angle))
})

case(pracma::lu, function() {
  a <- matrix(rnorm(350^2), 350) + diag(100, 350)
  list(a)
})

case(pracma::eigjacobi, function() {
  a <- crossprod(matrix(rnorm(200 * 60), 200))
  list(a)
})

case(pracma::nelder_mead, function() {
  valley <- function(x) sum(100 * (x[-1] - x[-length(x)]^2)^2 + (1 - x[-length(x)])^2)
  list(valley, rep(0, 24), maxfeval = 50000)
})

case(e1071::hamming.distance, function() {
  x <- matrix(rbinom(500 * 100, 1, 0.3), 500)
  list(x)
})

case(numDeriv::hessian, function() {
  x <- matrix(rnorm(2000 * 30), 2000)
  y <- rbinom(2000, 1, 0.5)
  deviance <- function(b) {
    eta <- x %*% b
    -2 * sum(y * eta - log(1 + exp(eta)))
  }
  list(deviance, rep(0.1, 30))
})

case(dfoptim::nmk, function() {
  valley <- function(x) sum(100 * (x[-1] - x[-length(x)]^2)^2 + (1 - x[-length(x)])^2)
  list(rep(0, 12), valley, control = list(maxfeval = 20000))
})

case(caTools::LogitBoost, function() {
  x <- matrix(rnorm(3000 * 40), 3000)
  y <- as.integer(x[, 1] + x[, 2]^2 + rnorm(3000) > 1)
  list(x, y, nIter = 150)
})

case(statmod::sage.test, function() {
  level <- rexp(25000, 1 / 100)
  x <- rpois(25000, level)
  y <- rpois(25000, 1.2 * level)
  list(x, y)
})

case(vegan::specaccum, function() {
  sites <- matrix(rnbinom(50 * 200, size = 0.2, mu = 0.5), 50)
  list(sites, "random", permutations = 700)
})

case(zoo::rollapply, function() {
  x <- cumsum(rnorm(30000))
  list(x, 30, sd)
})

case(geosphere::distm, function() {
  places <- cbind(runif(1500, -180, 180), runif(1500, -60, 60))
  list(places, fun = geosphere::distHaversine)
})

case(bootstrap::jackknife, function() {
  x <- rexp(5000)
  variation <- function(x) sd(x) / mean(x)
  list(x, variation)
})

case(bootstrap::boott, function() {
  x <- rexp(50)
  list(x, mean, nbootsd = 50, nboott = 700)
})

case(LearnBayes::rwmetrop, function() {
  y <- rnorm(100, 1, 2)
  posterior <- function(theta, y) sum(dnorm(y, theta[1], exp(theta[2]), log = TRUE))
  list(posterior, list(var = diag(2), scale = 0.15), c(0, 0), 15000, y)
})

case(LearnBayes::bayes.probit, function() {
  x <- cbind(1, rnorm(300), rnorm(300))
  y <- rbinom(300, 1, pnorm(x %*% c(0.2, 1, -0.5)))
  list(y, x, 1500)
})

case(LearnBayes::impsampling, function() {
  trials <- sample(200:2000, 20)
  d <- cbind(rbinom(20, trials, rbeta(20, 2, 200)), trials)
  proposal <- list(m = c(-4.6, 5.5), var = diag(c(0.05, 0.4)), df = 4)
  list(LearnBayes::betabinexch, proposal, function(x) x[2], 30000, d)
})

case(HMM::viterbi, function() {
  stochastic <- function(n, m) prop.table(matrix(runif(n * m), n), 1)
  model <- HMM::initHMM(LETTERS[1:4], letters[1:6], NULL, stochastic(4, 4), stochastic(4, 6))
  seen <- sample(letters[1:6], 8000, replace = TRUE)
  list(model, seen)
})

case(NMOF::DEopt, function() {
  bumpy <- function(x) sum(x^2 - 10 * cos(2 * pi * x) + 10)
  settings <- list(min = rep(-5, 10), max = rep(5, 10), nP = 100, nG = 700, printDetail = FALSE)
  list(bumpy, settings)
})

case(NMOF::vanillaOptionAmerican, function() {
  list(100, 105, 1, 0.03, 0, 0.04, type = "put", M = 6000)
})

case(signal::levinson, function() {
  autocovariances <- outer(0:20, runif(350, 0.2, 0.9), function(lag, rho) rho^lag * cos(lag / 3))
  list(autocovariances, 20)
})

case(CircStats::rvm, function() list(40000, 1, 3))

case(mblm::mblm, function() {
  d <- data.frame(x = runif(350))
  d$y <- 2 * d$x + rt(350, 2)
  list(y ~ x, d)
})

case(pso::psoptim, function() {
  bumpy <- function(x) sum(x^2 - 10 * cos(2 * pi * x) + 10)
  list(rep(NA, 10), bumpy, lower = -5, upper = 5)
})

case(ape::mantel.test, function() {
  places <- matrix(runif(60 * 2), 60)
  traits <- places + rnorm(120)
  list(as.matrix(dist(places)), as.matrix(dist(traits)), nperm = 4999)
})

# Its gradients are finite differences, which magnify the last bits of exp().
case(rhmc::hmc, tolerance = 1e-4, function() {
  x <- cbind(1, matrix(rnorm(100 * 3), 100))
  y <- rbinom(100, 1, plogis(x %*% c(0.2, 1, -0.5, 0)))
  energy <- function(b) {
    eta <- x %*% b
    sum(log1p(exp(eta)) - y * eta) + sum(b^2) / 50
  }
  list(energy, rep(0, 4), numit = 1000, L = 10, eps = 0.05, mass = rep(1, 4))
})

case(mixtools::mvnormalmixEM, function() {
  x <- matrix(rnorm(100 * 2), 100) + 3 * sample(0:1, 100, replace = TRUE)
  list(x, k = 2)
})

case(strucchange::Fstats, function() {
  d <- data.frame(x = rnorm(1500), z = rnorm(1500))
  d$y <- d$x + d$z * (1:1500 > 900) + rnorm(1500)
  list(y ~ x + z, data = d)
})

case(SimilarityMeasures::DTW, function() {
  track <- function(n) cbind(cumsum(rnorm(n)), cumsum(rnorm(n)))
  list(track(400), track(400))
})

case(DEoptimR::JDEoptim, function() {
  griewank <- function(x) 1 + sum(x^2) / 4000 - prod(cos(x / sqrt(seq_along(x))))
  list(rep(-600, 4), rep(600, 4), griewank, tol = 1e-7)
})

case(DTMCPack::DTMC, function() {
  transitions <- prop.table(matrix(runif(8 * 8), 8), 1)
  list(transitions, rep(1 / 8, 8), 20000, trace = FALSE)
})

case(ncf::correlog, function() {
  x <- runif(120, 0, 20)
  y <- runif(120, 0, 20)
  z <- sin(x / 3) + cos(y / 3) + rnorm(120)
  list(x, y, z, increment = 2, resamp = 99, quiet = TRUE)
})

case(logcondens::activeSetLogCon, function() {
  x <- rgamma(15000, 3)
  list(x)
})

case(survivalROC::survivalROC, function() {
  marker <- rnorm(420)
  event <- rexp(420, exp(marker))
  censoring <- rexp(420, 0.3)
  died <- as.numeric(event <= censoring)
  list(pmin(event, censoring), died, marker, predict.time = 1, method = "KM")
})
