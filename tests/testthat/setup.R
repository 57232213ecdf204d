# CRAN allows a check two cores and no writes to the home folder. PoCL reads these when it starts.
withr::local_envvar(
  POCL_MAX_PTHREAD_COUNT = "2",
  POCL_CACHE_DIR = Sys.getenv("POCL_CACHE_DIR", file.path(tempdir(), "pocl")),
  .local_envir = teardown_env()
)

# Verifies the IR after every pass of every compilation.
withr::local_options(gpucompile.observe = TRUE, .local_envir = teardown_env())
