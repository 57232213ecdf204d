# Compiles two ordinary R functions with the default options, checks each result against R's, and
# times both.
library(gpucompile)

rolling_sd <- function(x, w) {
  sapply(1:(length(x) - w + 1), function(i) sd(x[i:(i + w - 1)]))
}

mandelbrot <- function(n, limit) {
  steps <- matrix(0L, n, n)
  for (j in seq_len(n)) {
    for (i in seq_len(n)) {
      re <- 3 * i / n - 2
      im <- 3 * j / n - 1.5
      x <- 0
      y <- 0
      k <- 0L
      while (k < limit && x * x + y * y <= 4) {
        next_x <- x * x - y * y + re
        y <- 2 * x * y + im
        x <- next_x
        k <- k + 1L
      }
      steps[i, j] <- k
    }
  }
  steps
}

timed <- function(f, ...) {
  start <- Sys.time()
  value <- f(...)
  list(value = value, seconds = as.numeric(Sys.time() - start, units = "secs"))
}

# The kernel is built in the background, and takes over when it is ready.
timed_once_built <- function(g, ...) {
  deadline <- Sys.time() + 60
  while (gpuExplain(g)$where[[1]] != "parallel" && Sys.time() < deadline) g(...)
  timed(g, ...)
}

demonstrate <- function(f, ...) {
  arguments <- toString(vapply(match.call(expand.dots = FALSE)$..., deparse, ""))
  cat(sprintf("\ng <- gpuCompile(%s); g(%s)\n\n", deparse(substitute(f)), arguments))
  g <- gpuCompile(f)
  runs <- list(in_r = timed(f, ...), first = timed(g, ...), built = timed_once_built(g, ...))
  for (run in runs[-1]) stopifnot(all.equal(run$value, runs$in_r$value, tolerance = 1e-12))
  stopifnot(gpuExplain(g)$where[[1]] == "parallel")
  seconds <- vapply(runs, `[[`, 0, "seconds")
  labels <- c("R", "First call", "With its kernel built")
  writeLines(sprintf("%-22s %7.3f s", labels, seconds))
  cat(sprintf("R's result, %.0f times as fast.\n\n", seconds[["in_r"]] / seconds[["built"]]))
  print(gpuExplain(g))
}

device <- gpucompile:::choose_device(NULL)
if (is.na(device)) {
  print(gpuDevices())
  quit(status = 1)
}
with(gpuDevices()[device, ], cat(sprintf("\nDevice: %s (%s, %d units)\n", name, type, units)))

prices <- 100 + cumsum(rnorm(250000, sd = 0.1))
demonstrate(rolling_sd, prices, 250L)
demonstrate(mandelbrot, 600L, 200L)
