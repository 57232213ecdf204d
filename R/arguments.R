# Guards inside a statement that R has to run: in its bodies, in the arguments of its calls, and in
# the functions that it calls. Any argument may have them, since none can be seen (disguise.R).

# These never force the promises of their arguments: they take them as syntax.
quoting_words <- c(
  "quote", "bquote", "substitute", "expression", "alist", "~", "::", ":::", "on.exit", "evalq",
  "within", "transform", "subset", "capture.output", "rep", ".Internal"
)

assignment_words <- c("<-", "=", "<<-")
summary_words <- c("sum", "prod", "mean", "min", "max", "var", "sd", "rowSums", "colSums", "cumsum")
arithmetic_words <- c("+", "-", "*", "/", "^", "%*%", "sqrt", "exp", "log", "abs", "sin", "cos")

guard_call <- function(code, marked, place) {
  parts <- as.list(code)
  bodies <- body_positions(code)
  is_loop <- calls(code, loop_words)
  place$may_repeat <- place$may_repeat || is_loop
  for (i in if (!is_loop) bodies) parts[i] <- list(guard_block(code[[i]], marked[[i]], place))
  target <- if (calls(code, assignment_words)) 2
  quoted <- quoted_position(code, place)
  for (i in setdiff(nested_calls(code), c(bodies, target, quoted))) {
    parts[[i]] <- guard_argument(code[[i]], marked[[i]], code, place)
  }
  for (i in function_positions(code, place)) {
    parts[[i]] <- twin_argument(parts[[i]], code[[i]], callee_name(code), place)
  }
  parts[[1]] <- guard_head(parts[[1]], code, marked, quoted, place)
  guarded <- if (identical(parts, as.list(code))) code else as.call(parts)
  is_whole_loop <- is_loop && identical(bodies, as.numeric(length(code)))
  if (is_whole_loop) guard_loop(guarded, code, marked[[bodies]], place) else guarded
}

# `quoted` is the position of an argument that the function takes as syntax, or NULL.
guard_head <- function(head, code, marked, quoted, place) {
  if (length(quoted)) {
    quoting_stand_in(code, quoted, marked[[quoted]], place)
  } else if (rounds_hidden_work(code, place)) {
    stand_in_call(code, eager_stand_in, place)
  } else {
    twin_callee(head, code, place)
  }
}

guard_argument <- function(code, marked, parent, place) {
  place$value <- "used"
  if (!deserves_guard(code, parent, place$statement$code)) {
    return(guard_code(code, marked, place))
  }
  marker <- part_marker(code, marked, place$statement, place$report)
  guard_block(code, call("{", marker, marked), place)
}

# A guard costs time to make and to pass, so one goes only where it may do better than its
# statement's. A single operation on vectors is as quick in R.
deserves_guard <- function(code, parent, statement) {
  if (identical(code, value_of(statement))) {
    return(FALSE)
  }
  is_compound <- function() sum(all.names(code) %in% c(summary_words, arithmetic_words)) > 1
  calls(code, c(loop_words, apply_family)) ||
    (calls(code, summary_words) && is_compound()) ||
    (calls(code, arithmetic_words) && !is_numeric_context(parent) && is_compound())
}

# The outermost calls in a statement that deserve guards, which are made only once it is refused.
deserving_parts <- function(statement, code = statement) {
  if (calls(code, c(quoting_words, "{", "function"))) {
    return(NULL)
  }
  target <- if (calls(code, assignment_words)) 2
  nested <- as.list(code)[setdiff(nested_calls(code), c(1, target, body_positions(code)))]
  unlist(lapply(nested, function(part) {
    if (deserves_guard(part, code, statement)) list(part) else deserving_parts(statement, part)
  }), recursive = FALSE)
}

# What is left of a statement without the parts that cannot keep it in R.
value_of <- function(code) {
  is_wrapper <- (calls(code, c("<-", "=")) && length(code) == 3 && is.name(code[[2]])) ||
    (calls(code, c("return", "(")) && length(code) == 2)
  if (is_wrapper) value_of(code[[length(code)]]) else code
}

is_numeric_context <- function(code) {
  calls(code, c(summary_words, arithmetic_words, "(", "[", "[[", ":", "<", ">", "<=", ">=")) ||
    (calls(code, assignment_words) && calls(code[[2]], "["))
}

# The positions in a call of R's function `name` of the arguments for these formals.
argument_positions <- function(code, name, formals) {
  is_dots <- vapply(as.list(code), identical, NA, quote(...))
  numbered <- replace(as.list(code), -1, as.list(seq_along(code))[-1])
  is_certain <- !cumsum(is_dots) | nzchar(c(names(code), character(length(code)))[seq_along(code)])
  matched <- or_else(
    as.list(match.call(base_function(name), as.call(numbered[is_certain]))),
    function(error) list()
  )
  unlist(matched[formals], use.names = FALSE)
}
