# What a region costs is in proportion to what it does, whatever the size of its inputs.

expect_same_for_each <- function(f, g, values, ...) {
  for (value in values) expect_identical(g(value, ...), f(value, ...))
}

test_that("a new string compiles nothing", {
  withr::local_options(gpucompile.interpret = TRUE)
  keys <- c(letters, "\u00e9", iconv("\u00e9", "UTF-8", "latin1"))
  x <- stats::setNames(as.double(seq_along(keys)), keys)
  uses <- list(
    function(key, x, id) sum(x[id == key]),
    function(key, x, id) x * x[[key]],
    function(key, x, id) list(label = key, total = sum(x)),
    function(key, x, id) stats::setNames(sum(x), key),
    function(key, x, id) ifelse(x > 3, key, "low"),
    function(key, x, id) sum(x[id %in% c(key, "b")]),
    function(key, x, id) if (key == "all") sum(x) else sum(x[id == key]),
    function(key, x, id) switch(key, all = sum(x), none = 0, sum(x[id != key]))
  )
  for (f in uses) {
    g <- gpuCompile(f, offload = "always")
    g("a", x, keys)
    expect_equal(compilations_during(expect_same_for_each(f, g, keys, x, keys)), 0)
    expect_on_device(g)
  }
})

test_that("a string that chooses code is not taken for another", {
  withr::local_options(gpucompile.interpret = TRUE)
  choices <- list(
    function(key, x) if (key == "max") max(x) else sum(x),
    function(key, x) if ("max" != key) x * 2 else x > 2,
    function(key, x) switch(key, max = max(x), min = min(x), sum(x)),
    function(key, x) sapply(x, key),
    function(key, x) list(sum = x, max = -x, min = 2L)[[key]] * x,
    function(key, x) `[[<-`(list(max = 1), key, x * 2),
    function(key, x, other = "min") if (identical(key, other)) x * 2 else -x,
    function(key, x) c(if (x[[1]] > 0) "sum" else key, if (sum(x) > 0) key else "sum"),
    function(key, x) (function(way = c("sum", "max", "min")) match.arg(way))(key) == "max" & x > 1
  )
  for (f in choices) {
    g <- gpuCompile(f, offload = "always")
    suppressMessages(expect_same_for_each(f, g, c("sum", "max", "min", "sum", "max"), c(1, 2, 3)))
  }
})
