# What a compiled function learns as it runs, which the runtime records here and which is not saved
# with it.

cache_of <- function(state) .Call(C_cache, state)

report_of <- function(state) {
  cache <- cache_of(state)
  if (is.null(cache$report)) {
    if (!state$format %in% 1:2) {
      abort("This function was saved by a newer gpucompile. Update the package to use it.")
    }
    cache$report <- new_report(state$options)
    cache$report$state <- state
    cache$in_r_since <- cache$report$in_r_since
  }
  cache$report
}

new_report <- function(options) {
  report <- new.env(parent = emptyenv())
  report$options <- options
  report$may_draw <- options$rng == "parallel"
  report$always_offloads <- options$offload == "always"
  # A plain copy of the code would not draw from Philox, nor fail where it should.
  report$is_paced <- !report$always_offloads && !report$may_draw && !options$strict
  report$markers <- list()
  report$functions <- list()
  report$twins <- .Call(C_new_twins, report)
  report$helpers <- list()
  report$regions <- list()
  report$in_r_since <- numeric(1) # the guards update this in place
  report
}

forces_gpu_shape <- function(call = NULL) {
  shape <- getOption("gpucompile.shape", "auto")
  check_choice(shape, "The option `gpucompile.shape`", c("auto", "gpu"), call) == "gpu"
}

# The device for a function's regions, or a string that says why there is none as yet. Unless the
# user chose it, the `processor` takes the regions that a graphics card is no good for.
choose_target <- function(report) {
  if (!is.list(report$target)) {
    report$target <- tryCatch(new_target(report$options), gpucompile_bad_device = conditionMessage)
  }
  report$target
}

new_target <- function(options, devices = gpuDevices()) {
  may_be_single <- options$precision == "single"
  is_chosen <- !is.null(options$device) || !is.null(getOption("gpucompile.device"))
  device <- choose_device(options$device, devices = devices, may_be_single = may_be_single)
  if (is.na(device)) {
    return(paste(c("There is no usable OpenCL device.", no_device_advice()), collapse = "\n"))
  }
  processor <- which(devices$type == "cpu" & devices$doubles)[1]
  list(
    device = device, processor = if (is_chosen || identical(processor, device)) NA else processor,
    may_be_single = may_be_single, forces_gpu_shape = forces_gpu_shape()
  )
}

record_source <- function(report, statements, ir, opencl) {
  report$regions <- c(report$regions, list(list(statements = statements, ir = ir, opencl = opencl)))
}
