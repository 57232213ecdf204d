#' Time a compiled function against the original
#'
#' Calls both with the same arguments and the same random seed, checks that their values agree, and
#' times them.
#'
#' Both are timed warm: up to 25 times, or until they have taken half a second. The original is
#' byte-compiled, and its first two calls do not count unless they take five seconds. The compiled
#' function's first call is timed apart, since it usually compiles the code. If a later call does,
#' the timing starts again.
#'
#' The arguments are evaluated once. Output, warnings and messages are dropped, but other side
#' effects happen at each call. The random stream is left as one call of the original leaves it.
#'
#' Values agree if [all.equal()] finds them equal to 10 digits. If they do not, there is a warning
#' of class `gpucompile_disagreement`, unless `rng = "parallel"` or `precision = "single"` accounts
#' for it.
#'
#' @param g A function made by [gpuCompile()].
#' @param ... The arguments to call it with.
#'
#' @returns A list of class `gpuBenchmark`, with `print()` and `plot()` methods:
#' * `original`, `compiled`: the seconds that each call took.
#' * `first_call`: the seconds of the compiled function's first call.
#' * `speedup`: the median of `original` over that of `compiled`.
#' * `launches`: the kernels launched in a call, on average.
#' * `agrees`: `TRUE`, `FALSE`, or `NA` if the options of `g` make the values differ.
#' * `differences`: strings that say how or why they differ.
#' @export
#' @examples
#' sum_of_sines <- gpuCompile(function(n) {
#'   total <- 0
#'   for (i in seq_len(n)) total <- total + sin(i)
#'   total
#' })
#' timing <- gpuBenchmark(sum_of_sines, 1000)
#' timing
#' plot(timing)
gpuBenchmark <- function(g, ...) {
  call <- sys.call()
  check_compiled(g, call)
  list(...) # so that no call pays for the arguments, or draws for them
  f <- compiler::cmpfun(original_function(g)) # as R would by its second call
  seed <- random_state()
  original <- time_original(function() f(...), seed)
  on.exit(set_random_state(original$seed))
  first <- time_calls(function() g(...), seed, most = 1)
  compiled <- time_compiled(function() g(...), seed, g)
  has_drawn <- !identical(original$seed, seed)
  verdict <- compare_values(original$value, first$value, state_of(g)$options, has_drawn)
  if (isTRUE(verdict$agrees)) {
    verdict <- compare_values(original$value, compiled$value, state_of(g)$options, has_drawn)
  }
  if (isFALSE(verdict$agrees)) {
    problem <- format_bullets(describe_verdict(verdict))
    warning(warningCondition(problem, class = "gpucompile_disagreement", call = call))
  }
  timing <- list(
    original = original$seconds, compiled = compiled$seconds, first_call = first$seconds,
    speedup = stats::median(original$seconds) / stats::median(compiled$seconds),
    launches = compiled$launches
  )
  structure(c(timing, verdict), class = "gpuBenchmark")
}

# In its first two calls R byte-compiles the function's helpers and grows its heap, which would
# flatter the speed-up. So they do not count, unless they are long enough to dwarf that.
time_original <- function(run, seed, long = 5) {
  timing <- time_calls(run, seed, most = 2, budget = long)
  last <- timing$seconds[length(timing$seconds)]
  timing$seconds <- if (sum(timing$seconds) < long) time_calls(run, seed)$seconds else last
  timing
}

# A kernel is built in the background once the host has spent time in its loop, so any call may be
# the one that asks for it. The timing then starts again, when it is ready.
time_compiled <- function(run, seed, g, rounds = 4) {
  build_count <- function() .Call(C_traffic)[["builds"]]
  .Call(C_finish_builds)
  built <- build_count()
  launched <- launch_count(g)
  timing <- time_calls(run, seed)
  if (build_count() > built && rounds > 1) {
    return(time_compiled(run, seed, g, rounds - 1))
  }
  c(timing, launches = (launch_count(g) - launched) / length(timing$seconds))
}

# Gives the `seconds` of each call, and the `value` and `seed` that the first one left.
time_calls <- function(run, seed, most = 25, budget = 0.5) {
  seconds <- numeric()
  quietly(while (length(seconds) < most && sum(seconds) < budget) {
    set_random_state(seed)
    started <- as.double(Sys.time())
    value <- run()
    seconds <- c(seconds, max(as.double(Sys.time()) - started, clock_tick))
    if (length(seconds) == 1) first <- list(value = value, seed = globalenv()$.Random.seed)
  })
  c(first, list(seconds = seconds))
}

clock_tick <- 1e-6

# The package's own notes get through, since they explain a poor time.
quietly <- function(code) {
  sink(nullfile())
  on.exit(sink())
  withCallingHandlers(suppressWarnings(code), message = function(condition) {
    if (!inherits(condition, "gpucompile_note")) tryInvokeRestart("muffleMessage")
  })
}

launch_count <- function(g) sum(gpuExplain(g)$launches)

compare_values <- function(original, compiled, options, has_drawn) {
  differences <- all.equal(original, compiled, tolerance = 1e-10, check.environment = FALSE)
  if (isTRUE(differences)) {
    list(agrees = TRUE, differences = character())
  } else if (options$rng == "parallel" && has_drawn) {
    list(agrees = NA, differences = '`rng = "parallel"` draws other numbers than R does.')
  } else if (options$precision == "single") {
    list(agrees = NA, differences = c('`precision = "single"` keeps fewer digits.', differences))
  } else {
    list(agrees = FALSE, differences = differences)
  }
}

describe_verdict <- function(verdict) {
  shown <- utils::head(verdict$differences, 5)
  if (is.na(verdict$agrees)) {
    c("The values can't be expected to agree.", stats::setNames(shown, rep("i", length(shown))))
  } else if (verdict$agrees) {
    "The values agree."
  } else {
    c(
      "The compiled function's value differs from the original's.",
      stats::setNames(shown, rep("x", length(shown))),
      i = "A function that keeps state, or that magnifies rounding errors, may do so."
    )
  }
}

#' @export
print.gpuBenchmark <- function(x, ...) {
  times <- x[c("original", "compiled", "first_call")]
  medians <- format(format_seconds(vapply(times, stats::median, 0)), justify = "right")
  counts <- ifelse(lengths(times) > 1, sprintf("  median of %d calls", lengths(times)), "")
  writeLines(paste0(format(benchmark_labels), "  ", medians, counts))
  idle <- if (x$launches == 0) c(i = "No kernel was launched. `gpuExplain()` says why.")
  writeLines(format_bullets(c(paste0(describe_speedup(x$speedup), "."), idle)))
  writeLines(format_bullets(describe_verdict(x)))
  invisible(x)
}

#' @export
plot.gpuBenchmark <- function(x, ...) {
  times <- rev(stats::setNames(x[c("original", "compiled", "first_call")], benchmark_labels))
  settings <- list(
    log = "x", pch = 19, las = 1, ylim = c(0.5, 3.5), xlab = "Seconds for a call",
    main = describe_speedup(x$speedup)
  )
  margins <- graphics::par(mar = pmax(graphics::par("mar"), c(0, 6, 0, 0)))
  on.exit(graphics::par(margins))
  do.call(graphics::stripchart, c(list(times), utils::modifyList(settings, list(...))))
  invisible(x)
}

benchmark_labels <- c("Original", "Compiled", "First call")

describe_speedup <- function(speedup) {
  sprintf("Speed-up: %s times", format(signif(speedup, 3), big.mark = ",", scientific = FALSE))
}
