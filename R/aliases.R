# Variables with the names that guards are made of, such as `switch` and `return`.
#
# R's compiler inlines no call whose name is also a variable's, and guards only work inlined. So the
# user's mentions of such a word go to the compiler under an alias, and C_undisguise puts the word
# back in the bytecode.

# Guards are woven into the user's own calls of these, so they must not be other functions.
structural_words <- c("{", "if", "$")
guard_words <- c(structural_words, "switch", "return", "break", ".External2", ".Call")

# A call that means base R's function `name`, whatever variables there are.
own_call <- function(name, ...) structure(as.call(list(as.name(name), ...)), gpucompile_own = TRUE)

# Those that are among the `variables`, or that the function's environment masks.
masked_words <- function(variables, place) {
  is_masked <- function(word) {
    !identical(.Call(C_peek, as.name(word), place$environment, FALSE), baseenv()[[word]])
  }
  Filter(function(word) word %in% variables || is_masked(word), guard_words)
}

# Unless it `renames_calls`, every call of one of the `words` is taken for base R's.
with_aliases <- function(code, words, renames_calls = TRUE) {
  if (is.name(code) && as.character(code) %in% words) {
    return(as.name(paste0("*alias*", as.character(code))))
  }
  # R's compiler turns the names after these into strings.
  if (!is.call(code) || !any(words %in% all.names(code)) || calls(code, c("::", ":::"))) {
    return(code)
  }
  parts <- as.list(code)
  renamed <- aliased_positions(code, renames_calls)
  parts[renamed] <- lapply(parts[renamed], with_aliases, words, renames_calls)
  aliased <- as.call(parts)
  attributes(aliased) <- attributes(code)
  aliased
}

aliased_positions <- function(code, renames_calls) {
  keeps_head <- is.name(code[[1]]) &&
    (!renames_calls || calls(code, structural_words) || !is.null(attr(code, "gpucompile_own")))
  setdiff(seq_along(code), c(if (keeps_head) 1, if (calls(code, "@")) 3))
}

# An environment in which R's compiler takes none of the `names` for base R's.
masks_for <- function(names, parent = .BaseNamespaceEnv) {
  list2env(structure(as.list(names), names = names), parent = parent)
}
