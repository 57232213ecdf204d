# The code that a compiled function really runs: the original, with a guard at each statement.
#
# A block of statements becomes `.External2(C_run_block, block)`, and src/runtime/block.c goes
# through it. The rest is made only as it is asked for from there: a plan of the statements when the
# block is first reached, and the guards inside a statement when R has to run one that has work.
#
# Code is walked beside its `marked` copy. A `place` is a list that says where it stands: in which
# function (see function_place(), and `marked`) and `statement`, whether its `value` is "unused",
# "used" or "returned", whether it `may_repeat`, and which `jumps` its block can follow itself.

guard_code <- function(code, marked, place) {
  if (!is.call(code) || calls(code, quoting_words)) {
    code
  } else if (calls(code, "{")) {
    guard_block(code, marked, place)
  } else if (calls(code, "function")) {
    guard_literal(code, place)
  } else {
    disguised(guard_call(code, marked, place), code)
  }
}

guard_block <- function(code, marked, place) {
  if (!any(vapply(code_of(markers_of(marked)), may_hold_work, NA))) {
    return(code)
  }
  block <- new_block(code, marked, place)
  disguised(call("{", routine_call(".External2", "C_run_block", block, list(code))), code)
}

# `plain` is code or bytecode that does the same.
new_block <- function(code, marked, place, plain = code) {
  place$environment <- NULL # which may be a frame that is soon done with
  recipe <- list(
    report = place$report, code = code, marked = marked, place = place, plain = plain,
    is_urgent = is_urgent(all.names(code), place), follows_return = "return" %in% place$jumps
  )
  .Call(C_new_block, list2env(recipe, parent = emptyenv()))
}

# A block of one expression that is not a statement, and has a guard only if it deserves one.
expression_block <- function(code, marked, place) {
  place[c("value", "jumps", "expression")] <- list("used", NULL, list(code = code, marked = marked))
  new_block(code, NULL, place)
}

# Whether code with these names should not be left to R's interpreter even once.
is_urgent <- function(names, place) any(c(loop_words, "function", place$own_names) %in% names)

at_value <- function(place, value) replace(place, "value", value)

code_of <- function(markers) lapply(markers, function(marker) marker$code)

may_hold_work <- function(code) {
  is.call(code) && !(calls(code, c("<-", "=", "return")) && !length(nested_calls(code)))
}

# A list for each statement of a block, as src/runtime/block.c reads it.
plan_block <- function(recipe, frame) {
  place <- c(recipe$place, environment = frame)
  markers <- if (is.null(recipe$marked)) list(place$expression) else markers_of(recipe$marked)
  plans <- lapply(markers, plan_statement, place)
  returns <- vapply(plans, function(plan) plan$returns, NA)
  is_guarded <- vapply(plans, function(plan) plan$takes_guard && is_marker(plan$marker), NA)
  last <- length(plans)
  # A region has one result, so it cannot both give a value and return.
  if (place$value == "used" && any(returns) && !calls(plans[[last]]$code, loop_words)) {
    is_guarded[last] <- FALSE
  }
  for (members in split(which(is_guarded), cumsum(!is_guarded)[is_guarded])) {
    value <- if (last %in% members) place$value else "unused"
    plans[members] <- in_stretch(plans[members], any(returns[members]), at_value(place, value))
  }
  recipe$plans <- plans
}

# In the order of Syntax in src/runtime/statement.h.
forms <- c("other", "{", "if", "break", "next", "return", "loop", "apply")

plan_statement <- function(marker, place) {
  code <- marker$code
  names <- all.names(code)
  form <- if (is_marker(marker)) form_of(code, place) else "other"
  jumps <- any(loop_jumps %in% names) && contains_call(code, loop_jumps, loop_words)
  borrowed <- with_own_bytecode(code, place)
  plain <- if (form == "return") code[[2]] else if (is.null(borrowed)) code else borrowed
  if (is_marker(marker) && is.null(marker$elapsed)) marker$elapsed <- numeric(1)
  list(
    marker = marker, elapsed = marker$elapsed, code = code,
    form = match(form, forms), size = length(names),
    plain = with_srcref(plain, marker$srcref),
    is_urgent = is.null(borrowed) & is_urgent(names, place),
    returns = "return" %in% names && contains_call(code, "return"),
    jumps = jumps & form %in% c("{", "if") & "break" %in% place$jumps,
    is_resumable = is_resumable(code, form, place),
    is_heavy = form == "loop" && is_heavy(code[[length(code)]]),
    takes_guard = !jumps && takes_guard(code, length(names), place)
  )
}

# R makes the closures.
takes_guard <- function(code, size, place) {
  !calls(code, c("function", "{")) && !defines_function(code) &&
    !(size > 30 && is_better_followed(code, place))
}

# A choice that is made only once is left to R, so that only the arm that it takes is compiled.
is_better_followed <- function(code, place) {
  place$report$is_paced && !place$may_repeat && calls(value_of(code), c("if", "switch"))
}

loop_jumps <- c("break", "next")

# The value of a loop is invisible, and that of these apply calls is visible.
form_of <- function(code, place) {
  word <- if (is.call(code) && is.name(code[[1]])) as.character(code[[1]]) else ""
  if (is_followed(code, word, place)) {
    return(word)
  }
  is_one_of <- function(words) word %in% words && !is_redefined(word, place)
  visible_applies <- apply_family[apply_family != "Reduce"]
  if (is_one_of(loop_words)) "loop" else if (is_one_of(visible_applies)) "apply" else "other"
}

# Whether a block goes through this call of `word` itself.
is_followed <- function(code, word, place) {
  switch(word,
    "{" = TRUE,
    "if" = length(code) %in% 3:4,
    "return" = word %in% place$jumps && length(code) == 2 && !identical(code[[2]], quote(...)),
    word %in% place$jumps && length(code) == 1
  )
}

# A package's function comes with bytecode for those that it defines. Gives a statement that defines
# one from that, or NULL.
with_own_bytecode <- function(code, place) {
  bytecode <- if (defines_function(code)) .Call(C_literal_in, place$bytecode, code[[3]])
  if (!is.null(bytecode)) `[[<-`(code, 3, `[[<-`(code[[3]], 3, bytecode))
}

# For tracebacks.
with_srcref <- function(code, srcref) {
  if (is.null(srcref)) code else `attr<-`(call("{", code), "srcref", list(srcref, srcref))
}

defines_function <- function(code) {
  calls(code, c("<-", "=")) && length(code) == 3 && is.name(code[[2]]) &&
    calls(code[[3]], "function")
}

# Without looking inside function literals or the calls named in `opaque`.
contains_call <- function(code, names, opaque = NULL) {
  if (!is.call(code) || !any(names %in% all.names(code)) || calls(code, c("function", opaque))) {
    return(FALSE)
  }
  calls(code, names) || any(vapply(as.list(code), contains_call, NA, names, opaque))
}

# A stretch is a run of guarded statements, any part of which may become one region. Gives their
# plans, each with its `position` there and the `extent` that its region may have.
in_stretch <- function(plans, returns, place) {
  code <- code_of(plans)
  if (!any(vapply(code, may_hold_work, NA))) {
    return(plans)
  }
  stretch <- list2env(place[c("report", "marked", "may_repeat", "is_exposed")], parent = emptyenv())
  stretch$markers <- lapply(plans, function(plan) plan$marker)
  stretch$gives_value <- place$value == "returned" || (place$value == "used" && !returns)
  stretch$ends_function <- place$value == "returned"
  stretch$recalled <- place$recalled
  stretch$recurses <- vapply(code, contains_call, NA, place$own_names)
  extents <- extents_of(vapply(plans, function(plan) plan$size, 0), place$report$is_paced)
  lapply(seq_along(plans), function(i) {
    c(plans[[i]], stretch = stretch, position = i, extent = extents[[i]])
  })
}

# Where compilation has to pay, a long stretch is read a part at a time.
extents_of <- function(sizes, is_paced) {
  most_names <- if (is_paced) 300 else Inf
  starts <- cumsum(sizes) - sizes
  findInterval(starts + most_names, starts) - seq_along(sizes) + 1
}

place_of <- function(recipe, position, frame) {
  place <- c(recipe$place, environment = frame)
  marker <- if (position > 0) recipe$plans[[position]]$marker
  if (is_marker(marker)) place$statement <- marker
  if (position %in% c(0, length(recipe$plans))) place else at_value(place, "unused")
}

# For a statement of a block: the blocks of its braces or its `if`, or else bytecode with guards
# inside it. NULL if it has no place for any. `is_brief` is a flag for a loop of few iterations.
guard_inside <- function(recipe, position, is_brief, frame) {
  plan <- recipe$plans[[position]]
  place <- place_of(recipe, position, frame)
  code <- plan$code
  marked <- plan$marker$marked
  form <- if (is_marker(plan$marker)) forms[[plan$form]] else "expression"
  if (form == "{") {
    return(list(new_block(code, marked, place)))
  }
  if (form == "if") {
    arms <- lapply(body_positions(code), function(i) new_block(code[[i]], marked[[i]], place))
    return(c(expression_block(code[[2]], marked[[2]], place), arms))
  }
  place$jumps <- NULL
  if (is_brief) place$brief_loop <- code
  compile_or_leave(code, place, {
    guarded <- switch(form,
      "expression" = guard_argument(code, marked, NULL, place),
      "return" = guard_argument(code[[2]], marked[[2]], code, place),
      guard_code(code, marked, place)
    )
    is_same <- identical(guarded, if (form == "return") code[[2]] else code)
    if (!is_same) compile_statement(guarded, place)
  })
}

# A statement of a block as it is, or with `position` 0 the body of a function or of a loop.
compile_plain <- function(recipe, position, frame) {
  place <- place_of(recipe, position, frame)
  plan <- if (position == 0) recipe else recipe$plans[[position]]
  code <- plan$plain
  if (!plan$is_urgent && defines_function(plan$code)) { # it has all the bytecode that matters
    return(code)
  }
  if (isTRUE(plan$is_heavy)) {
    code <- with_srcref(with_plain_passes(plan$code, plan$marker$marked, place), plan$marker$srcref)
  }
  compile <- if (position == 0 && place$value != "unused") compile_piece else compile_statement
  bytecode <- compile_or_leave(code, place, compile(with_own_twins(code, place), place))
  if (is.null(bytecode)) plan$plain else bytecode
}

# Code that tests `condition` as the `if` in `statement` would, errors included.
compile_test <- function(condition, statement) {
  test <- call("if", enquote(condition), TRUE, FALSE)
  compile_disguised(NULL, disguised(test, statement), .BaseNamespaceEnv)
}

returning <- function(value, is_visible) {
  given <- as.call(list(quote, value))
  as.call(list(base::return, if (is_visible) given else as.call(list(invisible, given))))
}

active_frames <- function() sys.frames()
