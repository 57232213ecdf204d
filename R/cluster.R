# gpuSapply() on a cluster. Each worker gets one message, with its share of the blocks of X and all
# that they need, and sends one back, with their values and conditions.

# `x` has at least one element.
lapply_on_cluster <- function(cl, x, fun, arguments, options, call) {
  if (is.object(x) || !is.atomic(x)) x <- as.list(x)
  job <- list(
    fun = fun, arguments = arguments, options = options,
    globals = globals_of(list(fun, arguments, x)), workers = call_roll(cl, call)
  )
  blocks <- cut_blocks(x, length(cl), is_seeded = options$rng == "parallel")
  shares <- split_evenly(blocks, length(cl))
  replies <- from_workers(parallel::clusterApply(cl, shares, run_share, job), call)
  relay_conditions(replies)
  do.call(c, do.call(c, lapply(replies, function(reply) reply$values)))
}

# Seeded blocks are the same for any number of workers.
cut_blocks <- function(x, workers, is_seeded) {
  seeded_blocks <- 64
  pieces <- split_evenly(x, if (is_seeded) seeded_blocks else workers)
  seeds <- if (is_seeded) sample.int(.Machine$integer.max, length(pieces))
  lapply(seq_along(pieces), function(i) list(x = pieces[[i]], seed = seeds[i]))
}

split_evenly <- function(x, most) {
  count <- min(length(x), most)
  ends <- floor(as.double(length(x)) * (0:count) / count)
  lapply(seq_len(count), function(i) x[(ends[i] + 1):ends[i + 1]])
}

# Loads the package on each worker, from the caller's libraries if its own lack it. Gives a data
# frame of each one's `host` and `pid`.
call_roll <- function(cl, call) {
  answer <- function(libraries) {
    is_ready <- requireNamespace("gpucompile", lib.loc = c(.libPaths(), libraries), quietly = TRUE)
    data.frame(host = Sys.info()[["nodename"]], pid = Sys.getpid(), is_ready = is_ready)
  }
  environment(answer) <- baseenv()
  libraries <- c(dirname(getNamespaceInfo(topenv(), "path")), .libPaths())
  workers <- do.call(rbind, from_workers(parallel::clusterCall(cl, answer, libraries), call))
  if (!all(workers$is_ready)) {
    hosts <- toString(unique(workers$host[!workers$is_ready]))
    problem <- c("A worker can't load gpucompile.", i = sprintf("Install it on %s.", hosts))
    abort(problem, "gpucompile_worker_failed", call)
  }
  workers
}

# Errors in the user's code come back as values, so any other is the cluster's.
from_workers <- function(replies, call) {
  fail <- function(cause) {
    problem <- c(
      "A worker of `cl` has died or can't be reached.",
      x = cause,
      i = "Stop the cluster and make a new one: the other workers' replies may be left unread."
    )
    abort(problem, "gpucompile_worker_failed", call)
  }
  replies <- tryCatch(replies, error = function(error) {
    pass_on_time_limit(error)
    fail(conditionMessage(error))
  })
  if (!all(vapply(replies, is.list, NA))) fail("It sent no result.")
  replies
}

# In the order in which sapply() would have met them. Every worker makes the same notes.
relay_conditions <- function(replies) {
  conditions <- do.call(c, lapply(replies, function(reply) reply$conditions))
  is_note <- vapply(conditions, inherits, NA, "gpucompile_note")
  for (condition in conditions[!is_note | cumsum(is_note) == 1]) {
    if (inherits(condition, "error")) stop(condition)
    if (inherits(condition, "warning")) warning(condition) else message(condition)
  }
}
