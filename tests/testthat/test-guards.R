# Functions that make it hard to place guards, or to compile them.
withr::local_options(gpucompile.interpret = TRUE)

x <- c(3, 1, 4, 1.5, 9)

test_that("an argument or a variable may have a name that guards use", {
  templates <- c(
    "function(x, NAME = 2) { s <- 0; for (v in x) s <- s + v * NAME; s }",
    "function(x) { NAME <- 0; for (v in x) NAME <- NAME + v; if (NAME > 0) return(NAME); 0 }",
    "function(x) { for (NAME in 1:2) { cat(NAME); x <- x * switch(NAME, 2, 3) }; invisible(x) }"
  )
  for (word in c(setdiff(guard_words, structural_words), "invisible", "browser")) {
    for (text in templates) {
      f <- eval(str2lang(gsub("NAME", sprintf("`%s`", word), text, fixed = TRUE)))
      expect_on_device(expect_same_as_r(f, list(x), on_device = FALSE), wholly = FALSE)
    }
  }
})

test_that("such a name may be missing, global or a function", {
  unused <- eval(str2lang("function(x, switch, return, .External2, .Call) sum(x * 2)"))
  expect_same_as_r(unused, list(x))
  functions <- local({
    return <- 2
    switch <- function(...) 42
    c(function(x) base::identity(x * return), function(x) {
      y <- x * 2
      cat(deparse(quote(switch(return))))
      return(y + switch(1, 2))
    })
  })
  for (f in functions) {
    expect_on_device(expect_same_as_r(f, list(x), on_device = FALSE), wholly = FALSE)
  }
  expect_same_as_r(on_device = FALSE, function(x, return) {
    return(x * 2)
    x * 3
  }, list(x, identity))
  braced <- function(x, `{`) {
    x * 2
  }
  expect_same_as_r(braced, list(x, function(...) 7), on_device = FALSE)
  helper <- function(x) {
    return <- identity
    return(x * 2)
    x * 3
  }
  expect_same_as_r(function(x) helper(x), list(x), on_device = FALSE)
})

test_that("a function that is wholly left to R says why, and fails if it is strict", {
  skip_without_device()
  area <- function(x) if (length(x)) UseMethod("area")
  assign("area.default", function(x) sum(x))
  redefining <- local({
    `if` <- function(...) 7
    function(x) if (x) 1
  })
  cases <- list(list(area, "calls `UseMethod()`"), list(redefining, "`if` has been redefined"))
  for (case in cases) {
    g <- gpuCompile(case[[1]])
    expect_identical(suppressMessages(g(x)), case[[1]](x))
    expect_identical(gpuExplain(g)$where, "R")
    expect_match(gpuExplain(g)$reason, case[[2]], fixed = TRUE)
    expect_output(print(gpuExplain(g)), case[[2]], fixed = TRUE)
    strict <- gpuCompile(case[[1]], strict = TRUE)
    for (i in 1:2) {
      expect_error(strict(x), case[[2]], fixed = TRUE, class = "gpucompile_unsupported")
    }
    expect_identical(nrow(gpuExplain(strict)), 1L)
  }
})

test_that("a function keeps its attributes", {
  f <- structure(function(x) x * attr(sys.function(), "rate"), rate = 3, class = "growth")
  g <- expect_same_as_r(f, list(x), on_device = FALSE)
  expect_s3_class(gpuCompile(g), c("gpuFunction", "growth"), exact = TRUE)
  expect_identical(stats::knots(gpuCompile(stats::ecdf(x))), sort(x))
})

test_that("S4 generics and methods can be compiled", {
  skip_without_device()
  where <- globalenv()
  methods::setGeneric("total", function(x) standardGeneric("total"), where = where) |>
    suppressMessages() |>
    utils::capture.output()
  withr::defer(methods::removeGeneric("total", where))
  methods::setMethod("total", "numeric", function(x) sum(x^2), where = where)
  expect_identical(gpuCompile(where$total)(x), sum(x^2))
  expect_error(gpuCompile(where$total)("a"), "unable to find an inherited method")
  method <- expect_same_as_r(methods::selectMethod(where$total, "numeric"), list(x))
  expect_s4_class(method, "MethodDefinition")
  g <- gpuCompile(function(x) sum(x * 2) + methods::callNextMethod(), offload = "always")
  methods::setMethod("total", "integer", g, where = where)
  expect_identical(where$total(1:3), 26)
  expect_on_device(g, wholly = FALSE)
})

test_that("a method of a reference class can call its others", {
  skip_without_device()
  define <- function(name, ...) methods::setRefClass(name, ..., where = globalenv())
  withr::defer(for (name in c("Savings", "Account")) methods::removeClass(name, globalenv()))
  define("Account", methods = list(rate = function() 2, total = function(x) sum(x)))
  total <- gpuCompile(function(x) callSuper(x * 2) * rate(), offload = "always")
  savings <- define("Savings", contains = "Account", methods = c(total = total))
  expect_identical(savings()$total(x), sum(x) * 4)
})

test_that("a time limit that passes during compilation is raised, and compilation goes on later", {
  skip_without_device()
  level <- compiler::enableJIT(0) # R's own JIT swallows a time limit
  withr::defer(compiler::enableJIT(level))
  compile <- compile_closure
  withr::defer(utils::assignInNamespace("compile_closure", compile, "gpucompile"))
  utils::assignInNamespace("compile_closure", ns = "gpucompile", compiler::cmpfun(function(fun) {
    count <<- count + 1
    if (count == failing) {
      setTimeLimit(elapsed = 1e-6, transient = TRUE)
      until <- Sys.time() + 0.1
      while (Sys.time() < until) NULL
    }
    compile(fun)
  }))
  for (failing in 1:2) {
    count <- -1 # gpuCompile() itself compiles once
    twice <- function(x) 2 * x
    g <- gpuCompile(function(x) sum(twice(x)), offload = "always")
    expect_error(for (i in 1:1e6) g(x), "time limit")
    expect_identical(g(x), sum(2 * x))
    expect_on_device(g)
  }
})

test_that("a switch() whose value is not used may select nothing", {
  kinds <- c("sale", "void", "refund", "sale", "other")
  expect_same_as_r(function(kinds, x) {
    s <- 0
    for (i in seq_along(x)) switch(kinds[i], sale = s <- s + x[i], refund = s <- s - x[i])
    s
  }, list(kinds, x))
  expect_same_as_r(function(codes, x) {
    s <- 0
    book <- function(code, v) if (v > 1) switch(code, s <<- s + v, s <<- s - v)
    for (i in seq_along(x)) book(codes[i], x[i])
    s
  }, list(c(1, 2, 0, 3, -1), x))
  used <- function(kinds) lapply(kinds, function(kind) switch(kind, sale = 1, refund = 2))
  expect_same_as_r(used, list(kinds), on_device = FALSE)
})

test_that("a switch() of one arm takes it for the number 1 or for any string", {
  f <- function(keys, x) {
    for (key in keys) switch(key, x <- x * 2)
    x
  }
  expect_same_as_r(f, list(c(1, 2, 0, 1), x), list(c(TRUE, FALSE), x))
  expect_same_as_r(f, list(c("1", "2"), x), on_device = FALSE)
  expect_same_as_r(function(key, x) switch(key, x * 2), list(2, x), list("2", x), on_device = FALSE)
})

test_that("an error names R's own call, from the first call on", {
  f <- function(u) {
    for (i in seq_along(u)) u[i] <- u[i - 1] * 2
    u
  }
  call_of <- function(h) conditionCall(tryCatch(h(c(1, 2, 3)), error = identity))
  expect_identical(call_of(gpuCompile(f)), call_of(f))
})
