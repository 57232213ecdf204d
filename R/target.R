# Choosing the device that code runs on.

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

forces_gpu_shape <- function(call = NULL) {
  shape <- getOption("gpucompile.shape", "auto")
  check_choice(shape, "The option `gpucompile.shape`", c("auto", "gpu"), call) == "gpu"
}

# What decides the shape of a function's kernels. Unless it `asks_device`, no driver need start.
shape_wishes <- function(report) {
  threads_option()
  list(
    may_be_single = report$options$precision == "single", forces_gpu_shape = forces_gpu_shape(),
    asks_device = asks_device(report), names_device = names_device(report$options)
  )
}

asks_device <- function(report) {
  !report$interprets &&
    (report$always_offloads || names_device(report$options) || !has_only_processors())
}

names_device <- function(options) {
  !is.null(options$device) || !is.null(getOption("gpucompile.device"))
}

# The device for a function's regions, or a string that says why there is none as yet. It is NA for
# whichever processor the builder finds. Unless the user chose the device, a `processor` stands
# beside a graphics card, and takes the regions that it is quicker for.
choose_target <- function(report) {
  configure_drivers()
  if (is.list(report$target)) {
    return(report$target)
  }
  report$target <- if (!asks_device(report) && length(driver_libraries()) > 0) {
    list(device = NA, processor = NA)
  } else {
    tryCatch(new_target(report$options), gpucompile_bad_device = conditionMessage)
  }
  if (is.list(report$target) && !is.na(report$target$processor)) {
    dir.create(rates_folder(), showWarnings = FALSE, recursive = TRUE)
  }
  report$target
}

new_target <- function(options, devices = gpuDevices()) {
  may_be_single <- options$precision == "single"
  device <- choose_device(options$device, devices = devices, may_be_single = may_be_single)
  if (is.na(device)) {
    return(paste(c("There is no usable OpenCL device.", no_device_advice()), collapse = "\n"))
  }
  processor <- which(devices$type == "cpu" & devices$doubles)[1]
  is_settled <- names_device(options) || identical(processor, device)
  list(device = device, processor = if (is_settled) NA else processor)
}

# The `device` option for the worker that comes `rank`th on its host.
device_for_worker <- function(device, rank, devices = gpuDevices()) {
  if (is.null(device)) device <- getOption("gpucompile.device")
  best <- choose_device(device, devices = devices)
  if (is.na(best)) {
    return(device)
  }
  rows <- matching_devices(if (is.null(device)) devices$type[best] else device, devices)
  rows <- rows[devices$doubles[rows]]
  if (length(rows) > 1) rows[(rank - 1) %% length(rows) + 1] else device
}
