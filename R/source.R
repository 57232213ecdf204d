#' Show the code that a function was compiled to
#'
#' Compilation happens on calls, so there is one piece of code for each run of statements that has
#' been sent to the device, and for each combination of types that it met.
#'
#' @param g A function made by [gpuCompile()].
#' @param stage A string. `"opencl"` for the kernels, without the library of math functions that
#'   they call; `"ir"` for the intermediate form that they were emitted from; `"bytecode"` for the
#'   statements as the compiler read them. These formats are for reading, and may change. `"spirv"`
#'   gives each kernel as a binary module, with the math that it calls.
#'
#' @section SPIR-V:
#' The modules are SPIR-V 1.2 for OpenCL, as `clCreateProgramWithIL()` takes them, and not for
#' Vulkan. They are made by `clang` and Khronos's `llvm-spirv`, which must be on the `PATH` in one
#' version, such as `clang-15` and `llvm-spirv-15`. If they are not, the error has the class
#' `gpucompile_missing_tool`. A kernel has the shape that suits the device that `g` ran on. For a
#' graphics card's, set `options(gpucompile.shape = "gpu")` before the first call of `g`. The
#' kernels' parameters may change between versions.
#'
#' @returns An object of class `gpuSource`. For `"spirv"` it is a list of raw vectors, each named
#'   after its entry point. Otherwise it is a character vector, with an element for each piece of
#'   code.
#' @export
#' @examples
#' norm <- gpuCompile(function(x) sqrt(sum(x^2)), offload = "always")
#' \donttest{
#' norm(c(3, 4))
#' gpuSource(norm)
#' }
gpuSource <- function(g, stage = c("opencl", "ir", "bytecode", "spirv")) {
  check_compiled(g, sys.call())
  stage <- check_choice(stage, "`stage`", c("opencl", "ir", "bytecode", "spirv"), sys.call())
  if (stage == "spirv") {
    tools <- spirv_tools(sys.call())
    return(structure(lapply(programs_of(g), spirv_module, tools), class = "gpuSource"))
  }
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
  lines <- if (is.list(x)) sprintf("%s: %d bytes of SPIR-V", names(x), lengths(x)) else x
  writeLines(if (length(x)) lines else "Nothing has been compiled for a device yet.")
  invisible(x)
}

# The source that a driver is given for each kernel, as a list with their names.
programs_of <- function(g) {
  programs <- do.call(c, lapply(gather(reports_of(g), "regions"), function(region) {
    as.list(.Call(C_region_programs, region$handle))
  }))
  as.list(programs[!duplicated(names(programs))])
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
