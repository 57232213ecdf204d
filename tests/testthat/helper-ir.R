# The IR as text, which src/ir/text.h describes.

# Parses `text`, runs the stages that `...` names, and gives the lines of the result.
run_stages <- function(text, ..., lanes = 1) {
  printed <- .Call(C_run_stages, paste(text, collapse = "\n"), as.character(c(...)), lanes)
  strsplit(printed, "\n", fixed = TRUE)[[1]]
}

# The lines of the IR after each stage that runs during `code`, named by stage. The attribute
# "cases" has, for each, the names of the cases or plans that its pass applied.
stages_during <- function(code) {
  stages <- list()
  withr::local_options(gpucompile.observe = function(stage, ir) {
    stages <<- c(stages, structure(strsplit(ir, "\n", fixed = TRUE), names = stage))
  })
  force(code)
  structure(
    lapply(stages, function(ir) ir[!startsWith(ir, "# ")]),
    cases = lapply(stages, function(ir) substring(ir[startsWith(ir, "# ")], 3))
  )
}

# The IR `before` and `after` the first change by a pass, or by one of a pass's cases. It is an
# error if there was none.
change_by <- function(name, stages) {
  has_case <- vapply(attr(stages, "cases"), function(cases) name %in% cases, NA)
  for (at in which(names(stages) == name | has_case)) {
    if (!identical(stages[[at - 1]], stages[[at]])) {
      return(list(before = stages[[at - 1]], after = stages[[at]]))
    }
  }
  stop("`", name, "` changed nothing.", call. = FALSE)
}

# These let a test say what a pass is for, and leave it free in the order and numbering of nodes.
ops_of <- function(ir) sub("^[^=]*= ([^ ]+).*", "\\1", grep("^ *%", ir, value = TRUE))

ops_in_loops <- function(ir) ops_of(ir[startsWith(ir, " ")])

line_of <- function(ir, name) {
  lines <- grep(sprintf("^ *%%[0-9]+ %s = ", name), ir, value = TRUE)
  if (length(lines) != 1) stop(paste(c(paste("No one node is named", name), ir), collapse = "\n"))
  lines
}

# The names of the checks, loops and ifs that a named access rests on.
tokens_of <- function(ir, name) {
  numbers <- strsplit(sub(".* after ([^:@[]*[^ :@[]).*", "\\1", line_of(ir, name)), ", ")[[1]]
  sub("^ *[^ ]+ ([^ ]+) .*", "\\1", ir[match(numbers, sub("^ *([^ ]+) .*", "\\1", ir))])
}

# Writing it by hand

# %1 is a vector of doubles and %2 its length; %4 is a double and %6 an integer.
after_inputs <- function(...) {
  c("
    %0 = input.0 : <double vector>
    %1 x = part.data %0 : reals
    %2 n = part.length %0 : int
    %3 = input.1 : <double scalar>
    %4 a = part.data %3 : real
    %5 = input.2 : <integer scalar>
    %6 k = part.data %5 : int", ...
  )
}

# The loop is %10, named `l`, and its index is %11.
over_x <- function(..., schedule = "dependent", count = "%2") {
  c(sprintf("%%10 l = loop %s, true (%s) {", count, schedule), "%11 i = index %10", ..., "}")
}

used <- function(value) c(sprintf("%%98 = box %s, 1", value), "%99 = output.result %98")

count_of <- function(op, ir) sum(ops_of(ir) == op)

flags_of <- function(ir, name = "l") {
  strsplit(sub("^[^[]*(\\[([^]]*)\\])?.*$", "\\2", line_of(ir, name)), " ")[[1]]
}

schedule_of <- function(ir, name = "l") sub("^[^(]*(\\(([^)]*)\\))?.*$", "\\2", line_of(ir, name))

compilations_during <- function(code) sum(names(stages_during(code)) == "read")

# Of a nest that has two versions, the one that usual sizes choose.
usual_version <- function(ir) {
  at <- match("} else {", ir)
  if (is.na(at)) ir else ir[-seq_len(at)]
}
