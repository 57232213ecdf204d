test_that("a long run shows a bar to someone who is watching, and removes it", {
  skip_without_device()
  g <- gpuCompile(offload = "always", function(x, times) {
    for (i in seq_along(x)) for (k in seq_len(times)) x[i] <- cos(x[i])
    x
  })
  g(1:2 / 2, 1L)
  withr::local_options(rlang_interactive = TRUE, cli.dynamic = FALSE)
  shown <- character()
  withr::defer(setTimeLimit())
  expect_error(withCallingHandlers(
    {
      setTimeLimit(elapsed = 60)
      g(numeric(1e6), 100000000L)
    },
    cliMessage = function(message) {
      shown <<- c(shown, conditionMessage(message))
      if (length(shown) == 1) setTimeLimit(elapsed = 0.01)
      invokeRestart("muffleMessage")
    }
  ), "time limit")
  expect_match(shown[1], "Running kernels, [0-9]+ s .* [0-9]+%")
  expect_identical(cli::cli_progress_num(), 0L)
})
