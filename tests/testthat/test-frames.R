# What R's own code sees of a frame that compiled code has run in.
withr::local_options(gpucompile.interpret = TRUE)

x <- c(3, 1, 4, 1.5, 9)

# A function in which no code but the region's names `hidden`.
around <- function(before = NULL, after = quote(total), frame = parent.frame()) {
  eval(bquote(function(x, extra = NULL) {
    .(before)
    hidden <- x * 2
    total <- sum(hidden)
    .(after)
  }), frame)
}

# From any depth below the function.
find_hidden <- function(...) dynGet("hidden", "lost")

keeps_hidden <- function(f, ...) {
  skip_without_device()
  is_kept <- NA
  withr::local_options(gpucompile.observe = function(stage, ir) {
    if (stage == "read" && grepl("r.sum", ir)) is_kept <<- grepl("output[^\n]*hidden", ir)
  })
  utils::capture.output(suppressMessages(gpuCompile(f, offload = "always")(...)))
  is_kept
}

test_that("later code finds a variable that it does not name", {
  peek <- function() parent.frame()[["hidden"]]
  indirect <- function() find_hidden()
  holder <- list(peek = peek)
  name <- "find_hidden"
  makeActiveBinding("active", find_hidden, environment())
  afters <- expression(
    eval(parse(text = "hidden")), peek(), indirect(), holder$peek(), do.call("peek", list()),
    sapply(1, find_hidden), sapply(1, name), base::get("hidden"), active, as.list(environment()),
    sys.frame(sys.nframe())[["hidden"]], model.frame(as.formula("~hidden"))[[1]],
    {
      alias <- peek
      alias()
    }
  )
  for (after in afters) {
    g <- expect_same_as_r(around(after = after), list(x), on_device = FALSE)
    expect_on_device(g, wholly = FALSE)
  }
})

test_that("update() refits to the data that a loop has changed", {
  d <- data.frame(u = 1:5, v = x)
  expect_same_as_r(function(fit, d) {
    for (i in seq_len(nrow(d))) d$v[i] <- d$v[i] + 100
    coef(update(fit))
  }, list(lm(v ~ u, d), d), on_device = FALSE)
})

test_that("whatever has kept the frame finds the variable afterwards", {
  skip_without_device()
  kept <- NULL
  keep <- function(value = parent.frame()) kept <<- value
  befores <- expression(
    keep(), keep(~1), keep(function() 1), kept <<- environment(), on.exit(kept <<- sys.frames()),
    {
      local_function <- function() 1
      kept <<- local_function
    }
  )
  for (before in befores) {
    gpuCompile(around(before), offload = "always")(x)
    if (is.pairlist(kept)) kept <- kept[[length(kept)]]
    frame <- if (is.environment(kept)) kept else environment(kept)
    expect_identical(frame$hidden, x * 2)
  }
})

test_that("a method, an argument or a handler finds it, though an earlier call had none", {
  skip_without_device()
  compiled <- function(after) {
    g <- gpuCompile(around(after = after, frame = parent.frame()), offload = "always")
    suppressMessages(g(x))
    g
  }
  assign("format.spy", find_hidden)
  assign("+.old spy", find_hidden)
  makers <- expression(`class<-`(1, "spy"), do.call(structure, list(1, class = "spy")))
  for (maker in makers) expect_identical(compiled(bquote(format(.(maker))))(x), x * 2)
  old_spy <- structure(1, class = "old spy")
  expect_identical(compiled(quote(list(paste(), extra + 1)))(x, old_spy)[[2]], x * 2)
  expect_identical(compiled(quote(format(extra)))(x, structure(1, class = "spy")), x * 2)
  expect_identical(compiled(quote(format(structure(total, class = "spy"))))(x), x * 2)
  expect_identical(compiled(quote(c(is.environment(1), extra)[-1]))(x, find_hidden()), x * 2)
  expect_identical(compiled(quote(list(paste(), extra)))(x, find_hidden())[[2]], x * 2)
  report <- function() paste()
  g <- compiled(quote(report()))
  report <- function() find_hidden()
  expect_identical(g(x), x * 2)
  g <- compiled(quote(message(total)))
  withCallingHandlers(g(x), message = function(condition) {
    seen <<- find_hidden()
    invokeRestart("muffleMessage")
  }, seen <- NULL)
  expect_identical(seen, x * 2)
})

test_that("ordinary code keeps no temporary", {
  show <- function(value, digits = 3) cat(format(value, digits = digits), "\n")
  afters <- expression(
    total, return(list(total, c(total, 1))), cat("total", total, "\n"), print(total), show(total),
    data.frame(total, label = paste("run", 1)), structure(list(total), class = c("fit", "list")),
    if (total < 0) stop(sprintf("%f", total)) else message(total),
    stats::setNames(total, toupper("a")), summary(total), t.test(c(total, 1, 2))$p.value,
    if (identical(total, 0)) graphics::hist(total), if (identical(total, 0)) plot(total),
    sapply(c("a", "b"), function(label) paste(label, total)), paste(total, extra),
    {
      df <- data.frame(total)
      names(df)[1] <- "sum"
      class(df) <- "fit"
      df
    }
  )
  for (after in afters) {
    expect_false(keeps_hidden(around(after = after), x, paste(1)), label = deparse1(after))
  }
  expect_true(keeps_hidden(around(after = quote(ls())), x))
})

test_that("R's functions that are taken to leave their caller's frame alone do not ask for it", {
  # These only evaluate the code of their own arguments there, or look up a function that one names.
  evaluating <- c(
    "match.arg", "stopifnot", "with", "local", "replicate", "do.call", "write.csv", "tryCatch",
    "withCallingHandlers", "acf", "ks.test"
  )
  asking <- c("parent.frame", "eval.parent", "as.environment", "sys.frame", "sys.frames", "dynGet")
  names <- setdiff(names(discreet_functions), evaluating)
  expect_identical(setdiff(names, names(call_graph)), character())
  nodes <- call_graph[c(names, method_names(names, c(implicit_classes, held_classes)))]
  asks <- vapply(nodes, function(node) any(asking %in% node$callees), NA)
  expect_identical(names(nodes)[asks], character())
})

test_that("a loop is still parallel when it must leave a vector behind", {
  withr::local_options(gpucompile.interpret = FALSE)
  m <- matrix(x, 5, 2, dimnames = list(letters[1:5], NULL))
  expect_parallel(expect_same_as_r(function(m, out) {
    for (i in seq_along(out)) {
      others <- m[-i, 1]
      v <- sum(others)
      while (v > 1) v <- v / 2
      out[i] <- v
    }
    mget(ls())
  }, list(m, x)))
})

test_that("a handler of a warning may change what comes after", {
  skip_without_device()
  scale <- 1
  observe <- function(f) {
    scale <<- 1
    withCallingHandlers(f(-x), warning = function(condition) {
      scale <<- scale * 10
      invokeRestart("muffleWarning")
    })
  }
  functions <- c(function(x) list(x * scale, sqrt(x), x * scale), function(x) {
    y <- sqrt(x)
    x * scale
  })
  for (f in functions) expect_identical(observe(gpuCompile(f, offload = "always")), observe(f))
})

test_that("so may one that a package's handler calls", {
  skip_without_device()
  scale <- 1
  handlers <- list(function() scale <<- 10)
  calling <- list2env(list(handlers = handlers), parent = asNamespace("tools"))
  handler <- evalq(function(condition) handlers[[1]](), calling)
  g <- gpuCompile(function(x) list(sqrt(x), x * scale), offload = "always")
  expect_identical(suppressWarnings(withCallingHandlers(g(-x), warning = handler))[[2]], -x * 10)
})

test_that("a handler of a warning finds what came before, and only that", {
  skip_without_device()
  count <- 0
  counted_root <- function(x) {
    count <<- count + 1
    root <- sqrt(x)
    count <<- count + 1
    root
  }
  g <- gpuCompile(function(x) counted_root(x), offload = "always")
  expect_identical(tryCatch(g(-x), warning = function(condition) count), 1)
  seen <- NULL
  g <- gpuCompile(around(after = quote(sqrt(-x))), offload = "always")
  suppressWarnings(withCallingHandlers(g(x), warning = function(condition) seen <<- find_hidden()))
  expect_identical(seen, x * 2)
})

test_that("a handler that only takes note of a warning costs no replay", {
  skip_without_device()
  g <- gpuCompile(function(x) sqrt(x) + 1, offload = "always")
  expect_warning(g(-x), "NaNs produced")
  suppressWarnings(g(-x))
  expect_on_device(g)
})
