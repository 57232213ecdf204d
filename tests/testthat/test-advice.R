# Each piece of advice is followed: gpuExplain() gives it for the code `before`, and the first loop
# of the code `after` is parallel.

x <- sin(1:40)
m <- matrix(x, 8)

explained <- function(f) {
  g <- gpuCompile(f, offload = "always")
  suppressMessages(suppressWarnings(capture.output(g(x))))
  gpuExplain(g)
}

first_loop <- function(report) grep("^(for|while) |apply\\(", report$code)[[1]]

advice_on <- function(f) {
  report <- explained(f)
  strsplit(attr(report, "advice")[[first_loop(report)]], "\n")[[1]]
}

tested <- new.env()

follow <- function(piece, before, after) {
  tested[[piece]] <- TRUE
  test_that(paste("the advice helps:", advice_texts[[piece]]), {
    skip_without_device()
    expect_true(advice_texts[[piece]] %in% advice_on(before))
    report <- explained(after)
    expect_identical(report$where[[first_loop(report)]], "parallel")
    expect_identical(sum(report$replays), 0)
  })
}

over_runs <- function(run) function(x) sapply(x, function(start) run(x + start)[[1]])

recurrence <- function(x) {
  for (i in 2:length(x)) x[i] <- sin(x[i - 1]) + x[i]
  rev(x)
}
iteration <- function(x) {
  level <- 0
  for (v in x) level <- sin(level + v)
  level
}
convergence <- function(x) {
  level <- x[[1]]
  while (abs(level - cos(level)) > 1e-3) level <- cos(level)
  level
}
talking <- function(x) {
  for (i in seq_along(x)) {
    x[i] <- print(x[i]^2)
  }
  x
}
squaring <- function(x) {
  for (i in seq_along(x)) x[i] <- x[i]^2
  x
}
adding_with <- function(adder) {
  force(adder)
  function(x) {
    sapply(x, function(v) {
      add <- adder(v)
      if (v > 0) v <- add(1)
      add(v)
    })
  }
}

follow("output", talking, function(x) {
  for (i in seq_along(x)) x[i] <- x[i]^2
  cat(x, sep = "\n")
})

follow("output", talking, function(x) {
  for (i in seq_along(x)) {
    x[i] <- x[i]^2
    print(x[i])
  }
  x
})
follow("output", talking, function(x) {
  for (i in seq_along(x)) {
    x[i] <- x[i]^2
    if (i %% 30 == 0) cat(i, "\n")
  }
  x
})

follow("text", function(x) sapply(x, function(v) sprintf("%.2f", exp(v))), function(x) {
  values <- sapply(x, function(v) exp(v))
  sprintf("%.2f", values)
})

follow("invariant", function(x) sapply(1:9, function(i) i * sum(svd(m)$d)), function(x) {
  values <- svd(m)$d
  sapply(1:9, function(i) i * sum(values))
})

follow("old_values", recurrence, function(x) {
  y <- x
  for (i in 2:length(x)) y[i] <- sin(x[i - 1]) + x[i]
  y
})

follow("many_runs", recurrence, over_runs(recurrence))

follow("many_runs", iteration, over_runs(iteration))

follow("many_runs", convergence, over_runs(convergence))

follow("own_element", function(x) {
  bins <- numeric(3)
  for (v in x) bins[2 + round(v)] <- v - bins[2 + round(v)] / 2
  bins
}, function(x) {
  bins <- numeric(3)
  for (v in x) bins[2 + round(v)] <- bins[2 + round(v)] + v
  bins
})

follow("index", function(x) {
  time <- 0
  for (i in seq_along(x)) {
    time <- time + 0.1
    x[i] <- sin(time)
  }
  x
}, function(x) {
  for (i in seq_along(x)) x[i] <- sin(0.1 * i)
  x
})

follow("no_recursion", function(x) {
  nest <- function(n, f) if (n == 0) f(0) else nest(n - 1, function(v) f(v + n))
  for (i in seq_along(x)) x[i] <- nest(3, sin)
  x
}, function(x) {
  for (i in seq_along(x)) {
    v <- 0
    for (n in 1:3) v <- v + n
    x[i] <- sin(v)
  }
  x
})

follow("clean_data", function(x) sapply(x, function(v) log(v)), function(x) {
  sapply(abs(x), function(v) log(v))
})

follow("rename", local({
  `^` <- function(a, b) a * b
  `environment<-`(squaring, environment())
}), local({
  `%times%` <- function(a, b) a * b
  function(x) sapply(x, function(v) v %times% 2)
}))

follow("choose_first", function(x) {
  for (i in seq_along(x)) {
    if (length(x) > 5) wave <- sin else wave <- cos
    x[i] <- wave(x[i])
  }
  x
}, function(x) {
  if (length(x) > 5) wave <- sin else wave <- cos
  for (i in seq_along(x)) x[i] <- wave(x[i])
  x
})

follow("one_type", function(x) {
  for (i in seq_along(x)) {
    root <- if (x[i] < 0) "none" else sqrt(x[i])
    x[i] <- if (is.character(root)) 0 else root
  }
  x
}, function(x) {
  for (i in seq_along(x)) {
    root <- if (x[i] < 0) NA else sqrt(x[i])
    x[i] <- if (is.na(root)) 0 else root
  }
  x
})

follow("plain_numbers", function(x) {
  years <- utils::as.roman(1:40)
  for (i in seq_along(x)) x[i] <- as.numeric(years[i])
  x
}, function(x) {
  years <- as.numeric(utils::as.roman(1:40))
  for (i in seq_along(x)) x[i] <- years[i]
  x
})

follow("plain_numbers", function(x) {
  table <- data.frame(x, y = 2 * x)
  sapply(1:9, function(i) max(rowSums(table * i)))
}, function(x) {
  table <- as.matrix(data.frame(x, y = 2 * x))
  sapply(1:9, function(i) max(rowSums(table * i)))
})

follow("no_names", function(x) {
  names(x) <- seq_along(x)
  sapply(1:9, function(i) sqrt(abs(c(x[i], x[i + 1]))))
}, function(x) {
  roots <- sapply(1:9, function(i) sqrt(abs(c(x[i], x[i + 1]))))
  `rownames<-`(roots, 1:2)
})

follow("no_list", function(x) {
  out <- list()
  for (i in seq_along(x)) out[[i]] <- if (x[i] > 0) list(x[i]) else x[i]
  out
}, squaring)

follow("force", adding_with(function(step) function(v) v + step), adding_with(function(step) {
  force(step)
  function(v) v + step
}))

follow("declare", local({
  last <- "none"
  function(x) for (v in x) last <<- sin(v)
}), local({
  last <- 0
  function(x) for (v in x) last <<- sin(v)
}))

test_that("no piece of advice goes untested", {
  expect_setequal(names(tested), names(advice_texts))
})

test_that("there is no advice that would leave the loop where it is", {
  skip_without_device()
  expect_length(advice_on(function(x) for (v in x) y <- fft(x * v)), 0)
  expect_length(advice_on(function(x) sapply(x, function(v) nchar(format(v)))), 0)
  expect_length(advice_on(function(x) for (v in x) Sys.sleep(0 * m[[1]])), 0)
  expect_length(advice_on(function(x) {
    for (v in x) {
      cat(v)
      y <- fft(x * v)
    }
  }), 0)
  small <- gpuCompile(squaring)
  small(x)
  expect_no_match(capture.output(gpuExplain(small)), "Try")
})

test_that("a loop inside a parallel one needs no advice, nor does one of the vocabulary's", {
  skip_without_device()
  solving <- explained(function(x) uniroot(function(v) v^3 - x[[1]], c(0, 1))$root * x)
  expect_match(solving$reason, "iteration before", all = FALSE)
  expect_setequal(attr(solving, "advice"), "")
  report <- explained(over_runs(iteration))
  expect_true("serial" %in% report$where)
  expect_setequal(attr(report, "advice"), "")
})
