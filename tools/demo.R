# Compiles an ordinary R function, checks the result against R's, and times both.
library(gpucompile)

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

timed <- function(f) {
  start <- Sys.time()
  value <- f(600L, 200L)
  list(value = value, seconds = as.numeric(Sys.time() - start, units = "secs"))
}

device <- gpucompile:::choose_device(NULL)
if (is.na(device)) {
  print(gpuDevices())
  quit(status = 1)
}
with(gpuDevices()[device, ], cat(sprintf("\nDevice: %s (%s, %d units)\n\n", name, type, units)))

cat("g <- gpuCompile(mandelbrot); g(600L, 200L)\n\n")
g <- gpuCompile(mandelbrot)
in_r <- timed(mandelbrot)
first <- timed(g)
second <- timed(g)
stopifnot(identical(first$value, in_r$value), identical(second$value, in_r$value))

cat(sprintf("R                      %7.3f s\n", in_r$seconds))
cat(sprintf("First call (compiles)  %7.3f s\n", first$seconds))
cat(sprintf("Second call            %7.3f s\n", second$seconds))
cat(sprintf("Identical to R's result, and %.0f times as fast.\n\n", in_r$seconds / second$seconds))
print(gpuExplain(g))
