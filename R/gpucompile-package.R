#' @section Options:
#' * `gpucompile.device`: the device to use when [gpuCompile()] is given none, as for its `device`
#'   argument.
#' * `gpucompile.shape`: `"auto"`, the default, or `"gpu"` to run kernels the way a graphics card
#'   does on any device: one iteration to a work-item, and data copied to and from the device. It
#'   is for testing, and is read when a compiled function first needs its device.
#'
#' @keywords internal
#' @useDynLib gpucompile, .registration = TRUE, .fixes = "C_"
"_PACKAGE"
