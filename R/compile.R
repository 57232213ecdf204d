#' Compile an R function to OpenCL kernels
#'
#' Returns a function that behaves as `f` does, but runs its loops and vector arithmetic on a
#' graphics card or on all the cores of the processor. `f` needs no annotations. Whatever cannot be
#' compiled stays in R, and [gpuExplain()] says what ran where.
#'
#' Code is compiled when it is called, once for each combination of argument types and ranks rather
#' than for each size or value. It starts at once on R's own thread, and moves to kernels when they
#' have been built in the background, with the same result to the bit. In interactive use, work that
#' runs for more than two seconds shows a progress bar.
#'
#' `f` may be an S3 or S4 generic, and then each method is compiled when a call first reaches it.
#'
#' `vignette("supported")` lists what is compiled, and `vignette("differences")` the few ways in
#' which results may differ from R's.
#'
#' @section Other sessions and processes:
#' The result holds only `f` and the options, and builds its kernels wherever it is called. So it
#' can be saved with [saveRDS()], sent to the workers of parallel, mirai or future, or defined at
#' the top level of a package that imports gpucompile. The global variables and helpers of `f` have
#' to get there just as they would for `f` itself.
#'
#' @param f A function written in R.
#' @param device `NULL` for the option `gpucompile.device`, or failing that the graphics card or
#'   the processor, whichever is forecast to be quicker for each loop. Otherwise a row number of
#'   [gpuDevices()], `"gpu"`, `"cpu"`, or a string that is part of a device's name.
#' @param precision A string. With `"single"`, kernels compute to about seven digits, for cards
#'   whose doubles are slow or missing. Results are still R doubles, but on a card NA may become
#'   NaN. Code that needs more digits, or whole numbers past 2^24, is compiled in double. On a
#'   processor it is rarely quicker, since the data must be converted.
#' @param rng A string. With `"R"`, the numbers and the final seed are R's: they are drawn one
#'   after another, in any compiled loop. The work around them may still be parallel.
#'   With `"parallel"` kernels draw for themselves, from Philox with a key taken from R's
#'   stream: the numbers are not R's, but [set.seed()] repeats them on any number of cores.
#' @param offload A string. `"auto"` leaves the smallest work in R, and never waits for a kernel.
#'   `"always"` runs kernels at any size, and waits for them to be built.
#' @param strict `TRUE` or `FALSE`. If `TRUE`, a loop or apply call that has to stay in R is an
#'   error of class `gpucompile_unsupported`. The verdict does not depend on the size of the data.
#'
#' @returns A function of class `gpuFunction`, with the arguments, environment and attributes of
#'   `f`. An S4 object, such as a generic, keeps just its own class. The function's own messages
#'   have the class `gpucompile_note`.
#' @export
#' @examples
#' kernel_density <- function(x, grid, h) {
#'   density <- numeric(length(grid))
#'   for (i in seq_along(grid)) {
#'     density[i] <- mean(exp(-((grid[i] - x) / h)^2 / 2)) / (h * sqrt(2 * pi))
#'   }
#'   density
#' }
#' fast_density <- gpuCompile(kernel_density)
#'
#' x <- rnorm(100)
#' grid <- seq(-3, 3, by = 0.5)
#' all.equal(fast_density(x, grid, 0.3), kernel_density(x, grid, 0.3))
gpuCompile <- function(f, device = NULL, precision = c("double", "single"),
                       rng = c("R", "parallel"), offload = c("auto", "always"), strict = FALSE) {
  call <- sys.call()
  check_closure(f, call)
  options <- list(
    device = device,
    precision = check_choice(precision, "`precision`", c("double", "single"), call),
    rng = check_choice(rng, "`rng`", c("R", "parallel"), call),
    offload = check_choice(offload, "`offload`", c("auto", "always"), call),
    strict = check_flag(strict, "`strict`", call)
  )
  # Listing devices bars forked children from them, so it waits unless there is a choice to check.
  if (!is.null(device) || !is.null(getOption("gpucompile.device"))) choose_device(device, call)
  forces_gpu_shape(call)
  state <- new_state(original_function(f), options)
  body <- with_code_shown(entry_body(state), state$fun)
  compiled <- as.function(c(formals(f), list(body)), environment(f))
  # Under R's interpreter, some errors within the entry would name this function's call.
  with_attributes_of(f, if (calls(body, "{")) compiled else compile_closure(compiled))
}

# So that setMethod() takes a compiled function.
#' @importFrom methods setOldClass
setOldClass(c("gpuFunction", "function"))

# A generic or a method is known by its attributes. An S4 object has room for only its own class.
with_attributes_of <- function(f, compiled) {
  attributes(compiled) <- attributes(f)[names(attributes(f)) != "srcref"]
  if (isS4(f)) asS4(compiled) else `class<-`(compiled, union("gpuFunction", class(f)))
}

#' @export
print.gpuFunction <- function(x, ...) {
  cat("<gpuFunction>\n")
  print(original_function(x), ...)
  invisible(x)
}
