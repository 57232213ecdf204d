# Statements and arms that R's compiler sees only once the reader gets to them.
#
# That compiler takes most of the time of a first call. Much of what it would be given is never
# read: the arm for another `method`, or all that follows a refusal. So a large piece whose value is
# not used becomes a constant, which src/bytecode/deferred.c reads in its place. A statement that
# is read both within its loop and on its own is then also compiled just once.

# Each run of R's compiler costs as much as four more names.
least_deferred_size <- 24

# `code` is marked (mark.R), and `is_used` a flag for its value.
with_deferrals <- function(code, is_used = TRUE) {
  if (!is.call(code) || length(all.names(code)) < least_deferred_size) {
    code
  } else if (calls(code, "{")) {
    with_statements_deferred(code, is_used)
  } else if (calls(code, c("if", loop_words))) {
    with_bodies_deferred(code, is_used && calls(code, "if"))
  } else if (calls(code, c("<-", "=", "function")) && length(code) >= 3 && is.call(code[[3]])) {
    `[[<-`(code, 3, with_deferrals(code[[3]]))
  } else {
    code
  }
}

with_statements_deferred <- function(block, is_used) {
  last <- length(block)
  for (i in setdiff(nested_calls(block), 1)) {
    gives_value <- is_used && i == last
    is_statement <- is_marker(block[[i - 1]]) && identical(block[[i - 1]]$marked, block[[i]])
    block[[i]] <- if (!gives_value && is_statement && is_deferrable(block[[i]])) {
      deferral(block[[i - 1]])
    } else {
      with_deferrals(block[[i]], gives_value)
    }
  }
  block
}

with_bodies_deferred <- function(code, is_used) {
  for (i in intersect(body_positions(code), nested_calls(code))) {
    is_whole <- !is_used && calls(code, "if") && length(markers_of(code[[i]])) > 1
    code[[i]] <- if (is_whole && is_deferrable(code[[i]])) {
      deferral(list2env(list(marked = code[[i]]), parent = emptyenv()))
    } else {
      with_deferrals(code[[i]], is_used)
    }
  }
  code
}

# The respelling of an idiom assigns variables that its syntax does not show.
is_deferrable <- function(code) {
  names <- all.names(code)
  length(names) >= least_deferred_size && !any(names %in% names(idioms))
}

# `holder` is an environment with the `marked` code.
deferral <- function(holder) `class<-`(list(holder), "gpucompile_deferral")

# As define(), for `{ code; NULL }`. The holder keeps it.
define_unused <- function(holder) {
  if (is.null(holder$definition)) holder$definition <- define(NULL, call("{", holder$marked, NULL))
  holder$definition
}
