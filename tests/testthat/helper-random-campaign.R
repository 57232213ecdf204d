# Runs many random programs, for tools/fuzz. All compiled code runs in forked children, so a crash
# or a hang is one more failure. The parent must never open the device, which does not survive a
# fork.

# The value of `code` in a child process, or NULL if that crashed or ran out of time.
in_child <- function(code, seconds) {
  job <- parallel::mcparallel(code)
  result <- suppressWarnings(parallel::mccollect(job, wait = FALSE, timeout = seconds))
  if (is.null(result)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  }
  if (!inherits(result[[1]], "try-error")) result[[1]]
}

check_in_child <- function(case, shape) {
  result <- in_child(check_with_log(case, shape), seconds = 120)
  if (is.null(result)) list(wrong = "It crashed or hung.", is_fatal = TRUE) else result
}

is_simulated <- function() nzchar(Sys.getenv("OCLGRIND_LOG"))

# Oclgrind tells of a stray access only in its log.
check_with_log <- function(case, shape) {
  if (!is_simulated()) {
    return(check_case(case, shape))
  }
  log <- Sys.getenv("OCLGRIND_LOG")
  file.create(log)
  result <- check_case(case, shape)
  complaints <- readLines(log, skipNul = TRUE, warn = FALSE) # it writes on from its last place
  result$wrong <- c(result$wrong, utils::head(complaints, 12))
  result
}

# Oclgrind takes minutes over a deep nest of loops, which therefore gets just over its 8 lanes.
affordable_case <- function(seed) {
  if (!is_simulated()) {
    return(random_case(seed))
  }
  case <- random_case(seed, longest = 23)
  if (is_heavy(case)) random_case(seed, longest = 9) else case
}

# Whether the commonest operators handle more than `limit` elements on the ordinary input.
is_heavy <- function(case, limit = 2000) {
  work <- 0
  counting <- function(operator) {
    function(...) {
      value <- operator(...)
      work <<- work + if (identical(operator, sum)) length(c(...)) else length(value)
      if (work > limit) stop("That is enough to know.")
      value
    }
  }
  f <- case_function(case)
  operators <- c("+", "-", "*", "%%", "%/%", ">", "<", "[", "[[", "c", "abs", "rev", "sum")
  list2env(lapply(mget(operators, baseenv()), counting), environment(f))
  jit <- compiler::enableJIT(0)
  on.exit(compiler::enableJIT(jit))
  try(suppressWarnings(do.call(f, case$inputs[[1]])), silent = TRUE)
  work > limit
}

# A row for each `seed` and a `shape` to run it in.
plan_runs <- function(seeds, shapes, alternates) {
  if (alternates) {
    return(data.frame(seed = seeds, shape = shapes[(seeds - 1) %% length(shapes) + 1]))
  }
  expand.grid(shape = shapes, seed = seeds, stringsAsFactors = FALSE)
}

# A child is slow to build its first kernel, so each takes many runs, unless it dies of one.
check_runs <- function(runs) {
  cases <- lapply(runs$seed, affordable_case)
  results <- in_child(Map(check_with_log, cases, runs$shape), seconds = 120 + 5 * nrow(runs))
  if (!is.null(results)) {
    return(results)
  }
  if (nrow(runs) <= 4) {
    return(Map(check_in_child, cases, runs$shape))
  }
  is_early <- seq_len(nrow(runs)) <= nrow(runs) / 2
  c(check_runs(runs[is_early, ]), check_runs(runs[!is_early, ]))
}

has_failed <- function(result) length(result$wrong) > 0

describe_failure <- function(case, shape, result) {
  shrink_with <- function(check) shrink_case(case, function(case) has_failed(check(case, shape)))
  small <- if (is.null(result$is_fatal)) in_child(shrink_with(check_with_log), seconds = 600)
  if (is.null(small)) small <- shrink_with(check_in_child)
  describe_case(small, check_in_child(small, shape)$wrong)
}

# Prints each failure and then the counts. Returns whether all was well. One bug fails many seeds,
# so only the first few are shrunk.
run_campaign <- function(runs, most_shrunk = 3) {
  results <- list()
  for (batch in split(runs, (seq_len(nrow(runs)) - 1) %/% 125)) {
    checked <- check_runs(batch)
    for (i in which(vapply(checked, has_failed, NA))) {
      cat(sprintf("\nSeed %d fails in the shape \"%s\":\n", batch$seed[i], batch$shape[i]))
      most_shrunk <- most_shrunk - 1
      writeLines(if (most_shrunk < 0) {
        checked[[i]]$wrong
      } else {
        describe_failure(affordable_case(batch$seed[i]), batch$shape[i], checked[[i]])
      })
    }
    results <- c(results, checked)
    message(sprintf("To seed %d: %s", max(batch$seed), summarise_checks(results)))
  }
  reasons <- sort(table(unlist(lapply(results, `[[`, "reasons"))), decreasing = TRUE)
  writeLines(sprintf("%5d left to R: %s", reasons, names(reasons)))
  by_shape <- vapply(split(results, runs$shape), summarise_checks, "")
  writeLines(sprintf("Shape \"%s\": %s", names(by_shape), by_shape))
  !any(vapply(results, has_failed, NA))
}

# Whether its ordinary input ran on the device, with nothing left to R or replayed.
is_on_device <- function(result) isTRUE(result$on_device[1])

summarise_checks <- function(results) {
  quiet_calls <- stats::na.omit(unlist(lapply(results, `[[`, "on_device")))
  sprintf(
    "%d runs, %d failed. On the device: %d programs, and %d of %d calls that signal nothing.",
    length(results), sum(vapply(results, has_failed, NA)),
    sum(vapply(results, is_on_device, NA)), sum(quiet_calls), length(quiet_calls)
  )
}
