# Corners of R's semantics in which a compiler is tempted to give another answer.

x <- c(1, -2, 3.5, 4, 0)

test_that("a default sees its variables as they are when R would evaluate it", {
  helpers <- list(
    function(x, a, b, m = x * 2) {
      if (b) m <- 1
      x <- x + 1
      m
    },
    function(x, a, b, m = x * 2) {
      for (i in 1:3) m <- (x <- x + 1) + m
      m
    },
    function(x, a, b, m = x * 2) {
      for (i in seq_len(as.integer(b))) a <- a + m
      x <- x + 1
      m + a
    },
    function(x, a, b, m = x * 2) {
      first <- if (a) m else 0
      x <- x + 1
      first + (if (b) m else m + 1)
    }
  )
  for (helper in helpers) {
    expect_same_as_r(function(x, a, b) helper(x, a, b) + x, list(x, TRUE, FALSE), on_device = FALSE)
  }
})

test_that("an argument is not evaluated past a check that stops first", {
  skip_without_device()
  g <- gpuCompile(offload = "always", function(x, w) {
    if (length(x) < 2) stop("too short")
    if (x[1] < 0) {
      return(paste("negative"))
    }
    sum(x * w)
  })
  expect_error(g(1, stop("evaluated")), "too short")
  expect_identical(g(-x, stop("evaluated")), "negative")
  expect_identical(g(x, rev(x)), sum(x * rev(x)))
})

test_that("an argument is not evaluated past stopifnot()", {
  skip_without_device()
  g <- gpuCompile(offload = "always", function(x, w) {
    stopifnot(all(x < 1))
    sum(x * w)
  })
  expect_error(g(x, stop("evaluated")), "is not TRUE")
})

test_that("a default sees what the function has assigned, however the last call was made", {
  rescale <- function(x, by = sum(x)) {
    x <- x * 2
    x / by
  }
  expect_same_as_r(rescale, list(x, 3), list(x))
  total <- 1
  expect_same_as_r(function(x, by = total) {
    total <- sum(x)
    x / by
  }, list(x))
  expect_same_as_r(function(x, by = size * 2, size = sum(x)) {
    for (i in 1:3) x[i] <- (x[i] <- i) * by
    x
  }, list(x, size = 3), list(x), on_device = FALSE)
})

test_that("an argument sees what `<<-` has assigned before it is used", {
  skip_without_device()
  count <- 1
  twice <- function() 2 * count
  functions <- list(function(x, by = count) {
    count <<- count + 1
    x * by
  }, function(x, by = count) {
    for (i in seq_along(x)) x[i] <- (count <<- count + 1) * by
    x
  })
  observe <- function(f) {
    count <<- 1
    list(f(x, count), f(x, count + 1), f(x, twice()), f(x), count)
  }
  for (f in functions) expect_identical(observe(gpuCompile(f, offload = "always")), observe(f))
})

test_that("a closure made in the frame sees a variable that is added later", {
  total <- 1
  expect_same_as_r(function(x) {
    share <- eval(quote((function() function(v) v / total)()))
    total <- sum(x)
    share(x)
  }, list(x), on_device = FALSE)
})

test_that("an argument may be passed on while it is missing", {
  skip_without_device()
  weigh <- function(x, w) if (missing(w)) x * 2 else x * w
  g <- gpuCompile(function(x, w) weigh(x, w), offload = "always")
  pass_on <- function(x, w) g(x, w)
  expect_identical(list(pass_on(x), pass_on(x, x), pass_on(x)), list(x * 2, x * x, x * 2))
})

test_that("a vector that is logical or integer does arithmetic as either", {
  expect_same_as_r(function(x) {
    u <- logical(length(x))
    for (i in seq_along(x)) if (x[i] > 1) u[i] <- i
    list(u, u + 1L)
  }, list(x), list(-abs(x)))
})

test_that("an accumulator does not overflow because it was reordered", {
  sum_up <- function(x) {
    s <- 0
    for (v in x) s <- s + v
    s
  }
  multiply <- function(x) {
    p <- 1
    for (v in x) p <- p * v
    p
  }
  expect_same_as_r(sum_up, list(rep(c(1e308, -1e308), 1e4)), on_device = FALSE)
  expect_same_as_r(sum_up, list(c(1, -Inf)), list(c(1, NaN)))
  expect_same_as_r(multiply, list(rep(c(1e200, 1e-200), 1e4)), list(c(0, rep(1e200, 1e4))))
})

test_that("vector arithmetic warns as R does, with no replay", {
  f <- function(x, k) list(sqrt(x) + log(x), k * k + 1L)
  g <- expect_same_as_r(f, list(x, c(1L, 60000L, NA)), list(abs(x), 1:3))
  expect_identical(tryCatch(g(x, 1:2), warning = conditionCall), quote(sqrt(x)))
})

test_that("a handler of such a warning sees the statements before it", {
  expect_same_as_r(function(x) {
    tryCatch(warning = function(w) before, {
      before <- x + 1
      after <- asin(x)
    })
  }, list(x), on_device = FALSE)
})

test_that("empty results have R's names and dimnames", {
  m <- matrix(1:6, 2, dimnames = list(c("r", "s"), NULL))
  expect_same_as_r(function(m) list(m[0, ] * 2, m[0, 0], m[m[, 1] > 9, 1], m[1, 0]), list(m))
  expect_same_as_r(
    function(x, y) list(x + y, x > y), list(numeric(), c(a = 1)[0]), on_device = FALSE
  )
})

test_that("names serve as subscripts, and follow a state through a loop", {
  step <- function(y, p) c(ds = -p[["rate"]] * y["s"] * y["i"], di = y["s"] - y["i"])
  expect_same_as_r(function(y, p) {
    for (t in 1:20) y <- y + 0.01 * step(y, p)
    y
  }, list(c(s = 9, i = 1), c(other = 0, rate = 0.3)))
})

test_that("assigning into NULL with [[ makes a list", {
  expect_same_as_r(function(x) {
    y <- NULL
    for (i in seq_along(x)) y[[i]] <- x[i] * 2
    y
  }, list(x), on_device = FALSE)
})

test_that("a loop that only return() leaves gives no NULL", {
  past_five <- function(v) {
    repeat {
      v <- v + 1
      if (v > 5) {
        return(v)
      }
    }
  }
  expect_same_as_r(function(x) sapply(x, past_five), list(x))
})

test_that("flattened subscripts are parallel only while their rows do not overlap", {
  g <- expect_same_as_r(function(n, m, stride) {
    out <- numeric(n * m)
    for (i in 1:n) for (j in 1:m) out[(i - 1) * stride + j] <- out[(i - 1) * stride + j] / 2 + i
    out
  }, list(3000, 7, 7), list(3000, 7, 3))
  expect_length(gpuSource(g), 2)
})

test_that("a recurrence that is split from its work keeps every value", {
  in_both_shapes(expect_same_as_r(function(x) {
    h <- 1
    total <- 0
    for (i in seq_along(x)) {
      total <- total + log(h)
      h <- 0.5 * h + 1 / i
      x[i] <- sin(h) * x[i]
    }
    list(x, total, h, i)
  }, list(seq_len(1300) / 7), list(x)))
})

test_that("a loop's vector temporary is left behind without making the loop serial", {
  g <- expect_same_as_r(function(x, at) {
    for (i in seq_along(at)) {
      gaps <- x - i
      at[i] <- sum(gaps^2)
    }
    mget(c("gaps", "at"), environment())
  }, list(x, numeric(9)))
  expect_identical(gpuExplain(g)$where[1], "parallel")
})

test_that("small constant powers are within a bit of R's, and exact where R's are", {
  powers <- function(x) list(x^3, x^4, x^0.5, x^1.5)
  special <- c(0, -0, 1, -2, 4, 9, 1e200, -1e200, 1e-200, Inf, -Inf, NA, NaN)
  in_both_shapes({
    expect_same_as_r(powers, list(special[-(7:9)]), tolerance = 0)
    g <- expect_same_as_r(powers, list(special))
    x <- exp(seq(-150, 150, length.out = 5000))
    expect_lt(max(abs(unlist(g(x)) / unlist(powers(x)) - 1)), 5e-16)
  })
})

test_that("the columns and size of a data frame can be read", {
  expect_same_as_r(function(d) {
    total <- ncol(d)
    for (i in seq_len(nrow(d))) total <- total + d$Sepal.Length[i] * d[["Petal.Width"]][i]
    total
  }, list(iris), list(iris[c(3, 9), ]), list(iris[0, ]))
})

test_that("local() keeps its variables to itself", {
  expect_same_as_r(function(x) {
    s <- 100
    total <- local({
      s <- 0
      for (v in x) s <- s + v
      s
    })
    c(s, total)
  }, list(x))
})

test_that("a generic still dispatches, and a call into another package stays in R", {
  expect_same_as_r(scale, list(diag(2)), on_device = FALSE)
  expect_same_as_r(function(x) cli::ansi_nchar(format(sum(x * 2))), list(x), on_device = FALSE)
})

test_that("an applied function that always stops, or is first to use an argument, is not skipped", {
  stops <- function(x) sum(x) + sapply(x, function(v) stop("no"))
  expect_same_as_r(stops, list(1:3 / 2), on_device = FALSE)
  f <- function(x, at) sum(at) + sapply(at, function(p) sum(abs(x - p)))
  g <- gpuCompile(f, offload = "always")
  expect_equal(g(sin(1:3), 1:3 / 2), f(sin(1:3), 1:3 / 2))
  expect_on_device(g)
})
