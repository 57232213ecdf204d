# Starting the drivers, and what to do when there is no usable device.

# `load_faults` is set once the drivers have been started.
drivers <- new.env(parent = emptyenv())

# The columns of gpuDevices().
list_devices <- function() {
  if (is.null(drivers$load_faults)) start_drivers() else .Call(C_devices)
}

# PoCL offers no device, or builds nothing, if it cannot write to its cache. It reads the folder's
# name as it starts, so the processes that R starts later need not inherit the stand-in.
start_drivers <- function() {
  cache <- pocl_cache()
  is_blocked <- !can_write_in(cache)
  if (is_blocked) {
    old <- Sys.getenv("POCL_CACHE_DIR", NA)
    on.exit(if (is.na(old)) Sys.unsetenv("POCL_CACHE_DIR") else Sys.setenv(POCL_CACHE_DIR = old))
    Sys.setenv(POCL_CACHE_DIR = file.path(tempdir(check = TRUE), "pocl"))
  }
  columns <- .Call(C_devices)
  drivers$load_faults <- load_faults(driver_libraries())
  if (is_blocked && "Portable Computing Language" %in% columns$platform) {
    note(c(
      sprintf("PoCL's cache folder, %s, cannot be written.", cache),
      i = "Kernels are built again in each R session. To keep them, set POCL_CACHE_DIR."
    ))
  }
  columns
}

pocl_cache <- function() {
  roots <- Sys.getenv(c("POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME"))
  folders <- paste0(roots, c("", "/pocl/kcache", "/.cache/pocl/kcache"))
  c(folders[nzchar(roots)], "/tmp/pocl/kcache")[1]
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
  as.character(unlist(lapply(entries, named_by)))
}

# Whether every driver that is installed is known by its name to be a processor's.
has_only_processors <- function() {
  if (is.null(drivers$are_processors)) {
    drivers$are_processors <- all(grepl("^lib(pocl|intelocl)[.]", basename(driver_libraries())))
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
