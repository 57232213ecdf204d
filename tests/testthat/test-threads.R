test_that("the option must be a count", {
  for (bad in list(0, 1.5, NA, "2", 1:2, TRUE, Inf)) {
    withr::local_options(gpucompile.threads = bad)
    expect_error(gpuDevices(), "`gpucompile.threads` must be", class = "gpucompile_bad_argument")
  }
  expect_error(gpuCompile(function(x) x * 2, offload = "always")(1:3), "`gpucompile.threads`")
})

test_that("the default keeps within OMP_THREAD_LIMIT, unless that is no count", {
  withr::local_envvar(OMP_THREAD_LIMIT = NA)
  unlimited <- allowed_threads()
  limited <- function(limit) withr::with_envvar(c(OMP_THREAD_LIMIT = limit), allowed_threads())
  expect_identical(limited("1"), 1L)
  for (limit in c("0", "-1", "many", "100000")) expect_identical(limited(limit), unlimited)
})

test_that("a quota is the least of the process's control group and those above it", {
  quota <- function(membership, ...) {
    root <- withr::local_tempdir()
    files <- c(self = membership, ...)
    for (name in names(files)) {
      dir.create(dirname(file.path(root, name)), recursive = TRUE, showWarnings = FALSE)
      writeLines(files[[name]], file.path(root, name))
    }
    cpu_quota(file.path(root, "self"), root)
  }
  expect_identical(quota("0::/", cpu.max = "150000 100000"), 1.5)
  expect_identical(quota("0::/a/b", `a/cpu.max` = "200 100", `a/b/cpu.max` = "max 100"), 2)
  legacy <- function(microseconds) {
    quota(
      "5:cpuset:/\n4:cpu,cpuacct:/docker/1",
      `cpu/cpu.cfs_quota_us` = microseconds, `cpu/cpu.cfs_period_us` = "100000"
    )
  }
  expect_identical(legacy("300000"), 3)
  expect_identical(legacy("-1"), Inf)
  expect_identical(cpu_quota(tempfile()), Inf)
})

skip_on_cran()
skip_without_device()
skip_if_not(Sys.info()[["sysname"]] == "Linux", "affinity masks")
skip_if_not(gpuDevices()$platform[choose_device(NULL)] == "Portable Computing Language")

test_that("a result does not depend on the number of threads", {
  ran <- in_new_process({
    options(gpucompile.threads = 5)
    g <- gpucompile::gpuCompile(function(x) sum(exp(x)), offload = "always")
    vapply(c(5, 1, 3), function(threads) {
      options(gpucompile.threads = threads)
      c(units = gpucompile::gpuDevices()$units[1], sum = g(sin(1:1e5) * 30))
    }, numeric(2))
  })
  expect_identical(ran["units", ], c(5, 1, 3))
  expect_length(unique(ran["sum", ]), 1)
})

test_that("the driver's threads keep to the affinity mask, and one process at most pins them", {
  skip_if(length(parallel::mcaffinity()) < 2, "one core")
  ran <- in_new_process(variables = c(POCL_MAX_PTHREAD_COUNT = NA), {
    started <- function() {
      gpucompile::gpuDevices()
      lines <- unlist(lapply(Sys.glob("/proc/self/task/*/status"), readLines))
      list(
        units = gpucompile::gpuDevices()$units[1],
        is_pinned = length(unique(grep("^Cpus_allowed:", lines, value = TRUE))) > 1
      )
    }
    workers <- parallel::makeForkCluster(3)
    parallel::clusterEvalQ(workers[1], parallel::mcaffinity(parallel::mcaffinity()[2]))
    seen <- parallel::clusterCall(workers, started)
    parallel::stopCluster(workers)
    do.call(rbind.data.frame, seen)
  })
  expect_identical(ran$units[1], 1L)
  expect_false(ran$is_pinned[1])
  expect_lte(sum(ran$is_pinned), 1)
})
