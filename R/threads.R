# How many of the processor's threads kernels may use. Results do not depend on it.

# The option `gpucompile.threads`, as an integer or NULL.
threads_option <- function(call = NULL) {
  threads <- getOption("gpucompile.threads")
  if (!is.null(threads) && !is_whole_in(threads, c(1, most_threads))) {
    problem <- "The option `gpucompile.threads` must be NULL or a count from 1 to %d, not %s."
    bad_argument(call, problem, most_threads, show_value(threads))
  }
  if (!is.null(threads)) as.integer(threads)
}

most_threads <- 1024L

allowed_threads <- function() {
  variables <- c("OMP_THREAD_LIMIT", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")
  limits <- c(.Call(C_allowed_cores), cpu_quota(), as_number(Sys.getenv(variables)), most_threads)
  as.integer(ceiling(min(limits[limits > 0], na.rm = TRUE)))
}

# The cores' worth of time that Linux's control groups allow this process, or Inf. A limit may be
# set on its own group or on any above, and a container sees its own group as the root.
cpu_quota <- function(membership = "/proc/self/cgroup", root = "/sys/fs/cgroup") {
  groups <- read_words(membership)
  unified <- with_parents(captures("^0::(.*)", groups), root)
  legacy <- with_parents(captures(".*[:,]cpu(?:,[^:]*)?:(.*)", groups), file.path(root, "cpu"))
  share <- function(folder, files) {
    numbers <- as_number(read_words(file.path(folder, files)))
    numbers[1] / numbers[2]
  }
  shares <- c(
    vapply(unified, share, 0, "cpu.max"),
    vapply(legacy, share, 0, c("cpu.cfs_quota_us", "cpu.cfs_period_us"))
  )
  min(shares[shares > 0], Inf, na.rm = TRUE)
}

with_parents <- function(group, root) {
  steps <- unlist(strsplit(group, "/", fixed = TRUE))
  unlist(Reduce(file.path, steps[nzchar(steps)], root, accumulate = TRUE))
}

read_words <- function(files) {
  lines <- lapply(files[file.access(files, 4) == 0], readLines, warn = FALSE)
  unlist(strsplit(as.character(unlist(lines)), " ", fixed = TRUE))
}

# NA for what is not a plain number, such as "max", "-1" or "".
as_number <- function(words) as.numeric(ifelse(grepl("^[0-9]+$", words), words, NA))
