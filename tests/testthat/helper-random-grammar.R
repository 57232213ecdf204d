# The grammar of random programs. A name that starts with a dot stands for one of its rules, or for
# one of the variables that helper-random-programs.R binds.
#
# Two things keep a program comparable with R. Every number is a small multiple of a quarter, so no
# order of summing can change a result. And `x`, `y`, `u`, `p` and both sides of `m` have length
# `n`, so most subscripts are in bounds; `z` has any length. `q` is like `p`, but may hold a
# subscript far out of range, so no rule lets it lengthen a vector.

# A program that is to take linear time has no rule that mentions one of these.
quadratic_anywhere <- c(
  "m", ".matrix", "row", "own", "each", ".apart", "local_helper", ".nest", ".short",
  "halves", "woven"
)
quadratic_in_loops <- c(".loop", ".assignment", ".vector", ".ragged", "c", "spare", "sum")

# What a placeholder becomes when the program is deep enough already.
random_leaves <- list(
  .constant = alist(0, 1, 2, -1, 0.5, -2.25, 0L, 1L, 3L, -2L, TRUE, FALSE),
  .factor = alist(2, -1, 3L, 0L, TRUE),
  .weight = alist(1L, 1, .v[.i] / 2),
  .number = alist(.constant, .s, a, b, k, .j, .v[.i], .v[.i], .v[[.j]], m[.i, .j], .stray),
  .stray = alist(.v[[q[.i]]], .v[[q[.j]]], .v[q[.i]], .v[[q[1]]], m[q[.i], .j], m[[q[.j]]]),
  .index = alist(.i, .i, .i, .j, p[.i], n + 1L - .i, n - .j + 1, 1L, n),
  .test = alist(.i %% 2L == 0L, .j > 2, .i < .j, is.na(.v[.i]), isTRUE(.v[.i] > .constant)),
  .vector = alist(x, y, u, p, seq_len(n), m[.i, ], m[, .j], .v[q]),
  .ragged = alist(z, .v),
  .subscript = alist(p, -1, -.i, -n, .j:.i, c(1, n), c(TRUE, FALSE), seq_len(.i), 0, n + 2L),
  .matrix = alist(m),
  .pair = alist(
    abs(.v[row] - .v[column]), (.v[row] - .v[column])^2, .v[row] * .v[column], row == column,
    .v[row] + .w[column], .v[row] - .v[column], min(row, column), a
  ),
  .range = alist(
    seq_len(n), seq_len(n), seq_along(x), seq_along(y), seq_len(n)[-1], rev(seq_len(n)), p,
    1:n, n:1, seq_len(n %/% 2)
  ),
  .private = alist(s <- s + .number %% 8L, own <- c(own, .i), own <- rev(own), own[.i] <- s),
  .step = alist(.update),
  .statement = alist(.assignment),
  .loop = alist(.assignment)
)

random_expressions <- list(
  .number = alist(
    .number + .number, .number - .number, .number * .factor, -.number, abs(.number),
    floor(.number) / 2, .number %/% 2L, .number %% 3, round(.number), sign(.number),
    floor(sqrt(abs(.number))), round(4 * atan(.number)), trunc(.number %% 4)^2,
    as.integer(.number %% 5L), as.numeric(.number), .number > .number, !.number,
    min(.number, .number), max(.number, .number), ifelse(.number > 0, .number, .number),
    if (.test) .number else .number, .test,
    .v[.index], .v[.index], .v[[.index]], .v[.i + 1L], m[.index, .index], m[[.index]], z[.index],
    sum(.ragged), sum(.vector), sum(.vector, na.rm = TRUE), sum(.matrix), floor(mean(.vector)),
    max(.vector), min(.ragged, .number), max(.vector, 0L, na.rm = TRUE), prod(sign(.ragged)),
    any(.vector > .number), all(.ragged < 3), length(.ragged), nrow(.matrix),
    which.max(c(.vector, 0)), sum(which.min(.vector)), pick(.test, .number, .number),
    shift(.number),
    shift(.number, b = .number), first_above(.vector, .number), bump(), local_helper(.number),
    halvings(.number), halvings(.number, .number) - halvings(.index), blend(.number, .number),
    blend(.v[.i], .constant, .test) + blend(.number, .v[.i]), reader(.number) + reader(.index),
    countdown(.index %% 5L, .number), tree(.index %% 4L, .number), ping(.index %% 6, .number),
    halves(.vector), sum(woven(.ragged)), visit(.index %% 3L)
  ),
  .index = alist(
    max(.i - 1L, 1L), min(.i + 1, n), .i %% n + 1L, (.i + .j) %/% 2, p[.index], ceiling(.i / 2),
    if (.test) .index else .index
  ),
  .test = alist(
    isTRUE(.number > .number), isTRUE(.number == .number), !.test, .test && .test, .test || .test,
    is.na(.number), is.finite(.number), !is.na(.s) && .s < .constant, .index <= .index,
    any(.vector > .number, na.rm = TRUE), length(z) > 3L
  ),
  .vector = alist(
    .vector + .vector, .vector - .number, .number + .vector, .vector * .factor, -.vector,
    .vector * (.vector > 0), abs(.vector), floor(.vector) / 4, .vector %/% 2, .vector %% 3L,
    .vector <= .vector, .vector & .vector, .vector | .number, is.na(.vector), rev(.vector),
    ifelse(.vector > .number, .vector, .number), pmin(.vector, .vector), pmax(.vector, .number),
    .vector[p], .matrix[.index, ], .matrix[, .index], c(.v[-1], .v[seq_len(n > 0)]),
    as.integer(.vector %% 4), as.numeric(.vector), numeric(n), rep(.number, n), rep(NA, n),
    .vector - c(.number, .v[-n]), c(.v[-1], .constant) * .factor,
    cbind(.vector, .number, .v)[, .index %% 3L + 1L], drop(cbind(1L, .v, .w) %*% c(1, 2, -1)),
    if (.test) .vector else .vector, shift(.vector), zero_at(.vector, .index),
    sapply(seq_len(n), function(i) x[[i]] + .number), sapply(.vector, function(a) a - .number)
  ),
  .ragged = alist(
    .vector, .vector[.subscript], .ragged[.subscript], .v[.vector > .number], .ragged + .number,
    c(.ragged, .number), c(.number, .number), c(.ragged, .vector), c(low = a, high = .number),
    .index:.index, rev(.ragged), m[.index, -.index], m[-1, .index], c(.matrix), z[!is.na(z)]
  ),
  .subscript = alist(.vector > .number, !is.na(.v), -(.j:.i), .index:n, c(.index, NA), p[-1], -p),
  .matrix = alist(
    .matrix + .matrix, .matrix * .factor, .matrix - .vector, .matrix > .number, m[p, ], m[, p],
    m[p, rev(p), drop = FALSE], matrix(.number, n, n), abs(.matrix)
  ),
  # Of `row` and `column`, and the same the other way round about half the time.
  .pair = alist(
    .pair + .pair, abs(.pair), round(4 * atan(.pair)), max(.pair, .pair),
    if (row != column) .pair else .constant
  )
)

# What is drawn may depend on the state, and on other draws.
random_draws <- list(
  .number = alist(
    round(4 * rnorm(1)) / 4, rbinom(1, .index, 0.5), rpois(1, is.finite(.s) + (.i %% 3L)),
    round(rnorm(1, .i, is.na(.s) || .s > 0)), rgeom(1, 0.5), sum(rpois(rpois(1, 2), 1)),
    sample(3, 1, prob = c(1, 2, 1 + (.test))), shift(rpois(1, 2), by = sample(2, 1))
  ),
  .index = alist(sample.int(n, 1), sample(.i, 1)),
  .test = alist(runif(1) < 0.7, rexp(1) > 0.5, isTRUE(4 * runif(1) > .s)),
  .vector = alist(
    sample(n), p[sample.int(n, replace = TRUE)], round(4 * runif(n)), rbinom(n, p, 0.5),
    ifelse(runif(n) < 0.1, rpois(n, 1), .vector)
  )
)

# Calls that R makes: for a compiled loop if they are pure, and otherwise between its spans.
random_calls <- list(
  .number = alist(
    round(4 * besselJ(.index, 1)), nchar(paste(.index, .test)), nextn(.index), zapsmall(.number),
    strtoi(format(.index), 10L), sum(round(Re(fft(p + .index)))[1]), length(pretty(.vector))
  ),
  .vector = alist(zapsmall(.vector), diffinv(p)[-1] %% 4L, runmed(p + .index, 1)[seq_len(n)]),
  .ragged = alist(sequence(.index %% 3L), utf8ToInt(sprintf("%d", .i %% 11L)), pretty(p) %/% 1),
  .update = alist(
    if (.i %% 7L == 0L) cat(.i, .s, "\n"), if (.test) message(toString(.vector)), cat(.index),
    cat(.v[.i], .s, length(.v)), print(.vector), cat(sprintf("%d", .number)),
    .v[.i] <- .number %% 8L, .s <- .s + .number %% 8L
  )
)

# `%% 8L` stops a value that feeds on itself from outgrowing a double's digits.
random_statements <- list(
  .assignment = alist(
    .s <- .number %% 8L, .s <- .constant, .s <- .v[.index], .v <- .vector %% 8L, .v <- .w,
    .v[.index] <- .number %% 8L, .v[[.index]] <- .constant, .v[.vector > .number] <- .constant,
    .v[p] <- .vector %% 8L, .v[-.index] <- .number %% 8L, .v[] <- .number %% 8L, .v[p] <- .v,
    .v[-1] <- .w[-n], .v[.index] <- NA, m <- .matrix %% 8L, m[.index, ] <- .vector %% 8L,
    m[, .index] <- .vector %% 8L, m[.index, .index] <- .number %% 8L, m[m > .number] <- .constant,
    z <- .vector[.subscript] %% 8L, z <- c(z, .number %% 8L), z[.index] <- .number %% 8L,
    z[length(z) + 1] <- .constant, z[.subscript] <- .constant, z <- z[-1], bump(.factor),
    {
      spare <- .v
      .v <- .w
      .w <- spare
    },
    {
      spare <- s
      s <- t
      t <- spare
    }
  ),
  # What loops are written for: maps, reductions, last values and dependences of each sort.
  .update = alist(
    .v[.i] <- .number %% 8L, .v[.i] <- .number %% 8L, .v[.i] <- .w[.index], .v[.i] <- .test,
    .v[.i] <- .v[.index], .v[.index] <- .v[.i], .v[p[.i]] <- .v[p[.i]] + 1L,
    .v[.j] <- .v[.j] + .number %% 8L, if (.i > 1L) .v[.i] <- .v[.i - 1L] + .constant,
    if (.i < n) .v[.i] <- .v[.i + 1], if (2L * .i <= n) .v[2L * .i] <- .v[2L * .i - 1L],
    m[.i, .j] <- .number %% 8L, m[.j, .i] <- m[.i, .j], m[.i, .j] <- m[.index, .index],
    m[.i, ] <- .vector %% 8L, m[, .i] <- m[, .index], m[(.j - 1) * n + .i] <- .number %% 8L,
    .s <- .s + .number %% 8L, .s <- .s - .v[.i] %% 8L, .s <- .s + 1L, k <- k + (.test),
    .s <- .s * sign(.number), .s <- max(.s, .number %% 8L), .s <- min(.v[.i], .s), .s <- .i,
    if (isTRUE(.v[.i] > .s)) .s <- .v[.i], if (.test) .s <- .v[.i], if (.test) z <- c(z, .i),
    for (each in seq_len(.index)) .v[.i] <- (.v[.i] * .factor + each) %% 8L,
    m[q[.i], .j] <- .number %% 8L, .guarded, .v <- .v + .vector %% 8L,
    {
      scratch <- .vector
      scratch[.index] <- .number
      .v[.i] <- sum(scratch[.subscript]) %% 8L
    },
    {
      left <- .index
      while (left > 1 && .test) left <- left %/% 2
      .v[.i] <- left
    },
    {
      total <- .constant
      for (each in .ragged) if (.test) total <- total + each
      .v[.i] <- total %% 8L
    }
  ),
  # A test that keeps `q` in range, joined to one that waits for the iterations before.
  .guarded = alist(
    if (isTRUE(q[.i] >= 1L & q[.i] <= n)) .v[q[.i]] <- .number %% 8L,
    if (q[.i] <= n && q[.i] > 0L && .test) .s <- .v[[q[.i]]],
    {
      at <- q[.i]
      stopifnot(k > -1L & at <= n & at >= 1L)
      cost <- if (at <= n & k > -1L) round(4 * atan(.v[[at]] + .number)) else 0 # nolint
      if (isTRUE(cost > t)) {
        t <- cost
        k <- k + 1L
      }
    },
    {
      at <- q[.i]
      if (at > n || at < 1L) break
      .v[.i] <- round(4 * atan(.w[[at]]))
    }
  ),
  # Work on `s` and `own` alone leaves the loop around it parallel, while its lanes diverge.
  .private = alist(
    s <- .number %% 8L, own <- .ragged %% 8L, own[.index] <- .number %% 8L, own[.subscript] <- s,
    if (.test) .private, if (.test) .private else .private, for (each in own) s <- (s + each) %% 8L,
    for (each in p) own[each] <- own[each] + 1L,
    for (each in seq_len(.index)) .private, while (length(own) > .index) own <- own[-1],
    for (each in .vector) {
      if (isTRUE(each > .number)) break
      .private
    }
  ),
  .step = alist(
    .update, .update, .update, .update, .update, .assignment, .assignment, .loop, .loop, .loop,
    if (.test) .steps, if (.test) .steps else .steps, if (.test) next, if (.test) break,
    if (.test && .i > 3L) return(.result), if (.number > 0) .update
  ),
  .apart = alist({
    s <- .constant
    own <- .vector
    .private
    .private
    u[.i] <- (s + sum(own, na.rm = TRUE)) %% 8L
  }),
  # Loops that some pass takes apart, and that the rules above would hardly ever come upon.
  .idiom = alist(
    for (row in seq_len(n)) for (column in seq_len(n)) m[row, column] <- sum(abs(.v - .pair)) %% 8L,
    for (row in .range) for (column in seq_len(n)) m[row, column] <- (m[row, column] + .pair) %% 8L,
    {
      m <- matrix(.constant, n, n)
      for (row in .range) for (column in seq_len(n)) m[row, column] <- .pair %% 8L
    },
    {
      z <- rep(.constant, 2 * n)
      for (row in seq_len(n)) for (column in seq_len(n)) {
        z[row + column] <- (z[row + column] * .factor + .pair) %% 8L
      }
    },
    for (.i in .range) {
      spare <- (.v * .factor + .w + .i) %% 8L
      if (.i %% 2L == 0L) .w <- .v
      .v <- spare
    },
    for (.i in seq_len(max(n - 2L, 0L))) .v[.i + 2L] <- (.v[.i + 1L] - .v[.i] + .number) %% 8L,
    for (.i in rev(seq_len(n))[-1]) m[.i, 1] <- (m[.i + 1L, 1] * .factor + .number) %% 8L,
    for (.i in .range) {
      s <- .constant
      own <- .vector
      .private
      cost <- (s + sum(own, na.rm = TRUE)) %% 8L
      if (isTRUE(cost > t)) {
        t <- cost
        k <- .i
      }
    },
    for (.i in seq_len(n)) {
      own <- numeric(n)
      for (each in seq_len(n)) own[each] <- sum((m[.i, ] - m[each, ] - .w)^2)
      u[.i] <- sum(which.min(own))
    }
  ),
  # Work that some pass cuts into strips, tiles, bands or parts.
  .blocked = alist(
    {
      z <- rep(.constant / 2, 2 * n)
      for (row in seq_len(n)) for (column in seq_len(n)) {
        z[row + column] <- z[row + column] + .v[row] * .w[column] / 2
      }
    },
    m <- round(4 * atan(m * .v - row(m))),
    m <- round(8 * sin(exp(-outer(.v, .v, "-")^2))^0.3),
    for (row in seq_len(n)) for (column in seq_len(n)) m[row, column] <- m[row, column] - .pair / 2,
    for (step in 1:3) .v <- (.v * .factor + .w + step) %% 8,
    .v <- cumsum(.w / 2) %% 8L, .v <- cummax(.w + seq_len(n) %/% 5L), z <- which(.v > .constant),
    for (.i in seq_len(n)) u[.i] <- s <- s + .v[.i] / 2,
    {
      z <- rep(.constant, 8)
      for (.i in seq_len(n)) {
        at <- (p[.i] + .i) %% 8L + 1L
        z[at] <- z[at] + .weight
      }
    },
    for (.i in seq_len(n)) {
      t <- floor(t / 2) + .v[.i]
      s <- s + round(4 * atan(t)) + round(4 * sin(t)) + round(4 * cos(t))
    },
    for (.i in seq_len(n)) {
      cost <- round(4 * atan(.number + sin(.i)))
      if (isTRUE(cost >= t)) {
        t <- cost
        k <- .i
      }
    }
  ),
  .statement = alist(
    .loop, .loop, .loop, .loop, .loop, .assignment, .assignment, if (.test) .statements,
    if (.test) .statements else .statements, z <- .ragged, .s <- .number
  ),
  .loop = alist(
    for (.i in .range) .steps, for (.i in .range) .steps, for (.i in .range) .steps,
    for (.i in seq_len(n)) .steps, for (.i in seq_len(.outer)) .steps, for (.i in .outer:n) .steps,
    for (.i in seq_len(n)) .update, for (.i in .range) .update, for (.i in seq_len(n)) .apart,
    .counter, .counter, .search, .search, .nest, .nest, .edge, .short,
    for (.i in .range) .apart, .idiom, .idiom, .idiom, .blocked, .blocked, .blocked, .blocked,
    {
      .i <- 0L
      while (.i < n) {
        .i <- .i + 1L
        .steps
      }
    },
    {
      .i <- n + 1
      repeat {
        .i <- .i - 1
        if (.i < 1) break
        .steps
      }
    }
  )
)

# Loops whose carries or subscripts the passes have to see through.
random_nests <- list( # nolint: cyclocomp_linter. These are data, not a function.
  .counter = alist(
    {
      .i <- .first
      while (.i <= .limit) {
        .update
        .i <- .i + .stride
      }
      t <- .i
    },
    {
      at <- .first
      for (.i in .range) {
        if (at <= n) .v[at] <- .number %% 8L
        at <- at + .stride
      }
      s <- 1 / at
    },
    {
      at <- .first
      for (.i in .range) {
        if (.test) at <- at %% n + .stride else if (.test) at <- floor((at + n) / 2)
        .s <- (.s + .v[at]) %% 8L
      }
    },
    {
      at <- .first
      .i <- 1L
      last <- .limit
      while (at <= last) {
        if (.i %% 2L == 0L || .test) .v[at <- at + .stride] <- .number %% 8L
        .i <- .i %% n + 1L + (n == 1L)
      }
    },
    {
      at <- 0
      z <- numeric(n * n)
      for (row in .range) for (column in seq_len(n)) z[at <- at + 1] <- .pair %% 8L
    },
    {
      z <- rep(.constant, 2 * n)
      own <- seq_len(n)
      for (.i in .range) {
        z[own] <- (z[own] * .factor + .v) %% 8L
        own <- own + 1L
      }
    },
    for (.i in .range) if (.test) k <- k - .stride
  ),
  .first = alist(1, 1, 1L, 2, n - 2, as.integer(a > 0), b %% 3, -0),
  .limit = alist(n, n, n - 1, n / 2, min(n, 5), length(y)),
  .stride = alist(1, 1L, 2, 3L),
  .search = alist(
    for (.i in .range) .improvement,
    for (.i in .range) if (.test) .improvement,
    for (.i in .range) for (each in seq_len(n)) .improvement,
    for (row in .range) for (column in seq_len(n)) if (.pair <= t) {
      t <- m[row, column]
      k <- column
    },
    for (row in .range) for (column in seq_len(n)) if (m[row, column] >= t) {
      t <- m[row, column]
      k <- column
      s <- row
    }
  ),
  .improvement = alist(
    if (.v[.i] > t) t <- .v[.i], if (p[.i] <= k) k <- p[.i],
    if (.v[.i] < t) {
      t <- .v[.i]
      k <- .i
    },
    if (.test && .v[.i] >= t) {
      t <- .v[.i]
      s <- .w[.index]
    },
    if (p[.i] > k) {
      k <- p[.i]
      .s <- .s + 1L
    }
  ),
  .edge = alist(
    for (.i in seq_len(n)) u[.i] <- (x[.neighbour] - y[.neighbour]) %% 8L,
    for (.i in seq_len(n)) .s <- .s + .v[.i] * sign(.w[.neighbour]),
    for (.i in seq_len(n)) for (each in -1:1) .s <- .s + .v[(.i + each - 1) %% n + 1]
  ),
  .neighbour = alist(
    .i, .i %% n + 1, (.i - 3L) %% n + 1L, max(.i - 2L, 1L), min(.i + 1, n),
    if (.i == 1) n else .i - 1, ifelse(.i < n, .i + 1L, 1L)
  ),
  .short = alist(
    {
      z <- c(a, b, .constant)
      for (.i in .range) {
        z <- c(z[2], z[3] - z[1], .v[.i]) %% 8L
        if (.test) z[2] <- .number %% 8L else if (.test) z <- -z
      }
    },
    for (.i in .range) u[.i] <- sum(sort(.vector)[seq_len(min(.stride, n))]) %% 8L,
    for (.i in seq_len(n)) if (.test) u[.i] <- median(.v * .w[.i] %% 4L),
    for (.i in seq_len(n)) m[.i, ] <- order(m[.i, ] %% 3L, .v),
    for (.i in .range) u[.i] <- order(.vector, decreasing = TRUE)[.stride]
  ),
  .nest = alist(
    for (row in 2:n) for (column in 2:(n - 1)) m[row, column] <- (.cell - .cell + .pair) %% 8L,
    for (column in 2:(n - 1)) for (row in n:2) {
      m[row, column] <- (.cell + .cell) %% 8L
      .s <- max(.s, m[row, column])
    },
    for (row in seq_len(n)) for (column in row:n) {
      m[row, column] <- (m[row, column] - sum(m[row, seq_len(row - .stride + 1)])) %% 8L
    },
    {
      spare <- m
      for (row in seq_len(n)) for (column in seq_len(n)) {
        total <- m[row, column] / 2
        for (each in seq_len(n)) total <- total + spare[row, each] * spare[each, column]
        m[row, column] <- total %% 8L
      }
    },
    for (row in seq_len(n - 1)) for (each in (row + 1):n) m[each, ] <- (m[each, ] - m[row, ]) %% 8L
  ),
  .cell = alist(
    m[row - 1, column], m[row, column - 1], m[row - 1, column + 1], m[row - 1, column - 1],
    m[row, column + 1], m[column, row]
  )
)
random_statements <- c(random_statements, random_nests)

# The variables that a program may use besides its arguments. Each may use those before it.
random_definitions <- alist(
  n = length(x), k = 0L, s = .constant, t = .constant, u = .blank, z = .seed,
  bump = function(by = 1L) {
    k <<- k + by
    k %% 4L
  },
  local_helper = .closure,
  reader = function(a) if (isTRUE(a > s)) blend(a, k) else floor(abs(a - t) / 2) %% 5L + b,
  visit = function(depth) {
    for (turn in seq_len(depth)) k <<- (k + visit(depth - 1L) + turn) %% 7L
    if (.test) k else depth
  }
)

random_starts <- list(
  .blank = alist(numeric(n), integer(n), logical(n), rep(NA, n), x, y),
  .seed = alist(NULL, numeric(0), integer(0), c(1, 2), y),
  .closure = alist(
    function(a) a + .v[.i] * .factor,
    function(a, b = a - s) if (isTRUE(a > t)) b else .constant,
    function(value) {
      .v[n] <<- .constant
      value
    },
    function(value) {
      if (isTRUE(s > 0)) value <- .constant
      s <<- .constant
      value
    }
  ),
  .outcome = alist(
    list(s, t, k, x, y, u, z, m), list(s, t, k, x, y, u, z, m), list(s = s, x = x, y = y, u = u),
    c(s, t, k, x, y, u), x + y + u, s + t + sum(x, y, u, z, m), list(m, z)
  )
)

# The functions that a program finds outside itself.
random_helpers <- list(
  pick = function(test, yes, no) if (test) yes else no,
  shift = function(value, by = step * 2L, step = 1L) value + by,
  zero_at = function(values, at) {
    values[at] <- 0L
    values
  },
  first_above = function(values, limit) {
    for (i in seq_along(values)) {
      if (isTRUE(values[i] > limit)) {
        return(i)
      }
    }
    0
  }
)

# With small blocks these are invoked rather than inlined, where they are given single numbers.
random_helpers <- c(random_helpers, list(
  halvings = function(value, limit = 1) {
    if (is.na(value) || is.infinite(value)) {
      return(-1L)
    }
    count <- 0L
    while (abs(value) > max(abs(limit), 1 / 4, na.rm = TRUE)) {
      value <- value / 2
      count <- count + 1L
    }
    count
  },
  blend = function(a, b, is_mixed = TRUE) {
    if (isTRUE(a > 100)) stop("too much")
    for (each in 1:3) if (is_mixed) a <- (a * 2L + b - each) %% 7L
    a + halvings(a)
  }
))

# These are recursive: by a tail call, by several calls, through each other, and over vectors.
random_helpers <- c(random_helpers, list(
  countdown = function(steps, value, by = 1L) {
    if (steps <= 0) value else countdown(steps - 1L, value + by, by = -2L * by)
  },
  tree = function(depth, value) {
    if (depth < 1 || isTRUE(value > 3)) {
      return(value)
    }
    left <- tree(depth - 1, value + 1L)
    if (isTRUE(left == 2)) left else max(left, tree(depth - 2, -value)) - Recall(depth - 1, TRUE)
  },
  ping = function(steps, value) if (steps <= 0) value else 1L + pong(steps - 1, value),
  pong = function(steps, value) {
    if (steps <= 1) {
      ping(steps - 1, value > 0)
    } else {
      pong(steps - 2, value) - ping(steps - 3, value / 2)
    }
  },
  halves = function(values, from = 1L, to = length(values)) {
    if (from >= to) {
      return(values[from])
    }
    middle <- (from + to) %/% 2L
    halves(values, from, middle) - halves(values, middle + 1L, to)
  },
  woven = function(values) {
    if (length(values) < 3) {
      return(values)
    }
    is_odd <- seq_along(values) %% 2L == 1L
    c(woven(values[!is_odd]), values[1] > 0, -woven(values[is_odd]))
  }
))
