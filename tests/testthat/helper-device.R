# In CI a missing device is a failure: skipped tests would pass without running a kernel.
skip_without_device <- function() {
  if (!is.na(choose_device(NULL))) {
    return(invisible())
  }
  problem <- paste("No usable OpenCL device.", no_device_advice())
  if (isTRUE(as.logical(Sys.getenv("CI")))) stop(problem, call. = FALSE) else skip(problem)
}

# The bytes, launches, waits and builds that `code` asks of the devices.
traffic_of <- function(code) {
  before <- .Call(C_traffic)
  force(code)
  as.list(.Call(C_traffic) - before)
}

# Calls `g` until the host has asked for its kernels and they have been built, and then once more.
call_when_built <- function(g, ...) {
  for (i in 1:1000) if (traffic_of(g(...))$builds > 0) break
  .Call(C_finish_builds)
  g(...)
}
