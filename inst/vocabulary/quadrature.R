# Integrals. The method is R's: Piessens and de Doncker's, from QUADPACK (1983). The same intervals
# are halved, since the answer depends on them. Whatever it would report is left to R.

integrate <- function(f, lower, upper, ..., subdivisions = 100L, rel.tol = 0.0001220703125,
                      abs.tol = rel.tol, stop.on.error = TRUE) {
  .evaluates(f, subdivisions, abs.tol)
  f <- .function(f)
  .assume(.size(subdivisions) > 1L, "an integral is allowed one interval")
  if (!missing(abs.tol) && abs.tol == 0) force(rel.tol)
  from <- .scalar(lower)
  to <- .scalar(upper)
  is_bounded <- from > -Inf && to < Inf
  .assume(from < to | abs(from) < Inf & abs(to) < Inf, "an infinite range runs backward")
  .assume(rel.tol > 1e-13 & abs.tol >= 0, "a tolerance is too small")
  heights <- function(x) {
    y <- f(x, ...)
    .assume(is.numeric(y) && length(y) == length(x), "an integrand is not a number at each point")
    as.double(y)
  }
  points <- .kronrod_points(is_bounded)
  rule <- function(a, b) {
    x <- (a + b) / 2 + (b - a) / 2 * points$nodes
    .rule_estimate(.folded_heights(heights, x, from, to, is_bounded), points, (b - a) / 2)
  }
  allowance <- function(area) max(abs.tol, rel.tol * abs(area))
  start <- if (is_bounded) as.double(from) else 0
  end <- if (is_bounded) as.double(to) else 1
  .adaptive_integral(rule, start, end, allowance, min(.size(subdivisions), 50L))
}

# (1 - t) / t takes (0, 1] to the half line, and the whole line is two of those.
.folded_heights <- function(heights, t, from, to, is_bounded) {
  start <- if (from > -Inf) from else if (to < Inf) to else 0
  y <- double(length(t))
  for (side in seq_len(if (from == -Inf && to == Inf) 2L else 1L)) {
    direction <- if (to == Inf && side == 1L) 1 else -1
    y <- y + heights(if (is_bounded) t else start + direction * (1 - t) / t)
  }
  if (is_bounded) y else y / t / t
}

# The rules of 21 and of 15 points, with the weights of the Gauss rule within each.
.kronrod_points <- function(is_bounded) {
  if (is_bounded) {
    .symmetric_rule(c(
      0, 0.973906528517171720, 0.865063366688984511, 0.679409568299024406, 0.433395394129247191,
      0.148874338981631211, 0.995657163025808081, 0.930157491355708226, 0.780817726586416897,
      0.562757134668604683, 0.294392862701460198
    ), c(
      0.149445554002916906, 0.032558162307964727, 0.075039674810919953, 0.109387158802297642,
      0.134709217311473326, 0.147739104901338491, 0.011694638867371874, 0.054755896574351996,
      0.093125454583697606, 0.123491976262065851, 0.142775938577060081
    ), c(
      0, 0.066671344308688138, 0.149451349150580593, 0.219086362515982044, 0.269266719309996355,
      0.295524224714752870, 0, 0, 0, 0, 0
    ))
  } else {
    .symmetric_rule(c(
      0, 0.991455371120812639, 0.949107912342758525, 0.864864423359769073, 0.741531185599394440,
      0.586087235467691130, 0.405845151377397167, 0.207784955007898468
    ), c(
      0.209482141084727828, 0.022935322010529225, 0.063092092629978553, 0.104790010322250184,
      0.140653259715525919, 0.169004726639267903, 0.190350578064785410, 0.204432940075298892
    ), c(
      0.417959183673469388, 0, 0.129484966168869693, 0, 0.279705391489276668, 0,
      0.381830050505118945, 0
    ))
  }
}

.symmetric_rule <- function(nodes, weights, gauss) {
  k <- seq_len(2L * length(nodes) - 1L)
  at <- k %/% 2L + 1L
  list(nodes = nodes[at] * (2L * (k %% 2L) - 1L), weights = weights[at], gauss = gauss[at])
}

# The gap between the two rules overstates the error of the finer, so it is scaled down.
.rule_estimate <- function(y, points, radius) {
  total <- sum(points$weights * y)
  size <- sum(points$weights * abs(y)) * abs(radius)
  spread <- sum(points$weights * abs(y - total / 2)) * abs(radius)
  error <- abs((total - sum(points$gauss * y)) * radius)
  .assume(size < 1e300, "an integrand is not finite")
  ratio <- if (spread > 0) .pmin(200 * error / spread, 1) else 0
  error <- .pmax(spread * ratio * sqrt(ratio), 1.1102230246251565e-14 * size)
  list(area = total * radius, error = error, is_wild = ratio == 1)
}

# Halves the interval with the largest error. When that is among the narrowest, the wider ones are
# settled first, and the areas at each such depth are extrapolated to their limit.
.adaptive_integral <- function(rule, from, to, allowance, most) {
  starts <- ends <- areas <- errors <- double(most)
  limit <- list(table = double(52L), size = 0L, recent = rep(Inf, 3L), area = 0, error = Inf)
  ends[[1L]] <- to
  starts[[1L]] <- from
  narrow <- 0.375 * abs(to - from)
  count <- worst <- 1L
  setbacks <- 0L
  is_settling <- FALSE
  repeat {
    before <- errors[[worst]]
    for (half in seq_len(min(count, 2L))) {
      k <- if (half == 1L) worst else count
      piece <- rule(starts[[k]], ends[[k]])
      areas[[k]] <- piece$area
      errors[[k]] <- piece$error
    }
    area <- if (count == 1L) piece$area else sum(areas)
    is_done <- sum(errors) <= allowance(area) & (count > 1L | !piece$is_wild)
    if (is_done) break
    setbacks <- setbacks + (count > 1L & errors[[worst]] + errors[[count]] >= 0.99 * before)
    .assume(count + 1L < most & setbacks < 10L, "an integral is slow to converge")
    worst <- which.max(errors)
    wide_errors <- errors * (abs(ends - starts) > narrow)
    is_settling <- count > 2L & (is_settling | wide_errors[[worst]] == 0)
    is_unsettled <- is_settling & sum(wide_errors) > allowance(limit$area)
    is_next_depth <- count <= 2L | is_settling & !is_unsettled
    if (is_unsettled) worst <- which.max(wide_errors)
    if (is_next_depth) {
      limit <- .extrapolated(limit, area)
      if (limit$error <= allowance(limit$area)) break
      narrow <- narrow / (1 + is_settling)
      is_settling <- FALSE
    }
    count <- count + 1L
    ends[[count]] <- ends[[worst]]
    ends[[worst]] <- starts[[count]] <- (starts[[worst]] + ends[[worst]]) / 2
  }
  if (!is_done) area <- .plausible_limit(limit$area, area, sum(errors))
  .instance(value = area, abs.error = .unknown(), subdivisions = count)
}

.plausible_limit <- function(limit, area, error) {
  .assume(abs(limit / area - 1) < 0.9 && error < abs(area), "an integral may diverge")
  limit
}

# Wynn's epsilon algorithm, one area at a time. `table` holds the last two diagonals of its even
# columns, interleaved. The error is the distance from the three limits before.
.extrapolated <- function(limit, area) {
  n <- limit$size + 1L
  table <- limit$table
  table[[n]] <- area
  if (n < 3L) {
    return(list(table = table, size = n, recent = limit$recent, area = area, error = Inf))
  }
  table[[n + 2L]] <- best <- area
  table[[n]] <- least <- Inf
  kept <- n
  for (column in seq_len((n - 1L) %/% 2L)) {
    k <- n + 2L - 2L * column
    centre <- table[[k - 1L]]
    gaps <- c(centre - table[[k]], table[[k + 2L]] - centre, table[[k - 2L]] - centre)
    table[[k]] <- centre
    shift <- 1 / (1 / gaps[[1L]] + 1 / gaps[[2L]] + 1 / gaps[[3L]])
    if (min(abs(gaps)) <= 2.3e-16 * abs(centre) || abs(centre / shift) <= 1e-4) {
      kept <- 2L * column - 1L
      break
    }
    table[[k]] <- centre + shift
    change <- abs(gaps[[2L]]) + abs(table[[k]] - table[[k + 2L]]) + abs(gaps[[3L]])
    if (change <= least) best <- table[[k]]
    least <- .pmin(least, change)
  }
  .assume(kept > 1L & n < 50L, "the areas of an integral cannot be extrapolated")
  error <- sum(abs(best - limit$recent))
  is_better <- error < limit$error
  list(
    table = .advanced(table, n, kept), size = kept, recent = c(limit$recent[2:3], best),
    area = if (is_better) best else limit$area, error = if (is_better) error else limit$error
  )
}

# Moves the new diagonal into place, and drops the columns that are not `kept`.
.advanced <- function(table, n, kept) {
  for (k in seq_len(n)) if ((n - k) %% 2L == 0L) table[[k]] <- table[[k + 2L]]
  for (k in seq_len(kept)) table[[k]] <- table[[k + n - kept]]
  table
}
