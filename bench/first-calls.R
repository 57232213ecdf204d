#!/usr/bin/env Rscript
# Times what gpuCompile(f) with default options gives for the functions in published.R, or for the
# loops in posts.R or everyday.R. Each runs in a process of its own with none of its kernels cached:
# as plain R, on its first compiled call, gpuCompile() included, and warm. Exits 1 unless every
# compiled call gives R's result.
#
#   first-calls.R [--set=published|posts|everyday] [--only=REGEX]
#
# Packages that R lacks are installed from CRAN into the folder that GPUCOMPILE_BENCH_LIBRARY names,
# or else into a temporary one.

warming_s <- 3 # calls are repeated for this long, so that a build in the background can end
limit_s <- 120 # for a whole case

argv <- commandArgs()
flag <- function(name, default) {
  given <- grep(paste0("^--", name, "="), argv, value = TRUE)
  if (length(given)) sub("^[^=]*=", "", given[1]) else default
}
script <- flag("file")

# The code of each case's function, and a function that makes its arguments. No package is loaded
# yet.
read_cases <- function(file) {
  cases <- list()
  add <- function(name, code, args, tolerance) {
    cases[[name]] <<- list(code = code, args = args, tolerance = tolerance)
  }
  case <- function(f, args, tolerance = 1e-9) {
    add(deparse(substitute(f)), substitute(f), args, tolerance)
  }
  posted <- function(name, f, args, tolerance = 1e-9) add(name, substitute(f), args, tolerance)
  sys.source(file, list2env(list(case = case, posted = posted), parent = globalenv()))
  cases
}

# All that a caller can see of a call, and its time. The arguments are variables, as a user's are,
# because some functions deparse them.
observe <- function(f, args) {
  variables <- paste0("a", seq_along(args))
  call <- as.call(c(quote(f), stats::setNames(lapply(variables, as.name), names(args))))
  frame <- list2env(c(list(f = f), stats::setNames(args, variables)), parent = globalenv())
  conditions <- character()
  record <- function(condition) {
    if (!inherits(condition, "gpucompile_note")) {
      conditions <<- c(conditions, conditionMessage(condition))
    }
    tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
  }
  set.seed(2)
  output <- utils::capture.output(time <- system.time(
    value <- withCallingHandlers(eval(call, frame), warning = record, message = record)
  ))
  types <- rapply(list(value), typeof)
  list(
    seen = list(value, types, conditions, output, next_draw = stats::runif(1)),
    seconds = max(time[["elapsed"]], 0.001)
  )
}

agree <- function(reference, runs, tolerance) {
  is_equal <- function(run) isTRUE(all.equal(reference$seen, run$seen, tolerance = tolerance))
  all(vapply(runs, is_equal, NA))
}

# A first call is set against R's first, which also pays for loading and for growing the heap.
measure <- function(case) {
  f <- eval(case$code, globalenv())
  set.seed(1)
  args <- case$args()
  plain <- list(observe(f, args), observe(f, args))
  loadNamespace("gpucompile")
  wrapping <- system.time(g <- gpucompile::gpuCompile(f), gcFirst = FALSE)[["elapsed"]]
  runs <- list(observe(g, args))
  end <- Sys.time() + warming_s
  while (length(runs) < 3 || Sys.time() < end) runs <- c(runs, list(observe(g, args)))
  r <- vapply(plain, `[[`, 0, "seconds")
  ours <- vapply(runs, `[[`, 0, "seconds")
  ours[1] <- ours[1] + wrapping
  result <- if (agree(runs[[1]], runs, 0)) "same" else "unsteady"
  if (!agree(plain[[1]], runs, case$tolerance)) result <- "wrong"
  data.frame(
    result, r = min(r), first = ours[1], warm = min(ours[-1]), first_gain = r[1] / ours[1],
    warm_gain = min(r) / min(ours[-1]), slower = max(ours) > 1.25 * max(r) + 0.15
  )
}

packages_of <- function(case) {
  names <- c(all.names(case$code), all.names(body(case$args)))
  names[which(names == "::") + 1]
}

install_missing <- function(packages) {
  folder <- Sys.getenv("GPUCOMPILE_BENCH_LIBRARY", tempfile())
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  .libPaths(c(folder, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  missing <- function() Filter(function(name) !nzchar(system.file(package = name)), packages)
  if (length(missing())) utils::install.packages(missing(), folder, quiet = TRUE)
  if (length(missing())) stop("could not install ", toString(missing()))
}

# Whether a new R process, with its caches in the given folder, succeeds.
rscript <- function(arguments, cache) {
  Sys.setenv(POCL_CACHE_DIR = file.path(cache, "pocl"), R_USER_CACHE_DIR = file.path(cache, "R"))
  system2(file.path(R.home("bin"), "Rscript"), shQuote(arguments), timeout = limit_s) == 0
}

# The caches of a machine that has run one other kernel: the driver sets itself up only once.
used_cache <- function() {
  cache <- tempfile()
  dir.create(cache)
  use <- "invisible(gpucompile::gpuCompile(function(x) x + 1, offload = 'always')(c(1, 2)))"
  if (!rscript(c("-e", use), cache)) stop("gpucompile does not run")
  cache
}

# Prints the case's row. An error, a crash or the time limit leaves it without figures.
run_case <- function(name, used) {
  cache <- tempfile()
  dir.create(cache)
  on.exit(unlink(cache, recursive = TRUE))
  file.copy(list.files(used, full.names = TRUE), cache, recursive = TRUE)
  saved <- file.path(cache, "row.rds")
  row <- data.frame(
    result = "failed", r = NA, first = NA, warm = NA, first_gain = NA, warm_gain = NA, slower = NA
  )
  flags <- paste0(c("--set=", "--case=", "--row="), c(flag("set", "published"), name, saved))
  if (rscript(c(script, flags), cache)) {
    row <- readRDS(saved)
  }
  cat(sprintf(
    "| %-31s | %-8s | %6.3f | %8.3f | %7.3f | %14.2f | %13.2f | %-6s |\n", paste0("`", name, "`"),
    row$result, row$r, row$first, row$warm, row$first_gain, row$warm_gain,
    if (isTRUE(row$slower)) "yes" else ""
  ))
  row
}

cases <- read_cases(file.path(dirname(script), paste0(flag("set", "published"), ".R")))
if (nzchar(flag("case", ""))) {
  saveRDS(measure(cases[[flag("case")]]), flag("row"))
  quit()
}

chosen <- grep(flag("only", ""), names(cases), value = TRUE)
if (!length(chosen)) stop("no case was selected")
install_missing(unique(unlist(lapply(cases[chosen], packages_of))))
used <- used_cache()
cat(
  sprintf("| %-31s | Result   |   R, s | First, s | Warm, s |", "Function"),
  "First speed-up | Warm speed-up | Slower |\n|---|---|--:|--:|--:|--:|--:|---|\n"
)
table <- do.call(rbind, lapply(chosen, run_case, used))
geomean <- function(x) exp(mean(log(x)))
cat(sprintf(
  "\n%d of %d same as R; geometric mean speed-up %.2f on the first call, %.2f warm\n",
  sum(table$result == "same"), nrow(table), geomean(table$first_gain), geomean(table$warm_gain)
))
cat(sprintf(
  "%d gain 2 times or more warm; %d have a call slower than 1.25 times R's plus 0.15 s\n",
  sum(table$warm_gain >= 2, na.rm = TRUE), sum(table$slower, na.rm = TRUE)
))
quit(status = as.integer(any(table$result != "same")))
