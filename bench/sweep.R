#!/usr/bin/env Rscript
# Checks that `offload = "auto"` never loses: from 10 to 10^7 elements, a repeated call may take at
# most 1.2 times as long as plain R's, plus 2 microseconds. Exits 1 if one takes longer.
#
#   sweep.R [--only=REGEX] [--largest=7]

workloads <- list(
  arithmetic = function(x) sum(exp(-x^2 / 2) * x),
  copy = function(x) x + 1,
  loop = function(x) {
    y <- numeric(length(x))
    for (i in seq_along(x)) y[i] <- if (x[i] > 0.5) sqrt(x[i]) else x[i]^2
    y
  },
  recurrence = function(x) {
    level <- 0
    for (v in x) level <- 0.9 * level + v
    level
  },
  apply = function(x) vapply(x, function(v) v * v + 1, 0),
  until_converged = function(x) {
    centre <- 0
    repeat {
      step <- mean(tanh(x - centre))
      centre <- centre + step
      if (abs(step) < 1e-6) break
    }
    centre
  },
  stays_in_r = function(x) {
    seen <- new.env()
    seen$total <- 0
    for (v in x) {
      half <- v / 2
      seen$total <- seen$total + half
    }
    seen$total
  },
  objective = local({
    deviance <- function(mu, x) structure(sum((x - mu)^2 + exp(mu * x)), label = paste("at", mu))
    function(x) optimize(deviance, c(-1, 1), x = x)$minimum
  })
)

argv <- commandArgs(trailingOnly = TRUE)
flag <- function(name, default) {
  given <- grep(paste0("^--", name, "="), argv, value = TRUE)
  if (length(given)) sub("^[^=]*=", "", given[1]) else default
}

seconds_per_call <- function(f, x, calls) {
  start <- Sys.time()
  for (i in seq_len(calls)) f(x)
  as.numeric(Sys.time() - start, units = "secs") / calls
}

# The contenders take turns. The first rounds, which the best leaves out, pay for any build.
measure <- function(name, g, n) {
  f <- workloads[[name]]
  x <- stats::runif(n)
  stopifnot(isTRUE(all.equal(f(x), g(x), tolerance = 1e-6)))
  calls <- ceiling(0.05 / max(seconds_per_call(f, x, ceiling(1e4 / n)), 1e-7))
  rounds <- replicate(6, c(seconds_per_call(f, x, calls), seconds_per_call(g, x, calls)))
  best <- 1e6 * apply(rounds, 1, min)
  data.frame(
    workload = name, n = format(n, big.mark = ",", scientific = FALSE), r_us = best[1],
    auto_us = best[2], ratio = best[2] / best[1], holds = best[2] <= 1.2 * best[1] + 2
  )
}

sweep_sizes <- function(name) {
  g <- gpucompile::gpuCompile(workloads[[name]])
  sizes <- 10^seq_len(as.integer(flag("largest", "7")))
  do.call(rbind, lapply(sizes, function(n) suppressMessages(measure(name, g, n))))
}

chosen <- grep(flag("only", ""), names(workloads), value = TRUE)
table <- do.call(rbind, lapply(chosen, sweep_sizes))
numbers <- vapply(table, is.double, NA)
print(replace(table, numbers, round(table[numbers], 2)), row.names = FALSE)
cat(sprintf("%d of %d hold\n", sum(table$holds), nrow(table)))
quit(status = as.integer(!all(table$holds)))
