x <- c(a = 0.5, b = -1, c = 2, d = 3)

test_that("lapply() and Map() fill lists in parallel", {
  in_both_shapes(expect_parallel(expect_same_as_r(
    function(x) {
      list(
        lapply(x, function(v) v * 1:3), Map(function(v, k) matrix(v * k, 2, 2), x, 1:2),
        lapply(x, function(v) list(z = v * 1i, range = c(low = v - 1, high = v + 1), unit = "m")),
        mapply(function(v, k) v + k, x, MoreArgs = list(k = 2L), SIMPLIFY = FALSE)
      )
    },
    list(x)
  )))
})

test_that("a list is filled by a loop, in parallel if it has its length", {
  expect_parallel(expect_same_as_r(
    function(n, at) {
      out <- vector("list", n)
      for (i in seq_len(at)) out[[i]] <- i * c(1, 2)
      out
    },
    list(20, 20), list(20, 18)
  ))
  expect_same_as_r(
    function(n) {
      out <- list()
      for (i in seq_len(n)) out[[2 * i]] <- if (i > 2) seq_len(i) else i / 2
      for (i in seq_len(n)) out <- c(out, list(out[[2 * i]] * 2L))
      list(out, unlist(out), is.null(out[[1]]))
    },
    list(4)
  )
})

test_that("lists are joined into vectors, matrices and arrays", {
  expect_same_as_r(
    function(x) {
      pairs <- lapply(x, function(v) c(p = v, q = v^2))
      list(
        unlist(lapply(x, sqrt)), unlist(unname(pairs)), do.call(rbind, pairs),
        do.call(cbind, pairs), simplify2array(pairs), Reduce(`+`, pairs, accumulate = TRUE),
        do.call(pmax, pairs), Filter(function(p) p[[1]] > 1, pairs),
        do.call(atan2, list(x = 1, y = x))
      )
    },
    list(abs(x))
  )
})

test_that("the elements of a list that is passed in may differ", {
  square <- matrix(1:4, 2, dimnames = list(c("u", "v"), NULL))
  mixed <- list(a = 1L, b = c(p = 2.5, q = 1), square, TRUE, NULL)
  expect_parallel(expect_same_as_r(
    function(l) sapply(l, function(v) sum(v) / 2), list(mixed), list(rep(unname(mixed), 5))
  ))
  expect_same_as_r(
    function(l) {
      for (i in 2:length(l)) l[[i]] <- l[[i - 1]] * 2L
      l
    },
    list(rev(mixed[1:3]))
  )
})

test_that("what changes the length or kind of a list unseen is left to R", {
  for (f in c(
    function(x) Reduce(function(l, v) `[[<-`(l, 1, if (v > 0) v), x, list(1, 2)),
    function(x) unlist(lapply(x, function(v) c(v, v))),
    function(x) lapply(x, function(v) if (v > 0) v * 2 else "none")
  )) {
    expect_same_as_r(f, list(x), on_device = FALSE)
  }
})

test_that("a record keeps the fields that are not compiled, and may start as NULL", {
  expect_same_as_r(
    function(state, x) {
      best <- NULL
      for (v in x) {
        state$at[["x"]] <- state$at[["x"]] + v
        if (is.null(best) || v < best$value) best <- list(value = v, at = state$at)
      }
      list(state, best, is.null(state$other))
    },
    list(list(at = c(x = 0, y = 1), label = "one", since = Sys.Date(), step = sum), x)
  )
})

test_that("the fields of a list with a class are read, unless a method is in the way", {
  f <- function(fit, x) sapply(x, function(v) v * fit$slope + fit[["level"]])
  fit <- structure(list(slope = 2, level = 1, call = quote(f(x))), class = "fit")
  g <- expect_same_as_r(f, list(fit, x))
  `$.fit` <- function(x, name) 100
  expect_identical(suppressMessages(g(fit, x)), f(fit, x))
})

test_that("elements are picked by functions, found and removed", {
  expect_same_as_r(
    function(x) {
      records <- lapply(x, function(v) list(v = v, twice = c(v, v)))
      last <- list()
      for (record in records) {
        last[[length(last) + 1]] <- record$twice
        if (length(last) > 2) last[[1]] <- NULL
      }
      list(sapply(records, `[[`, "v"), sapply(last, "[", 2), Find(function(r) r$v > 1, records))
    },
    list(x)
  )
})

test_that("names of a list that are NA or blank stay so", {
  expect_same_as_r(
    function(l) {
      l[[1]] <- l[[1]] * 2
      l
    },
    list(setNames(list(x, x), c("a", NA))), list(setNames(list(x, x), c("", ""))),
    on_device = FALSE
  )
})
