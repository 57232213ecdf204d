.onLoad <- function(libname, pkgname) {
  reg.finalizer(drivers, stop_builder, onexit = TRUE)
  if (nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))) keep_to_cran_limits()
}

.onUnload <- function(libpath) stop_builder(drivers)

# The builder would see that R has gone, but this way it has ended first. The library may have been
# unloaded by the second call.
stop_builder <- function(drivers) {
  if (!is.null(drivers$process)) .Call(C_stop_builder)
  drivers$process <- NULL
}

# CRAN allows a check two cores and no writes to the home folder, where PoCL keeps its cache. These
# variables are read when the driver starts, so setting them here covers every example and test.
keep_to_cran_limits <- function() {
  Sys.setenv(
    POCL_MAX_PTHREAD_COUNT = Sys.getenv("POCL_MAX_PTHREAD_COUNT", "2"),
    POCL_CACHE_DIR = Sys.getenv("POCL_CACHE_DIR", file.path(tempdir(), "pocl"))
  )
}
