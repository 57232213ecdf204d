# Printing that a loop puts off until the end of a span of its iterations (src/runtime/output.c).
#
# A loop with `cat(i, x)` becomes two. One prints nothing but logs `i` and `x`, and is compiled. R
# runs the other over the logs, in an environment of its own. That restores `i` and `x`, and
# evaluates the statement as it was written. It changes nothing that the work reads, so the order is
# not seen.

output_words <- c("cat", "print", "message", "writeLines", "flush.console", "setTxtProgressBar")

# These give a part of their first argument, or its size.
part_words <- c("[", "[[", "$", "length", "nrow", "ncol")

# What may stand in a statement that is put off, besides the pure functions of R/calls.R.
printing_words <- c(
  output_words, part_words, "flush", "stdout", "stderr", "{", "(", "if", "&&", "||", "c",
  "names", "rep", "mean", "floor", "ceiling", "abs", "isTRUE", "is.null",
  "as.integer", "as.numeric", group_generics$Ops, group_generics$Summary
)

# Those of the code that is added here.
logging_words <- c(
  "for", "if", "{", "<-", "+", ">", "!", "||", "[[", "[[<-", "[<-", "$<-", "length", "length<-",
  "is.list", "identical", "stop", "vector"
)

is_output <- function(code) {
  is_harmless <- function(code) {
    if (!is.call(code)) {
      return(TRUE)
    }
    name <- callee_name(code)
    if (calls(code[[1]], "::") && !deparse1(code[[1]][[2]]) %in% own_packages) name <- ""
    (name %in% printing_words || nzchar(name) && !is.null(pure_functions[[name]])) &&
      all(vapply(as.list(code)[-1], is_harmless, NA))
  }
  any(output_words %in% all.names(code)) && is_harmless(code)
}

operands_of <- function(code) if (calls(code, "$")) list(code[[2]]) else as.list(code)[-1]

# The variables that code reads, as symbols, and the parts of variables as calls. A part comes after
# what its subscripts read.
parts_read <- function(code) {
  if (!is.call(code)) {
    return(if (is.name(code) && nzchar(code)) list(code))
  }
  operands <- operands_of(code)
  is_part <- calls(code, part_words) && length(operands) > 0 && is.name(operands[[1]])
  c(do.call(c, lapply(if (is_part) operands[-1] else operands, parts_read)), if (is_part) code)
}

variable_of <- function(part) all.vars(part)[[1]]

# The arrays that code stores into.
filled_names <- function(code) {
  own <- if (calls(code, assignment_words) && is.call(code[[2]])) variable_of(code[[2]])
  c(own, if (is.call(code)) unlist(lapply(code[nested_calls(code)], filled_names)))
}

# A line that now and then sums up a whole array is better left a gap.
can_put_off <- function(code, filled) {
  is_output(code) &&
    !(calls(code, "if") && any(as.character(Filter(is.name, parts_read(code))) %in% filled))
}

log_name <- function(number) as.name(sprintf("<log %d>", number))

# Gives an environment for a `for` loop, or NULL if none of its printing can be put off. It has the
# `statements` of the body, which of them `is_put_off`, the `parts` that each logs, and the
# `variables` and `functions` that are taken as they are.
plan_output <- function(recipe, position, frame) {
  plan <- recipe$plans[[position]]
  loop <- plan$code
  statements <- statements_of(loop[[4]])
  is_put_off <- vapply(statements, can_put_off, NA, filled_names(loop))
  if (!any(is_put_off) || contains_call(loop[[4]], "next", loop_words) || plan$returns) {
    return(NULL)
  }
  read <- Map(function(code, is_read) if (is_read) unique(parts_read(code)), statements, is_put_off)
  assigned <- c(assigned_names(loop), filled_names(loop))
  parts <- lapply(read, Filter, f = function(part) variable_of(part) %in% assigned)
  output <- list2env(parent = emptyenv(), list(
    plan = plan, statements = statements, is_put_off = is_put_off, parts = parts,
    variables = unique(vapply(do.call(c, read), variable_of, "")), assigned = assigned,
    functions = union(logging_words, unlist(lapply(statements[is_put_off], callee_names)))
  ))
  place <- at_value(place_of(recipe, position, frame), "unused")
  output$printer <- compile_piece(printing_loop(output), place)
  output
}

callee_names <- function(code) {
  if (is.call(code)) c(callee_name(code), unlist(lapply(operands_of(code), callee_names)))
}

# The code that `step(part, entry)` gives for each part of a statement and its entry in a log.
for_each_part <- function(output, i, step) {
  numbers <- sum(lengths(output$parts)[seq_len(i - 1)]) + seq_along(output$parts[[i]])
  Map(function(part, k) step(part, bquote(.(log_name(k))[[`*count*`]])), output$parts[[i]], numbers)
}

# The marked loop over `span`, with the logging in place of the printing. A value that is too large
# to log makes the region trap.
logging_statements <- function(output, span) {
  log <- function(part, entry) {
    bquote(if (is.list(.(part)) || length(.(part)) > 100L) stop() else .(entry) <- .(part))
  }
  marked <- as.list(output$plan$marker$marked[[4]])[-1]
  body <- lapply(seq_along(output$statements), function(i) {
    if (output$is_put_off[[i]]) for_each_part(output, i, log) else marked[2 * i - 1:0]
  })
  count <- quote(`*count*`)
  body <- as.call(c(quote(`{`), call("<-", count, call("+", count, 1L)), do.call(c, body)))
  logs <- lapply(seq_len(sum(lengths(output$parts))), function(k) {
    bquote(.(log_name(k)) <- vector("list", length(.(span))))
  })
  c(logs, call("<-", count, 0L), call("for", output$plan$code[[2]], span, body))
}

# Unless it `*prints*`, the loop only checks that every part can be restored.
printing_loop <- function(output) {
  restore <- function(part, entry) {
    assignment <- call("<-", part, entry)
    if (is.name(part)) assignment else bquote(if (!identical(.(part), .(entry))) .(assignment))
  }
  check <- function(part, entry) {
    if (is.call(part)) bquote(if (!identical(.(part), .(entry))) stop())
  }
  steps <- lapply(which(output$is_put_off), function(i) {
    checks <- as.call(c(quote(`{`), for_each_part(output, i, check)))
    c(
      for_each_part(output, i, restore), call("<-", quote(`*statement*`), i),
      call("if", quote(`*prints*`), output$statements[[i]], checks)
    )
  })
  call("for", quote(`*count*`), quote(`*counts*`), as.call(c(quote(`{`), do.call(c, steps))))
}

# Printing an object may run any code, and so may forcing an argument.
is_plain_data <- function(x) {
  if (is.object(x)) {
    return(inherits(x, "connection") || is_own_bar(x))
  }
  parts <- c(if (is.list(x)) unname(x), unname(attributes(x)))
  (is.null(x) || is.atomic(x) || is.list(x)) && all(vapply(parts, is_plain_data, NA))
}

is_own_bar <- function(x) {
  is_own <- function(f) is.function(f) && identical(topenv(environment(f)), asNamespace("utils"))
  identical(class(x), "txtProgressBar") && is.list(x) && all(vapply(unclass(x), is_own, NA))
}

# An array is copied to restore its parts, so it must not be vast.
can_print_now <- function(output, logs, assigned, frame) {
  is_at_hand <- function(name) {
    value <- .Call(C_peek, as.name(name), frame, FALSE)
    is_stale <- if (name %in% output$assigned) length(value) > 1e7 else name %in% assigned
    !is.null(value) && !is_stale && name != ".Random.seed" && is_plain_data(value)
  }
  is_own <- function(name) identical(peek_function(name, frame), own_function(name))
  all(vapply(output$variables, is_at_hand, NA), vapply(output$functions, is_own, NA)) &&
    is_plain_data(lapply(logs, `[[`, 1))
}

# Prints for the iterations over `values`, and tells whether it could. The pairlist `assigned` has
# their results, which are not yet in the frame. If the printing fails, or a handler leaves it, R
# does the work up to that point instead.
print_logs <- function(output, assigned, values, frame) {
  logs <- as.list(assigned)[startsWith(names(assigned), "<log ")]
  scope <- function(prints) {
    list2env(c(logs, list(`*counts*` = seq_along(values), `*prints*` = prints)), parent = frame)
  }
  restores <- function() is.null(eval(output$printer, scope(FALSE)))
  fails <- function(condition) FALSE
  if (!can_print_now(output, logs, names(assigned), frame) ||
        !or_else(tryCatch(restores(), warning = fails), fails)) {
    return(FALSE)
  }
  at <- scope(TRUE)
  must_catch_up <- TRUE
  on.exit(if (must_catch_up) {
    catch_up(output, values[seq_len(at$`*count*`)], at$`*statement*`, frame)
  })
  withCallingHandlers(eval(output$printer, at), condition = function(condition) {
    if (inherits(condition, "interrupt") || is_time_limit(condition)) must_catch_up <<- FALSE
  })
  must_catch_up <- FALSE
  TRUE
}

catch_up <- function(output, values, last_statement, frame) {
  run <- function(values, is_run) {
    body <- as.call(c(quote(`{`), output$statements[is_run & !output$is_put_off]))
    eval(call("for", output$plan$code[[2]], values, body), frame)
  }
  run(values[-length(values)], TRUE)
  run(values[length(values)], seq_along(output$statements) < last_statement)
}
