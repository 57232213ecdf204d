# Why a statement was not parallel, in the terms of its own code, and what to try.

# The compiler knows which array holds a loop up, but not how the user subscripted it. Variables
# that share an array, as after `x <- y`, also share one name there, so the loop's own code decides.
reworded <- function(reason, code) {
  pattern <- "^`(.+)` (is|may be) read where .*"
  reads <- if (calls(code, "for") && grepl(pattern, reason)) crossing_reads(code[[4]])
  if (length(reads) == 0) {
    return(reason)
  }
  name <- sub(pattern, "\\1", reason)
  reads <- if (name %in% names(reads)) reads[[name]] else unlist(reads)
  is_certain <- sub(pattern, "\\2", reason) == "is"
  sprintf(
    "iteration %s reads %s, %s %s", deparse(code[[2]]), toString(utils::head(reads, 3)),
    if (length(reads) > 1) "one of which" else "which",
    if (is_certain) "the one before wrote" else "another may write"
  )
}

# By variable, the text of each `x[...]` that `code` reads, if it writes `x` by other subscripts.
crossing_reads <- function(code) {
  reads <- lapply(stats::setNames(nm = all.vars(code)), function(name) {
    uses <- subscripted_uses(code, as.name(name))
    written <- uses[names(uses) == "written"]
    if (length(written)) setdiff(uses, written)
  })
  Filter(length, reads)
}

# The text of each `x[...]` in `code`, named "read" or "written".
subscripted_uses <- function(code, x, use = "read") {
  if (!is.call(code)) {
    return(NULL)
  }
  parts <- as.list(code)
  uses <- replace(rep("read", length(parts)), if (calls(code, assignment_words)) 2, "written")
  is_use <- calls(code, c("[", "[[")) && identical(code[[2]], x)
  c(
    if (is_use) stats::setNames(deparse1(code), use),
    unlist(Map(subscripted_uses, unname(parts), list(x), uses))
  )
}

# The tests follow each of these, and see the loop become parallel.
advice_texts <- c(
  output = "printing after the loop, or in a `for` loop by a statement that does nothing else.",
  text = "keeping numbers in the loop, and making the text from them after it.",
  invariant = "making that call once before the loop, if it gives the same each time.",
  old_values = "writing to a second vector, if the old values are meant.",
  own_element = "giving each iteration its own element, or only adding to the shared ones.",
  index = "computing it from the loop's index.",
  many_runs = "many independent runs in an outer loop, which is then the parallel one.",
  no_recursion = "a loop in place of the recursion.",
  clean_data = "removing the cause from the data, or testing for it before the loop.",
  rename = "another name for your own function.",
  choose_first = "making that choice before the loop.",
  one_type = "keeping each variable to one type.",
  plain_numbers = "taking out the numbers before the loop, as a plain vector or matrix.",
  no_names = "`unname()` before the loop, and setting the names after it.",
  no_list = "a numeric vector or matrix, made at its full size before the loop.",
  force = "`force()` on the argument at the top of the function that takes it.",
  declare = "giving that variable a number before the loop."
)

# The pieces of advice by a pattern in the cause. The first match counts.
advice_by_cause <- list(
  "^replayed .*(NaN|overflows|warning)" = "clean_data",
  "is read where|^iteration \\S+ reads" = c("old_values", "many_runs"),
  "same place|may be read where" = "own_element",
  "the iteration before$|one iteration to the next" = "many_runs",
  "is recursive" = "no_recursion",
  "has been redefined$|redefines the function" = "rename",
  "^which function" = "choose_first",
  "not always logical|mixed with strings" = "one_type",
  "^`.*` is an object of class|is used for more than" = "plain_numbers",
  "^names are selected" = "no_names",
  "^a lazy argument reads" = "force",
  "^`<<-` assigns `" = "declare"
)

text_words <- c("paste", "paste0", "sprintf", "format", "formatC", "as.character", "toString")

# The names of the pieces for one blocker (blockers.R) of the statement `code`, or NULL.
remedies_for <- function(blocker, code) {
  if (!is.null(blocker[["call"]])) {
    return(remedy_for_call(blocker[["call"]]))
  }
  if (grepl("its value in the iteration", blocker$cause) && only_steps(subject_of(blocker), code)) {
    return("index")
  }
  if (grepl("a list are not alike", blocker$cause) && stores_element(blocker$statement$code)) {
    return("no_list")
  }
  pattern <- Find(function(pattern) grepl(pattern, blocker$cause), names(advice_by_cause))
  if (!is.null(pattern)) advice_by_cause[[pattern]]
}

stores_element <- function(code) calls(code, assignment_words) && is.call(code[[2]])

# A call that is a whole statement is there for its effect, or is a function's result. Text can wait
# only if the loop just gathers it.
remedy_for_call <- function(call) {
  statement <- call$scope$statement$marked
  is_whole <- identical(call$code, statement)
  is_gathered <- is_whole || (stores_element(statement) && identical(call$code, statement[[3]]))
  variables <- all.vars(call$code)
  is_invariant <- length(variables) > 0 && !any(variables %in% call$scope$varying)
  if (call$name %in% output_words) {
    "output"
  } else if (is_invariant && !is_whole) {
    "invariant"
  } else if (is_gathered && call$name %in% text_words) {
    "text"
  }
}

# Whether a `for` loop changes the variable only by a statement such as `t <- t + dt`.
only_steps <- function(name, loop) {
  body <- if (calls(loop, "for") && calls(loop[[4]], "{")) as.list(loop[[4]])
  changes <- Filter(function(code) name %in% changed_names(code), body)
  value <- if (length(changes) == 1) value_of(changes[[1]])
  calls(value, c("+", "-")) && identical(value[[2]], as.name(name)) &&
    !any(all.vars(value[[length(value)]]) %in% changed_names(loop))
}

# A string with a line for each piece. It is no use to remove some blockers and leave others.
advice_for <- function(blockers, marker, report) {
  in_the_way <- seq_along(blockers) == 1 | vapply(blockers, is_in_the_way, NA)
  remedies <- lapply(blockers[in_the_way], remedies_for, marker$code)
  helps <- length(remedies) > 0 && all(lengths(remedies) > 0) && could_be_better(marker, report)
  if (helps) paste(advice_texts[unique(unlist(remedies))], collapse = "\n") else ""
}

# Advice is for replays and for loops that the user wrote.
could_be_better <- function(marker, report) {
  is_replayed <- marker$tally[[3]] > 0
  is_slow_loop <- contains_call(marker$code, c(loop_words, apply_family)) &&
    (is_blocked(marker) || !is_in_parallel_nest(marker))
  (is_replayed || is_slow_loop) && is.null(package_of(marker, report))
}

# A serial loop that launches nothing is part of an outer one's kernel.
is_in_parallel_nest <- function(marker) {
  where <- function(marker) places[marker$tally[[1]]]
  inner <- unlist(lapply(c(marker, markers_within(marker$marked)), where))
  "parallel" %in% inner || (where(marker) == "serial" && marker$tally[[2]] == 0)
}
