# The tests' helpers, for the scripts in this folder, with stand-ins for the little that they need
# of testthat.
helpers <- list2env(parent = asNamespace("gpucompile"), list(
  test_path = function(...) file.path("tests", "testthat", ...),
  expect = function(ok, message) if (!ok) stop(paste(message, collapse = "\n"), call. = FALSE),
  expect_identical = function(got, want) stopifnot(identical(got, want))
))
for (file in Sys.glob(helpers$test_path("helper-*.R"))) sys.source(file, helpers)

# R's bytecode compiler can take longer than all that is being checked. After this, R interprets
# plain functions and guarded bodies alike. The reader still gets bytecode.
interpret_guarded_code <- function() {
  compiler::enableJIT(0)
  with_guards <- get("with_guards", helpers)
  environment(with_guards) <- list2env(list(compile_closure = identity), parent = helpers)
  utils::assignInNamespace("with_guards", with_guards, "gpucompile")
}
