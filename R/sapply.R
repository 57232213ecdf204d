#' Apply a function over a vector, on the device
#'
#' Gives what [sapply()] does, with the calls of `FUN` compiled into one parallel loop. Whatever
#' cannot be compiled stays in R, as with [gpuCompile()].
#'
#' Compiled code is kept for the 32 functions last used. It is found by the function's code, so it
#' serves again when a function literal is evaluated afresh or has captured other values.
#'
#' To choose other options, or to see what ran where, give a `FUN` made by [gpuCompile()]. Its
#' options are used, and [gpuExplain()] of it shows the runs that were made without a cluster.
#'
#' @section Clusters:
#' Each worker needs gpucompile installed. It is sent one message with its share of `X`, the
#' arguments in `...`, `FUN`, and the global variables and helper functions that `FUN` names.
#' Anything that is not named in the code, such as an S3 method, needs [parallel::clusterExport()].
#' Workers on one host take turns among its devices, if several are of the best kind or match the
#' `device` asked for.
#'
#' The workers' warnings, messages and first error are signalled again in the caller. Their printed
#' output and their assignments with `<<-` do not come back. If a worker dies or lacks the package,
#' the error has the class `gpucompile_worker_failed`.
#'
#' With `rng = "parallel"`, `X` is cut into at most 64 blocks, and each is seeded from the caller's
#' stream. So [set.seed()] repeats the result on any number of workers. Without `cl`, `X` stays
#' whole so as to fill the device, and the draws differ: to repeat a cluster's result on one
#' machine, use a cluster of one. With `rng = "R"` each worker draws from its own stream, as in
#' [parallel::parSapply()].
#'
#' @param X A vector or list, as for [sapply()].
#' @param FUN A function or its name.
#' @param ... Further arguments for `FUN`.
#' @param simplify,USE.NAMES As for [sapply()].
#' @param cl `NULL`, or a cluster from [parallel::makeCluster()] or `mirai::make_cluster()`.
#' @param rng `"R"` or `"parallel"`, as for [gpuCompile()]. `NULL` stands for the choice that `FUN`
#'   was compiled with, or else `"R"`.
#' @param .macroParms Ignored. It is accepted for code that was written for gpuMagic.
#'
#' @returns What [sapply()] returns.
#' @export
#' @examples
#' x <- rnorm(100)
#' gpuSapply(c(0.5, 1, 2), function(power, x) mean(abs(x)^power), x)
#'
#' moment <- gpuCompile(function(power) mean(abs(x)^power))
#' gpuSapply(1:4, moment)
#' gpuExplain(moment)
# nolint start: object_name_linter. These are sapply()'s and gpuMagic's names.
gpuSapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE, cl = NULL, rng = NULL,
                      .macroParms = NULL) {
  # nolint end
  call <- sys.call()
  check_given(X, call)
  check_given(FUN, call)
  force(FUN)
  fun <- withCallingHandlers(match.fun(FUN), error = function(error) {
    problem <- c("`FUN` must be a function or the name of one.", x = conditionMessage(error))
    abort(problem, "gpucompile_bad_argument", call)
  })
  check_cluster(cl, call)
  state <- state_of(fun)
  options <- if (is.null(state)) default_options() else state$options
  if (!is.null(rng)) options$rng <- check_choice(rng, "`rng`", c("R", "parallel"), call)
  fun <- original_function(fun)
  if (!is.null(cl) && length(X) > 0) {
    values <- lapply_on_cluster(cl, X, fun, list(...), options, call)
    return(simplified(values, X, simplify, USE.NAMES))
  }
  shelf <- if (is.null(state)) the else report_of(state)
  compiled_sapply(fun, options, simplify, USE.NAMES, shelf)(X = X, FUN = fun, ...)
}

# What sapply() makes of the list that lapply() gives for `x`.
simplified <- function(values, x, simplify, use_names) {
  if (use_names && is.character(x) && is.null(names(values))) names(values) <- x
  if (isFALSE(simplify)) values else simplify2array(values, higher = simplify == "array")
}

default_options <- function() {
  list(device = NULL, precision = "double", rng = "R", offload = "auto", strict = FALSE)
}

# A compiled `function(X, FUN, ...)` for functions with the code of `fun`. The environment `shelf`
# keeps the `sapplies` last used. They refer to code alone, never to a closure or its data.
compiled_sapply <- function(fun, options, simplify, use_names, shelf = the) {
  capacity <- 32
  key <- list(
    code = if (is.primitive(fun)) fun else list(formals(fun), body(fun)),
    home = if (is_base_function(fun)) globalenv() else topenv(environment(fun)),
    options = c(options, list(getOption("gpucompile.device"), getOption("gpucompile.shape"))),
    simplify = simplify,
    use_names = use_names
  )
  is_match <- vapply(shelf$sapplies, function(kept) identical(kept$key, key, num.eq = FALSE), NA)
  entry <- if (any(is_match)) {
    shelf$sapplies[[which(is_match)]]
  } else {
    list(key = key, g = do.call(gpuCompile, c(plain_sapply(key), options)))
  }
  shelf$sapplies <- utils::head(c(list(entry), shelf$sapplies[!is_match]), capacity)
  entry$g
}

# The settings are written into the code, because the type of the result depends on them. The
# function's `home` makes the helpers there its own (see is_foreign()).
plain_sapply <- function(key) {
  code <- quote(sapply(X, FUN, ...))
  if (!isTRUE(key$simplify)) code["simplify"] <- list(key$simplify)
  if (!isTRUE(key$use_names)) code["USE.NAMES"] <- list(key$use_names)
  unmasked <- list2env(list(sapply = sapply), parent = key$home)
  as.function(c(formals(lapply), code), unmasked)
}

# The report of a compiled function, then those of its runs under gpuSapply().
reports_of <- function(g) {
  report <- report_of(state_of(g))
  c(report, lapply(rev(report$sapplies), function(kept) report_of(state_of(kept$g))))
}
