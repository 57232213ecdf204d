smoothing_source <- "
bump <- function(v) {
  w <- exp(-v^2) # a Gaussian
  sum(w)
}
smooth <- function(x, m) {
  out <- numeric(length(x))
  for (i in seq_along(x)) {
    out[i] <- bump(x - x[i])
  }

  for (i in 2:length(x)) out[i] <- 0.9 * out[i - 1] + out[i]
  for (k in 1:2) date()
  list(out, m + 1L)
}"

explain_smoothing <- function(keep_source) {
  skip_without_device()
  functions <- new.env(parent = globalenv())
  eval(parse(text = smoothing_source, keep.source = keep_source), functions)
  g <- gpuCompile(functions$smooth, offload = "always")
  suppressMessages(g(sin(1:9), matrix(1:4, 2)))
  structure(gpuExplain(g), profile = NULL) # whose lines depend on the clock
}

without_counts <- function(lines) sub("[0-9]+ launch.*", "<launches, time>", lines)

test_that("an explanation prints the source, with places, causes, advice and types", {
  report <- explain_smoothing(keep_source = TRUE)
  expect_snapshot(report, transform = without_counts)
  expect_snapshot(report[report$where == "R", ], transform = without_counts)
  expect_output(print(report[report$where == "host", ]), "No rows")
  expect_snapshot(explain_smoothing(keep_source = FALSE), transform = without_counts)
})

test_that("a variable does not take the type of a global with its name", {
  skip_without_device()
  k <- 2L
  shifted <- function(v) v + k
  g <- gpuCompile(offload = "always", function(x) {
    k <- x[1] / 2
    shifted(x) * k
  })
  g(c(1, 2))
  expect_identical(attr(gpuExplain(g), "source")$listings[[1]]$types[["k"]], "double scalar")
})

test_that("a dependence is told by the loop's own subscripts", {
  loop <- quote(for (t in 2:n) u[t, ] <- u[t, ] + u[from[t], ] * v[t - 1])
  expect_identical(
    reworded("`u` may be read where another iteration writes it", loop),
    "iteration t reads u[from[t], ], which another may write"
  )
  of_copy <- "`v` is read where the iteration before wrote it" # as after `v <- u`
  expect_match(reworded(of_copy, loop), "reads u[from[t], ], which the one before", fixed = TRUE)
  expect_identical(reworded(of_copy, quote(for (t in 2:n) advance(t))), of_copy)
})

test_that("times are printed in a unit that suits them", {
  expect_identical(format_seconds(c(2e-5, 0.9999, 1210)), c("0.02 ms", "1 s", "1210 s"))
})

test_that("a statement is not said to run in R for an apply call that has its own guard", {
  skip_without_device()
  f <- function(m) as.data.frame(t(apply(m, 2, function(column) range(column * 2))))
  m <- matrix(sin(1:200), 10)
  g <- gpuCompile(f, strict = TRUE, offload = "always")
  expect_identical(expect_silent(g(m)), f(m))
  expect_false("R" %in% gpuExplain(g)$where)
})

test_that("a nest has its rows whichever version of it the host runs", {
  withr::local_options(gpucompile.interpret = TRUE)
  f <- function(x, n) {
    s <- 0
    for (i in seq_len(n)) s <- s + sum((x + i) * i) * 0.9 + x[[2]]
    s
  }
  for (sizes in list(c(4, 2), c(4, 200), c(200, 2))) {
    g <- gpuCompile(f, offload = "always")
    x <- as.double(seq_len(sizes[[1]]))
    expect_equal(g(x, sizes[[2]]), f(x, sizes[[2]]))
    expect_identical(gpuExplain(g)$where, c("host", "host"))
  }
})

test_that("an explanation opens with where the time went, and only counts what is small", {
  f <- function(x) {
    for (i in 1:2) Sys.sleep(0.02)
    Sys.sleep(0.2)
    for (i in 1:1e6) x <- x + 1
    x
  }
  g <- gpuCompile(f)
  suppressMessages(g(0))
  profile <- attr(gpuExplain(g), "profile")
  expect_gte(profile$seconds[profile$code == "Sys.sleep(0.2)"], 0.19)
  expect_false(is.unsorted(-profile$seconds))
  expect_output(print(gpuExplain(g)), "^Where the time went.*% +R +(line [0-9]+: )?Sys.sleep")
  two_loops <- gpuCompile(offload = "always", function(x, times) {
    for (i in 2:length(x)) x[i] <- x[i - 1] / 2 + x[i]
    for (k in seq_len(times)) x <- cos(x) + mean(x)
    x
  })
  two_loops(numeric(1e5), 300L)
  expect_match(attr(gpuExplain(two_loops), "profile")$code, "times", all = FALSE)
  small <- function(x) x
  loops <- lapply(1:9, function(n) bquote(for (i in 1:.(n)) x <- x + i))
  body(small) <- as.call(c(quote(`{`), loops))
  small <- gpuCompile(small)
  small(0)
  expect_output(print(gpuExplain(small)), "statements with too little work are not marked")
})
