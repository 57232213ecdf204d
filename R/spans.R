# The code with which src/runtime/spans.c runs a `for` loop a span of its iterations at a time.

# A `break` would not tell the next span that the loop has ended.
is_resumable <- function(code, form, place) {
  if (form != "loop" || !calls(code, "for") || place$report$options$strict) {
    return(FALSE)
  }
  !contains_call(code[[4]], "break", loop_words) &&
    !any(vapply(c(":", "["), is_redefined, NA, place))
}

with_sequence <- function(loop, sequence) `[[<-`(loop, 3, sequence)

# A stretch of one statement: the loop over `*first*`:`*last*`, or unless the flag `is_range` is
# set, over those elements of `*sequence*`. Its rows in gpuExplain() are the loop's own. `output`
# is NULL, or has the printing that is to be put off (R/output.R).
span_stretch <- function(recipe, position, is_range, output) {
  plan <- recipe$plans[[position]]
  span <- call(":", quote(`*first*`), quote(`*last*`))
  if (!is_range) span <- call("[", quote(`*sequence*`), span)
  marker <- blank_marker(plan$code, plan$marker$line)
  statements <- if (is.null(output)) {
    with_sequence(plan$marker$marked, span)
  } else {
    logging_statements(output, span)
  }
  marker$marked <- as.call(c(quote(`{`), plan$marker, statements))
  stretch <- list2env(as.list(plan$stretch), parent = emptyenv())
  list2env(envir = stretch, list(
    markers = list(marker), may_repeat = TRUE, gives_value = FALSE, ends_function = FALSE,
    recurses = plan$stretch$recurses[[plan$position]]
  ))
}

# An environment whose `code` has R run the loop over its `values`, with guards inside.
span_in_r <- function(recipe, position, frame) {
  plan <- recipe$plans[[position]]
  place <- at_value(place_of(recipe, position, frame), "unused")
  place$jumps <- NULL
  span <- new.env(parent = emptyenv())
  code <- with_sequence(plan$code, call("$", span, quote(values)))
  marked <- with_sequence(plan$marker$marked, code[[3]])
  bytecode <- compile_or_leave(code, place, {
    compile_statement(guard_code(code, marked, place), place)
  })
  span$code <- if (is.null(bytecode)) code else bytecode
  span
}

# `first` and `last` are positions in a vector without a class.
elements_between <- function(sequence, first, last) sequence[first:last]
