expect_bad_argument <- function(code, message) {
  expect_error(code, message, fixed = TRUE, class = "gpucompile_bad_argument")
}

# Parsed from text, because the tests may be run without source references.
discounted <- eval(parse(keep.source = TRUE, text = "function(price, rate = 0.5) {
  present <- numeric(length(price))
  for (year in seq_along(price)) {
    value <- price[year]
    while (value > 1) value <- value * rate
    present[year] <- value
  }
  present
}"))

test_that("a compiled function has the formals and environment of the original", {
  g <- gpuCompile(discounted)
  expect_s3_class(g, c("gpuFunction", "function"), exact = TRUE)
  expect_identical(formals(g), formals(discounted))
  expect_identical(environment(g), environment(discounted))
  expect_identical(gpuCompile(g)(c(3, 8)), discounted(c(3, 8)))
})

test_that("what is not a closure is an error that says what it is", {
  expect_bad_argument(gpuCompile(), "`f` is missing")
  expect_bad_argument(gpuCompile("sum"), '`f` must be a function, not "sum".')
  expect_bad_argument(gpuCompile(list(1)), "not an object of class <list>")
  error <- expect_bad_argument(gpuCompile(sum), "not a primitive")
  expect_identical(conditionCall(error), quote(gpuCompile(sum)))
  expect_bad_argument(gpuExplain(discounted), "`g` must be a function made by `gpuCompile()`")
  expect_bad_argument(gpuSource(1), "`g` must be a function made by `gpuCompile()`, not 1.")
})

test_that("a bad choice is an error that names it and the valid ones", {
  compile <- function(...) gpuCompile(discounted, ...)
  expect_bad_argument(compile(precision = "half"), 'must be "double" or "single", not "half"')
  expect_bad_argument(compile(rng = 1), '`rng` must be "R" or "parallel", not 1')
  expect_bad_argument(compile(offload = NA), '`offload` must be "auto" or "always", not NA')
  expect_bad_argument(compile(offload = "a"), 'not "a"')
  expect_bad_argument(compile(strict = "yes"), '`strict` must be TRUE or FALSE, not "yes"')
  expect_bad_argument(gpuSource(compile(), "ptx"), '"ir", "bytecode" or "spirv", not "ptx"')
  expect_error(compile(device = "no such card"), "no such card", class = "gpucompile_bad_device")
  expect_s3_class(compile(offload = "al"), "gpuFunction")
})

test_that("a bad option is an error that names it", {
  withr::with_options(list(gpucompile.shape = "wide"), {
    expect_bad_argument(gpuCompile(discounted), '`gpucompile.shape` must be "auto" or "gpu"')
  })
  withr::local_options(gpucompile.device = TRUE)
  expect_error(gpuCompile(discounted), "`gpucompile.device`", class = "gpucompile_bad_device")
})

test_that("a compiled function prints as the original", {
  g <- gpuCompile(discounted)
  printed <- capture.output(expect_invisible(print(g)))
  expect_identical(printed[1:2], c("<gpuFunction>", "function(price, rate = 0.5) {"))
})

test_that("there is nothing to explain or show before the first call", {
  g <- gpuCompile(discounted)
  expect_identical(nrow(gpuExplain(g)), 0L)
  expect_output(print(gpuExplain(g)), "No loop or vector arithmetic has run yet")
  expect_output(print(gpuSource(g)), "Nothing has been compiled")
})

test_that("gpuExplain() has a row for each loop, with its line", {
  report <- gpuExplain(expect_same_as_r(discounted, list(c(3, 8)), list(c(1, 2, 3))))
  expect_s3_class(report, c("gpuExplanation", "data.frame"), exact = TRUE)
  expect_named(report, c(
    "line", "code", "where", "reason", "launches", "replays", "seconds", "device", "choice"
  ))
  loops <- report[report$line %in% c(3, 5), ]
  expect_identical(loops$code, c("for (year in seq_along(price)) ...", "while (value > 1) ..."))
  expect_identical(loops$launches, c(2, 0))
  expect_output(expect_invisible(print(report)), "3 parallel .*\\(year.*2 launches.*5 serial")
  expect_output(print(report[c("line", "where")]), "line +where")
})

test_that("gpuSource() gives indented kernels with the user's names", {
  g <- expect_same_as_r(discounted, list(c(3, 8)))
  source <- gpuSource(g)
  expect_s3_class(source, "gpuSource")
  for (name in c("__kernel", "price", "present", "value", "rate")) expect_match(source, name)
  lines <- capture.output(expect_invisible(print(source)))
  opening <- grep("^ +(for|if|while|do)\\b.*[{]$", lines)
  indent <- regexpr("[^ ]", lines)
  expect_gt(length(opening), 1)
  expect_identical(unique(indent[opening + 1] - indent[opening]), 2L)
})

test_that("gpuSource() also gives IR that parses, and bytecode", {
  g <- expect_same_as_r(discounted, list(c(3, 8)))
  expect_match(run_stages(gpuSource(g, "ir")), "= loop .*grid", all = FALSE)
  expect_match(gpuSource(g, "bytecode"), "# for \\(year.*STARTFOR.*GETVAR rate")
})

test_that("kernels have vector types on a CPU, and none in a GPU's shape", {
  skip_if_not(any(gpuDevices()$type == "cpu" & gpuDevices()$doubles), "no CPU device")
  withr::local_options(gpucompile.device = "cpu")
  vector_type <- "(double|long|int)(2|4|8|16)\\b"
  expect_match(gpuSource(expect_same_as_r(discounted, list(c(3, 8)))), vector_type)
  withr::local_options(gpucompile.shape = "gpu")
  expect_no_match(gpuSource(expect_same_as_r(discounted, list(c(3, 8)))), vector_type)
})
