# The IR as text, which src/ir/text.h describes.

# Parses `text`, runs the stages that `...` names, and gives the lines of the result.
run_stages <- function(text, ..., lanes = 1) {
  printed <- .Call(C_run_stages, paste(text, collapse = "\n"), as.character(c(...)), lanes)
  strsplit(printed, "\n", fixed = TRUE)[[1]]
}

# The lines of the IR after each stage that runs during `code`, named by stage.
stages_during <- function(code) {
  stages <- list()
  withr::local_options(gpucompile.observe = function(stage, ir) {
    stages <<- c(stages, structure(strsplit(ir, "\n", fixed = TRUE), names = stage))
  })
  force(code)
  stages
}

# These let a test say what a pass is for, and leave it free in the order and numbering of nodes.
ops_of <- function(ir) sub("^[^=]*= ([^ ]+).*", "\\1", grep("^ *%", ir, value = TRUE))

ops_in_loops <- function(ir) ops_of(ir[startsWith(ir, " ")])

line_of <- function(ir, name) {
  lines <- grep(sprintf("^ *%%[0-9]+ %s = ", name), ir, value = TRUE)
  if (length(lines) != 1) stop(paste(c(paste("No one node is named", name), ir), collapse = "\n"))
  lines
}
