# Holds the vocabulary's entries to R, on calls that are drawn from their descriptions.

# By default numbers must have R's bits. An entry's description may relax that:
#
# - `tolerance` bounds the error, relative to each element of R's result.
# - `scale(arguments, result)`, given the sizes of their finite numbers, is a least size for that
#   element. It is for results that are differences of larger terms.
# - `signed_zero = FALSE` takes 0 for -0.
# - `mixes_nan` takes NA for NaN, but only where the arguments hold NA and another number that is
#   not finite. R leaves that open after arithmetic. A tolerance implies it.
default_standard <- list(
  tolerance = 0, scale = function(arguments, result) 0, signed_zero = TRUE, mixes_nan = FALSE
)

largest_argument <- function(arguments, result) max(arguments, 0)
largest_square <- function(arguments, result) max(arguments, 0)^2
largest_result <- function(arguments, result) max(result, 0)
unit_scale <- function(arguments, result) 1

# Comparing

# All the numbers in an object, as doubles.
doubles_in <- function(x) {
  if (is.list(x)) {
    return(as.double(unlist(lapply(unclass(x), doubles_in))))
  }
  switch(typeof(x),
    complex = c(Re(unclass(x)), Im(unclass(x))),
    logical = ,
    integer = ,
    double = as.double(unclass(x)),
    double()
  )
}

# To the sign of a zero.
is_identical <- function(x, y) identical(x, y, num.eq = FALSE)

meets_standard <- function(want, got, standard, inputs) {
  if (is_identical(want, got)) {
    return(TRUE)
  }
  given <- doubles_in(inputs)
  is_na <- is.na(given) & !is.nan(given)
  sizes <- function(x) abs(x[is.finite(x)])
  standard$least <- standard$scale(sizes(given), sizes(doubles_in(want)))
  standard$mixes_nan <- (standard$mixes_nan || standard$tolerance > 0) &&
    any(is_na) && any(!is.finite(given) & !is_na)
  is_near(want, got, standard)
}

is_near <- function(want, got, standard) {
  keys <- names(attributes(want))
  all_near <- function(x, y) all(unlist(Map(is_near, x, y, list(standard))))
  if (typeof(want) != typeof(got) || !setequal(keys, names(attributes(got)))) {
    return(FALSE)
  }
  length(unclass(want)) == length(unclass(got)) &&
    all_near(attributes(want)[keys], attributes(got)[keys]) &&
    switch(typeof(want),
      list = all_near(unclass(want), unclass(got)),
      double = are_near(doubles_in(want), doubles_in(got), abs(doubles_in(want)), standard),
      complex = are_near(doubles_in(want), doubles_in(got), finite_moduli(want), standard),
      closure = TRUE,
      identical(want, got)
    )
}

finite_moduli <- function(z) rep(ifelse(is.finite(z), Mod(z), 0), 2)

# A denormal has few digits, so it may be off by one in the last of them, though not from zero.
are_near <- function(want, got, sizes, standard) {
  slack <- standard$tolerance * pmax(sizes, standard$least)
  if (standard$tolerance > 0) slack <- slack + 5e-324 * (want != 0 & got != 0)
  is_same <- want == got & (!standard$signed_zero | 1 / want == 1 / got)
  is_close <- is.finite(want) & is.finite(got) & want != got & abs(want - got) <= slack
  are_missing <- is.na(want) & is.na(got) & (standard$mixes_nan | is.nan(want) == is.nan(got))
  all((is_same | is_close | are_missing) %in% TRUE)
}

# Observing

# `output` is the connection that has the sink. This is observe_call(), at a tenth of the cost.
observe_quickly <- function(fun, call, arguments, seed, output) {
  assign(".Random.seed", seed, globalenv())
  assign("trail", 0, environment(fun))
  before <- serialize(arguments, NULL, version = 2)
  caller <- list2env(c(arguments, fun = fun), parent = environment(fun))
  conditions <- character()
  record <- function(cnd) {
    if (!inherits(cnd, "gpucompile_note")) conditions <<- c(conditions, conditionMessage(cnd))
    invokeRestart(if (inherits(cnd, "warning")) "muffleWarning" else "muffleMessage")
  }
  result <- tryCatch(
    withCallingHandlers(withVisible(eval(call, caller)), warning = record, message = record),
    error = function(e) list(error = conditionMessage(e))
  )
  printed <- rawToChar(rawConnectionValue(output))
  seek(output, 0)
  truncate(output)
  list(
    value = result$value, error = result$error, visible = result$visible, conditions = conditions,
    output = printed, trail = environment(fun)$trail, seed = globalenv()$.Random.seed,
    arguments_kept = identical(before, serialize(arguments, NULL, version = 2))
  )
}

# The marker of the function's one statement, whose tally gpuExplain() would show.
statement_marker <- function(g) report_of(state_of(g))$markers[[1]]

# Whether a region ran that statement to its end, since this was last asked.
was_compiled <- function(marker) {
  tally <- marker$tally
  marker$tally <- numeric(length(tally))
  tally[[1]] > 0 && places[[tally[[1]]]] != "R" && tally[[3]] == 0
}

show_code <- function(x) {
  control <- c("keepNA", "keepInteger", "niceNames", "showAttributes", "digits17")
  substr(deparse1(x, control = control), 1, 600)
}

# A line for each way in which the observations differ.
discrepancies <- function(want, got, shape, arguments) {
  if (is_identical(want, got)) {
    return(NULL)
  }
  is_same <- mapply(identical, want, got)
  inputs <- list(arguments[startsWith(names(arguments), "x")], shape$constants)
  is_same[["value"]] <- meets_standard(want$value, got$value, shape$standard, inputs)
  # As the manual says, the function's own arguments may be evaluated ahead of an error.
  if (shape$is_lazy && !is.null(want$error)) {
    is_same[["trail"]] <- startsWith(sprintf("%.0f", got$trail), sprintf("%.0f", want$trail))
  }
  vapply(names(want)[!is_same], USE.NAMES = FALSE, FUN.VALUE = "", function(name) {
    if (name == "seed") {
      return("seed: it is not R's")
    }
    sprintf("%s: R has %s\n  but got %s", name, show_code(want[[name]]), show_code(got[[name]]))
  })
}

# Whether R differs from itself. Its bytecode is not always like its interpreter, as in the warning
# of sqrt(-1L), and what it makes of m[[-1L, 1L]] rests on memory that it has not set.
is_rs_doing <- function(want, got, is_compiled, from_bytecode) {
  is_undefined <- !is_compiled && any(grepl("OneIndex|get1index", c(want$error, got$error)))
  is_undefined || is_identical(from_bytecode, got)
}

# Checking

no_counts <- c(calls = 0, legal = 0, compiled = 0, legal_compiled = 0)

# Gives `counts`, the `reason` why R last ran the statement, and what was `wrong` with the first
# call that differed. Values grow more hostile, so that a region meets them after its guesses have
# been tested, and after enough successes that it is kept. A shape that stays in R is soon given up.
check_shape <- function(shape, call_count, output) {
  patience <- 3
  f <- shape_function(shape)
  g <- gpuCompile(shape_function(shape), offload = "always")
  delayedAssign("marker", statement_marker(g)) # which the first call makes
  counts <- no_counts
  for (i in seq_len(call_count)) {
    if (counts[["calls"]] >= patience * (counts[["compiled"]] + 1)) break
    arguments <- draw_arguments(shape$draws, hostility = min(max(i - 3, 0) / 10, 0.8))
    if (is.null(arguments)) next
    seed <- globalenv()$.Random.seed
    observe <- function(fun) observe_quickly(fun, shape$call, arguments, seed, output)
    got <- observe(g)
    want <- observe(f)
    wrong <- discrepancies(want, got, shape, arguments)
    is_compiled <- was_compiled(marker)
    if (length(wrong) > 0 && is_rs_doing(want, got, is_compiled, observe(compiler::cmpfun(f)))) {
      wrong <- NULL
    }
    is_legal <- length(c(want$error, want$conditions)) == 0
    counts <- counts + c(1, is_legal, is_compiled, is_legal && is_compiled)
    wrong <- c(wrong, failed_build(marker))
    if (length(wrong) > 0) {
      given <- sprintf("%s = %s", names(arguments), vapply(arguments, show_code, ""))
      code <- c(show_code(shape$code), show_code(shape$call))
      return(list(counts = counts, wrong = c(code, given, wrong)))
    }
  }
  list(counts = counts, reason = marker$reason)
}

# R gives the right answer in place of a kernel that does not build, which would hide the fault.
failed_build <- function(marker) {
  if (!is.null(marker$reason)) grep("could not build", marker$reason, value = TRUE, fixed = TRUE)
}

with_outcome <- function(result, title, shape, checked) {
  result$counts <- result$counts + checked$counts
  if (!is.null(checked$wrong)) {
    result$failures <- c(result$failures, paste(c(title, checked$wrong), collapse = "\n  "))
  } else if (checked$counts[["legal"]] > 0 && checked$counts[["compiled"]] == 0) {
    result$reasons <- c(result$reasons, paste(title, show_code(shape$code[[3]]), checked$reason))
  }
  result
}

# Gives the `counts` over these seeds, a text for each of its `failures`, and the `reasons` for the
# shapes that were legal but never compiled.
check_entry <- function(entry, seeds, call_count, interprets = TRUE) {
  withr::local_preserve_seed()
  withr::local_options(gpucompile.interpret = interprets)
  output <- withr::local_connection(rawConnection(raw(), "w+"))
  withr::local_output_sink(output)
  result <- list(counts = no_counts, failures = character(), reasons = character())
  for (seed in seeds) {
    title <- sprintf("`%s`, seed %d:", entry$name, seed)
    for (shape in draw_shapes(entry, seed)) {
      result <- with_outcome(result, title, shape, check_shape(shape, call_count, output))
    }
  }
  if (1 %in% seeds && result$counts[["legal_compiled"]] == 0 && length(result$failures) == 0) {
    result$failures <- paste0("`", entry$name, "`: no legal call was compiled. ", result$reasons[1])
  }
  result
}
