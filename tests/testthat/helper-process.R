# The value of `code` in a new R process, which has the environment variables in `variables`.
# It names the values in `...` as they are named there.
in_new_process <- function(code, ..., variables = character()) {
  skip_if_not(dir.exists(file.path(find.package("gpucompile"), "libs")), "not installed")
  withr::local_envvar(
    c(variables, R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = NA)
  )
  file <- withr::local_tempfile(fileext = ".rds")
  saveRDS(list(code = substitute(code), values = list(...)), file)
  script <- "f <- commandArgs(TRUE); job <- readRDS(f); saveRDS(eval(job$code, job$values), f)"
  rscript <- file.path(R.home("bin"), "Rscript")
  output <- system2(rscript, shQuote(c("-e", script, file)), stdout = TRUE, stderr = TRUE)
  if (!is.null(attr(output, "status"))) stop(paste(output, collapse = "\n"))
  readRDS(file)
}
