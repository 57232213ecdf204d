# Kernels are built by another process, which must never hold R up, harm it or outlive it.
skip_on_cran()
skip_without_device()
skip_if_not(Sys.info()[["sysname"]] == "Linux", "LD_PRELOAD and /proc")
skip_if_not(gpuDevices()$platform[choose_device(NULL)] == "Portable Computing Language")

kit <- local(envir = list2env(as.list(fault_kit), parent = globalenv()), {
  children <- function(parents = Sys.getpid()) {
    files <- Sys.glob(sprintf("/proc/%d/task/*/children", parents))
    unlist(lapply(files, scan, integer(), quiet = TRUE))
  }

  wait_until <- function(condition) {
    for (i in 1:1000) if (condition()) break else Sys.sleep(0.01)
    condition()
  }

  # The builder and its compiler.
  builders <- function() {
    wait_until(function() length(children(children())) > 0)
    c(children(), children(children()))
  }

  slow <- function(x) {
    for (i in seq_along(x)) for (k in 1:2000) x[i] <- cos(x[i])
    x
  }

  # A function whose kernel has been asked for, and will not be built until the driver is let go.
  building <- function() {
    driver("hold_builds", 1L)
    g <- gpucompile::gpuCompile(slow)
    while (length(children()) == 0) g(x)
    g
  }

  environment()
})

have_ended <- function(processes) {
  is_running <- function(file) any(grepl("^State:\\s+[^ZX\\s]", read_lines(file), perl = TRUE))
  read_lines <- function(file) tryCatch(readLines(file), condition = function(gone) character())
  kit$wait_until(function() !any(vapply(sprintf("/proc/%d/status", processes), is_running, NA)))
}

test_that("the host works during a build, forks do too, and the kernel then gives the same bits", {
  ran <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    g <- building()
    before <- builders()
    on_host <- g(x)
    reason <- gpucompile::gpuExplain(g)$reason
    has_driver <- any(grepl("libpocl", readLines("/proc/self/maps"), fixed = TRUE))
    in_forks <- function() parallel::mclapply(1:2, function(i) suppressMessages(g(x)), mc.cores = 2)
    during <- in_forks()
    driver("hold_builds", 0L)
    .Call(gpucompile:::C_finish_builds)
    list(
      on_host = on_host, reason = reason, has_driver = has_driver, during = during,
      then = outcome(g, want = on_host), after = in_forks(), kept = before %in% builders()
    )
  }))
  expect_match(ran$reason, "being built", all = FALSE)
  expect_false(ran$has_driver)
  expect_true(ran$then$is_right && ran$then$launches > 0)
  expect_identical(c(ran$during, ran$after), rep(list(ran$on_host), 4))
  expect_identical(ran$kept, c(TRUE, TRUE))
})

test_that("a time limit or Ctrl-C ends a build that R waits for, and the next call builds", {
  ran <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    stopped <- function(code, how) {
      driver("hold_builds", 1L)
      on.exit(driver("hold_builds", 0L))
      if (how == "limit") {
        setTimeLimit(elapsed = 0.3, transient = TRUE)
      } else {
        system(sprintf("(sleep 0.3; kill -INT %d)", Sys.getpid()), wait = FALSE)
      }
      seen <- tryCatch(code, error = conditionMessage, interrupt = function(condition) "interrupt")
      setTimeLimit()
      seen
    }
    source <- "kernel void twice(global double *y) { y[get_global_id(0)] *= 2; }"
    twice <- gpucompile::gpuKernel(source)
    g <- compile()
    list(
      seen = c(
        stopped(g(x), "limit"), stopped(g(x), "signal"),
        stopped(gpucompile::gpuKernel(source), "signal"), stopped(twice(1), "limit")
      ),
      left = children(), then = outcome(g), twice = twice(1)
    )
  }))
  expect_match(ran$seen, "time limit|interrupt")
  expect_length(ran$left, 0)
  expect_true(ran$then$is_right && ran$then$launches > 0 && ran$then$notes == 0)
  expect_identical(ran$twice, 2)
})

test_that("a crash of the driver's compiler is tried again once, and then reported", {
  rows <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    g <- compile()
    driver("crash_builds", 2L)
    crashed <- outcome(g)
    then <- outcome(g)
    tools::pskill(builders(), tools::SIGKILL)
    rbind(crashed, then, outcome(compile()), outcome(compile()))
  }))
  expect_true(all(rows$is_right))
  expect_match(rows$note[1], "crashed while building.*last words")
  expect_identical(rows$launches[c(1, 2, 4)] > 0, c(FALSE, TRUE, TRUE))
})

test_that("spoiled files in the cache are replaced", {
  cache <- withr::local_tempdir()
  files <- function(pattern) list.files(cache, pattern, recursive = TRUE, full.names = TRUE)
  launches <- function() {
    in_new_process(kit = kit, variables = c(POCL_CACHE_DIR = cache), with(kit, {
      row <- outcome(compile(function(x) x * 2), want = x * 2)
      add <- gpucompile::gpuKernel("kernel void add(global int *y) { y[get_global_id(0)]++; }")
      stopifnot(row$is_right, add(0L) == 1, add(integer(1e5)) == 1)
      stopifnot(identical(compile(function(x) x * 3)(x), x * 3)) # a kernel in the same place
      row$launches
    }))
  }
  expect_identical(launches(), 1)
  for (spoiled in c("[.]so$", "[.]bc$")) {
    file.create(files(spoiled))
    expect_identical(launches(), 1)
    expect_gt(min(file.size(files(spoiled))), 1000)
  }
  expect_length(list.files(cache, "^repair"), 0)
})

test_that("no builder outlives R, whether R quits, is killed or unloads the package", {
  ran <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    file <- tempfile()
    killed <- parallel::mcparallel({
      building()
      saveRDS(builders(), paste0(file, "~"))
      file.rename(paste0(file, "~"), file)
      Sys.sleep(60)
    })
    wait_until(function() file.exists(file))
    tools::pskill(killed$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(killed))
    wait_until(function() length(children()) == 0)
    building()
    unloaded <- builders()
    unloadNamespace("gpucompile")
    left <- children()
    building()
    list(builders = c(readRDS(file), unloaded, builders()), left = left)
  }))
  expect_length(unique(ran$builders), 6)
  expect_length(ran$left, 0)
  expect_true(have_ended(ran$builders))
})

test_that("without a builder R's own process builds", {
  ran <- in_new_process(kit = kit, with(kit, {
    options(gpucompile.builder = FALSE)
    list(row = outcome(compile()), children = children())
  }))
  expect_true(ran$row$is_right && ran$row$launches > 0)
  expect_length(ran$children, 0)
})

test_that("only the kernels that are launched are built", {
  f <- function(x, is_sum) if (is_sum) sum(x * 3) else max(x * 5)
  g <- gpuCompile(f, offload = "always")
  expect_identical(traffic_of(expect_identical(g(c(1, 2), TRUE), 9))$builds, 1)
  expect_identical(traffic_of(expect_identical(g(c(1, 2), FALSE), 10))$builds, 1)
})

test_that("a user's kernel is not built again for each length", {
  add <- gpuKernel("kernel void add(global double *y) { y[get_global_id(0)] += 1; }")
  add(numeric(1000))
  traffic <- traffic_of(for (n in 1001:1020) expect_identical(add(numeric(n)), rep(1, n)))
  expect_identical(traffic$builds, 0)
  fours <- gpuKernel("__attribute__((reqd_work_group_size(4, 1, 1)))
    kernel void size(global int *y) { y[get_global_id(0)] = get_local_size(0); }")
  expect_identical(fours(integer(8)), rep(4L, 8))
})
