# Which of a region's variables later code may read. The others need never be computed.

# These can reach a variable that the code does not name.
reflective_names <- c(
  "environment", "parent.frame", "sys.frame", "sys.frames", "sys.status", "as.environment",
  "pos.to.env", "parent.env", "topenv", "new.env", "list2env", "get", "get0", "mget", "dynGet",
  "exists", "ls", "objects", "ls.str", "eval", "evalq", "eval.parent", "local", "with", "within",
  "source", "do.call", "save", "dump", "rm", "remove", "on.exit", "delayedAssign",
  "makeActiveBinding", "~", "formula", "as.formula", "reformulate", "NextMethod", "recover",
  "dump.frames", "::", ":::", ".Call", ".External", ".External2", ".Internal"
)

# A list of symbols, or NULL if any variable may be read. The region is `count` statements of the
# stretch, from `first`.
live_symbols <- function(stretch, first, count, frame) {
  region <- lapply(stretch$markers[seq(first, length.out = count)], function(x) x$marked)
  region <- as.call(c(quote(`{`), region))
  used <- without(all.names(stretch$marked), all.names(region)[-1])
  called <- setdiff(without(called_names(stretch$marked), called_names(region)), "*default*")
  if (!stretch$may_repeat && keeps_frame_private(stretch$marked, called, frame)) {
    lapply(unique(used), as.name)
  }
}

# Removes one occurrence of a name for each one that is to go.
without <- function(names, removed) {
  numbered <- function(x) make.unique(x, sep = "\n")
  names[!numbered(names) %in% numbered(removed)]
}

called_names <- function(code) without(all.names(code), all.names(code, functions = FALSE))

# A local function reads only the names in it, which count as used.
keeps_frame_private <- function(marked, called, frame) {
  called <- setdiff(called, local_function_names(marked))
  all(vapply(called, is_discreet, NA, frame, depth = 3))
}

local_function_names <- function(marked) {
  statements <- lapply(markers_of(marked), function(marker) marker$code)
  vapply(Filter(defines_function, statements), function(code) as.character(code[[2]]), "")
}

# Whether calling this name is sure to leave the caller's frame alone.
is_discreet <- function(name, environment, depth) {
  fun <- peek_function(name, environment)
  if (is.null(fun) || name %in% reflective_names) {
    return(FALSE)
  }
  if (is_base_function(fun)) {
    return(TRUE)
  }
  fun <- original_function(fun)
  called <- unique(called_names(as.call(c(quote(list), formals(fun), list(body(fun))))))
  depth > 0 && all(vapply(called, is_discreet, NA, environment(fun), depth - 1))
}
