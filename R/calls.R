# The functions of R's that a compiled loop has R evaluate (src/runtime/calls.c).
#
# A region may be thrown away and run again, so each of these is pure: it draws nothing, changes
# nothing, calls no function that it is given, and looks neither at its caller nor at the code of
# its arguments. Those that the vocabulary has are here for the arguments that it refuses.
pure_functions <- local({
  laws <- c(
    "beta", "binom", "cauchy", "chisq", "exp", "f", "gamma", "geom", "hyper", "lnorm", "logis",
    "nbinom", "norm", "pois", "signrank", "t", "unif", "weibull", "wilcox"
  )
  others <- "
    besselI besselJ besselK besselY digamma trigamma psigamma ptukey qtukey pbirthday qbirthday
    dmultinom choose lchoose beta lbeta gamma lgamma round signif zapsmall log sqrt exp sin cos tan
    fft mvfft nextn convolve polyroot diffinv cumsum cumprod cummax cummin
    svd La.svd eigen chol chol2inv solve det determinant norm rcond kappa backsolve forwardsolve
    qr.solve isSymmetric crossprod tcrossprod kronecker toeplitz mahalanobis cmdscale cancor cov.wt
    cor cov var sd cov2cor scale quantile median mad IQR fivenum weighted.mean p.adjust ppoints
    approx spline lowess ksmooth supsmu runmed smoothEnds chull bw.nrd0 bw.nrd bw.SJ ARMAacf
    ARMAtoMA acf2AR boxplot.stats extendrange pretty
    sort order sort.int rev unique duplicated anyDuplicated match findInterval tabulate rle
    inverse.rle union intersect setdiff setequal is.element sequence rep_len rep.int embed rowsum
    arrayInd aperm diff combn which bitwAnd bitwOr bitwXor
    paste paste0 sprintf gettextf format formatC prettyNum toString as.character strtoi
    nchar nzchar substr substring strsplit strrep strtrim toupper tolower casefold chartr trimws
    sub gsub grep grepl startsWith endsWith utf8ToInt intToUtf8 adist agrepl
    abbreviate make.names make.unique basename dirname file.path shQuote sQuote dQuote
  "
  names <- c(scan(text = others, what = "", quiet = TRUE), outer(c("d", "p", "q"), laws, paste0))
  list2env(sapply(names, function(name) TRUE, simplify = FALSE), parent = emptyenv())
})

# Runs the code of a `run`, an external pointer. A condition that one of its calls signals is for
# the replay to signal.
execute_with_calls <- function(run) {
  delayedAssign("leave", return())
  withCallingHandlers(.Call(C_execute, run), condition = function(condition) {
    is_for_replay <- !inherits(condition, "interrupt") && !is_time_limit(condition)
    if (is_for_replay && .Call(C_trap_if_calling, run)) leave
  })
}

home_of_pure_functions <- function() {
  home <- new.env(parent = baseenv())
  for (name in names(pure_functions)) {
    do.call(delayedAssign, list(name, call("kept_pure", name), topenv(), home))
  }
  home
}

# approx() and kronecker() call a function that a string names. The condition makes that a trap.
kept_pure <- function(name) {
  fun <- own_function(name)
  if (!any(c("FUN", "ties") %in% names(formals(args(fun))))) {
    return(fun)
  }
  function(...) {
    strings <- unlist(Filter(function(x) is.character(x) || is.list(x), list(...)))
    for (string in as.character(strings)) {
      if (nzchar(string) && exists(string, asNamespace("stats"), mode = "function") &&
            string != "ordered") {
        stop("A function is named.")
      }
    }
    fun(...)
  }
}
