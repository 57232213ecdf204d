# The value of `code` in a new R process, which has the environment variables in `variables`.
# It names the values in `...` as they are named there. With `kill`, the process does not wait for
# the threads of other packages to end.
in_new_process <- function(code, ..., variables = character(), kill = FALSE) {
  skip_if_not(dir.exists(file.path(find.package("gpucompile"), "libs")), "not installed")
  withr::local_envvar(
    c(variables, R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = NA)
  )
  file <- withr::local_tempfile(fileext = ".rds")
  saveRDS(list(code = substitute(code), values = list(...)), file)
  script <- "f <- commandArgs(TRUE); job <- readRDS(f); saveRDS(eval(job$code, job$values), f)"
  if (kill) script <- paste(script, "; tools::pskill(Sys.getpid(), tools::SIGKILL)")
  rscript <- file.path(R.home("bin"), "Rscript")
  log <- withr::local_tempfile()
  status <- system2(rscript, shQuote(c("-e", script, file)), log, log, timeout = 600)
  if (status != if (kill) 128 + tools::SIGKILL else 0) {
    stop(paste(c(paste("Status", status), readLines(log)), collapse = "\n"))
  }
  readRDS(file)
}
