# Makes the random program of a seed, and its inputs, from the rules in helper-random-grammar.R.

one_of <- function(choices) choices[[sample.int(length(choices), 1)]]

# A case is a function's `body` and a list of `inputs`, each a list of arguments.
random_case <- function(seed, longest = Inf) {
  withr::with_seed(seed, list(body = random_body(), inputs = random_inputs(longest)))
}

case_function <- function(case) {
  arguments <- alist(x = , y = , m = , p = , a = , b = ) # nolint: spaces_inside_linter.
  as.function(c(arguments, case$body), list2env(random_helpers, parent = globalenv()))
}

# A `place` says how many `loops` are around, and how much deeper code may nest.
random_body <- function() {
  place <- list(loops = 0, depth = 4, result = one_of(random_starts$.outcome))
  first <- expand(quote(.loop), place)
  statements <- c(sample(c(first, random_block(quote(.statement), 0:2, place))), place$result)
  as.call(c(quote(`{`), with_definitions(statements, place)))
}

with_definitions <- function(statements, place) {
  for (name in rev(names(random_definitions))) {
    if (name %in% all.names(as.expression(statements))) {
      value <- expand(random_definitions[[name]], place)
      statements <- c(call("<-", as.name(name), value), statements)
    }
  }
  statements
}

random_block <- function(placeholder, sizes, place) {
  lapply(seq_len(one_of(sizes)), function(i) expand(placeholder, place))
}

expand <- function(code, place) {
  if (is.call(code)) {
    parts <- if (calls(code, "function")) as.list(code)[1:3] else as.list(code) # less its source
    return(as.call(lapply(parts, expand, place)))
  }
  if (!is.name(code) || !startsWith(as.character(code), ".")) {
    return(code)
  }
  switch(as.character(code),
    .result = place$result,
    .steps = as.call(c(quote(`{`), random_block(quote(.step), c(1, 1, 2, 2, 3), place))),
    .statements = as.call(c(quote(`{`), random_block(quote(.statement), 1:2, place))),
    expand_rule(as.character(code), place)
  )
}

expand_rule <- function(name, place) {
  is_expression <- name %in% names(random_expressions)
  is_leaf <- place$depth <= 0 || (is_expression && stats::runif(1) < 0.5) ||
    (name == ".loop" && place$loops == 3)
  rules <- c(if (is_leaf) random_leaves, random_expressions, random_statements, random_starts)
  rule <- one_of(c(rules, random_leaves)[[name]])
  if (name == ".loop" && !is_leaf) place$loops <- place$loops + 1
  if (name %in% c(".assignment", ".update", ".apart", ".idiom")) {
    place$depth <- 3 # however deep the statement is, its parts get the same room
  } else if (name != ".loop") {
    place$depth <- place$depth - 1
  }
  expand(do.call(substitute, list(rule, random_variables(place$loops))), place)
}

# Within one rule a placeholder is the same variable throughout. `.i` is that of the innermost loop
# and `.j` that of any; outside loops `n` stands in.
random_variables <- function(loops) {
  counters <- c("n", "i", "j", "l")
  names <- list(
    .s = one_of(c("s", "t")),
    .v = one_of(c("x", "y", "u")),
    .w = one_of(c("x", "y", "u")),
    .i = counters[loops + 1],
    .j = counters[if (loops > 0) one_of(seq_len(loops)) + 1 else 1],
    .outer = counters[max(loops, 1)]
  )
  lapply(names, as.name)
}

# The first input is ordinary, and fills more than one vector of lanes. The second has missing and
# infinite values, and the third is tiny. They share their types, and so mostly their kernels.
random_inputs <- function(longest) {
  types <- sample(c("double", "integer", "logical"), 5, replace = TRUE, prob = c(6, 3, 1))
  is_named <- stats::runif(3) < 0.1
  list(
    random_arguments(min(one_of(c(17, 19, 23)), longest), types, is_named, special_share = 0),
    random_arguments(one_of(3:9), types, is_named, special_share = 0.2),
    random_arguments(one_of(0:2), types, is_named, special_share = 0.1)
  )
}

random_arguments <- function(n, types, is_named, special_share) {
  values <- Map(random_values, types, c(n, n, n * n, 1, 1), special_share)
  names(values) <- c("x", "y", "m", "a", "b")
  dim(values$m) <- c(n, n)
  if (is_named[1]) names(values$x) <- letters[seq_len(n)]
  if (is_named[2]) names(values$y) <- LETTERS[seq_len(n)]
  if (is_named[3]) dimnames(values$m) <- list(letters[seq_len(n)], LETTERS[seq_len(n)])
  c(values, list(p = sample.int(n, replace = TRUE)))
}

random_values <- function(type, count, special_share) {
  pool <- switch(type, double = -12:20 / 4, integer = -3:6, logical = c(TRUE, FALSE))
  specials <- if (type == "double") c(NA, NaN, Inf, -Inf) else NA
  values <- sample(pool, count, replace = TRUE)
  is_special <- stats::runif(count) < special_share
  replace(values, is_special, sample(specials, sum(is_special), replace = TRUE))
}
