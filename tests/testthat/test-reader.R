x <- c(0.5, -2, 3, 8, -1)

test_that("the reader knows every opcode of this R, and how many operands it has", {
  known <- .Call(C_opcodes)
  theirs <- unlist(asNamespace("compiler")$Opcodes.argc)
  names(theirs) <- sub("[.]OP$", "", names(theirs))
  expect_equal(known[names(theirs)], theirs)
})

test_that("a helper's arguments are matched by name, partial name and position", {
  line <- function(value, slope, ..., shift = 0) value * slope + shift + sum(...)
  expect_same_as_r(function(x) {
    list(line(x, 2), line(slope = x, 3), line(sl = 2, val = x), line(x, 2, shi = 5, 1, shift = 9))
  }, list(x))
})

test_that("dots are passed on with their names", {
  inner <- function(a, b, scale = 1) (a - b) * scale
  outer <- function(...) inner(..., scale = 3)
  expect_same_as_r(function(x) outer(b = x, 1), list(x))
})

test_that("arguments that do not match give R's error", {
  pair <- function(first, final) first + final
  expect_same_as_r(function(x) pair(x, 1, 2), list(x), on_device = FALSE)
  expect_same_as_r(function(x) pair(fi = x, 1), list(x), on_device = FALSE)
  expect_same_as_r(function(x) pair(first = x, first = 1), list(x), on_device = FALSE)
  expect_same_as_r(function(x) pair(x), list(x), on_device = FALSE)
})

test_that("a default is evaluated when it is first used, among the helper's variables", {
  centre <- function(v, by = total / n, n = length(v)) {
    v <- v[-1]
    total <- sum(v)
    if (missing(by)) v - by else v * by
  }
  expect_same_as_r(function(x) c(centre(x), centre(x, 2), centre(x, n = 2)), list(x))
})

test_that("an argument is evaluated once, when it is first used, or never", {
  expect_same_as_r(function(x) {
    count <- 0
    tick <- function() count <<- count + 1
    use <- function(a, b, unused) b * 10 + a + b
    x * use(tick(), tick(), stop("forced")) + count
  }, list(x))
})

test_that("an argument that only some paths use has its effect only on those", {
  expect_same_as_r(function(x) {
    count <- 0
    or_else <- function(v, fallback) if (v > 0) v else fallback
    for (i in seq_along(x)) x[i] <- or_else(x[i], count <- count + 1)
    c(x, count)
  }, list(x))
})

test_that("a closure sees its variables as they are when it is called", {
  expect_same_as_r(function(x) {
    rate <- 1
    grow <- function(v) v * rate
    before <- grow(x)
    rate <- 3
    before + grow(x)
  }, list(x))
})

test_that("functions are made by functions and passed to them", {
  power <- function(k) function(v) v^k
  twice <- function(h, v) h(h(v))
  square <- power(2)
  expect_same_as_r(function(x) twice(square, x) + power(3)(x) + twice(abs, x), list(x))
})

test_that("a call skips a variable that is not a function", {
  expect_same_as_r(function(x, sum) sum(x) * sum, list(x, 2))
})

test_that("`<<-` assigns to the enclosing function's variable, and `<-` to a local one", {
  expect_same_as_r(function(x) {
    total <- 0
    seen <- numeric(length(x))
    visit <- function(i) {
      total <<- total + x[i]
      seen[i] <<- total
      x[i] <- 0
      x[i]
    }
    for (i in seq_along(x)) visit(i)
    list(total, seen, x)
  }, list(x))
})

test_that("`<<-` reaches a variable outside the compiled function", {
  skip_without_device()
  total <- 0
  g <- gpuCompile(function(x) for (v in x) total <<- total + v, offload = "always")
  g(x)
  g(x)
  expect_identical(total, 2 * sum(x))
})

test_that("switch() chooses by name, with fall-through and a default", {
  transform <- function(x, how) {
    switch(how,
      double = ,
      twice = x * 2,
      half = x / 2,
      -x
    )
  }
  expect_same_as_r(
    function(x) transform(x, "double") + transform(x, "half") * transform(x, "other"), list(x)
  )
  expect_same_as_r(transform, list(x, "twice"), list(x, "half"), list(x, "other"))
})

test_that("switch() chooses by position, and gives an invisible NULL past its end", {
  expect_same_as_r(
    function(x, k) switch(k, x + 1, x * 2), list(x, 1L), list(x, 2L), list(x, 3L),
    on_device = FALSE
  )
})

test_that("break and next leave only the innermost loop", {
  in_both_shapes(expect_same_as_r(function(x) {
    for (i in seq_along(x)) {
      if (x[i] < 0) next
      for (j in 1:9) {
        if (j == 2) next
        if (j > x[i] / 2) break
        x[i] <- x[i] + 0.25
      }
    }
    x
  }, list(x), list(rep(x, 7))))
})

test_that("while and repeat test where R does", {
  expect_same_as_r(function(n) {
    steps <- 0L
    while ((n <- n - 1) > 3) steps <- steps + 1L
    repeat {
      n <- n + 2
      if (n < 6) next
      steps <- steps + 100L
      if (n > 8) break
    }
    c(n, steps)
  }, list(9), list(0), list(20))
})

test_that("return() leaves nested loops, from a helper or from the function itself", {
  find_pair <- function(x, total) {
    for (i in seq_along(x)) for (j in seq_len(i)) if (x[i] + x[j] == total) return(i * 10L + j)
    invisible(0L)
  }
  expect_same_as_r(find_pair, list(x, 1), list(x, 99))
  expect_same_as_r(function(x) sapply(c(1, 6, 99), function(t) find_pair(x, t)), list(x))
})

test_that("`&&` and `||` evaluate their right side only if they must", {
  expect_same_as_r(function(x) {
    i <- 1L
    while (i <= length(x) && (x[[i]] < 5 || x[[i]] > 7)) i <- i + 1L
    i
  }, list(x), list(c(1, 6, 2)))
})

test_that("what the reader cannot follow is left to R", {
  factorial_of <- function(n) if (n <= 1) 1 else n * factorial_of(n - 1)
  unreadable <- list(
    function(x) sapply(abs(x), factorial_of),
    function(x) for (v in x) eval(quote(if (v > 1) print(v))),
    function(x, ...) x * ..1,
    function(x) `[`(x) + `+`(1, 2, 3),
    function(x) {
      for (i in 1:3) tryCatch(if (i == 2) break, finally = x <- x + 1)
      x
    }
  )
  for (f in unreadable) expect_same_as_r(f, list(x), on_device = FALSE)
})
