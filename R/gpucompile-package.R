#' @section Options:
#' * `gpucompile.device`: the device to use when [gpuCompile()] is given none, as for its `device`
#'   argument.
#' * `gpucompile.threads`: how many of the processor's threads share a compiled loop. Results do not
#'   depend on it. `NULL`, the default, stands for all that the affinity mask, a container's quota
#'   and the environment variable `OMP_THREAD_LIMIT` allow. It may change at any time, but a larger
#'   number than that must be set before the first kernel or [gpuDevices()]. It does not limit a
#'   [gpuKernel()].
#' * `gpucompile.shape`: `"auto"`, the default, or `"gpu"` to run kernels the way a graphics card
#'   does on any device: one iteration to a work-item, and data copied to and from the device. It
#'   is for testing, and is read when a compiled function first needs its device.
#' * `gpucompile.observe`: `NULL`, the default, or a function of two strings, `stage` and `ir`. It
#'   is called after each stage of the compiler, with the stage's name and the intermediate code as
#'   text. That code is for reading, and may change between versions. While the option is set the
#'   code is also verified after each stage, which is all that `TRUE` asks for.
#'
#' @keywords internal
#' @useDynLib gpucompile, .registration = TRUE, .fixes = "C_"
"_PACKAGE"
