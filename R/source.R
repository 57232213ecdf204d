#' Show the code that a function was compiled to
#'
#' Compilation happens on calls, so there is one piece of code for each run of statements that has
#' been sent to the device, and for each combination of types that it met.
#'
#' @param g A function made by [gpuCompile()].
#' @param stage A string. `"opencl"` for the kernels, without the library of math functions that
#'   they call; `"ir"` for the intermediate form that they were emitted from; `"bytecode"` for the
#'   statements as the compiler read them. The formats are for reading, and may change.
#'
#' @returns A character vector of class `gpuSource`, with an element for each piece of code.
#' @export
#' @examples
#' norm <- gpuCompile(function(x) sqrt(sum(x^2)), offload = "always")
#' \donttest{
#' norm(c(3, 4))
#' gpuSource(norm)
#' }
gpuSource <- function(g, stage = c("opencl", "ir", "bytecode")) {
  check_compiled(g, sys.call())
  stage <- check_choice(stage, "`stage`", c("opencl", "ir", "bytecode"), sys.call())
  text <- vapply(gather(reports_of(g), "regions"), function(region) {
    if (stage == "bytecode") {
      return(list_statements(region$statements))
    }
    .Call(C_region_source, region$handle)[[stage]]
  }, "")
  structure(text, class = "gpuSource")
}

#' @export
print.gpuSource <- function(x, ...) {
  writeLines(if (length(x)) x else "Nothing has been compiled for a device yet.")
  invisible(x)
}

list_statements <- function(statements) {
  lines <- lapply(statements, function(statement) {
    c(paste("#", code_summary(statement$marker$code)), list_bytecode(statement$code))
  })
  paste(unlist(lines), collapse = "\n")
}

# One line an instruction, with what it loads or calls, and nested code indented.
list_bytecode <- function(code) {
  words <- code[[2]][-1]
  starts <- which(vapply(words, is.name, NA))
  instructions <- split(words, findInterval(seq_along(words), starts))
  unlist(Map(list_instruction, starts, instructions, MoreArgs = list(constants = code[[3]])))
}

list_instruction <- function(position, words, constants) {
  name <- sub("[.]OP$", "", as.character(words[[1]]))
  line <- sprintf("%4d %s", position, name)
  if (!grepl("CONST|VAR|GETFUN|^(START|END)ASSIGN|SETTAG|^MAKE", name)) {
    return(paste(c(line, words[-1]), collapse = " "))
  }
  constant <- constants[[words[[2]] + 1]]
  switch(name,
    MAKEPROM = c(line, paste0("    ", list_bytecode(constant))),
    MAKECLOSURE = c(line, paste0("    ", list_bytecode(constant[[2]]))),
    paste(line, if (is_marker(constant)) "<statement>" else deparse(constant, nlines = 1))
  )
}
