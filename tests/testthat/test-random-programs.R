# A quick, fixed set. tools/fuzz runs any range of seeds, and shrinks what fails.

test_that("random programs behave as in R, and mostly run on the device", {
  skip_without_device()
  seeds <- 1:16
  results <- Map(function(seed, shape) {
    result <- check_case(random_case(seed), shape)
    expect(!has_failed(result), c(sprintf("Run `tools/fuzz %d %d`.", seed, seed), result$wrong))
    result
  }, seeds, c("auto", "gpu"))
  expect_gte(mean(vapply(results, is_on_device, NA)), 0.8)
})

test_that("a seed always gives the same case, and leaves R's stream alone", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(random_case(7), random_case(7))
  expect_false(identical(random_case(7), random_case(8)))
  expect_identical(.Random.seed, before)
})

test_that("shrinking keeps only what a failure needs", {
  case <- random_case(1)
  case$body <- quote({
    i <- 0
    while (i < 3) {
      i <- i + 1
      x <- y + abs(rev(x)) * 2
    }
    list(x, y)
  })
  small <- shrink_case(case, function(case) "rev" %in% all.names(case$body))
  expect_identical(small$body, quote(rev(x)))
  expect_length(small$inputs, 1)
})

test_that("a child that dies or hangs does not take the campaign with it", {
  skip_on_cran()
  skip_on_os("windows")
  expect_identical(in_child(1 + 1, seconds = 30), 2)
  expect_null(in_child(tools::pskill(Sys.getpid(), tools::SIGKILL), seconds = 30))
  expect_null(in_child(Sys.sleep(60), seconds = 0.1))
})
