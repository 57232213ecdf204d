# What a loop hands from one iteration to the next: counters, bests, temporaries and short vectors.

x <- sin((1:700)^2)
tied <- round(x * 3)

test_that("a counter makes no loop serial, whichever way it counts", {
  fill <- function(x, k, by) {
    y <- numeric(2 * length(x))
    for (v in x) {
      k <- k + by
      y[k] <- v
    }
    list(y, k)
  }
  in_both_shapes(expect_parallel(expect_same_as_r(function(x) {
    k <- length(x) + 1L
    y <- x
    for (v in x) {
      k <- k - 1L
      y[k] <- v
    }
    list(y, k)
  }, list(x), list(numeric()))))
  expect_same_as_r(fill, list(x, 0, 2), list(x, 5, 0), list(x, 0.5, 0.5), list(x, 3, -1),
    list(x, 1000L, 1L), list(x, NA_integer_, 1L),
    on_device = FALSE
  )
})

test_that("a counter overflows where R's does, and a double one does not", {
  count <- function(k, by, n) {
    for (i in seq_len(n)) k <- k + by
    k
  }
  most <- .Machine$integer.max
  expect_same_as_r(count, list(most - 5L, 1L, 5L), list(most - 5L, 1L, 6L), list(-most, -1L, 1L),
    list(most - 5, 1, 9L), list(-0, 0, 0L),
    on_device = FALSE, tolerance = 0
  )
})

test_that("a while loop that counts is parallel", {
  f <- function(x, i, last) {
    while (i <= last) {
      x[i] <- x[i]^2
      i <- i + 2
    }
    list(x, i)
  }
  in_both_shapes(expect_parallel(expect_same_as_r(f, list(x, 1, 700), list(x, 2, 699))))
  expect_same_as_r(f, list(x, 9, 3), list(x, 1.5, 20), list(x, 1, 20.5), list(x, 690, 710),
    list(x, 1, NA_real_),
    on_device = FALSE
  )
})

test_that("a while loop may count in some iterations only", {
  f <- function(x, n) {
    kept <- numeric(n)
    i <- k <- 1
    while (k <= n) {
      if (x[i] > 0) {
        kept[k] <- x[i]
        k <- k + 1
      }
      i <- i + 1
    }
    list(kept, i, k)
  }
  expect_same_as_r(f, list(x, 100), list(x, 0), list(x, 2.5))
})

test_that("a running best is parallel, and keeps the one of a tie that R keeps", {
  for (test in expression(x[i] > best, x[i] >= best, best > x[i], x[i] <= best)) {
    f <- eval(bquote(function(x, best) {
      at <- 0L
      for (i in seq_along(x)) {
        if (.(test)) {
          best <- x[i]
          at <- i
        }
      }
      list(best, 1 / best, at)
    }))
    calls <- list(list(tied, 0), list(tied, 9), list(tied, -9), list(c(0, -0, 0, -0), 0))
    in_both_shapes(expect_parallel(do.call(expect_same_as_r, c(f, calls, tolerance = 0))))
    expect_same_as_r(f, list(c(tied, NA), 0), list(tied, NaN), on_device = FALSE)
  }
})

test_that("a best that something else looks at stays serial", {
  g <- expect_same_as_r(function(x) {
    best <- -Inf
    records <- 0
    for (v in x) {
      if (v > best) {
        best <- v
        records <- records + 1
      }
    }
    c(best, records)
  }, list(x))
  expect_identical(gpuExplain(g)$where[[1]], "serial")
})

test_that("what an inner loop sets is left from before only if that loop is empty", {
  f <- function(x, steps) {
    v <- 7
    for (i in seq_along(x)) {
      for (t in seq_len(steps)) v <- x[i] / t
      x[i] <- v
    }
    x
  }
  expect_parallel(expect_same_as_r(f, list(x, 3L)))
  expect_same_as_r(f, list(x, 3L), list(x, 0L), list(x, 2L))
})

test_that("a short vector in variables may start with another length", {
  f <- function(y, x) {
    for (v in x) y <- if (v > 0) c(y[2], y[1] / 2 + v) else c(v, y[1])
    y
  }
  expect_same_as_r(f, list(c(1, 2), x), list(c(1, 2, 3), x), list(1, x), list(1:3 / 2, numeric()))
})

test_that("induction replaces a carry that takes equal steps, and no other", {
  counting <- function(step) {
    body <- c("%12 = carry.ordered 0, %13", paste("%13 = add %12,", step))
    run_stages(after_inputs(over_x(body), "%14 = exit %10, %12", used("%14")), "induction")
  }
  expect_identical(count_of("carry.ordered", counting("%6")), 0L)
  expect_identical(count_of("carry.ordered", counting("%11")), 1L)
})

# The loop %20 is within the loop over x, and adds %4 to `first` so many times.
inner_sum <- function(count, first = "0.0", add = "%22") {
  c(sprintf("%%20 = loop %s, true {", count), "%21 = index %20",
    sprintf("%%22 = carry.ordered %s, %%23", first), sprintf("%%23 = add %s, %%4", add), "}",
    "%24 = exit %20, %22")
}

test_that("unroll writes out a short loop that another repeats", {
  loops_after <- function(...) count_of("loop", run_stages(after_inputs(...), "unroll"))
  expect_identical(loops_after(over_x(inner_sum(3))), 1L)
  expect_identical(loops_after(over_x(inner_sum(300))), 2L)
  expect_identical(loops_after(inner_sum(3)), 1L)
})

test_that("temporaries cuts a variable's link with the iteration before, unless that is read", {
  carries_after <- function(add) {
    nest <- over_x("%12 = carry.ordered 0.0, %24", inner_sum("%6", "%12", add),
                   "%25 = lt %24, 1.0", "%26 = check.replay %25, true")
    count_of("carry.ordered", run_stages(after_inputs(nest), "induction", "dead-code"))
  }
  expect_identical(carries_after("%4"), 1L)
  expect_identical(carries_after("%22"), 2L)
})

test_that("scalar-replacement gives each element of a short vector a carry", {
  ir <- run_stages(after_inputs(
    "%7 = allocate 2 : reals",
    over_x("%12 = carry.ordered %7, %14", "%13 = load %12, 1 after true",
           "%14 = store %12, 0, %13 after true"),
    "%15 = exit %10, %12", "%16 = load %15, 0 after true", used("%16")
  ), "scalar-replacement")
  expect_identical(sub(".* : ", "", grep("carry", ir, value = TRUE)), c("real", "real"))
})

test_that("a loop that holds nothing but a carry is no sum", {
  loop <- over_x("%12 = carry.ordered 0.0, %4")
  ir <- after_inputs(loop, "%13 = exit %10, %12", used("%13"))
  expect_identical(run_stages(ir, "sums", lanes = 8), run_stages(ir))
})

test_that("a vector that grows by one in each iteration is filled in parallel", {
  by_subscript <- function(x, y, from) {
    for (i in seq_along(x)) y[i + from] <- x[i] + length(y)
    y
  }
  by_joining <- function(x, y) {
    for (v in x) y <- c(y, v, length(y))
    y
  }
  in_both_shapes({
    expect_parallel(expect_same_as_r(by_subscript, list(x, NULL, 0L), list(x, x[1:9], 4L)))
    expect_parallel(expect_same_as_r(by_joining, list(x, x[1:9]), list(numeric(), x)))
  })
  expect_same_as_r(by_subscript, list(x, 1:2, 0L), list(x, 1:2, 5L), list(numeric(), 1:2, 5L))
})
