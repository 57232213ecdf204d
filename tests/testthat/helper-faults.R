# For tests in which the driver is made to fail, each in a process of its own.

# Makes a library in `folder` of the file `name`.c among the fixtures, and gives its path.
build_fixture <- function(name, folder) {
  source <- paste0(name, ".c")
  file.copy(test_path("fixtures", source), folder)
  withr::local_dir(folder)
  withr::local_envvar(PKG_CPPFLAGS = Sys.getenv("OPENCL_CFLAGS"), PKG_LIBS = "-ldl", R_TESTS = NA)
  command <- c("CMD", "SHLIB", source)
  output <- system2(file.path(R.home("bin"), "R"), command, stdout = TRUE, stderr = TRUE)
  if (!is.null(attr(output, "status"))) stop(paste(output, collapse = "\n"))
  normalizePath(paste0(name, ".so"))
}

# The environment variables that put fixtures/failing-driver.c before the driver.
preloaded <- local({
  library <- NULL
  function() {
    folder <- withr::local_tempdir(.local_envir = teardown_env())
    if (is.null(library)) library <<- build_fixture("failing-driver", folder)
    c(LD_PRELOAD = library, FAILING_DRIVER_STATE = file.path(folder, "state"))
  }
})

# What the other process works with.
fault_kit <- local(envir = new.env(parent = globalenv()), {
  x <- as.double(1:1000)
  f <- function(x) x * sum(x * 2)

  compile <- function(fun = f, ...) gpucompile::gpuCompile(fun, offload = "always", ...)

  launches <- function(g) sum(gpucompile::gpuExplain(g)$launches)

  driver <- function(name, ...) {
    if (!is.loaded(name)) dyn.load(Sys.getenv("LD_PRELOAD"))
    .C(name, ...)
  }

  # Whether the answer is R's, and the notes or the error as one string each.
  outcome <- function(g, input = x, want = f(input)) {
    seen <- list(is_right = FALSE, notes = 0, note = "", error = "", launches = -launches(g))
    keep_note <- function(note) {
      seen[c("notes", "note")] <<- list(seen$notes + 1, conditionMessage(note))
      invokeRestart("muffleMessage")
    }
    tryCatch(
      withCallingHandlers(seen$is_right <- identical(g(input), want), gpucompile_note = keep_note),
      gpucompile_unsupported = function(error) seen$error <<- conditionMessage(error)
    )
    seen$launches <- seen$launches + launches(g)
    list2DF(seen)
  }

  # The first call of `g` meets the failure, and the second a driver that has recovered.
  failing <- function(n, g, for_good = FALSE) {
    driver("fail_call", as.integer(n), as.integer(for_good))
    first <- outcome(g)
    call <- driver("failed_call", "")[[1]]
    driver("fail_call", 0L, 0L)
    cbind(call, first, then = outcome(g), early_releases = driver("count_early_releases", 0L)[[1]])
  }

  # A row for each OpenCL call, until `attempt(n)` makes fewer than n.
  in_turn <- function(attempt) {
    rows <- NULL
    while (nzchar((row <- attempt(NROW(rows) + 1))$call)) rows <- rbind(rows, row)
    rows
  }

  environment()
})
