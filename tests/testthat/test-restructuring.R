# The passes that reshape loops, seen from R: each must act where it should, hold back where it must
# and give R's answer either way.

where_is <- function(g, code) {
  report <- gpuExplain(g)
  report$where[startsWith(report$code, code)]
}

count_in_kernels <- function(g, pattern) {
  sum(grepl(pattern, unlist(strsplit(as.character(gpuSource(g)), "\n")), fixed = TRUE))
}

test_that("a loop that only adds into shared elements is parallel", {
  f <- function(x, group, k) {
    counts <- integer(k)
    sums <- rep(1, k)
    twice <- numeric(length(x))
    total <- 0
    for (i in seq_along(x)) {
      if (group[i] > 0) counts[group[i]] <- counts[group[i]] + 1L
      sums[i %% k + 1] <- sums[i %% k + 1] - x[i]
      for (j in seq_len(k)) sums[j] <- sums[j] + x[i] / j
      twice[i] <- 2 * x[i]
      total <- total + x[i]
    }
    list(counts, sums, twice, total)
  }
  many <- list(sin(1:9001) + 1, rep_len(0:10, 9001), 11L)
  in_both_shapes({
    g <- expect_same_as_r(f, many, list(c(1, NA, 3), c(2L, 2L, 1L), 2L), list(numeric(), 1:2, 3L))
    expect_identical(where_is(g, "for (i in"), "parallel")
  })
  expect_same_as_r(f, list(c(1e308, 1e308, Inf), 1:3, 3L), list(1:2 / 2, c(1L, 5L), 2L),
    on_device = FALSE
  )
})

test_that("counts that overflow, fall or are looked at keep R's order", {
  add <- function(by, at) {
    counts <- integer(2)
    for (i in seq_along(at)) counts[at[i]] <- counts[at[i]] + by[i]
    counts
  }
  most <- .Machine$integer.max
  expect_same_as_r(add, list(c(most, 1L), c(1, 1)), list(c(most, 1L, -1L), c(1, 1, 1)),
    on_device = FALSE
  )
  number <- function(at) {
    counts <- numeric(3)
    ranks <- numeric(length(at))
    for (i in seq_along(at)) ranks[i] <- counts[at[i]] <- counts[at[i]] + 1
    ranks
  }
  expect_identical(where_is(expect_same_as_r(number, list(rep(1:3, 900))), "for"), "serial")
})

test_that("a sliding scatter is parallel and keeps R's order", {
  f <- function(a, b) {
    y <- rep(1, length(a) + length(b) + 1)
    for (i in seq_along(a)) {
      for (j in seq_along(b)) y[i + j] <- 0.9 * y[i + j] + a[i] * b[j]
    }
    y
  }
  in_both_shapes({
    g <- expect_same_as_r(f, list(sin(1:1100), cos(1:37)), list(1:2 / 3, sin(1:1030)),
      list(1:2 / 3, numeric()),
      tolerance = 0
    )
    expect_identical(where_is(g, "for (i in"), "parallel")
  })
})

test_that("a time loop copies its state once if it overwrites the same elements at each step", {
  steady <- function(u, steps) {
    inner <- 2:(length(u) - 1)
    for (t in seq_len(steps)) u[inner] <- u[inner] + t * (u[inner - 1] - u[inner + 1])
    u
  }
  copies_in_loop <- function(f, ...) {
    stages <- stages_during(expect_same_as_r(f, ..., tolerance = 0))
    sum(ops_in_loops(stages[["parallelise"]]) == "reserve")
  }
  expect_identical(copies_in_loop(steady, list(sin(1:30), 4L), list(sin(1:3000), 3L)), 0L)
  moving <- function(u, steps) {
    for (t in seq_len(steps)) {
      v <- u
      for (i in (t + 1):length(u)) v[i] <- u[i] + u[i - 1]
      u <- v
    }
    u
  }
  expect_identical(copies_in_loop(moving, list(sin(1:30), 4L), list(sin(1:3000), 3L)), 1L)
  conditional <- function(u, steps) {
    for (t in seq_len(steps)) {
      v <- u
      for (i in 2:length(u)) if (u[i] > 0) v[i] <- u[i] - u[i - 1]
      u <- v
    }
    u
  }
  expect_identical(copies_in_loop(conditional, list(sin(1:3000), 4L)), 1L)
})

test_that("slices are assigned in place where no iteration sees another's write", {
  eliminate <- function(m) {
    for (k in 1:2) {
      for (i in (k + 1):nrow(m)) m[i, ] <- m[i, ] - m[i, k] / m[k, k] * m[k, ]
      m[, 1] <- rev(m[, 1]) + 1
      m[2:3, 2:3] <- m[1:2, 2:3] * m[2:3, 1:2]
    }
    m
  }
  in_both_shapes({
    m <- matrix(sin((1:110)^2), 10)
    ir <- change_by("update", stages_during(expect_same_as_r(eliminate, list(m), tolerance = 0)))
    expect_lt(count_of("loop", run_stages(ir$after, "dead-code")), count_of("loop", ir$before))
  })
})

test_that("summaries of a logical subset list no positions", {
  f <- function(x, w, cuts) {
    sapply(cuts, function(u) sum(x[x > u] * w[x > u]) / length(x[x > u]) + max(x[x > u]))
  }
  in_both_shapes({
    g <- expect_same_as_r(f, list(sin(1:50), cos(1:50), -9:9 / 10))
    expect_identical(count_in_kernels(g, "scratch +="), 0L)
  })
  expect_same_as_r(f, list(c(1, NA, 3), 1:3 / 2, c(0, 2)), list(c(1, 2, 3), c(1, 2), c(0, 1)))
})

test_that("a loop over a logical subset may change a vector, even the one that chose it", {
  f <- function(x, group) {
    counts <- tabulate(group[x > 0], 7)
    for (i in which(x > 0)) x[i %% length(x) + 1] <- -x[i]
    list(counts, x)
  }
  stages <- stages_during(expect_same_as_r(f, list(sin((1:700)^2), rep(1:7, 100)), tolerance = 0))
  expect_identical(sum(ops_of(stages$bufferize) == "buffer"), 2L)
})

test_that("the cells of an outer product are not found by division", {
  f <- function(x, y) list(outer(x, y, "-")^2, rowSums(exp(outer(x, y))), sum(outer(x, y, "<")))
  g <- expect_same_as_r(f, list(sin(1:19), cos(1:7)), list(1:2 / 3, 1:30 / 7))
  expect_identical(count_in_kernels(g, "v_mod_int"), 0L)
  expect_identical(count_in_kernels(g, "v_gather"), 0L)
})

test_that("a sum of squares is R's to the bit, whatever the size of its first term", {
  f <- function(m) sapply(seq_len(nrow(m)), function(i) sum(m[i, ]^2))
  m <- matrix(sin(1:400), 40)
  m[1:8, 1] <- c(0, 1e-9, 1e9, 1e-200, NA, 1e-3, 1e3, 0)
  m[8, ] <- 0
  scaled <- list(m * 2^-200)
  stages <- stages_during(expect_same_as_r(f, list(m), scaled, list(m[, 0]), tolerance = 0))
  if (gpuDevices()$type[[1]] == "cpu") expect_true("sub_apart" %in% ops_of(stages$sums))
})

writes_after <- function(stage, code) sum(ops_in_loops(stages_during(code)[[stage]]) == "write")

test_that("half of a symmetric matrix is computed, and all of any other", {
  over_pairs <- function(cell) {
    cell <- substitute(cell)
    eval(bquote(function(x) {
      d <- matrix(0, nrow(x), nrow(x))
      for (i in seq_len(nrow(x))) for (j in seq_len(nrow(x))) d[i, j] <- .(cell)
      d
    }))
  }
  writes <- function(f) {
    x <- matrix(sin((1:111)^2), 37)
    writes_after("tile", expect_same_as_r(f, list(x), list(x[1, , drop = FALSE])))
  }
  expect_identical(writes(over_pairs(sqrt(sum((x[i, ] - x[j, ])^2)) + sum(x[i, ] * x[j, ]))), 2L)
  expect_identical(writes(function(x) sin(exp(-outer(x[, 1], x[, 1], "-")^2))^0.3), 2L)
  expect_identical(writes(over_pairs(sum((x[i, ] - x[j, ])^2 * x[i, 1]))), 1L)
  expect_identical(writes(over_pairs(sum(x[i, ] - x[j, ]))), 1L)
  expect_identical(writes(over_pairs(if (i < j) sum(x[i, ] * x[j, ]) else 0)), 1L)
})

test_that("a nest of one cell is not halved for ever", {
  nest <- c(
    "%0 = loop 1, true (independent grid) {", "%1 = index %0 : int",
    "%2 = loop 1, true (independent) {", "%3 = index %2 : int",
    "%4 = loop 1, true {", "%5 = index %4 : int", "}", "}", "}"
  )
  expect_identical(sum(ops_of(run_stages(nest, "tile", lanes = 8)) == "loop"), 3L)
})

test_that("a nest that goes by rows is turned round", {
  f <- function(x, columns) {
    y <- matrix(-1, nrow(x), ncol(x))
    for (i in 2:nrow(x)) {
      for (j in seq_len(columns)) y[i, j] <- (x[i, j] - x[i - 1, j]) * x[i, 1] + j
    }
    y
  }
  x <- matrix(sin(1:3300), 1100)
  calls <- list(list(x, 3L), list(x, 0L), list(x[1:19, ], 2L))
  stages <- stages_during(do.call(expect_same_as_r, c(f, calls, tolerance = 0)))
  skip_if(gpuDevices()$type[[1]] != "cpu", "only the shape with lanes turns nests round")
  # The lanes go down a column, which is now the inner loop's doing.
  expect_match(grep("loop.*lanes.*written", stages$vectorise, value = TRUE), "^  +%")
})

test_that("a matrix keeps its first contents unless a nest overwrites them all", {
  f <- function(x) {
    some <- matrix(-1, nrow(x), ncol(x))
    whole <- matrix(0L, nrow(x), ncol(x))
    for (i in seq_len(nrow(x))) for (j in seq_len(ncol(x))) if (x[i, j] > 0) some[i, j] <- i
    for (i in seq_len(nrow(x))) for (j in seq_len(ncol(x))) whole[i, j] <- i - j
    list(some, whole)
  }
  expect_same_as_r(f, list(matrix(sin(1:3300), 1100)), tolerance = 0)
})

test_that("a matrix that is only summed along its rows is never stored", {
  f <- function(x, y) {
    kernel <- exp(-outer(x, y, "-")^2)
    as.vector(kernel %*% y) / rowSums(kernel)
  }
  stages <- stages_during(expect_same_as_r(f, list(sin(1:50), cos(1:21))))
  expect_identical(sum(ops_of(stages[["extract-kernels"]]) == "buffer"), 1L)
})

test_that("a tally adds to what was there", {
  f <- function(x, seen) {
    for (v in x) {
      bin <- floor(v * 5) + 3
      if (bin >= 1 && bin <= length(seen)) seen[bin] <- seen[bin] + 1
    }
    list(seen, 1 / seen)
  }
  x <- sin(1:9001)
  in_both_shapes(expect_parallel(
    expect_same_as_r(f, list(x, c(0.5, NA, 2^40, -3)), list(x, -numeric(9)), tolerance = 0)
  ))
})

test_that("lanes that each go down a column keep to it", {
  f <- function(m) {
    for (j in seq_len(ncol(m))) {
      state <- 0
      for (i in seq_len(nrow(m))) m[i, j] <- state <- atan(state + m[i, j])
    }
    m
  }
  g <- expect_same_as_r(f, list(matrix(sin(1:95), 5)), list(matrix(1:3 / 2)))
  skip_if(count_in_kernels(g, "LANE") == 0)
  expect_gt(count_in_kernels(g, "v_write_row_real("), 0)
})

test_that("transposes, sweeps and vectors that go down columns are not stored", {
  f <- function(x, centre, weights) {
    swept <- sweep(x, 2, centre)^2 * weights
    rowSums(swept) + colSums(abs(t(x) - centre))
  }
  x <- matrix(sin(1:111), 37)
  stages <- stages_during(expect_same_as_r(f, list(x, 1:3 / 2, cos(1:37))))
  expect_lte(sum(ops_of(stages[["extract-kernels"]]) == "buffer"), 2L)
  in_both_shapes(expect_same_as_r(f, list(x, 1:3 / 2, cos(1:111)), list(x, 1:3 / 2, 1:3 / 4)))
})

test_that("the cells of a tall matrix keep their order, in bands", {
  f <- function(x, w) {
    y <- t(t(x) / 3) * w - row(x)
    list(y, which.max(y), max(x / w))
  }
  x <- matrix(sin(1:33000), 16500)
  calls <- list(list(x, cos(1:16500)), list(x[1:2, ], c(1, 2)))
  stages <- stages_during(do.call(expect_same_as_r, c(f, calls, tolerance = 0)))
  skip_if(gpuDevices()$type[[1]] != "cpu", "only the shape with lanes goes by bands")
  ir <- change_by("unflatten", stages)
  expect_gt(count_of("loop", ir$after), count_of("loop", ir$before))
})

test_that("a guess that the inputs alone refute costs no build", {
  traffic <- traffic_of(expect_same_as_r(function(x, y) sum(x * y), list(1:6 / 2, c(2, 3))))
  expect_identical(traffic$builds, 1)
})

test_that("vector work that is the same in every iteration is done once", {
  f <- function(x, n) {
    z <- numeric(n)
    for (i in seq_len(n)) {
      totals <- cumsum(x)
      totals[1] <- i
      z[i] <- (x[i] - mean(x)) / sd(x) + totals[i]
    }
    z
  }
  x <- sin(1:40)
  stages <- stages_during(expect_same_as_r(f, list(x, 40L)))
  before_loops <- function(ir) sum(ops_of(ir[!startsWith(ir, " ")]) == "loop")
  expect_gte(diff(vapply(change_by("work", stages), before_loops, 0L)), 2)
  expect_same_as_r(f, list(x, 3L), list(numeric(), 0L))
  g <- gpuCompile(f)
  g(sin(1:3000), 3000L)
  expect_false(any(gpuExplain(g)$where == "R"))
})

test_that("the vector that a loop leaves behind is not read out of bounds ahead of that loop", {
  f <- function(x, picks, rounds) {
    total <- 0
    for (round in seq_len(rounds)) {
      picked <- x
      for (j in seq_len(ncol(picks))) {
        picked <- x[picks[, j]]
        total <- total / 2 + sum(picked) * round
      }
      total <- total + sum(picked^2)
    }
    total
  }
  x <- sin(1:300)
  expect_same_as_r(f, list(x, matrix(1:60, 20), 3), list(x, matrix(c(1:59, 2000000000L), 20), 3))
})

test_that("a subset of a subset is not read ahead of the check on its length", {
  repeated <- function(x, k) {
    total <- 0
    for (i in 10:20) total <- total + sum(head(x, i)[seq_len(k)]^2, na.rm = TRUE)
    total
  }
  searched <- function(x, k) {
    best <- Inf
    n <- 10L
    for (v in x) {
      loss <- exp(sin(v * head(x, n)[[k]]))
      if (loss < best) {
        best <- loss
        n <- n + 1L
      }
    }
    best
  }
  x <- sin(1:300)
  expect_same_as_r(repeated, list(x, 5L), list(x, 3000000L))
  expect_same_as_r(searched, list(x, 5L), list(x, 2000000000L), on_device = FALSE)
})

test_that("lanes read backwards without gathering", {
  f <- function(x, w) {
    smooth <- vapply(seq_along(x), function(t) {
      lags <- seq_len(min(t, length(w)))
      sum(w[lags] * x[t - lags + 1])
    }, 0)
    list(smooth, rev(w), ifelse(x > 0, rev(x), 0))
  }
  g <- expect_same_as_r(f, list(sin(1:70), 1:37), list(0.5, 1:2), list(cos(1:5), 1:16))
  expect_identical(count_in_kernels(g, "v_gather"), 0L)
})

test_that("the best so far is stored once, and only if there is one", {
  f <- function(x, levels, nearest) {
    for (i in seq_along(x)) {
      best <- 0.1
      for (j in seq_along(levels)) {
        if (abs(x[i] - levels[j]) < best) {
          best <- abs(x[i] - levels[j])
          nearest[[i]] <- j
        }
      }
    }
    nearest
  }
  calls <- list(list(sin(1:50), cos(1:9), -(1:50)), list(c(0, 5, 6), c(0.05, 0.01), 7L))
  in_both_shapes(do.call(expect_same_as_r, c(f, calls)))
  stages <- stages_during(expect_same_as_r(f, calls[[1]]))
  expect_false(any(grepl("^ {6}%.* = write", stages$parallelise)))
})

test_that("products that sweep one matrix are merged, and it is not stored", {
  f <- function(x, y, w) {
    kernel <- 1 / sqrt(outer(x, x, "-")^2 + outer(y, y, "-")^2 + 1)
    cbind(kernel %*% w, kernel %*% x, kernel %*% y)
  }
  x <- sin(1:50)
  g <- expect_same_as_r(f, list(x, cos(1:50), x^2), list(x[1:3], 1:3 / 2, x[1:3]))
  ir <- strsplit(gpuSource(g, "ir")[[1]], "\n")[[1]]
  expect_length(grep("kernel = buffer", ir), 0)
})

test_that("an inner loop over two joined vectors is cut where they meet", {
  f <- function(shifts, n) {
    sapply(shifts, function(first) {
      ways <- c(1, numeric(n - 1))
      for (v in c(first, shifts)) ways <- ways + c(rep(0, v), head(ways, n - v))
      ways
    })
  }
  calls <- list(list(c(3L, 0L, 41L, 17L, 1L), 41L), list(1:2, 2L))
  stages <- stages_during(do.call(expect_same_as_r, c(f, calls, tolerance = 0)))
  skip_if(gpuDevices()$type[[1]] != "cpu", "only the shape with lanes splits loops")
  expect_true("index-set-splitting" %in% unlist(attr(stages, "cases")))
})

test_that("a block of a matrix's cells goes column by column, however they fall", {
  f <- function(m, rounds) {
    for (k in seq_len(rounds)) m <- m / 2 + k * row(m) - col(m)
    m
  }
  calls <- lapply(c(1, 2, 33, 70, 1500), function(n) list(matrix(sin(seq_len(37 * n)), n), 5L))
  stages <- stages_during(do.call(expect_same_as_r, c(f, calls, tolerance = 0)))
  skip_if(gpuDevices()$type[[1]] != "cpu", "only the shape with lanes unflattens")
  expect_true("block-of-cells" %in% unlist(attr(stages, "cases")))
})

test_that("an assignment through rising indices is parallel, and in order if they repeat", {
  f <- function(x, picks) {
    alive <- which(x > 0)[seq_len(picks)]
    x[alive] <- x[alive] * 2 + seq_along(alive)
    x
  }
  in_both_shapes({
    g <- expect_same_as_r(f, list(sin(1:300), 90L), list(abs(sin(1:300)), 300L), tolerance = 0)
    expect_no_match(gpuSource(g, "ir"), "`x` may be written")
  })
  twice <- function(x) {
    alive <- c(which(x > 0), which(x > 0.5))
    x[alive] <- seq_along(alive)
    x
  }
  expect_same_as_r(twice, list(sin(1:300)), tolerance = 0)
})

test_that("a list that grows by its loop's index is filled in parallel", {
  x <- sin(1:60)
  by_index <- function(x) {
    rows <- list()
    for (i in seq_along(x)) rows[[i + 2]] <- list(a = exp(x[i] + x), b = i)
    rows
  }
  at_the_end <- function(x) {
    rows <- list()
    for (v in x) rows[[length(rows) + 1]] <- c(v, 2 * v)
    rows
  }
  expect_parallel(expect_same_as_r(by_index, list(x), list(x[1:9])))
  expect_parallel(expect_same_as_r(at_the_end, list(x), list(x[1:9])))
  refilled <- function(x) {
    rows <- list()
    for (i in 1:3) rows[[i]] <- 1:5 / i
    for (i in seq_along(x)) rows[[i]] <- c(x[i], length(rows))
    rows
  }
  expect_same_on_host(refilled, list(x), list(1), list(numeric()))
})
