# The private copy of a function that the compiler reads.
#
# Bytecode does not say where a statement begins, so in this copy every statement stands in braces
# after a marker: an environment that describes it and collects what gpuExplain() shows. A
# function's defaults, which R does not compile, become calls at the top of its body.

apply_family <- c(
  "sapply", "vapply", "lapply", "apply", "mapply", "Map", "Reduce", "replicate", "outer", "tapply"
)
loop_words <- c("for", "while", "repeat")
statement_holders <- c("{", "if", "function", loop_words)

calls <- function(code, names) {
  is.call(code) && is.name(code[[1]]) && any(as.character(code[[1]]) == names)
}

# The name of the function that a call names, with or without its package, or "".
callee_name <- function(code) {
  head <- if (calls(code[[1]], "::")) code[[1]][[3]] else code[[1]]
  if (is.name(head)) as.character(head) else ""
}

# The positions of the parts of a call that are calls themselves.
nested_calls <- function(code) which(vapply(as.list(code), is.call, NA))

# The positions of the parts of a call that are run as statements.
body_positions <- function(code) {
  positions <- switch(if (is.name(code[[1]])) as.character(code[[1]]) else "",
    "if" = 3:4,
    "for" = 4,
    "while" = 3,
    "repeat" = 2
  )
  positions[positions <= length(code)]
}

first_line <- function(srcref, otherwise) if (is.null(srcref)) otherwise else srcref[[1]]

mark_function <- function(fun, report) record_of(fun, report)$marked

# An environment for all that is made from a function's code, so that it is marked once whether it
# is met as a literal, inlined or called by R.
record_of <- function(fun, report) {
  line <- first_line(attr(fun, "srcref"), NA_integer_)
  key <- list(formals = formals(fun), body = body(fun), line = line)
  record <- Find(function(known) identical(known$key, key, num.eq = FALSE), report$functions)
  if (is.null(record)) {
    marked <- mark_body(key$formals, key$body, line, report)
    fields <- list(key = key, marked = marked, home = topenv(environment(fun)))
    record <- list2env(fields, parent = emptyenv())
    if (!is.null(report)) report$functions <- c(report$functions, record)
  }
  record
}

mark_body <- function(formals, body, line, report) {
  formals <- as.list(formals)
  has_default <- !vapply(formals, function(x) is.name(x) && !nzchar(x), NA)
  defaults <- lapply(names(formals)[has_default], function(name) {
    call("*default*", as.name(name), mark_code(formals[[name]], line, report))
  })
  as.call(append(as.list(mark_block(body, line, report)), defaults, after = 1))
}

mark_block <- function(code, line, report) {
  is_braced <- calls(code, "{")
  statements <- if (is_braced) as.list(code)[-1] else list(code)
  srcrefs <- if (is_braced) attr(code, "srcref")[-1]
  marked <- lapply(seq_along(statements), function(i) {
    if (is.null(report)) { # the vocabulary's code counts as that of the statement which calls it
      return(list(mark_code(statements[[i]], line, report)))
    }
    mark_statement(statements[[i]], srcrefs[[i]], first_line(srcrefs[[i]], line), report)
  })
  as.call(c(quote(`{`), unlist(marked, recursive = FALSE)))
}

mark_code <- function(code, line, report) {
  if (!is.call(code) || all(is.na(match(all.names(code), statement_holders)))) {
    return(code)
  }
  if (calls(code, "{")) {
    return(mark_block(code, line, report))
  }
  if (calls(code, "function")) {
    return(call("function", code[[2]], mark_function(eval(code, baseenv()), report)))
  }
  bodies <- body_positions(code)
  for (i in union(nested_calls(code), bodies)) {
    code[[i]] <- (if (i %in% bodies) mark_block else mark_code)(code[[i]], line, report)
  }
  code
}

# Its marker and its marked copy. `$` would look for a method, which takes longer than all the rest.
mark_statement <- function(code, srcref, line, report) {
  marker <- blank_marker(code, line, srcref)
  report$markers[[length(report$markers) + 1]] <- marker
  list(marker, assign("marked", mark_code(code, line, report), marker))
}

# For an expression that has a guard of its own. Its row comes after those of its statement so far.
part_marker <- function(code, marked, statement, report) {
  marker <- blank_marker(code, statement$line)
  marker$marked <- marked
  previous <- c(statement, statement$parts)[[1 + length(statement$parts)]]
  after <- Position(function(known) identical(known, previous), report$markers)
  report$markers <- append(report$markers, marker, after)
  statement$parts <- c(statement$parts, marker)
  marker
}

# The `tally` has where, launches, replays and seconds, which C updates in place.
blank_marker <- function(code, line, srcref = NULL) {
  fields <- list(code = code, line = line, srcref = srcref, tally = numeric(4))
  `class<-`(list2env(fields, parent = emptyenv()), "gpucompile_marker")
}

is_marker <- function(x) inherits(x, "gpucompile_marker")

markers_of <- function(marked_block) Filter(is_marker, as.list(marked_block))
