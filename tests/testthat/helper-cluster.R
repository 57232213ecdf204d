# Processes that are started from now until the test ends load the package under test.
local_worker_libraries <- function(frame = parent.frame()) {
  skip_without_device()
  skip_if_not(dir.exists(file.path(find.package("gpucompile"), "libs")), "not installed")
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::local_envvar(R_LIBS = libraries, R_TESTS = NA, .local_envir = frame)
}

local_cluster <- function(make, workers, frame = parent.frame()) {
  local_worker_libraries(frame)
  cl <- make(workers)
  withr::defer(try(parallel::stopCluster(cl), silent = TRUE), frame)
  cl
}

local_globals <- function(..., frame = parent.frame()) {
  globals <- list(...)
  list2env(globals, globalenv())
  withr::defer(rm(list = names(globals), envir = globalenv()), frame)
}

# Without the test's own frames, as a user's script would define it.
at_top_level <- function(code) eval(substitute(code), globalenv())

# In CI a missing package is a failure. It is not loaded here.
skip_without_package <- function(package) {
  if (isTRUE(as.logical(Sys.getenv("CI")))) find.package(package)
  skip_if_not(nzchar(system.file(package = package)), paste(package, "is not installed"))
}
