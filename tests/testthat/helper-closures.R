# R's own packages, as a large body of code that was not written with this compiler in mind.

closures_of <- function(package) {
  namespace <- asNamespace(package)
  objects <- mget(ls(namespace, all.names = TRUE), namespace)
  Filter(function(object) typeof(object) == "closure", objects)
}

# Makes the guards of every statement, as if each had been reached.
guard_everywhere <- function(f, place) {
  twin_body(f, place)
  place$marked <- mark_function(f, place$report)
  for (marker in markers_within(place$marked)) {
    place$statement <- marker
    plan_statement(marker, place)
    compile_statement(guard_code(marker$code, marker$marked, place), place)
  }
}

# Takes `f` as far as can be done without running it: its guards are placed, and a call of it with
# a vector for each argument is read, typed and, if it can be, lowered.
read_closure <- function(f) {
  place <- function_place(f, environment(f), report_of(state_of(gpuCompile(f))))
  if (can_guard(body(f), place)) guard_everywhere(f, place)
  required <- Filter(function(default) is.name(default) && !nzchar(default), as.list(formals(f)))
  arguments <- rep(list(quote(x)), length(setdiff(names(required), "...")))
  caller <- function(x, n) NULL
  body(caller) <- bquote(for (i in seq_len(n)) x <- .(as.call(c(quote(f), arguments))))
  environment(caller) <- list2env(list(f = f), parent = globalenv())
  was_read <- FALSE
  withr::local_options(
    gpucompile.interpret = TRUE, gpucompile.observe = function(stage, ir) was_read <<- TRUE
  )
  suppressMessages(gpuCompile(caller, offload = "always")(c(1, 2), 0L))
  stopifnot(was_read)
}

# The message of each error or warning, named by its closure.
problems_reading <- function(closures) {
  unlist(lapply(closures, function(f) {
    tryCatch(error = conditionMessage, warning = conditionMessage, {
      read_closure(f)
      NULL
    })
  }))
}

# Functions with loops, apply calls or vector arithmetic, whose examples use no files or clocks.
example_sample <- local({
  sample <- list(
    base = c(
      "scale.default", "outer", "sweep", "apply", "diff.default", "cut.default", "rle", "jitter",
      "mapply", "kronecker", "Reduce", "rowsum.default", "findInterval", "trimws", "rank",
      "split.default"
    ),
    stats = c(
      "mad", "cov.wt", "p.adjust", "lowess", "mahalanobis", "fivenum", "ave",
      "cmdscale", "poly", "ppoints", "embed", "toeplitz", "convolve", "chisq.test", "pbirthday",
      "kruskal.test", "cor", "ecdf", "optimize", "uniroot", "power.t.test", "mcnemar.test", "IQR",
      "medpolish", "weighted.mean.default"
    ),
    utils = c("head.matrix", "modifyList", "combn", "relist.list")
  )
  packages <- rep(names(sample), lengths(sample))
  Map(function(name, package) list(name = name, package = package), unlist(sample, FALSE, FALSE),
      packages)
})

# The examples find the compiled function in place of the original.
expect_same_examples <- function(topic) {
  name <- topic$name
  code <- utils::example(name, topic$package, character.only = TRUE, give.lines = TRUE)
  code <- parse(text = code, keep.source = FALSE)
  withr::local_pdf(NULL)
  withr::local_options(digits = 7) # which an example may change
  run <- function(f, args) {
    place <- list2env(structure(list(f), names = name), parent = globalenv())
    source(exprs = code, local = new.env(parent = place), print.eval = TRUE, echo = FALSE)
    NULL
  }
  f <- get(name, asNamespace(topic$package))
  g <- gpuCompile(f, offload = "always")
  want <- observe_call(f, list(), run)
  got <- observe_call(g, list(), run)
  wrong <- differences(want, got, tolerance = 0)
  expect(length(wrong) == 0, c(name, wrong, setdiff(got$output, want$output)))
  has_run <- "UseMethod" %in% all.names(body(f)) || !is.null(cache_of(state_of(g))$guarded)
  expect(is.null(want$error) && has_run, paste(name, "did not run"))
}
