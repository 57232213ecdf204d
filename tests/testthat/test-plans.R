# The plans for a nest: as IR text in and out, and then against R.

# %7 is a buffer as long as x.
planned <- function(..., pass = "parallelise", lanes = 8) {
  ir <- after_inputs("%7 y = buffer : reals", "%8 = reserve %7, %2", ...)
  run_stages(ir, pass, "dead-code", lanes = lanes)
}

independent_loops <- function(ir) sum(grepl("= loop .*independent", ir))

test_that("a table of extremes gets a copy for each part, and any other update stays serial", {
  updating <- function(op) {
    planned(over_x(
      "%12 = read %1, %11 after true", "%13 = to_index %12", "%14 = read %7, %13 after true",
      sprintf("%%15 = %s %%14, %%12", op), "%16 = write %7, %13, %15 after true"
    ))
  }
  expect_identical(count_of("buffer", updating("max")), 2L)
  expect_identical(count_of("accumulate", updating("add")), 1L)
  expect_identical(independent_loops(updating("div")), 0L)
})

test_that("fission moves costly work ahead of a cycle, with the writes that are no part of it", {
  ir <- planned(over_x(
    "%12 = carry.ordered 0, %18", "%13 = read %1, %11 after true", "%14 = math.pow %13, %4",
    "%15 = write %7, %11, %14 after true", "%16 = to_index %14", "%17 = mul %12, 3",
    "%18 = add %17, %16"
  ), "%19 = exit %10, %12", used("%19"))
  early <- seq(grep("independent", ir), grep("^  %[0-9]+ l = loop", ir))
  expect_identical(count_of("math.pow", ir[early]), 1L)
  expect_identical(count_of("write", ir[-early]), 0L)
})

# The inner loop is %20, and its index %21.
nest_of <- function(..., schedule = "independent grid") {
  over_x("%20 = loop %2, true (independent) {", "%21 = index %20", ..., "}", schedule = schedule)
}

test_that("interchange turns a nest that goes by rows, and no other", {
  is_turned <- function(cell) {
    body <- c(paste("%22 = offset", cell), "%23 = write %7, %22, %4 after true")
    count_of("mod", planned(nest_of(body), pass = "tile")) > 0
  }
  expect_true(is_turned("%11, %2, %21"))
  expect_false(is_turned("%21, %2, %11"))
})

test_that("precompute tabulates costly work and rows, unless the loop changes them", {
  tables <- function(source, at, work) {
    ir <- planned(pass = "tile", nest_of(
      "%22 = offset %21, %2, %11", "%23 = offset %6, %2, %21",
      sprintf("%%24 = read %s, %s after true", source, at), paste("%25 =", work),
      "%26 = to_real %11", "%27 = mul %25, %26", "%28 = write %7, %22, %27 after true"
    ))
    count_of("buffer", ir) - 1L
  }
  expect_identical(tables("%1", "%21", "math.exp %24"), 1L)
  expect_identical(tables("%1", "%23", "negate %24"), 1L)
  expect_identical(tables("%1", "%21", "negate %24"), 0L)
  expect_identical(tables("%7", "%21", "math.exp %24"), 0L)
})

test_that("fill-gpu makes one grid of a nest, and scan two sweeps of a running total", {
  cell <- c("%22 = offset %21, %2, %11", "%23 = write %7, %22, %4 after true")
  expect_gt(count_of("mod", planned(nest_of(cell), pass = "fill-gpu", lanes = 1)), 0)
  running <- function(op) {
    ir <- planned(pass = "fill-gpu", lanes = 1, over_x(
      "%12 = carry.ordered 0.0, %14", "%13 = read %1, %11 after true",
      sprintf("%%14 = %s %%12, %%13", op), "%15 = write %7, %11, %14 after true",
      schedule = "dependent serial"
    ))
    independent_loops(ir)
  }
  expect_identical(c(running("max"), running("mul")), c(6L, 0L))
})

test_that("unflatten finds the columns of a loop over cells", {
  cells <- over_x(
    "%12 = mod %11, %2", "%13 = read %1, %12 after true", "%14 = write %7, %11, %13 after true",
    count = "%9", schedule = "independent"
  )
  expect_identical(count_of("loop", planned("%9 = mul %2, %6", cells, pass = "unflatten")), 2L)
})

test_that("double-buffer takes a time loop's copy out of it", {
  ir <- planned(pass = "hoist", over_x("
    %12 = buffer : reals
    %13 = reserve %12, %2
    %14 = loop %2, true {
      %15 = index %14
      %16 = read %7, %15 after true
      %17 = write %12, %15, %16 after true
    }
    %18 = write %12, 0, %4 after true
    %19 = move %7, %12, %2"))
  expect_identical(ops_in_loops(ir[grep(" l = loop", ir):length(ir)]), c("index", "write", "move"))
})

test_that("tape gives the draws a loop of their own", {
  ir <- run_stages(after_inputs(over_x(
    "%12 = carry.ordered 0.0, %15", "%13 = draw.uniform 0.0, 0.0, 0.0", "%14 = math.pow %13, %4",
    "%15 = add %12, %14"
  ), "%16 = exit %10, %12", used("%16")), "tape", "dead-code")
  expect_identical(count_of("loop", ir), 3L)
  expect_lt(grep("draw", ir), grep("load", ir))
})

skip_without_device()
withr::local_options(gpucompile.small_blocks = TRUE)

test_that("tables of extremes are R's, with NA and with integers", {
  f <- function(x, g) {
    high <- rep(-Inf, 5)
    first <- rep(1000L, 5)
    for (i in seq_along(x)) {
      high[g[i]] <- max(high[g[i]], x[i])
      first[g[i]] <- min(i, first[g[i]])
    }
    list(high, first)
  }
  x <- sin((1:200)^2)
  g <- rep_len(c(2L, 4L, 4L, 1L), 200)
  in_both_shapes(expect_parallel(
    expect_same_as_r(f, list(x, g), list(replace(x, 77, NA), g), list(x[0], g), tolerance = 0)
  ))
})

test_that("a wavefront of tiles fills a table as R does, whichever way its loops go", {
  f <- function(a, b) {
    h <- matrix(0, length(a) + 1, length(b) + 1)
    for (i in seq_along(a)) {
      for (j in seq_along(b)) {
        h[i + 1, j + 1] <- max(h[i, j] + a[i] * b[j], h[i, j + 1] / 2, h[i + 1, j] - 0.1)
      }
    }
    h
  }
  sizes <- list(c(41, 23), c(3, 50), c(9, 1), c(0, 7))
  calls <- lapply(sizes, function(n) list(sin(seq_len(n[1])^2), cos(seq_len(n[2])^3)))
  in_both_shapes(do.call(expect_same_as_r, c(f, calls, tolerance = 0)))
})

test_that("sweeps that follow one another through an array give R's bits", {
  f <- function(u, x, sweeps) {
    most <- 0
    for (s in seq_len(sweeps)) {
      for (j in 2:(ncol(u) - 1)) {
        for (i in 2:(nrow(u) - 1)) {
          u[i, j] <- (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] - u[i, j + 1]) / (3 + s)
          most <- max(most, u[i, j] * s)
        }
      }
    }
    for (s in seq_len(sweeps)) {
      for (i in (length(x) - 3):2) x[i] <- x[i + 1] / 2 - x[i - 1] / 3 + x[i + 3] / s
    }
    list(u, x, most)
  }
  sizes <- list(c(7, 90, 9), c(5, 23, 40), c(30, 5, 3), c(3, 14, 1), c(4, 40, 0))
  calls <- lapply(sizes, function(n) {
    list(matrix(sin(seq_len(n[1] * n[2])^2), n[1]), cos(seq_len(n[2])^3), as.integer(n[3]))
  })
  in_both_shapes(do.call(expect_same_as_r, c(f, calls, tolerance = 0)))
})

test_that("a nest that sorts vectors of its own lengths can be costed", {
  f <- function(m) apply(m, 2, function(v) sum(v) * sort(v[v > 0])[1])
  in_both_shapes(expect_same_as_r(f, list(matrix(sin((1:90)^2), 30))))
})

test_that("logical accumulators are R's from every start", {
  f <- function(x, a, b) {
    for (v in x) {
      a <- a | v > 0.5
      b <- b && v < 2
    }
    list(a, b)
  }
  data <- list(1:20 / 100, c(1:20 / 100, NA), c(NA, 1:30), numeric())
  starts <- expand.grid(x = data, a = c(NA, TRUE, FALSE))
  calls <- Map(function(x, a) list(x + 0, a, !a), starts$x, starts$a)
  expect_parallel(do.call(expect_same_as_r, c(f, unname(calls))))
})

test_that("sums of integers that are not small, or are NA, are R's too", {
  f <- function(a, b) a + b + rev(a) - 1L
  small <- (1:40) * 3L
  large <- small + 700000000L
  expect_same_as_r(f, list(small, -small), list(large, small), list(c(NA, small), 1:41))
})

test_that("an NA among the terms of a sum breaks a guess, and is no overflow", {
  f <- function(a, lowest) a - lowest + 1L
  expect_same_as_r(f, list(c(1:40, NA), 5L), list(c(NA, 1:40), -5L))
})

test_that("the last pass flags full rounds that may overlap, and a GPU's sweep", {
  shaped <- function(source) {
    body <- c(sprintf("%%12 = read %s, %%11 after true", source), "%13 = mul %12, %12")
    loop <- over_x(body, "%14 = write %7, %11, %13 after true", schedule = "independent lanes")
    grep("= loop", planned(loop, pass = "shape-loops"), value = TRUE)
  }
  expect_match(shaped("%1"), "overlapping)", fixed = TRUE)
  expect_match(shaped("%7"), "unmasked)", fixed = TRUE)
  nest <- nest_of("%22 = read %1, %21 after true", "%23 = write %7, %11, %22 after true")
  expect_match(planned(nest, pass = "shape-loops", lanes = 1), "tiled)", fixed = TRUE, all = FALSE)
})
