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
