# Listing the OpenCL devices, choosing one, and saying what to install when there is none.

#' List the OpenCL devices
#'
#' Shows the graphics cards and processors that kernels can run on. When none is usable, printing
#' the result says which driver to install.
#'
#' @section Choosing a device:
#' [gpuCompile()] uses the first GPU with double precision, or else the first such CPU. To use
#' another, give its `device` argument or the option `gpucompile.device` one of:
#' * a row number of `gpuDevices()`;
#' * `"gpu"` or `"cpu"`;
#' * part of a device's name, in any case.
#'
#' Where several devices match, the first with double precision is used.
#'
#' @section Forked processes:
#' Listing the devices starts their drivers, which do not survive a fork. From then on, compiled
#' functions run in R within the workers of `parallel::mclapply()`. The workers of
#' `parallel::makeCluster()` can use a device.
#'
#' @return A data frame of class `gpuDevices` with a row for each device. GPUs come before CPUs,
#'   cards with their own memory before integrated ones, and then more compute units before fewer.
#'   \item{name}{The name that the driver gives the device.}
#'   \item{type}{`"gpu"`, `"cpu"` or `"other"`.}
#'   \item{doubles}{Whether it has double precision, which kernels need.}
#'   \item{units}{The number of compute units: threads on a CPU, multiprocessors on a GPU.}
#'   \item{memory, largest_buffer}{The bytes that it can hold, in all and in one array.}
#'   \item{platform, driver}{The name and the version of the driver.}
#' @examples
#' devices <- gpuDevices()
#' devices
#' devices$name[devices$doubles]
#' @export
gpuDevices <- function() {
  new_devices(.Call(C_devices))
}

new_devices <- function(columns) {
  devices <- list2DF(columns)
  advice <- if (is.na(default_device(devices))) no_device_advice()
  structure(devices, advice = advice, whole = dim(devices), class = c("gpuDevices", "data.frame"))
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
  }
  if (!is.null(advice)) {
    headline <- "No OpenCL device with double precision was found, so compiled functions run in R."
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

# The row of `devices` to run on; NA when nothing was asked for and no device is usable.
choose_device <- function(device, call = NULL, devices = gpuDevices(), may_be_single = FALSE) {
  origin <- if (is.null(device)) "The option `gpucompile.device`" else "`device`"
  if (is.null(device)) device <- getOption("gpucompile.device")
  if (is.null(device)) {
    return(default_device(devices, may_be_single))
  }
  if (!is_device_request(device)) {
    problem <- sprintf("%s must be one number or one string, not %s.", origin, show_value(device))
    abort(c(problem, device_choices(devices)), "gpucompile_bad_device", call)
  }
  rows <- matching_devices(device, devices)
  if (length(rows) == 0) {
    problem <- sprintf("%s is %s, which matches no OpenCL device.", origin, show_value(device))
    abort(c(problem, device_choices(devices)), "gpucompile_bad_device", call)
  }
  c(rows[devices$doubles[rows]], rows)[1]
}

# The rows are ordered with the best device first.
default_device <- function(devices, may_be_single = FALSE) {
  which((devices$doubles | may_be_single) & devices$type %in% c("gpu", "cpu"))[1]
}

is_device_request <- function(device) {
  (is.numeric(device) || is.character(device)) &&
    length(device) == 1 && !is.na(device) && nzchar(device)
}

matching_devices <- function(device, devices) {
  if (is.numeric(device)) {
    return(which(seq_len(nrow(devices)) == device))
  }
  device <- tolower(device)
  if (device %in% c("gpu", "cpu")) {
    return(which(devices$type == device))
  }
  grep(device, tolower(devices$name), fixed = TRUE)
}

show_value <- function(value) {
  if (is.atomic(value) && is.vector(value) && length(value) <= 5) {
    deparse1(value)
  } else {
    sprintf("an object of class <%s> and length %.0f", class(value)[1], length(value))
  }
}

device_choices <- function(devices) {
  if (nrow(devices) == 0) {
    return(c(x = "No device was found.", i = no_device_advice()))
  }
  types <- dQuote(intersect(c("gpu", "cpu"), devices$type), q = FALSE)
  forms <- paste(c("a row number", types), collapse = ", ")
  c(
    i = sprintf("Give %s, or part of a name:", forms),
    sprintf("%d: %s (%s)", seq_len(nrow(devices)), devices$name, devices$type)
  )
}

# One string that says how to get a usable device. `system` is the name of the operating system.
#' @importFrom utils osVersion
no_device_advice <- function(system = osVersion) {
  commands <- c(
    "Debian|Ubuntu|Mint|Pop!" = "sudo apt-get install pocl-opencl-icd",
    "Fedora|Red Hat|CentOS|Rocky|Alma" = "sudo dnf install pocl",
    "SUSE" = "sudo zypper install pocl",
    "Arch|Manjaro" = "sudo pacman -S pocl"
  )
  known <- vapply(names(commands), function(pattern) any(grepl(pattern, system)), logical(1))
  how <- if (any(known)) sprintf("`%s`", commands[known][1]) else "https://portablecl.org"
  advice <- sprintf(
    "Install your graphics card's OpenCL driver, or PoCL for the processor (%s), and restart R.",
    how
  )
  if (any(grepl("macOS", system, fixed = TRUE))) {
    macos_advice
  } else if (any(grepl("Windows", system, fixed = TRUE))) {
    windows_advice
  } else {
    advice
  }
}

windows_advice <- paste(
  "Install the graphics driver from NVIDIA, AMD or Intel, which includes OpenCL, or the",
  "\"Intel CPU Runtime for OpenCL Applications\" to use the processor, and restart R."
)

macos_advice <- paste(
  "Apple silicon's GPU has no double precision. To use the processor, run",
  "`brew install pocl opencl-icd-loader opencl-headers`, then reinstall gpucompile with",
  "OPENCL_CFLAGS and OPENCL_LIBS pointing to those headers and that loader."
)
