# The tests' helpers, for the scripts in this folder, with stand-ins for the little that they need
# of testthat. They are the value of this file.
helpers <- list2env(parent = asNamespace("gpucompile"), list(
  test_path = function(...) file.path("tests", "testthat", ...),
  expect = function(ok, message) if (!ok) stop(paste(message, collapse = "\n"), call. = FALSE),
  expect_identical = function(got, want) stopifnot(identical(got, want))
))
for (file in Sys.glob(helpers$test_path("helper-*.R"))) sys.source(file, helpers)
helpers
