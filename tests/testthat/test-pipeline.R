# For each pass, and each case or plan of one, a function that it has to change, and that then has
# to give R's answer. So none can be left out, or stop recognising its shape, unnoticed.

x <- sin((1:60)^2)
m <- matrix(x, 20)
example <- function(f, ..., shape = "auto") list(f = f, args = list(...), shape = shape)

sum_of_squares <- example(function(x) sum(x^2), x)
histogram <- function(x) {
  counts <- integer(3)
  for (v in x) counts[floor(v) + 2] <- counts[floor(v) + 2] + 1L
  counts
}
by_rows <- function(m) {
  y <- m
  for (i in seq_len(nrow(m))) for (j in seq_len(ncol(m))) y[i, j] <- m[i, j] * i + j
  y
}
diffuse <- function(u, steps) {
  inner <- 2:(length(u) - 1)
  for (t in seq_len(steps)) {
    u[inner] <- (u[inner - 1] + u[inner + 1]) / 2
    u[1] <- u[2]
  }
  u
}
smooth <- example(function(x) {
  for (t in 2:length(x)) x[t] <- x[t] + x[t - 1] / 2
  x
}, x)
least_loss <- example(function(x) {
  best <- Inf
  found <- 0L
  for (i in seq_along(x)) {
    loss <- sum((x - x[i])^2)
    if (loss < 0.99 * best) {
      best <- loss
      found <- i
    }
  }
  found
}, x)
draws <- example(function(n) sapply(seq_len(n), function(i) sum(runif(4))), 9L)

examples <- list(
  `early-exit` = example(function(x) {
    for (i in seq_along(x)) x[i] <- match(x[[(i * 7) %% 60 + 1]], x)
    x
  }, x),
  lower = sum_of_squares, simplify = sum_of_squares, "dead-code" = sum_of_squares,
  fuse = sum_of_squares, bufferize = sum_of_squares, parallelise = sum_of_squares,
  "extract-kernels" = sum_of_squares, vectorise = sum_of_squares, reassociate = sum_of_squares,
  tape = draws, batch = draws, forward = smooth, "warm-up" = smooth, "split-before" = least_loss,
  "float-filter" = example(function(m) {
    apply(m, 1, function(row) which.min(sapply(1:12, function(j) sum((row - m[j, ])^2))))
  }, m),
  inline = example(function(x) {
    twice <- function(v) 2 * v
    for (i in seq_along(x)) x[i] <- twice(x[i])
    x
  }, x),
  narrow = example(function(x, k) sapply(1:9, function(i) x[i + k - 1]), x, 3),
  hoist = example(function(x, a) sapply(x, function(v) v * exp(a)), x, 2),
  work = example(function(x) sapply(x, function(v) v - max(x)), x),
  "shared-filter" = example(function(x, w) sum(x[x > 0] * w[x > 0]), x, rev(x)),
  filter = example(function(x) sum(x[x > 0]), x),
  merge = example(function(x) list(x + 1, x * 2), x),
  logic = example(function(x) sapply(x, function(v) if (isTRUE(v > 0 && v < 0.5)) 1 else 0), x),
  recompute = example(function(m) {
    s <- 0
    for (j in seq_len(ncol(m))) s <- s + sum(column <- m[, j] * 2)
    list(s, column)
  }, m),
  labels = example(function(x) {
    sapply(1:9, function(i) c(x, last = i)[["last"]] + length(names(x[-1])))
  }, c(a = 1, b = 2)),
  update = example(function(m) {
    for (i in 2:nrow(m)) m[i, ] <- m[i, ] - m[1, ] / 2
    m
  }, m),
  reserve = example(function(x, n) lapply(x, function(v) v * seq_len(n)), x, 3L)
)

# Those that simplify what a loop carries.
examples <- c(examples, list(
  induction = example(function(x) {
    k <- 0L
    for (v in x) x[k <- k + 1L] <- v * 2
    x
  }, x),
  "first-value" = example(function(x, steps) {
    for (i in seq_along(x)) {
      for (t in seq_len(steps)) v <- x[i] / t
      x[i] <- v
    }
    x
  }, x, 3L),
  unroll = example(function(x) {
    s <- 0
    for (i in 2:50) for (d in -1:1) s <- s + x[i + d]^2
    s
  }, x),
  "scalar-replacement" = example(function(x) {
    y <- c(0, 1)
    for (v in x) y <- c(y[2], y[1] / 2 + v)
    y
  }, x)
))

# Those that recognise a way of spelling something.
examples <- c(examples, list(
  "logical-reduction" = example(function(x) {
    seen <- FALSE
    for (v in x) seen <- seen | v > 0.99
    seen
  }, c(x, NA)),
  arms = example(function(m) {
    y <- m[, 1]
    for (j in 2:3) y <- y * if (m[1, j] > 0) m[, j] else 1 - m[, j]
    y
  }, m),
  "partial-sort" = example(function(x, k) sum(sort(x)[seq_len(k)]), x, 3L)
))

# Those that restructure a nest.
examples <- c(examples, list(
  "double-buffer" = example(function(u, steps) {
    inner <- 2:(length(u) - 1)
    for (t in seq_len(steps)) u[inner] <- (u[inner - 1] + u[inner + 1]) / 2
    u
  }, x, 3L),
  "scatter-to-gather" = example(function(a, b) {
    y <- numeric(length(a) + length(b))
    for (i in seq_along(a)) for (j in seq_along(b)) y[i + j] <- y[i + j] + a[i] * b[j]
    y
  }, x, x[1:5]),
  privatise = example(histogram, x),
  wavefront = example(function(m) {
    for (j in 2:ncol(m)) for (i in 2:nrow(m)) m[i, j] <- (m[i - 1, j] + m[i, j - 1]) / 2
    m
  }, m)
))

# Those that take a serial loop apart.
examples <- c(examples, list(
  promote = example(function(m, y) {
    for (j in seq_len(ncol(m))) for (i in seq_len(nrow(m))) y[j] <- y[j] / 2 + m[i, j]
    y
  }, m, c(1, 2, 3)),
  "split-after" = example(function(x) {
    h <- 1
    total <- 0
    for (v in x) total <- total + log(h <- abs(v) + h / 2)^v
    total
  }, x),
  "time-skewing" = example(function(x, sweeps) {
    for (s in seq_len(sweeps)) for (i in 2:(length(x) - 1)) x[i] <- (x[i - 1] + x[i + 1]) / 2
    x
  }, x, 3L),
  blocking = example(function(x, steps) {
    for (t in seq_len(steps)) x <- x + sin(x) / t
    x
  }, x, 3L)
))

# Those that wait for the device.
examples <- c(examples, list(
  unflatten = example(function(m, w) m * w - row(m), m, x[1:20]),
  mirror = example(function(x) sin(exp(-outer(x, x, "-")^2))^0.3, x[1:20]),
  precompute = example(function(x) sapply(x, function(v) sum(exp(x) * (x > v))), x),
  "small-integers" = example(function(k) k + rev(k) + k[1], 1:60 * 2L),
  interchange = example(by_rows, m),
  peel = example(function(x) sapply(seq_along(x), function(i) x[i %% length(x) + 1] - x[i]), x),
  "shape-loops" = example(function(x) x * 2 + 1, x),
  compact = example(function(x) which(x > 0), x),
  "unroll-and-jam" = example(function(m) m %*% t(m), m),
  "brief-loop" = example(function(x, steps) {
    for (t in seq_len(steps)) x <- x / sum(x^2)
    x
  }, x, 3L),
  "offset-sum" = example(function(m) sapply(seq_len(nrow(m)), function(i) sum(m[i, ]^2)), m),
  collapse = example(by_rows, m, shape = "gpu"),
  spread = example(function(m) apply(m, 2, function(v) sum(v^2)), m, shape = "gpu"),
  scan = example(function(x) cummax(x), x, shape = "gpu"),
  "keep-on-device" = example(diffuse, x, 3L, shape = "gpu")
))

stages_of <- function(example) {
  withr::local_options(
    gpucompile.interpret = TRUE, gpucompile.small_blocks = TRUE, gpucompile.shape = example$shape
  )
  stages_during(expect_same_as_r(example$f, example$args, on_device = FALSE))
}

for (pass in names(examples)) {
  test_that(sprintf("`%s` changes its example, and the answer is still R's", pass), {
    expect_named(change_by(pass, stages_of(examples[[pass]])), c("before", "after"))
  })
}

test_that("every pass has an example", {
  stages <- lapply(examples[c("inline", "scan")], stages_of)
  with_cases <- c("idioms", "tile", "sums", "fill-gpu")
  # `single` acts on a real device only, and test-single.R sees it do so.
  others <- c("read", "infer", "functions", "single")
  expect_setequal(
    setdiff(unlist(lapply(stages, names)), names(examples)), c(with_cases, others)
  )
})
