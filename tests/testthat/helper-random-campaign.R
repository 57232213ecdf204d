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
  result <- in_child(check_case(case, shape), seconds = 120)
  if (is.null(result)) list(wrong = "It crashed or hung.", is_fatal = TRUE) else result
}

# A child is slow to build its first kernel, so each takes several seeds, unless it dies of one.
check_seeds <- function(seeds, shape) {
  cases <- lapply(seeds, random_case)
  results <- in_child(lapply(cases, check_case, shape), seconds = 60 * length(seeds))
  if (is.null(results)) results <- lapply(cases, check_in_child, shape)
  for (i in which(vapply(results, has_failed, NA))) {
    cat(sprintf("\nSeed %d fails in the shape \"%s\":\n", seeds[i], shape))
    writeLines(describe_failure(cases[[i]], shape, results[[i]]))
  }
  results
}

has_failed <- function(result) length(result$wrong) > 0

describe_failure <- function(case, shape, result) {
  shrink_with <- function(check) shrink_case(case, function(case) has_failed(check(case, shape)))
  small <- if (is.null(result$is_fatal)) in_child(shrink_with(check_case), seconds = 600)
  if (is.null(small)) small <- shrink_with(check_in_child)
  describe_case(small, check_in_child(small, shape)$wrong)
}

# Prints each failure, shrunk, and then the counts. Returns whether all was well.
run_campaign <- function(seeds, shapes) {
  batches <- split(seeds, (seq_along(seeds) - 1) %/% 20)
  results <- list()
  for (batch in batches) {
    for (shape in shapes) results <- c(results, check_seeds(batch, shape))
    message(sprintf("To seed %d: %s", max(batch), summarise_checks(results)))
  }
  reasons <- sort(table(unlist(lapply(results, `[[`, "reasons"))), decreasing = TRUE)
  writeLines(sprintf("%5d left to R: %s", reasons, names(reasons)))
  !any(vapply(results, has_failed, NA))
}

# The share of programs whose ordinary input ran on the device, with nothing left to R or replayed.
share_on_device <- function(results) {
  mean(vapply(results, function(result) isTRUE(result$on_device[1]), NA))
}

summarise_checks <- function(results) {
  quiet_calls <- stats::na.omit(unlist(lapply(results, `[[`, "on_device")))
  sprintf(
    "%d runs, %d failed. On the device: %.0f%% of programs, %.0f%% of calls that signal nothing.",
    length(results), sum(vapply(results, has_failed, NA)),
    100 * share_on_device(results), 100 * mean(quiet_calls)
  )
}
