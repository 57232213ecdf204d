# Roots and minima of a function of one number, by the methods of Brent (1973), which are R's.
# The same steps are taken, since an answer is only as close to the true one as `tol` asks.

uniroot <- function(f, interval, ..., lower = min(interval), upper = max(interval),
                    f.lower = f(lower, ...), f.upper = f(upper, ...), extendInt = "no",
                    check.conv = FALSE, tol = 0.0001220703125, maxiter = 1000, trace = 0) {
  .evaluates(interval, lower)
  .assume(missing(interval) || length(interval) == 2L, "an interval does not have two ends")
  .assume(is.numeric(lower) & is.numeric(upper) & lower < upper, "an interval is empty")
  f <- .function(f)
  last <- .point(lower, f.lower)
  best <- .point(upper, f.upper)
  .assume(extendInt == "no" | extendInt == "yes", "an interval is extended one way")
  .flag(check.conv)
  .assume(tol > 0 && tol < Inf && .effectless(trace) == 0, "`uniroot()` is given an option")
  .assume(maxiter >= 1 && maxiter < 2147483648, "`maxiter` is not a count")
  .assume(sign(last$y) * sign(best$y) < 0, "the ends of an interval do not differ in sign")
  opposite <- last
  steps <- 0L
  repeat {
    stride <- abs(best$x - last$x)
    if (abs(opposite$y) < abs(best$y)) {
      last <- best
      best <- opposite
      opposite <- last
    }
    least <- 4.440892098500626e-16 * abs(best$x) + .scalar(tol) / 2
    if (abs(opposite$x - best$x) / 2 <= least || best$y == 0) break
    x <- best$x + .at_least(.step_to_root(last, best, opposite, stride, least), least)
    last <- best
    best <- .point(x, f(x, ...))
    if (sign(best$y) == sign(opposite$y)) opposite <- last
    steps <- steps + 1L
    .assume(steps < maxiter, "`uniroot()` runs out of iterations")
  }
  list(
    root = best$x, f.root = f(best$x, ...), iter = steps, init.it = NA_integer_,
    estim.prec = abs(opposite$x - best$x)
  )
}

.point <- function(x, y) {
  .assume(is.numeric(y) && is.finite(y) && is.finite(x), "a value to solve for is not finite")
  list(x = as.double(.scalar(x)), y = as.double(.scalar(y)))
}

.at_least <- function(step, least) if (abs(step) >= least) step else if (step > 0) least else -least

# By a secant or an inverse parabola, if that stays in the bracket and halves the last `stride`.
.step_to_root <- function(last, best, opposite, stride, least) {
  width <- opposite$x - best$x
  u <- best$y / last$y
  v <- best$y / opposite$y
  w <- last$y / opposite$y
  is_secant <- last$x == opposite$x
  rise <- if (is_secant) width * u else u * (width * w * (w - v) - (best$x - last$x) * (v - 1))
  run <- (if (is_secant) 1 - u else (w - 1) * (v - 1) * (u - 1)) * (if (rise > 0) -1 else 1)
  is_safe <- stride >= least && abs(last$y) > abs(best$y) &&
    abs(rise) < 0.75 * width * run - abs(least * run) / 2 && abs(rise) < abs(stride * run / 2)
  if (is_safe) abs(rise) / run else width / 2
}

optimize <- optimise <- function(f, interval, ..., lower = min(interval), upper = max(interval),
                                 maximum = FALSE, tol = 0.0001220703125) {
  .evaluates(maximum, lower)
  bracket <- .point(lower, upper)
  .assume(lower < upper && tol > 0 && tol < Inf, "an interval or a tolerance is empty")
  .assume(bracket$y - bracket$x < 1e50, "an interval is so wide that a parabola may overflow")
  f <- .function(f)
  at <- function(x) .point(x, if (maximum) -f(x, ...) else f(x, ...))
  x <- .minimum(at, bracket$x, bracket$y, .scalar(tol))
  if (maximum) {
    list(maximum = x, objective = f(x, ...))
  } else {
    list(minimum = x, objective = f(x, ...))
  }
}

# A parabola through the three best points gives the step, or else a golden section does.
.minimum <- function(at, low, high, tol) {
  golden <- (3 - sqrt(5)) / 2
  best <- at(low + golden * (high - low))
  points <- list(best = best, second = best, third = best)
  step <- earlier <- 0
  for (attempt in 1:1000) {
    .assume(attempt < 1000L, "`optimize()` is slow to converge")
    best <- points$best
    inward <- if (best$x < (low + high) / 2) 1 else -1
    least <- 1.4901161193847656e-08 * abs(best$x) + tol / 3
    if (abs(best$x - (low + high) / 2) <= 2 * least - (high - low) / 2) break
    jump <- .step_to_vertex(best, points$second, points$third)
    x <- best$x + jump
    if (isTRUE(abs(earlier) > least & abs(jump) < abs(earlier) / 2 & x > low & x < high)) {
      earlier <- step
      step <- if (min(x - low, high - x) >= 2 * least) jump else inward * least
    } else {
      earlier <- (if (inward > 0) high else low) - best$x
      step <- golden * earlier
    }
    new <- at(best$x + .at_least(step, least))
    worse <- if (new$y <= best$y) best$x else new$x
    if ((new$y <= best$y) == (new$x < best$x)) high <- worse else low <- worse
    points <- .best_three(new, best, points$second, points$third)
  }
  points$best$x
}

.best_three <- function(new, best, second, third) {
  if (new$y <= best$y) {
    list(best = new, second = best, third = second)
  } else if (new$y <= second$y || second$x == best$x) {
    list(best = best, second = new, third = second)
  } else {
    is_better <- new$y <= third$y | third$x == best$x | third$x == second$x
    list(best = best, second = second, third = if (is_better) new else third)
  }
}

.step_to_vertex <- function(best, second, third) {
  u <- (best$x - second$x) * (best$y - third$y)
  v <- (best$x - third$x) * (best$y - second$y)
  ((best$x - third$x) * v - (best$x - second$x) * u) / (2 * (u - v))
}
