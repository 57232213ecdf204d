# S3 and S4 methods that R calls and compiled code must not pass over.
withr::local_options(gpucompile.interpret = TRUE)

x <- c(3, 1, 4, 1.5, 9, 2.5)
dose <- factor(c(5, 10, 20, 5, 10, 20))
d <- data.frame(a = x, b = rev(x), dose = dose)

local_global <- function(name, value, frame = parent.frame()) {
  assign(name, value, globalenv())
  withr::defer(rm(list = name, envir = globalenv()), frame)
}

local_registered <- function(generic, class, method, frame = parent.frame()) {
  name <- paste(generic, class, sep = ".")
  home <- if (is.primitive(get(generic))) baseenv() else environment(get(generic))
  registry <- home$.__S3MethodsTable__.
  old <- registry[[name]]
  registerS3method(generic, class, method)
  withr::defer(envir = frame, {
    if (is.null(old)) rm(list = name, envir = registry) else registry[[name]] <- old
  })
}

# `define` is a function of a frame, for as long as which it defines the method.
expect_method_used <- function(f, args, define) {
  environment(f) <- globalenv() # from a package, R's own methods would be found first
  g <- expect_same_as_r(f, args)
  before <- do.call(f, args)
  values <- local({
    define(environment())
    lapply(c(f, g, gpuCompile(f, offload = "always")), do.call, args)
  })
  expect_false(identical(values[[1]], before))
  expect_equal(values[2:3], values[c(1, 1)])
  expect_equal(do.call(g, args), before)
  expect_on_device(g)
}

test_that("a method for a class that compiled code holds is used, for as long as it exists", {
  cases <- list(
    as.double.factor = list(function(f, x) as.numeric(f) * x, dose, x),
    Ops.factor = list(function(f, x) (f == "10") * x, dose, x),
    `==.ordered` = list(function(f, x) (f == "10") * x, as.ordered(dose), x),
    levels.factor = list(function(f, x) (f == "10") * x, dose, x),
    as.integer.default = list(function(f, x) as.integer(f) * x, dose, x),
    length.factor = list(function(d) d$a * length(d$dose), d),
    `[.data.frame` = list(function(d) d[, 1] * 2, d),
    `$.data.frame` = list(function(d) d$a * 2, d),
    dim.data.frame = list(function(d, x) x * dim(d)[1], d, x),
    Summary.ts = list(function(s, x) x * max(s), ts(x), x),
    `[[.table` = list(function(t, x) x * t[[1]], table(dose), x)
  )
  for (name in names(cases)) {
    define <- function(frame) local_global(name, function(...) 7L, frame)
    expect_method_used(cases[[name]][[1]], cases[[name]][-1], define)
  }
})

test_that("a method that base R calls inside another function is used", {
  first <- function(x, ...) x[[1]]
  expect_method_used(function(x) x / mad(x), list(x), function(frame) {
    local_global("median.numeric", first, frame)
  })
  expect_method_used(function(x) x / mad(x), list(x), function(frame) {
    local_global("mean.double", first, frame)
  })
  expect_method_used(function(x) x / IQR(x), list(x), function(frame) {
    local_global("quantile.numeric", function(x, probs, ...) probs, frame)
  })
})

test_that("a registered method is used, even if it replaces R's own", {
  expect_method_used(function(x) x - median(x), list(x), function(frame) {
    local_registered("median", "numeric", function(...) 7, frame)
  })
  expect_method_used(function(x) x - mean(x), list(x), function(frame) {
    local_registered("mean", "default", function(...) 7, frame)
  })
  expect_method_used(function(d) d[, 1] * 2, list(d), function(frame) {
    local_registered("[", "data.frame", function(...) 7, frame)
  })
})

test_that("a method is found in the frame, in a helper and around a helper", {
  seven <- function(...) 7
  around <- local({
    assign("mean.numeric", seven)
    function(x) x - mean(x)
  })
  inside <- eval(str2lang("function(x) { mean.numeric <- function(...) 7; x - mean(x) }"))
  given <- eval(str2lang("function(x, mean.numeric) x - mean(x)"))
  for (f in c(around, inside, function(x) around(x), function(x) inside(x), \(x) given(x, seven))) {
    expect_same_as_r(f, list(x), on_device = FALSE)
  }
})

test_that("other methods, and data with a method's name, change nothing", {
  for (name in c("median.factor", "mean.data.frame", "print.default", "Ops.factor", "mean.fit")) {
    local_global(name, function(...) stop("called"))
  }
  local_global("mean.matrix", diag(2))
  withr::local_environment(list2env(list(mean.numeric = function(...) 7)))
  expect_same_as_r(function(x) (x - mean(x)) / mad(x), list(x))
})

test_that("the statements beside one that has a method are still compiled", {
  local_global("mean.numeric", function(...) 7)
  g <- expect_same_as_r(on_device = FALSE, function(x) {
    y <- x^2 + 1
    y - mean(y)
  }, list(x))
  expect_identical(gpuExplain(g)$where, c("host", "R"))
  expect_identical(gpuExplain(g)$reason[2], "the method `mean.numeric()` is defined")
})

test_that("R's own methods are not in the way, even those registered under another name", {
  methods <- methods_behind(names(call_graph), held_classes)
  registered <- Map(function(registry, name) registry[[name]], methods$registry, methods$name)
  is_own <- vapply(registered, function(fun) is.function(fun) && is_base_function(fun), NA)
  expect_true(all(c("median.default", "Ops.ts", "head.data.frame") %in% methods$name[is_own]))
  expect_identical(unname(registered[is_own]), lapply(methods$own_name[is_own], own_function))
})

test_that("an object with the S4 bit is left to R", {
  g <- expect_same_as_r(function(f) as.numeric(f) * 2, list(asS4(dose)), on_device = FALSE)
  expect_false(any(gpuExplain(g)$where == "host"))
})
