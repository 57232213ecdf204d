# Why a statement was not parallel, in the terms of its own code, and what to try.

# The compiler knows which vector holds a loop up, but not how the user subscripted it.
reworded <- function(reason, code) {
  reason <- sub("\n.*", "", reason) # the rest is advice, which a note has given
  pattern <- "^`(.+)` (is|may be) read where .*"
  if (!calls(code, "for") || !grepl(pattern, reason)) {
    return(reason)
  }
  uses <- subscripted_uses(code[[4]], as.name(sub(pattern, "\\1", reason)))
  reads <- setdiff(uses[names(uses) == "read"], uses[names(uses) == "written"])
  if (length(reads) == 0) {
    return(reason)
  }
  is_certain <- sub(pattern, "\\2", reason) == "is"
  sprintf(
    "iteration %s reads %s, %s %s", deparse(code[[2]]), toString(utils::head(reads, 3)),
    if (length(reads) > 1) "one of which" else "which",
    if (is_certain) "the one before wrote" else "another may write"
  )
}

# The text of each `x[...]` in `code`, named "read" or "written".
subscripted_uses <- function(code, x, use = "read") {
  if (!is.call(code)) {
    return(NULL)
  }
  parts <- as.list(code)
  uses <- replace(rep("read", length(parts)), if (calls(code, assignment_words)) 2, "written")
  is_use <- calls(code, c("[", "[[")) && identical(code[[2]], x)
  c(
    if (is_use) stats::setNames(deparse1(code), use),
    unlist(Map(subscripted_uses, unname(parts), list(x), uses))
  )
}

# By a pattern in the reason. The first match counts, and a reason that speaks for itself has none.
advice_table <- c(
  "rng = |loop around it|BLAS or LAPACK|too short to fill|OpenCL" = "",
  "too little work to pay" =
    'larger data, as R is quicker at this size, or `offload = "always"`.',
  "too little work" = "larger data, or one call on many problems rather than a call for each.",
  "whether it goes on" =
    "a `for` loop with a known count, or an outer loop over many independent problems.",
  "same place" = "giving each iteration its own element, or only adding to the shared ones.",
  "read where|^iteration \\S+ reads" = paste(
    "writing to a second vector, if the old values are meant. A true recurrence needs",
    "`cumsum()` or its like, or an outer loop over many series."
  ),
  "iteration before|one iteration to the next" = paste(
    "computing it from the loop's index, or only adding to it. Otherwise put many independent",
    "runs in an outer loop."
  ),
  "recursive" = "a loop in place of the recursion.",
  "^replayed" = "removing the cause from the data, or testing for it before the loop.",
  "cannot be compiled|R's own evaluator|S4 generic|`\\S+\\(\\)` is called$" =
    "moving that call out of the loop, or into a statement of its own.",
  "is defined$|redefined|redefines" = "another name for your own function.",
  "not known beforehand|only known at run time|depends on the path" =
    "making that choice before the loop.",
  "not always|mixed with strings|not alike" = "keeping each variable to one type.",
  "object of class|of type|unusual attributes|data frame|factor" =
    "taking out the numbers before the loop, with `$`, `as.numeric()` or `unclass()`.",
  "names" = "`unname()` before the loop, and setting the names after it.",
  "list" = "a numeric vector or matrix, made at its full size before the loop.",
  "lazy argument|not yet evaluated|the default of" =
    "`force()` on the argument at the top of the function.",
  "`<<-`" = "returning the value instead.",
  "too deeply|too large" = "splitting the code into smaller steps."
)

advice_for <- function(reasons) {
  vapply(reasons, USE.NAMES = FALSE, FUN.VALUE = "", function(reason) {
    c(advice_table[vapply(names(advice_table), grepl, NA, reason)], "")[[1]]
  })
}
