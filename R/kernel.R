#' Call a kernel written in OpenCL C
#'
#' Builds OpenCL C 1.2 source, and returns an R function with the kernel's parameters.
#'
#' | Parameter | Argument |
#' |---|---|
#' | `global double *`, `global float *` | A numeric vector, matrix or array |
#' | `global int *` | An integer or logical one |
#' | `double`, `float` | One number |
#' | `int`, `uint`, `long`, `ulong` | One whole number that fits |
#'
#' No argument is changed. A pointer that is not `const` or `constant` gets a copy of its argument,
#' and that copy is the result. A [gpuArray()] that is only read is not copied. If any argument is a
#' `gpuArray`, so are the results.
#'
#' A kernel or a launch that needs more local memory, larger groups or more groups than the device
#' has is an error. Nothing checks what the kernel does. One that goes outside its vectors or has
#' huge private arrays can crash R, and one that never ends keeps the device busy until R does.
#'
#' @param source A character vector: the lines of a program.
#' @param ... Must be empty.
#' @param name A string: the kernel to call, if the program has several.
#' @param device As for [gpuCompile()].
#'
#' @returns A function. After the kernel's parameters it takes `.size`, the number of work-items, by
#'   default the length of the first vector that the kernel may write, and `.group`, the number in a
#'   work-group, by default one that suits the device and divides `.size`. It returns the vector
#'   that the kernel may write, or a named list if there are several.
#'
#'   A program that does not build is an error of class `gpucompile_build_error`, with the log.
#' @export
#' @examplesIf any(gpuDevices()$doubles)
#' axpy <- gpuKernel("
#'   kernel void axpy(double a, global const double *x, global double *y) {
#'     size_t i = get_global_id(0);
#'     y[i] += a * x[i];
#'   }")
#' axpy(2, x = 1:4, y = rep(10, 4))
gpuKernel <- function(source, ..., name = NULL, device = NULL) {
  call <- sys.call()
  check_source(source, call)
  if (...length() > 0) bad_argument(call, "`...` must be empty. Give `name` and `device` by name.")
  state <- list(format = 1L, source = source, name = name, device = device)
  state <- list2env(state, parent = emptyenv())
  parameters <- built_kernel(state, call)$parameters$name
  formals <- structure(rep(list(substitute()), length(parameters)), names = parameters)
  as.function(c(formals, list(.size = NULL, .group = NULL, call("run_kernel", state))), topenv())
}

check_source <- function(source, call) {
  check_given(source, call)
  if (!is.character(source) || length(source) == 0 || anyNA(source)) {
    bad_argument(call, "`source` must be a character vector, not %s.", show_value(source))
  }
  if (length(source) == 1 && grepl("^[^\n;{]*[.]cl$", source)) {
    hint <- sprintf("Give `readLines(%s)`.", deparse(source))
    bad_argument(call, "`source` must be OpenCL C, not the name of a file.", hint = hint)
  }
}

unless_fault <- function(outcome, call, class = "gpucompile_device_error") {
  if (is.character(outcome)) abort(outcome, class, call) else outcome
}

# It is built again after being saved and loaded.
built_kernel <- function(state, call) {
  cache <- cache_of(state)
  if (is.null(cache$parameters)) {
    device <- choose_device(state$device, call, may_be_single = TRUE)
    if (is.na(device)) unless_fault(c("There is no OpenCL device.", i = no_device_advice()), call)
    cache$source <- enc2utf8(paste(state$source, collapse = "\n"))
    cache$device <- device
    built <- .Call(C_build_own, cache$source, device)
    cache$program <- unless_fault(without_advice(built), call, "gpucompile_build_error")[[1]]
    kernels <- strsplit(strsplit(built[[2]], "\n", fixed = TRUE)[[1]], "\t", fixed = TRUE)
    names(kernels) <- vapply(kernels, `[`, "", 1)
    cache$name <- choose_kernel(state$name, names(kernels), call)
    cache$compiles_at_launch <- built[[3]]
    cache$limits <- unless_fault(.Call(C_own_limits, cache$program, cache$name), call)
    check_local_memory(cache$limits, call)
    cache$parameters <- as_parameters(kernels[[cache$name]][-1], call)
  }
  cache
}

check_local_memory <- function(limits, call) {
  if (limits[["local_bytes"]] > limits[["local_room"]]) {
    bad_argument(
      call, "The kernel's `local` variables take %.0f bytes, but the device has %.0f.",
      limits[["local_bytes"]], limits[["local_room"]],
      hint = "Keep large arrays in `global` memory."
    )
  }
}

# The fault blames the driver, as is right for generated code. Its log follows on further lines,
# and may name the driver's own temporary copy of the source.
without_advice <- function(built) {
  if (!is.character(built) || !grepl("CL_BUILD_PROGRAM_FAILURE", built, fixed = TRUE)) {
    return(built)
  }
  log <- gsub("\\S+[.]cl:(?=[0-9])", "source:", sub("^[^\n]*\n", "", built), perl = TRUE)
  c("The kernel does not build.", " " = trimws(log))
}

choose_kernel <- function(name, names, call) {
  if (is.null(name) && length(names) == 1) name <- names
  if (length(names) == 0) bad_argument(call, "`source` has no kernel.")
  if (!is.character(name) || length(name) != 1 || !name %in% names) {
    bad_argument(call, "`name` must be one of the kernels: %s.", toString(dQuote(names, FALSE)))
  }
  name
}

# The least and the greatest whole number of each type, as far as a double is exact.
whole_types <- list(
  int = c(-2^31, 2^31 - 1), uint = c(0, 2^32 - 1), long = c(-2^53, 2^53), ulong = c(0, 2^53)
)

# `words` has three for each parameter.
as_parameters <- function(words, call) {
  parameters <- lapply(c(name = 1, type = 2, space = 3), function(i) matrix(words, 3)[i, ])
  known <- c("double*", "float*", "int*", "double", "float", names(whole_types))
  odd <- which(!parameters$type %in% known | parameters$space == "local")[1]
  if (!is.na(odd)) {
    bad_argument(
      call, "R has nothing to pass for `%s`, which is %s%s.", parameters$name[odd],
      if (parameters$space[odd] == "local") "local " else "", parameters$type[odd]
    )
  }
  parameters
}
