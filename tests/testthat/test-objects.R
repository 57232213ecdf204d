# Functions and objects that are held in lists, and matrices with a class.
withr::local_options(gpucompile.interpret = TRUE)

x <- c(3, 1, 4, 1.5, 9, 2.5)
# R's own compiler would otherwise change them as they are called.
compiled <- function(...) lapply(list(...), compiler::cmpfun)
steps <- compiled(double = function(v) 2 * v, root = sqrt, shift = function(v) invisible(v + 1))

test_that("a function is taken from a list by name or number, however deep it lies", {
  f <- function(model, x, name) {
    for (i in 1:3) x <- model$steps[[name]](x) + model[["steps"]][[2]](x) + model[[2]][[1]](i)
    x
  }
  model <- list(steps = steps, compiled(function(i) i^2))
  other <- list(steps = steps, compiled(function(i) -i))
  expect_same_as_r(f, list(model, x, "double"), list(model, x, "shift"), list(other, x, "root"))
})

test_that("which function of a list is called may be chosen at run time", {
  by_key <- function(steps, keys, x) {
    for (key in keys) x <- steps[[key]](x)
    x
  }
  expect_same_as_r(by_key, list(steps, c(1, 3, 2, 3), x), list(steps, c("root", "double"), x))
  wrong <- list(list(steps, c(1, 4), x), list(steps, c(1L, NA), x), list(steps, c("root", "?"), x))
  do.call(expect_same_as_r, c(by_key, wrong, on_device = FALSE))
  in_turn <- function(steps, x) {
    for (step in steps) x <- step(x)
    x
  }
  expect_same_as_r(in_turn, list(steps, x), list(rev(steps), x), list(unname(steps[-1]), x))
  expect_same_as_r(function(steps, x) sapply(steps, function(step) sum(step(x))), list(steps, x))
  last <- function(steps, k, x) steps[[k]](x * x + 1)
  expect_same_as_r(last, list(steps, 1, x), list(steps, 3, x), on_device = FALSE)
})

test_that("a list may hold objects, and matrices whose dimnames have names", {
  moves <- matrix(1:4 / 10, 2, dimnames = list(from = c("a", "b"), to = c("a", "b")))
  chain <- list(moves = moves, prior = structure(list(rate = 2), class = "prior"))
  f <- function(chain, path) {
    total <- 0
    for (i in 2:length(path)) total <- total + chain$prior$rate * chain$moves[path[i - 1], path[i]]
    total
  }
  expect_same_as_r(f, list(chain, c("a", "b", "b", "a")))
})

test_that("a matrix with a class is compiled while the class has no method in the way", {
  f <- function(m, p) {
    for (i in 1:4) {
      p <- p %*% m / sum(m[1, ]) + rowSums(m)[[2]]
      m[2, 1] <- unclass(m)[1, 2] + nrow(m)
    }
    list(p, m * 2)
  }
  environment(f) <- globalenv()
  classed <- function(...) list(structure(matrix(1:4 / 10, 2), class = c(...)), c(0.5, 0.5))
  g <- expect_same_as_r(f, classed("chain"), classed("other", "matrix"), classed("table"))
  assign("[.chain", function(x, ...) 7, globalenv())
  withr::defer(rm("[.chain", envir = globalenv()))
  expect_identical(suppressMessages(do.call(g, classed("chain"))), do.call(f, classed("chain")))
  slices <- function(m) {
    for (i in 1:2) row <- m[i, ] * 2
    row
  }
  m <- matrix(x, 2)
  expect_same_as_r(slices, list(as.table(m)), list(I(m)), list(noquote(m)), on_device = FALSE)
})

test_that("`subset()` finds columns by name", {
  f <- function(d, limit) {
    vapply(1:3, function(g) sum(subset(d, group == g & y < limit)$y, subset(d$y, d$group > g)), 0)
  }
  expect_same_as_r(f, list(data.frame(group = c(1, 2, NA, 3, 1, 2), y = x), 5), on_device = FALSE)
  expect_same_as_r(f, list(data.frame(group = c(1, 2, 3, 3, 1, 2), y = x), 5))
})

test_that("a matrix that grows by one variable has its name on every line", {
  by_rows <- function(x, rows) {
    for (v in x) {
      row <- c(a = v, b = v^2)
      rows <- rbind(rows, row)
    }
    list(rows, rows["row", ], rownames(rows)[-1])
  }
  expect_same_as_r(by_rows, list(x, NULL), list(x, matrix(0, 0, 2)), on_device = FALSE)
  expect_same_as_r(by_rows, list(x, rbind(first = 1:2)), list(x, 1:2), on_device = FALSE)
  by_columns <- function(x) {
    trail <- NULL
    for (i in 1:5) {
      x <- x * 2
      trail <- cbind(trail, x)
    }
    trail
  }
  expect_same_as_r(by_columns, list(x))
  in_turn <- function(x, y) {
    trail <- NULL
    for (i in 1:5) trail <- if (i > 2) cbind(trail, x) else cbind(trail, y)
    trail
  }
  expect_same_as_r(in_turn, list(x, -x), on_device = FALSE)
})

test_that("cells of a column of text are assigned by its number, even if that makes it", {
  f <- function(d) {
    for (i in seq_len(nrow(d))) if (d[i, 1] > 2) d[i, 2] <- "large" else d[i, 2] <- "small"
    d
  }
  expect_same_as_r(f, list(data.frame(x, size = "")), list(data.frame(x)))
  expect_same_as_r(f, list(data.frame(V2 = x)), list(data.frame(x, y = x)), on_device = FALSE)
  overtaken <- function(d) {
    for (i in seq_len(nrow(d))) if (i > 1) d[i, 2] <- -1 else d$y <- 0
    d
  }
  expect_same_as_r(overtaken, list(data.frame(x)), on_device = FALSE)
})

test_that("a vector is not changed in place while it is also read through its list", {
  f <- function(n) {
    model <- list(parts = list(x = as.double(seq_len(n)) + 0, link = sqrt))
    paste(n) # which starts a new region
    old <- model$parts$x
    for (i in 2:n) model$parts$x[i] <- old[i - 1]
    model$parts$x
  }
  g <- gpuCompile(f, offload = "always")
  for (i in 1:3) expect_identical(suppressMessages(g(5000)), f(5000))
})

# Classes that have methods for R's primitives

test_that("the methods of `[`, `[[`, `$`, length() and dim() are read", {
  `[.band` <- function(x, i, j) if (abs(i - j) > attr(x, "width")) 0 else unclass(x)[i, j - i + 2]
  dim.band <- function(x) rep(nrow(unclass(x)), 2)
  `[.ring` <- function(x, i) unclass(x)[(i - 1) %% length(x) + 1]
  `[.outer` <- function(x, i, j) x$a[i] * x$b[j]
  length.stack <- function(x) x$top
  `[[.stack` <- function(x, i) x$cells[[i]]
  `$.stack` <- function(x, name) if (name == "top") 3L else NextMethod()
  `[.doubled` <- function(x, ...) 2 * NextMethod("[")
  band <- structure(matrix(sin(1:18), 6), class = "band", width = 1)
  cells <- function(m) {
    s <- 0
    for (i in seq_len(dim(m)[1])) for (j in seq_len(dim(m)[2])) s <- s / 2 + m[i, j]
    s
  }
  doubled <- structure(matrix(1:6, 2), class = c("doubled", "other"))
  expect_same_on_host(cells, list(band), list(`attr<-`(band, "width", 0)), list(doubled))
  # R's nrow() cannot see a local method.
  columns <- function(m) sapply(1:2, function(i) i * ncol(m))
  expect_same_on_host(columns, list(doubled))
  expect_same_on_host(columns, list(band), on_device = FALSE)
  expect_same_on_host(
    function(x) vapply(1:9, function(i) x[i] + x[i + 1], 0),
    list(structure(1:4 / 2, class = "ring"))
  )
  expect_same_on_host(
    function(x) sapply(1:3, function(i) sum(x[i, 1:2])),
    list(structure(list(a = 1:3, b = c(2, 5)), class = "outer"))
  )
  expect_same_on_host(
    function(x) sapply(seq_along(x), function(i) x[[i]]),
    list(structure(list(cells = 1:9 * 2), class = "stack"))
  )
  expect_same_on_host(
    function(m) for (i in 1:2) m <- m[i, , drop = FALSE], list(doubled), on_device = FALSE
  )
})

test_that("a method of a primitive that comes or changes later is the one that is called", {
  f <- function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + x[i]
    s
  }
  g <- compile_for_host(f)
  x <- structure(c(1, 2, 4), class = "weights")
  expect_identical(g(x), 7)
  expect_on_device(g)
  `[.weights` <- function(x, i) -NextMethod()
  expect_identical(g(x), -7)
  `[.weights` <- function(x, i) i
  length.weights <- function(x) 2L
  expect_identical(g(x), 3)
  expect_identical(g(structure(c(1, 2, 4), class = "other")), 7)
  expect_identical(g(list2env(list(a = 1))[["a"]]), 1)
})

test_that("an object with a class keeps it where R's would", {
  x <- structure(c(a = 1, b = 2), class = "kept", unit = "m")
  bodies <- alist(x[], x, x * 2, rev(x), unclass(x), x[1], x[["b"]], attr(x, "un"), x$a, x[-1])
  bodies <- c(bodies, alist(is.numeric(x), is.atomic(x), is.list(x), unlist(x), list(x)))
  for (code in bodies) {
    f <- eval(bquote(function(x) {
      for (i in 1:2) y <- .(code)
      y
    }))
    expect_same_on_host(f, list(x), on_device = FALSE)
  }
})

test_that("length() gives what R makes of a method's answer, and is not called for nothing", {
  answer <- 2
  length.odd <- function(x) answer
  x <- structure(1:3, class = "odd")
  g <- compile_for_host(f <- function(x) sapply(1:3, function(i) i * length(x)))
  for (answer in list(2, 2L, 2.5, 3e9)) expect_identical(suppressMessages(g(x)), f(x))
  length.odd <- function(x) stop("unknown")
  adds <- function(x) for (i in 1:2) x <- 1 + as.numeric(x)[i]
  expect_same_on_host(adds, list(x), on_device = FALSE)
})

test_that("a variable that is locked fails to be assigned in its turn", {
  total <- 0
  lockBinding("total", environment())
  f <- function(x) {
    for (v in x) {
      cat(v)
      if (v > 2) total <<- total + v
    }
  }
  expect_same_on_host(f, list(1:5), on_device = FALSE)
})

test_that("slots, and the methods of the user's S4 generics, are read", {
  where <- environment()
  methods::setClass("Box", methods::representation(w = "numeric", h = "numeric"), where = where)
  methods::setClass("Cube", contains = "Box", where = where)
  suppressMessages(
    methods::setGeneric("size", function(x, k) standardGeneric("size"), where = where)
  )
  withr::defer({
    methods::removeGeneric("size", where)
    for (name in c("Cube", "Box", "old")) methods::removeClass(name, where)
  })
  define <- function(signature, method) methods::setMethod("size", signature, method, where = where)
  define(c("Box", "numeric"), function(x, k) x@w[k] * x@h[k])
  define(c("Box", "missing"), function(x, k) sum(x@w))
  define(c("numeric", "missing"), function(x, k) -x)
  f <- function(x) {
    s <- 0
    for (k in seq_along(x@w)) s <- s / 2 + size(x, k) + size(x) + size(s)
    s
  }
  box <- methods::new("Box", w = c(1, 2, 3), h = c(4, 5, 7))
  cube <- methods::new("Cube", w = 1:2, h = c(3, 9))
  g <- expect_same_on_host(f, list(box), list(cube))
  define(c("Box", "numeric"), function(x, k) x@h[k])
  expect_identical(g(box), f(box))
  expect_identical(g(cube), f(cube))
  expect_on_device(g)
  define(c("Cube", "integer"), function(x, k) 100)
  expect_identical(g(cube), f(cube))
  methods::setOldClass("old", where = where)
  define(c("old", "missing"), function(x, k) 1)
  calls_once <- function(x) size(x)
  unknown <- list(structure(list(), class = c("new", "old")))
  expect_identical(observe_call(gpuCompile(calls_once), unknown), observe_call(calls_once, unknown))
  expect_identical(observe_call(g, list(list(w = 1))), observe_call(f, list(list(w = 1))))
})
