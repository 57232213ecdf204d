# S3 and S4 generics: compiled themselves, called by R from compiled code, and read into loops.
withr::local_options(gpucompile.interpret = TRUE)

x <- c(3, 1, 4, 1.5, 9, 2.5)

squares <- function(x) {
  total <- 0
  for (v in x) total <- total + v^2
  total
}

# An environment under the global one, with the functions that `code` defines.
workspace <- function(code) {
  place <- new.env(parent = globalenv())
  place$squares <- `environment<-`(squares, place)
  eval(substitute(code), place)
  place
}

# What becomes of a call, as an error or a value, when `name` means `fun`.
outcome <- function(call, name, fun, place) {
  caller <- list2env(structure(list(fun), names = name), parent = place)
  result <- tryCatch(withVisible(eval(call, caller)), error = function(error) {
    list(conditionMessage(error), deparse(conditionCall(error))[[1]])
  })
  list(result, names(caller))
}

expect_same_outcomes <- function(place, name, ...) {
  skip_without_device()
  g <- gpuCompile(place[[name]], offload = "always")
  for (call in c(...)) {
    got <- suppressMessages(outcome(call, name, g, place), "gpucompile_note")
    expect_identical(got, outcome(call, name, place[[name]], place))
  }
  invisible(g)
}

expect_compiled_loop <- function(g) {
  rows <- gpuExplain(g)
  expect_setequal(rows$where[startsWith(rows$code, "for")], "host")
}

test_that("an S3 generic compiles the method that it reaches, which sees R's own dispatch", {
  place <- workspace({
    energy <- function(object, ...) UseMethod("energy")
    assign("energy.default", function(object, scale = 1) invisible(scale * squares(object)))
    assign("energy.wave", function(object, ...) {
      total <- 0
      for (v in unclass(object)) total <- total + v
      list(
        total, .Generic, .Class, # nolint: object_usage_linter.
        sys.call(), substitute(object), names(parent.frame()),
        sys.nframe() - sys.parent(), NextMethod()
      )
    })
    x <- c(3, 1, 4)
    wave <- structure(x, class = c("tall", "wave"))
  })
  g <- expect_same_outcomes(place, "energy", expression(
    energy(x), energy(wave), energy(scale = 2, wave), energy(x, unknown = 1), energy(),
    energy(stop("no object")), energy("a"), energy(x, "b")
  ))
  expect_true("for (v in unclass(object)) ..." %in% gpuExplain(g)$code)
  expect_false(any(grepl("UseMethod", gpuExplain(g)$reason)))
})

test_that("the caller's own method is found, and is left as it was", {
  skip_without_device()
  place <- workspace({
    energy <- function(x) {
      stopifnot(is.numeric(x))
      UseMethod("energy", x)
    }
    assign("energy.numeric", function(x) {
      for (i in 1:3) x <- x * 2 + 1
      x
    })
  })
  method <- place$energy.numeric
  place$g <- gpuCompile(place$energy, offload = "always", strict = TRUE)
  expect_identical(evalq(g(c(1, 2)), place), c(15, 23))
  expect_identical(.Call(C_body_of, place$energy.numeric), .Call(C_body_of, method))
  expect_compiled_loop(place$g)
  lockEnvironment(place, bindings = TRUE)
  expect_identical(evalq(g(c(1, 2)), place), c(15, 23))
})

test_that("a generic that R calls from compiled code leads to compiled methods too", {
  place <- workspace({
    energy <- function(x) UseMethod("energy")
    assign("energy.default", function(x) {
      total <- 0
      for (v in x) total <- total + v^2
      paste(total, deparse(body(sys.function(-1))))
    })
    report <- function(x) toupper(energy(x))
  })
  expect_compiled_loop(expect_same_outcomes(place, "report", quote(report(c(1, 2)))))
})

# The file holds gpuCompile(function(x) UseMethod("energy"), offload = "always"), and is never to
# be made again.
test_that("a generic saved in format 3 still compiles its methods", {
  skip_without_device()
  g <- readRDS(test_path("fixtures", "format-3.rds"))
  assign("energy.default", function(x) {
    for (i in 1:3) x <- x * 2 + 1
    x
  })
  expect_identical(g(c(1, 2)), c(15, 23))
  expect_compiled_loop(g)
})

local_s4_generic <- function(name, ..., frame = parent.frame()) {
  utils::capture.output(suppressMessages(methods::setGeneric(name, ..., where = globalenv())))
  withr::defer(methods::removeGeneric(name, globalenv()), frame)
}

test_that("an S4 generic compiles the method that it reaches, inherited or not", {
  local_s4_generic("energy", function(x, y, ...) standardGeneric("energy"))
  define <- function(signature, method) {
    methods::setMethod("energy", signature, `environment<-`(method, globalenv()), globalenv())
  }
  define(c("numeric", "missing"), function(x, y, ..., start = 0) {
    for (v in x) start <- start + v^2
    start
  })
  define(c("numeric", "numeric"), function(x, y, ...) {
    for (i in 1:2) x <- x * y + 1
    list(x, .Generic, c(.target), c(.defined), sys.call(), substitute(y), names(parent.frame()))
  })
  define(c("integer", "logical"), function(x, y, ...) methods::callNextMethod() + sum(x * x))
  define(c("numeric", "logical"), function(x, y, ...) -1)
  g <- gpuCompile(get("energy"), offload = "always")
  expect_identical(g(1:3), 14)
  expect_compiled_loop(g)
  calls <- expression(
    energy(c(1, 2)), energy(1:2, start = 1), energy(y = 1 + 1, 1:3), energy(1:2, TRUE),
    energy(stop("no object")), energy(1, absent), energy("a"), energy()
  )
  expect_same_outcomes(globalenv(), "energy", calls)
  define(c("integer", "missing"), function(x, y, ...) "later")
  expect_identical(g(1:3), "later")
})

test_that("a generic in a loop is read as the method for the type of its argument", {
  place <- workspace({
    size <- function(x, ...) UseMethod("size")
    assign("size.default", function(x, by = 1) by * sum(abs(x)))
    assign("size.matrix", function(m, ...) nrow(m) + NextMethod())
    assign("size.integer", function(x, ...) invisible(-1))
    assign("size.function", function(x, ...) x(2))
    f <- function(x) {
      total <- 0
      for (i in 1:5) total <- total + size(x * x, by = i) + size(i) + size(function(v) v * i)
      total
    }
    last <- function(x) size(x * x * x)
  })
  expect_same_as_r(place$f, list(x), list(1:4), list(matrix(x, 2)))
  expect_same_as_r(place$last, list(x), list(1:4))
})

test_that("the classes of an object, and the methods for them, are checked on every call", {
  place <- workspace({
    area <- function(shape, ...) UseMethod("area")
    assign("area.square", function(shape, scale) (scale * shape$side)^2)
    assign("area.frame", function(shape, scale) NextMethod() - shape$side)
    f <- function(shape) {
      total <- 0
      for (i in 1:9) total <- total + area(shape, i)
      total
    }
  })
  shape <- function(...) list(structure(list(side = 2), class = c(...)))
  g <- expect_same_as_r(place$f, shape("square"), shape("frame", "square"), shape("red", "square"))
  place$area.red <- function(shape, scale) scale
  expect_identical(do.call(g, shape("red", "square")), 45)
  place$area.square <- function(shape, scale) 1
  expect_identical(do.call(g, shape("square")), 9)
  expect_error(suppressMessages(do.call(g, shape("round"))), "no applicable method")
})

test_that("registered methods are found, and those that only the caller sees are not applied", {
  place <- workspace({
    twice <- function(x) UseMethod("twice")
    f <- function(x) sapply(x, twice)
    assign("twice.double", function(x) -x)
  })
  expect_same_as_r(place$f, list(x), on_device = FALSE)
  rm("twice.double", envir = place)
  registerS3method("twice", "numeric", function(x) 2 * x, place)
  withr::defer(rm(".__S3MethodsTable__.", envir = globalenv()) |> suppressWarnings())
  expect_same_as_r(place$f, list(x), on_device = FALSE)
})

test_that("a class that compiled code does not follow is not taken for none", {
  place <- workspace({
    score <- function(x) UseMethod("score")
    assign("score.default", function(x) 1)
    assign("score.logLik", function(x) 2)
    assign("score.factor", function(x) 3)
    fitted <- function(x) vapply(1:3, function(i) score(logLik(lm(x ~ I(x^i + x^4)))), 0)
    grouped <- function(x) vapply(1:3, function(i) score(x[i]), 0)
  })
  expect_same_as_r(place$fitted, list(x), on_device = FALSE)
  expect_same_as_r(place$grouped, list(x), list(factor(x)), on_device = FALSE)
})

test_that("an S4 generic that masks one of R's functions stands for it, until it has a method", {
  local_s4_generic("rowSums")
  f <- function(m) {
    for (i in 1:3) m <- m / rowSums(m)
    m
  }
  environment(f) <- globalenv()
  m <- matrix(x, 2)
  g <- expect_same_as_r(f, list(m))
  methods::setMethod("rowSums", "matrix", function(x, ...) 2, globalenv())
  expect_identical(suppressMessages(g(m)), m / 8)
})

test_that("methods may recurse through their generic, and be shared", {
  place <- workspace({
    steps <- function(n, ...) UseMethod("steps")
    assign("steps.integer", function(k, by) steps(by = by, as.double(k)) + 0.5)
    assign("steps.default", function(x, by) if (x <= 0) 0 else 1 + steps(x - by, by))
    f <- function(n) {
      total <- 0
      for (i in 1:n) total <- total + steps(i, 2) + steps(by = 1, i / 2)
      total
    }
  })
  expect_same_as_r(place$f, list(6))
  withr::with_options(list(gpucompile.small_blocks = TRUE), expect_same_as_r(place$f, list(6)))
})

test_that("by default a generic keeps neither a loop nor a long method in R", {
  skip_without_device()
  place <- workspace({
    size <- function(x) UseMethod("size")
    assign("size.default", function(x) x * x + 1)
    assign("size.character", function(x) {
      total <- 0
      for (i in 1:1e6) total <- total + size(i / 2) # nolint: object_usage_linter.
      total
    })
  })
  place$g <- gpuCompile(place$size)
  expect_equal(evalq(g("long"), place), sum((1:1e6 / 2)^2 + 1))
  expect_compiled_loop(place$g)
})

test_that("the user's method for one of R's generics is read, and R's own is not taken for it", {
  place <- workspace({
    assign("predict.line", function(object, at, ...) object$slope * at)
    assign("mean.line", function(x, ...) x$slope / 2)
    f <- function(model, x) {
      for (i in seq_along(x)) x[i] <- predict(model, x[i]) + mean(model) + mean(x)
      x
    }
  })
  line <- structure(list(slope = 2), class = c("steep", "line"))
  g <- expect_same_as_r(place$f, list(line, x))
  place$predict.steep <- function(object, ...) NextMethod() + 1
  expect_equal(g(line, x), place$f(line, x))
  expect_on_device(g)
  rm("mean.line", envir = place)
  expect_same_as_r(place$f, list(line, x), on_device = FALSE)
})
