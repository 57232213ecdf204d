# Starting the drivers, and what to do when there is no usable device.

# `process` is the one that has been configured. `load_faults` is set once devices have been listed.
drivers <- new.env(parent = emptyenv())

# The columns of gpuDevices().
list_devices <- function() {
  configure_drivers()
  columns <- .Call(C_devices)
  if (is.null(drivers$load_faults)) drivers$load_faults <- load_faults(driver_libraries())
  threads <- c(threads_option(), drivers$default_threads)[1]
  columns$units <- ifelse(columns$type == "cpu", pmin(columns$units, threads), columns$units)
  columns
}

# Fills in the Settings of src/device/device.h. PoCL starts its threads once, so it starts all that
# are allowed, and the option decides how many of them a launch uses.
configure_drivers <- function() {
  if (identical(drivers$process, Sys.getpid())) {
    return(invisible())
  }
  drivers$default_threads <- allowed_threads()
  threads <- max(threads_option(), drivers$default_threads)
  if (is.null(drivers$cache)) choose_cache()
  .Call(C_configure, list(
    builder = builder_file(), cache = drivers$cache, threads = threads,
    rates = if (has_only_processors()) "" else rates_folder(), # which is slow to find
    default_threads = drivers$default_threads, may_pin = !isTRUE(threads_option() < threads)
  ))
  drivers$process <- Sys.getpid()
}

# Where the devices' calibrations are kept (src/device/calibrate.c).
rates_folder <- function() path.expand(file.path(tools::R_user_dir("gpucompile", "cache"), "rates"))

# "" if there is none, as on Windows. Simulators are best run without.
builder_file <- function() {
  file <- file.path(getNamespaceInfo(topenv(), "path"), "bin", "gpucompile-builder")
  if (file.exists(file) && !isFALSE(getOption("gpucompile.builder"))) file else ""
}

# Kernels reach R's process through PoCL's cache, so there must be one that can be written.
choose_cache <- function() {
  cache <- pocl_cache()
  is_wanted <- Sys.getenv("POCL_KERNEL_CACHE") != "0"
  is_blocked <- is_wanted && !can_write_in(cache)
  drivers$cache <- if (is_wanted && !is_blocked) cache else file.path(tempdir(check = TRUE), "pocl")
  if (is_blocked && any(startsWith(basename(driver_libraries()), "libpocl"))) {
    note(c(
      sprintf("PoCL's cache folder, %s, cannot be written.", cache),
      i = "Kernels are built again in each R session. To keep them, set POCL_CACHE_DIR."
    ))
  }
}

# Where PoCL itself would put it, as a full path.
pocl_cache <- function() {
  roots <- Sys.getenv(c("POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME"))
  folders <- paste0(roots, c("", "/pocl/kcache", "/.cache/pocl/kcache"))
  folder <- c(folders[nzchar(roots)], "/tmp/pocl/kcache")[1]
  if (grepl("^(/|[A-Za-z]:)", folder)) folder else file.path(getwd(), folder)
}

# Only a trial tells, since root has every permission. It leaves nothing behind.
can_write_in <- function(folder) {
  while (!file.exists(folder) && dirname(folder) != folder) folder <- dirname(folder)
  trial <- tempfile(".gpucompile", folder)
  on.exit(unlink(trial, recursive = TRUE))
  dir.create(trial, showWarnings = FALSE)
}

# The libraries that OpenCL's loader is told to load. Each `.icd` file names one.
driver_libraries <- function() {
  places <- Sys.getenv(c("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"))
  places <- unname(c(places[nzchar(places)], "/etc/OpenCL/vendors"))
  entries <- places[1]
  if (endsWith(entries, ".icd") && basename(entries) == entries) {
    entries <- c(file.path(places[2], entries), entries)
    entries <- entries[file.exists(entries)]
  } else if (dir.exists(entries) || length(places) == 1) {
    entries <- list.files(entries, "[.]icd$", full.names = TRUE)
  }
  named_by <- function(entry) {
    if (!endsWith(entry, ".icd")) {
      return(entry)
    }
    if (file.access(entry, 4) == 0 && !dir.exists(entry)) trimws(readLines(entry, 1, warn = FALSE))
  }
  named <- strsplit(Sys.getenv("OCL_ICD_FILENAMES"), ":", fixed = TRUE)
  as.character(unlist(c(named, lapply(entries, named_by))))
}

# Whether every driver that is installed is known by its name to be a processor's. Only Linux has a
# list of them.
has_only_processors <- function() {
  if (is.null(drivers$are_processors)) {
    drivers$are_processors <- grepl("linux", R.version$os, fixed = TRUE) &&
      all(grepl("^lib(pocl|intelocl)[.]", basename(driver_libraries())))
  }
  drivers$are_processors
}

# A string for each library that does not load.
load_faults <- function(libraries) {
  describe <- function(library) {
    fault <- .Call(C_load_fault, library)
    sprintf("The OpenCL driver %s is installed but fails to load: %s.", library, fault)
  }
  as.character(unlist(lapply(libraries, describe)))
}

# One string that says how to get a usable device.
no_device_advice <- function(faults = drivers$load_faults) {
  if (length(faults) == 0) {
    return(install_advice())
  }
  paste(c(faults, "Repair or reinstall it, and restart R."), collapse = "\n")
}

# `system` is the name of the operating system.
#' @importFrom utils osVersion
install_advice <- function(system = osVersion) {
  is_system <- function(pattern) any(grepl(pattern, system))
  if (is_system("macOS")) {
    return(macos_advice)
  }
  if (is_system("Windows")) {
    return(windows_advice)
  }
  command <- pocl_commands[vapply(names(pocl_commands), is_system, NA)]
  sprintf(
    "Install your graphics card's OpenCL driver, or PoCL for the processor (%s), and restart R.",
    if (length(command)) sprintf("`%s`", command[[1]]) else "https://portablecl.org"
  )
}

pocl_commands <- c(
  "Debian|Ubuntu|Mint|Pop!" = "sudo apt-get install pocl-opencl-icd",
  "Fedora|Red Hat|CentOS|Rocky|Alma" = "sudo dnf install pocl",
  "SUSE" = "sudo zypper install pocl",
  "Arch|Manjaro" = "sudo pacman -S pocl"
)

windows_advice <- paste(
  "Install the graphics driver from NVIDIA, AMD or Intel, which includes OpenCL, or the",
  "\"Intel CPU Runtime for OpenCL Applications\" to use the processor, and restart R."
)

macos_advice <- paste(
  "Apple silicon's GPU has no double precision. To use the processor, run",
  "`brew install pocl opencl-icd-loader opencl-headers`, then reinstall gpucompile with",
  "OPENCL_CFLAGS and OPENCL_LIBS pointing to those headers and that loader."
)
