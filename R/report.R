# What a compiled function learns as it runs, which the runtime records here and which is not saved
# with it.

cache_of <- function(state) .Call(C_cache, state)

report_of <- function(state) {
  cache <- cache_of(state)
  if (is.null(cache$report)) {
    if (!state$format %in% 1:3) {
      abort("This function was saved by a newer gpucompile. Update the package to use it.")
    }
    report <- new_report(state$options)
    report$state <- state
    cache$report <- report # last, in case of an interrupt
  }
  cache$report
}

new_report <- function(options) {
  report <- new.env(parent = emptyenv())
  report$options <- options
  report$may_draw <- options$rng == "parallel"
  report$always_offloads <- options$offload == "always"
  # For tests of all but the emitter, which then wait for no build.
  report$interprets <- isTRUE(getOption("gpucompile.interpret"))
  # For tests of the move from the host to a kernel, in the middle of every loop.
  report$starts_on_host <- isTRUE(getOption("gpucompile.hand_over"))
  # For tests of the regions for small sizes, which only long jobs would get.
  report$fixes_sizes <- isTRUE(getOption("gpucompile.fix_sizes"))
  # A plain copy of the code would not draw from Philox, nor fail where it should.
  report$is_paced <- !report$always_offloads && !report$may_draw && !options$strict
  report$markers <- list()
  report$functions <- list()
  report$budget <- .Call(C_new_budget, report)
  report$twins <- .Call(C_new_twins, report)
  report$helpers <- list()
  report$regions <- list()
  report
}

# `handle` is an external pointer, from which C_region_source gets the region's code.
record_region <- function(report, statements, handle) {
  report$regions <- c(report$regions, list(list(statements = statements, handle = handle)))
}
