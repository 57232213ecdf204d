# What a graphics card needs to be quick, checked by counting, since any device can run this shape.

on_gpu_shape <- function(f, ..., tolerance = 1e-12) {
  withr::local_options(gpucompile.shape = "gpu")
  expect_same_as_r(f, ..., tolerance = tolerance)
}

source_of <- function(g) paste(gpuSource(g), collapse = "\n")

kernels_of <- function(g) {
  source <- source_of(g)
  regmatches(source, gregexpr("(?<=__kernel void )[a-z]+", source, perl = TRUE))[[1]]
}

test_that("a time loop neither copies nor waits at each step", {
  f <- function(u, steps) {
    n <- length(u)
    for (t in seq_len(steps)) {
      u[2:(n - 1)] <- (u[1:(n - 2)] + u[3:n]) / 2
      u[1] <- u[2] + t
      u[n] <- 0
    }
    u
  }
  u <- sin(1:50000)
  g <- on_gpu_shape(f, list(u, 3L), tolerance = 0)
  few <- traffic_of(g(u, 2L))
  many <- traffic_of(g(u, 20L))
  expect_gt(many$launches, few$launches + 18)
  moved <- c("bytes_written", "bytes_read", "waits")
  expect_identical(many[moved], few[moved])
  expect_lt(many$bytes_written + many$bytes_read, 2.01 * 8 * length(u))
})

test_that("nor does it wait for its sums, or for what follows from them", {
  f <- function(u, steps) {
    trace <- numeric(steps)
    evidence <- 0
    rate <- 1
    for (t in seq_len(steps)) {
      v <- u * rate + rev(u)
      total <- sum(v)
      if (total > max(v) * t) rate <- rate / 2
      trace[t] <- evidence <- evidence + log(total)
      u <- v / total
    }
    list(u, trace, rate, evidence)
  }
  u <- abs(sin(1:50000))
  g <- on_gpu_shape(f, list(u, 3L), list(u[1:200], 300L), list(u, 0L))
  expect_lt(traffic_of(g(u, 100L))$waits, 15)
  withr::local_options(gpucompile.shape = "gpu")
  expect_same_as_r(f, list(-u, 3L), list(numeric(), 2L), on_device = FALSE)
})

test_that("a time loop that a sum ends, or gives a length, still gives R's answer", {
  converges <- function(u) {
    repeat {
      v <- (u + rev(u) / 2) / 2
      v[1] <- v[2]
      if (max(abs(v - u)) < 1e-2) break
      u <- v
    }
    u
  }
  shrinks <- function(u) {
    for (t in 1:3) u <- u[seq_len(sum(abs(u)))] + rev(u)[1] / 9
    u
  }
  for (f in list(converges, shrinks)) on_gpu_shape(f, list(sin(1:30000)))
})

test_that("a trap stops the launches that are queued behind it", {
  f <- function(u, at) {
    for (t in 1:5) u <- u[at] + sqrt(u - t)
    u
  }
  in_both_shapes(expect_same_as_r(f, list(rep(1.5, 50000), 50000:1), on_device = FALSE))
})

test_that("work-groups combine their own sums, extremes and last values", {
  f <- function(x) {
    last <- 0L
    for (i in seq_along(x)) if (x[i] > 0.5) last <- i
    c(sum(x), min(x), sum(x > 0), last)
  }
  x <- sin(1:300001)
  g <- on_gpu_shape(f, list(x), list(x[1:5]), list(x[1:200]))
  expect_lt(traffic_of(g(x))$bytes_read, length(x))
})

test_that("a nest is one grid, whichever loop is short", {
  f <- function(a) {
    total <- 0
    for (i in seq_len(dim(a)[1])) {
      for (j in seq_len(dim(a)[2])) {
        for (k in seq_len(dim(a)[3])) a[i, j, k] <- a[i, j, k] * i - j / k
      }
    }
    for (i in seq_len(dim(a)[1])) for (j in seq_len(dim(a)[2])) total <- total + a[i, j, 1] * j
    list(a, total)
  }
  shapes <- lapply(list(c(2, 30, 7), c(9, 1, 2), c(3, 0, 2)), function(d) list(array(0.5, d)))
  stages <- stages_during(do.call(on_gpu_shape, c(f, shapes)))
  # The first nest divides its index twice and has two versions.
  expect_identical(sum(ops_in_loops(stages[["fill-gpu"]]) == "mod"), 5L)
})

test_that("a nest stays a nest where its iterations would disturb one another", {
  scale_rows <- function(m) {
    for (i in seq_len(nrow(m))) {
      pivot <- m[i, 1]
      for (j in seq_len(ncol(m))) m[i, j] <- m[i, j] / pivot
    }
    m
  }
  on_gpu_shape(scale_rows, list(matrix(2:13 / 7, 3)))
  count <- function(k, n) {
    y <- integer(n)
    for (i in seq_along(k)) y[k[i]] <- y[k[i]] + 1L
    y
  }
  on_gpu_shape(count, list(rep(1L, 2e6), 20000L))
})

test_that("a short loop of long sums launches each of them", {
  f <- function(x, powers) sapply(powers, function(p) sum(abs(x - p)))
  g <- on_gpu_shape(f, list(sin(1:20000), 1:3 / 2), list(sin(1:30), 1:40 / 2))
  expect_identical(traffic_of(g(sin(1:20000), 1:3 / 2))$launches, 3)
  expect_identical(traffic_of(g(sin(1:30), 1:40 / 2))$launches, 1)
})

test_that("running totals and filters are spread over a grid", {
  f <- function(x, k) list(cumsum(x), cummax(x), cumsum(k), x[x > 0], which(k < 0L))
  x <- sin(1:5003) * 10^(1:5003 %% 7)
  k <- 1:5003 %% 9L - 4L
  g <- on_gpu_shape(f, list(x, k), list(x[1:3], k[1:3]), list(numeric(), integer()),
    tolerance = 1e-14
  )
  expect_gte(sum(kernels_of(g) == "parallel"), 2 * sum(kernels_of(g) == "serial"))
  expect_match(source_of(g), "barrier(CLK_GLOBAL_MEM_FENCE)", fixed = TRUE)
  expect_equal(g(rep(x, 30), k), f(rep(x, 30), k), tolerance = 1e-14)
  withr::local_options(gpucompile.shape = "gpu")
  expect_same_as_r(f, list(replace(x, 99, NA), abs(k) * 1000000L), on_device = FALSE)
})

test_that("work-items never add into one copy, when there is known to be room for no more", {
  f <- function(k) tabulate(k[1:2000], 1000L)
  stages <- stages_during(expect_same_as_r(f, list(rep(1:2, 1500))))
  steps <- grep("= loop 2000", stages[["extract-kernels"]], value = TRUE)
  expect_match(steps, "(independent serial)", fixed = TRUE)
})

test_that("a work-group tallies in local memory, and bins beyond that in the table itself", {
  f <- function(k, bins) {
    counts <- integer(bins)
    lowest <- numeric(3)
    for (i in seq_along(k)) {
      counts[k[i]] <- counts[k[i]] + 1L
      if (k[i] <= 3L) lowest[k[i]] <- lowest[k[i]] + 1
    }
    list(counts, lowest)
  }
  k <- (1:9001 * 7L) %% 3001L + 1L
  g <- on_gpu_shape(f, list(k %% 5L + 1L, 5L), list(2L, 3L), list(integer(), 3L), tolerance = 0)
  expect_match(source_of(g), "(?s)OPEN_BINS\\(counts.*OPEN_BINS\\(lowest", perl = TRUE)
  expect_identical(traffic_of(expect_identical(g(k, 3001L), f(k, 3001L)))$builds, 0)
})

test_that("a table that is passed in is tallied in parallel, unless it holds an NA", {
  f <- function(k, counts) {
    for (i in seq_along(k)) counts[k[i]] <- counts[k[i]] + 1L
    counts
  }
  k <- 1:999 %% 3L + 1L
  expect_parallel(on_gpu_shape(f, list(k, 1:4)))
  on_gpu_shape(f, list(k, c(1L, NA, 3L)))
})

test_that("a sweep that all work-items make is tiled, whichever of them stop", {
  f <- function(x, y) {
    largest <- 0
    for (i in seq_along(x)) {
      s <- 0
      for (j in seq_along(y)) s <- if (x[i] > y[j]) s + y[j] else s / 2
      x[i] <- s
      largest <- max(largest, s)
    }
    list(x, largest)
  }
  x <- sin(1:130)
  y <- cos(1:515)
  g <- on_gpu_shape(f, list(x, y), list(1, 0), list(x, numeric()), tolerance = 0)
  expect_match(source_of(g), "= tile[0-9]+\\[")
  withr::local_options(gpucompile.shape = "gpu")
  trapping <- list(list(replace(x, 1, NA), y), list(replace(x, 130, NA), y), list(x, c(y, NA)))
  do.call(expect_same_as_r, c(f, trapping, on_device = FALSE))
})

test_that("rows and columns of a matrix are tiled where they fit", {
  f <- function(x, centres) {
    nearest <- integer(nrow(x))
    for (i in seq_len(nrow(x))) {
      d <- numeric(nrow(centres))
      for (j in seq_len(nrow(centres))) d[j] <- sum((x[i, ] - centres[j, ])^2)
      nearest[i] <- which.min(d) + which.max(rev(d))
    }
    apart <- matrix(0, nrow(x), nrow(x))
    for (i in seq_len(nrow(x))) for (j in seq_len(nrow(x))) apart[i, j] <- max(x[i, ] - x[j, ])
    list(nearest, apart)
  }
  points <- function(n, p) matrix(sin(n * seq_len(n * p)^2), n)
  g <- on_gpu_shape(f, list(points(40, 10), points(60, 10)), list(points(3, 513), points(4, 513)))
  expect_match(source_of(g), "= ROW_FITS.{1,20} \\? tile")
  expect_match(source_of(g), "(?s)= tile[0-9]+\\[own_row.*= tile[0-9]+\\[own_column", perl = TRUE)
  expect_match(source_of(g), "d_[0-9]+\\[OWN")
})

test_that("a stencil is a two-dimensional range with a tile, whatever the matrix's shape", {
  f <- function(u, limit) {
    v <- u
    for (j in 2:(ncol(u) - 1)) {
      for (i in 3:(nrow(u) - 1)) {
        v[i, j] <- sqrt(limit + u[i - 2, j] + u[i + 1, j] - u[i, j - 1] * u[i - 1, j + 1] + u[i, j])
      }
    }
    v
  }
  cells <- function(rows, columns) list(matrix(sin(seq_len(rows * columns)^2), rows), 4)
  g <- on_gpu_shape(f, cells(40, 21), cells(4, 300), cells(300, 3), tolerance = 0)
  expect_match(source_of(g), "(?s)EACH_RECTANGLE.*= stencil\\[", perl = TRUE)
  withr::local_options(gpucompile.shape = "gpu")
  expect_same_as_r(f, replace(cells(40, 21), 2, 1), on_device = FALSE)
  # Launches that start and end within a column.
  withr::local_options(gpucompile.hand_over = TRUE, gpucompile.small_blocks = TRUE)
  expect_same_as_r(f, cells(77, 50), tolerance = 0)
})

test_that("work-items that each go down a column fetch their elements together", {
  f <- function(m) {
    level <- numeric(ncol(m))
    for (j in seq_len(ncol(m))) {
      s <- 0
      for (i in seq_len(nrow(m))) s <- s / 2 + m[i, j]
      level[j] <- s
    }
    level
  }
  g <- on_gpu_shape(f, list(matrix(sin(1:3510), 27)), list(matrix(1, 0, 3)), tolerance = 0)
  expect_match(source_of(g), "= tile[0-9]+\\[item")
})

test_that("a sweep is not tiled if its length varies, or if what it reads is being written", {
  f <- function(x, m) {
    below <- numeric(length(x))
    for (i in seq_along(x)) for (j in seq_len(i)) below[i] <- below[i] / 2 + x[j]
    for (i in seq_len(nrow(m))) for (j in 2:ncol(m)) m[i, j] <- m[i, j - 1] / 2 + m[i, j]
    list(below, m)
  }
  g <- on_gpu_shape(f, list(sin(1:130), matrix(cos(1:600), 20)), tolerance = 0)
  expect_false(grepl("tile", source_of(g), fixed = TRUE))
})

test_that("a check within a loop within a tiled sweep leaves idle work-items idle", {
  f <- function(x, u) {
    m <- matrix(0, length(x), length(x))
    for (i in seq_along(x)) for (j in seq_along(x)) m[i, j] <- sum(abs(u - x[i] * x[j])) %% 8L
    list(m, i, j)
  }
  on_gpu_shape(f, list(c(3, -1.75, Inf, 4.75, -2, 2.75), logical(6)), list(1:40 / 4, logical(3)))
})

test_that("a trap within a triangular nest leaves the other work-items their barriers", {
  f <- function(x) {
    s <- 0
    for (i in seq_len(length(x) - 1)) for (j in (i + 1):length(x)) if (x[i] < x[j]) s <- s + 1
    s
  }
  on_gpu_shape(f, list(c(1, 2, 3)))
  withr::local_options(gpucompile.shape = "gpu")
  expect_same_as_r(f, list(c(1, NA, 3)), on_device = FALSE)
})
