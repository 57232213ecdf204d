# Makes the random program of a seed, and its inputs, from the rules in helper-random-grammar.R.

one_of <- function(choices) choices[[sample.int(length(choices), 1)]]

# A case is a function's `body`, a list of `inputs`, each a list of arguments, and whether it is
# compiled with `small_blocks`. Nested loops can afford only short inputs, so they get small strips,
# tiles and chunks. Every third program takes linear time, and meets the real ones. Every fifth
# draws from R's stream, and every seventh makes calls into R. Half are compiled for
# their small sizes too, where nothing is built.
random_case <- function(seed, longest = Inf) {
  is_linear <- seed %% 3 == 0 && longest == Inf
  withr::with_seed(seed, {
    body <- random_body(is_linear, draws = seed %% 5 == 0, calls_r = seed %% 7 == 0 && !is_linear)
    boundary <- if (is_linear) one_of(real_boundaries) else small_boundary(body)
    inputs <- random_inputs(boundary + one_of(-1:1), longest, has_matrix = !is_linear)
    list(body = body, inputs = inputs, small_blocks = !is_linear, fixes_sizes = seed %% 4 < 2)
  })
}

case_function <- function(case) {
  arguments <- alist(x = , y = , m = , p = , q = , a = , b = ) # nolint: spaces_inside_linter.
  home <- new.env(parent = globalenv())
  list2env(lapply(random_helpers, `environment<-`, home), home)
  as.function(c(arguments, case$body), home)
}

# Every strip, band, work-group and count of chunks has one of these sizes (see block_size()).
real_boundaries <- 2^(7:18)

# Small blocks have 18 elements or a divisor of that, and a GPU's small grid has 128 chunks.
small_boundary <- function(body) {
  depth <- loop_depth(body)
  one_of(if (depth <= 2) c(36, 54, 128, 129) else if (depth == 3) c(24, 36) else 18)
}

loop_depth <- function(code) {
  if (!is.call(code)) {
    return(0)
  }
  calls(code, c("for", "while", "repeat", "sapply")) + max(vapply(as.list(code), loop_depth, 0))
}

# A `place` says how many `loops` are around, how much deeper code may nest, and whether the program
# `is_linear`, `draws` or `calls_r`.
random_body <- function(is_linear, draws, calls_r) {
  place <- list(loops = 0, depth = 4, is_linear = is_linear, draws = draws, calls_r = calls_r)
  place$result <- one_of(rules_for(".outcome", random_starts, place))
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

# The first rules under a name hide any later ones.
random_grammar <- function(place, is_leaf) {
  draws <- place$draws && stats::runif(1) < 0.25
  calls_r <- place$calls_r && stats::runif(1) < 0.25
  c(
    if (calls_r) random_calls, if (draws) random_draws, if (is_leaf) random_leaves,
    random_expressions, random_statements, random_starts, random_leaves
  )
}

expand_rule <- function(name, place) {
  is_expression <- name %in% names(random_expressions)
  is_leaf <- place$depth <= 0 || (is_expression && stats::runif(1) < 0.5) ||
    (name == ".loop" && place$loops == 3)
  grammar <- random_grammar(place, is_leaf)
  rule <- one_of(rules_for(name, grammar, place))
  if (name == ".loop" && !is_leaf) place$loops <- place$loops + 1
  if (name %in% c(".assignment", ".update", ".apart", ".idiom", ".blocked", ".nest", ".search")) {
    place$depth <- 3 # however deep the statement is, its parts get the same room
  } else if (name != ".loop") {
    place$depth <- place$depth - 1
  }
  expand(do.call(substitute, list(rule, random_variables(place$loops))), place)
}

rules_for <- function(name, grammar, place) {
  avoided <- if (place$is_linear) c(quadratic_anywhere, if (place$loops > 0) quadratic_in_loops)
  Filter(function(rule) !any(all.names(rule) %in% avoided), grammar[[name]])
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

# The first input is ordinary, and fills more than one vector of lanes. The second ends beside a
# boundary, the third has missing and infinite values, the fourth is tiny, and in the last `q`
# points out of range. They share their types, and so mostly their kernels.
random_inputs <- function(boundary, longest, has_matrix) {
  types <- sample(c("double", "integer", "logical"), 5, replace = TRUE, prob = c(6, 3, 1))
  is_named <- stats::runif(3) < 0.1
  arguments <- function(n, special_share = 0) {
    random_arguments(min(n, longest), has_matrix, types, is_named, special_share)
  }
  list(
    arguments(one_of(c(17, 19, 23))), arguments(boundary), arguments(one_of(3:9), 0.2),
    arguments(one_of(0:2), 0.1), with_stray_subscript(arguments(one_of(c(9, 19, 23))))
  )
}

random_arguments <- function(n, has_matrix, types, is_named, special_share) {
  side <- if (has_matrix) n else 0
  values <- Map(random_values, types, c(n, n, side^2, 1, 1), special_share)
  names(values) <- c("x", "y", "m", "a", "b")
  dim(values$m) <- c(side, side)
  labels <- function(prefix, count) sprintf("%s%d", prefix, seq_len(count))
  if (is_named[1]) names(values$x) <- labels("a", n)
  if (is_named[2]) names(values$y) <- labels("b", n)
  if (is_named[3]) dimnames(values$m) <- list(labels("a", side), labels("b", side))
  c(values, list(p = sample.int(n, replace = TRUE), q = sample.int(n, replace = TRUE)))
}

# Most are far enough to crash a kernel that reads there ahead of its check.
with_stray_subscript <- function(arguments) {
  n <- length(arguments$q)
  strays <- c(1000000000L, 1000000000L, .Machine$integer.max, -1000000000L, NA, 0L, n + 1L)
  arguments$q[[sample.int(n, 1)]] <- one_of(strays)
  arguments
}

random_values <- function(type, count, special_share) {
  pool <- switch(type, double = -12:20 / 4, integer = -3:6, logical = c(TRUE, FALSE))
  specials <- if (type == "double") c(NA, NaN, Inf, -Inf) else NA
  values <- sample(pool, count, replace = TRUE)
  is_special <- stats::runif(count) < special_share
  replace(values, is_special, sample(specials, sum(is_special), replace = TRUE))
}
