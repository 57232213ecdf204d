# CRAN allows a check two cores and no writes to the home folder, where PoCL keeps its cache. PoCL
# reads these variables when it starts, so setting them here covers every example and test.
.onLoad <- function(libname, pkgname) {
  if (!nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))) {
    return()
  }
  Sys.setenv(
    POCL_MAX_PTHREAD_COUNT = Sys.getenv("POCL_MAX_PTHREAD_COUNT", "2"),
    POCL_CACHE_DIR = Sys.getenv("POCL_CACHE_DIR", file.path(tempdir(), "pocl"))
  )
}
