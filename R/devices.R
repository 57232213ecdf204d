#' List the OpenCL devices
#'
#' Shows the graphics cards and processors that kernels can run on. When none is usable, printing
#' the result says which driver to install. It also names any driver that fails to load.
#'
#' @section Choosing a device:
#' [gpuCompile()] uses the first GPU with double precision, or else the first such CPU. Where there
#' are both, each piece of work goes to the one that is forecast to be quicker for its sizes, copies
#' included, and [gpuExplain()] says which and why. The forecast rests on a short calibration, which
#' is made once and kept in `tools::R_user_dir("gpucompile", "cache")`. To choose for yourself, give
#' the `device` argument or the option `gpucompile.device` one of:
#' * a row number of `gpuDevices()`;
#' * `"gpu"` or `"cpu"`;
#' * part of a device's name, in any case.
#'
#' Where several devices match, the first with double precision is used.
#'
#' @section Forked processes:
#' Listing the devices or running a kernel starts the drivers, which do not survive a fork. From
#' then on, compiled functions run without kernels within the workers of `parallel::mclapply()`. The
#' workers of `parallel::makeCluster()` can use a device.
#'
#' @returns A data frame of class `gpuDevices` with a row for each device. GPUs come before CPUs,
#'   cards with their own memory before integrated ones, and then more compute units before fewer.
#'   \item{name}{The name that the driver gives the device.}
#'   \item{type}{`"gpu"`, `"cpu"` or `"other"`.}
#'   \item{doubles}{Whether it has double precision, which kernels need.}
#'   \item{units}{The number of compute units: multiprocessors on a GPU, and on a CPU the threads
#'     that the option `gpucompile.threads` allows.}
#'   \item{memory, largest_buffer}{The bytes that it can hold, in all and in one array.}
#'   \item{platform, driver}{The name and the version of the driver.}
#' @examples
#' devices <- gpuDevices()
#' devices
#' devices$name[devices$doubles]
#' @export
gpuDevices <- function() {
  columns <- list_devices()
  new_devices(columns, drivers$load_faults)
}

new_devices <- function(columns, load_faults = character()) {
  devices <- list2DF(columns)
  is_usable <- !is.na(default_device(devices))
  structure(
    devices,
    advice = if (!is_usable) no_device_advice(load_faults),
    load_faults = if (is_usable && length(load_faults) > 0) load_faults,
    whole = dim(devices), class = c("gpuDevices", "data.frame")
  )
}

#' @export
print.gpuDevices <- function(x, ...) {
  advice <- attr(x, "advice")
  if (nrow(x) > 0 || is.null(advice)) {
    shown <- as.data.frame(x)
    sizes <- intersect(c("memory", "largest_buffer"), names(shown))
    shown[sizes] <- lapply(shown[sizes], function(bytes) sprintf("%.1f GB", bytes / 2^30))
    is_whole <- nrow(x) > 0 && identical(dim(x), attr(x, "whole"))
    if (is_whole) writeLines(format_devices(shown)) else print(shown, ...)
    if (is_whole) writeLines(as.character(attr(x, "load_faults")))
  }
  if (!is.null(advice)) {
    headline <- "No OpenCL device with double precision was found, so no kernels can run."
    writeLines(format_bullets(c(headline, i = advice)))
  }
  invisible(x)
}

# Three lines for each, since names are too long for a table. The sizes are strings.
format_devices <- function(devices) {
  rows <- as.integer(row.names(devices))
  in_order <- devices[order(rows), ]
  used <- tryCatch(choose_device(NULL, devices = in_order), gpucompile_bad_device = function(e) NA)
  units <- paste(devices$units, ifelse(devices$units == 1, "compute unit", "compute units"))
  precision <- ifelse(devices$doubles, "double precision", "single precision only")
  paste0(
    rows, ": ", cli::style_bold(devices$name), ifelse(rows %in% used, " (the default)", ""),
    "\n   ", toupper(devices$type), ", ", units, ", ", precision, ", ",
    devices$memory, " (", devices$largest_buffer, " in one array)",
    "\n   ", devices$platform, ", driver ", devices$driver
  )
}
