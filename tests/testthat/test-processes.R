sum_of_squares <- local(envir = new.env(parent = globalenv()), {
  scale <- 2
  function(x) {
    total <- 0
    for (v in x) total <- total + scale * v^2
    total
  }
})

test_that("a function that has run is saved without its kernels, and rebuilds them", {
  g <- expect_same_as_r(sum_of_squares, list(c(1, 2)))
  loaded <- in_new_process(g = g, {
    list(before = gpucompile::gpuSource(g), value = g(c(3, 4)), report = gpucompile::gpuExplain(g))
  })
  expect_length(loaded$before, 0)
  expect_identical(loaded$value, 50)
  expect_identical(loaded$report$where, "parallel")
  expect_identical(loaded$report$launches, 1)
})

# The file holds gpuCompile(sum_of_squares, offload = "always"), after a call. It stands for what
# users have saved, so it must never be made again.
saved_in_format_1 <- function() readRDS(test_path("fixtures", "format-1.rds"))

test_that("a function saved in format 1 still runs on the device", {
  skip_without_device()
  g <- saved_in_format_1()
  expect_identical(g(c(3, 4)), 50)
  expect_on_device(g)
})

# Made likewise, with a function from gpuKernel() beside it, and never to be made again either.
test_that("functions saved in format 2 still run on the device", {
  skip_without_device()
  saved <- readRDS(test_path("fixtures", "format-2.rds"))
  expect_identical(saved$compiled(c(3, 4)), 50)
  expect_on_device(saved$compiled)
  expect_identical(saved$kernel(c(3, 4)), c(6, 8))
})

test_that("a function saved in a later format asks for an update", {
  g <- saved_in_format_1()
  assign("format", 1000L, state_of(g))
  expect_error(g(c(3, 4)), "saved by a newer gpucompile", class = "gpucompile_error")
})

test_that("without a driver a function runs on the host with one note, unless it is strict", {
  skip_if(Sys.info()[["sysname"]] == "Darwin", "Apple's framework has no list of drivers")
  no_drivers <- c(OCL_ICD_VENDORS = withr::local_tempdir(), OCL_ICD_FILENAMES = NA)
  ran <- in_new_process(f = sum_of_squares, variables = no_drivers, {
    g <- gpucompile::gpuCompile(f, offload = "always")
    strict <- gpucompile::gpuCompile(f, offload = "always", strict = TRUE)
    list(
      calls = lapply(list(c(3, 4), 1:2), function(x) testthat::evaluate_promise(g(x))),
      report = gpucompile::gpuExplain(g),
      error = tryCatch(strict(c(3, 4)), error = identity)
    )
  })
  expect_identical(lapply(ran$calls, `[[`, "result"), list(50, 10))
  expect_match(ran$calls[[1]]$messages, install_advice(), fixed = TRUE)
  expect_length(ran$calls[[2]]$messages, 0)
  expect_identical(ran$report$where, "host")
  expect_s3_class(ran$error, "gpucompile_unsupported")
})
