squares <- function() gpuCompile(at_top_level(function(x) sum(x^2)), offload = "always")

run_and_report <- at_top_level(function(g) {
  list(value = g(c(3, 4)), launches = gpucompile::gpuExplain(g)$launches, pid = Sys.getpid())
})

expect_ran_on_worker <- function(ran, parent = Sys.getpid()) {
  expect_identical(ran[c("value", "launches")], list(value = 25, launches = 1))
  expect_false(ran$pid == parent)
}

launches_of_last_sapply <- function(cl) {
  count <- at_top_level(function() {
    sum(gpucompile::gpuExplain(asNamespace("gpucompile")$the$sapplies[[1]]$g)$launches)
  })
  unlist(parallel::clusterCall(cl, count))
}

seeded_draws <- at_top_level(function(cl) {
  draw <- gpucompile::gpuCompile(evalq(function(i) runif(1), globalenv()), offload = "always")
  withr::with_seed(1, gpucompile::gpuSapply(1:200, draw, cl = cl, rng = "parallel"),
                   .rng_kind = "Mersenne-Twister")
})

draws_on_one_worker <- function() {
  cl <- local_cluster(parallel::makeCluster, 1)
  seeded_draws(cl)
}

die_at_two <- at_top_level(function(i) if (i == 2) tools::pskill(Sys.getpid(), tools::SIGKILL))

test_that("kernels run on the workers of a parallel cluster, with the globals that they need", {
  cl <- local_cluster(parallel::makeCluster, 2)
  for (ran in parallel::clusterCall(cl, run_and_report, squares())) expect_ran_on_worker(ran)

  local_globals(weights = c(1, 2, 3), weigh = at_top_level(function(x) sum(weights * x)))
  f <- at_top_level(function(x, shift) weigh(x + shift))
  parallel::clusterEvalQ(cl, weights <- "the worker's")
  x <- c(a = 1, b = 2, c = 3, d = 4, e = 5)
  g <- gpuCompile(f, offload = "always")
  expect_identical(gpuSapply(x, g, shift = 2, cl = cl), sapply(x, f, shift = 2))
  expect_true(all(launches_of_last_sapply(cl) > 0))
  expect_identical(parallel::clusterEvalQ(cl, mget(ls()))[[1]], list(weights = "the worker's"))

  parallel::clusterSetRNGStream(cl, 1)
  streams <- parallel::clusterEvalQ(cl, .Random.seed)
  draws <- seeded_draws(cl)
  expect_true(all(launches_of_last_sapply(cl) > 0))
  expect_identical(parallel::clusterEvalQ(cl, .Random.seed), streams)
  expect_identical(seeded_draws(cl[1]), draws)
  expect_length(unique(draws), 200)
})

test_that("values and conditions come back from workers as sapply() gives them", {
  cl <- local_cluster(parallel::makeCluster, 2)
  noisy <- at_top_level(function(x) {
    message("at ", x)
    if (x == 3) stop("three") else log(-x / 2)
  })
  cases <- list(
    list(c("a", "bb", "ccc"), nchar),
    list(list(p = 1:3, q = NULL, r = 2), identity),
    list(1:3, seq_len),
    list(1:3, diag, nrow = 2, simplify = "array"),
    list(factor(c("u", "v")), as.character, simplify = FALSE),
    list(matrix(1:4, 2), "-"),
    list(7, sqrt),
    list(character(), nchar),
    list(1:2, noisy),
    list(1:4, noisy),
    list(3:6, noisy)
  )
  on_cluster <- function(...) gpuSapply(..., cl = cl)
  for (case in cases) {
    wrong <- differences(observe_call(sapply, case), observe_call(on_cluster, case), 0)
    expect_identical(unname(wrong), character())
  }
  expect_error(on_cluster(1:2, die_at_two), "has died", class = "gpucompile_worker_failed")
})

# mirai's threads stay until R ends, and other tests fork, so it has a process of its own.
test_that("kernels run on the workers of a mirai cluster, and in a mirai", {
  skip_without_package("mirai")
  on_one_worker <- draws_on_one_worker()
  seen <- in_new_process(
    run = run_and_report, g = squares(), draws = seeded_draws, die = die_at_two, kill = TRUE,
    {
      library(gpucompile)
      cl <- mirai::make_cluster(2)
      seen <- list(
        ran = parallel::clusterCall(cl, run, g), sums = gpuSapply(list(3:4, 1), g, cl = cl),
        draws = draws(cl), death = tryCatch(gpuSapply(1:2, die, cl = cl), error = identity)
      )
      parallel::stopCluster(cl)
      mirai::daemons(1, dispatcher = FALSE)
      seen$ran[[3]] <- mirai::mirai(run(g), run = run, g = g)[]
      mirai::daemons(0)
      c(seen, pid = Sys.getpid())
    }
  )
  for (ran in seen$ran) expect_ran_on_worker(ran, seen$pid)
  expect_identical(seen$sums, c(25, 1))
  expect_identical(seen$draws, on_one_worker)
  expect_error(stop(seen$death), "has died", class = "gpucompile_worker_failed")
})

test_that("kernels run in a future, which finds the function's globals", {
  skip_without_package("future")
  before <- future::plan(future::cluster, workers = local_cluster(parallel::makeCluster, 1))
  withr::defer(future::plan(before))
  local_globals(
    exponent = 2, run = run_and_report,
    g = gpuCompile(at_top_level(function(x) sum(x^exponent)), offload = "always")
  )
  expect_ran_on_worker(future::value(at_top_level(future::future(run(g)))))
})

test_that("the globals of helpers, defaults, strings and enclosing frames are found", {
  local_globals(
    rate = 1, limit = 2, field = 3, x = 4, by_name = at_top_level(function() limit),
    "second<-" = at_top_level(function(v, value) v), offset = 5, unused = 6,
    models = list(at_top_level(function(n) if (n > 0) models[[1]](n - 1) else offset))
  )
  f <- at_top_level(local({
    helper <- function(x, r = rate) do.call("by_name", list())
    function(x) second(x) <- helper(x$field, models)
  }))
  expect_setequal(
    names(globals_of(f)), c("rate", "limit", "by_name", "second<-", "models", "offset")
  )
})

test_that("a package can compile a function at its top level, without touching a device", {
  local_worker_libraries()
  source <- withr::local_tempdir()
  library <- withr::local_tempdir()
  dir.create(file.path(source, "R"))
  writeLines(c("Package: squares", "Version: 1.0"), file.path(source, "DESCRIPTION"))
  writeLines("export(total)", file.path(source, "NAMESPACE"))
  writeLines(con = file.path(source, "R", "total.R"), c(
    'trace("gpuDevices", quote(stop("listed")), where = asNamespace("gpucompile"), print = FALSE)',
    "square <- function(x) x^2",
    'total <- gpucompile::gpuCompile(function(x) sum(square(x)), offload = "always")'
  ))
  arguments <- c("CMD", "INSTALL", "--no-test-load", "-l", shQuote(c(library, source)))
  log <- system2(file.path(R.home("bin"), "R"), arguments, stdout = TRUE, stderr = TRUE)
  expect_match(log, "DONE", all = FALSE)
  ran <- in_new_process(run = run_and_report, library = library, package = "squares", {
    run(loadNamespace(package, library)$total)
  })
  expect_identical(ran$value, 25)
  expect_gt(sum(ran$launches), 0)
})
