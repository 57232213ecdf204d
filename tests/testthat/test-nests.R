# Edges, wavefronts, slices and selections: each gives R's bits at sizes round its boundaries.

numbers <- function(n) sin(seq_len(n)^2)
grid_of <- function(rows, columns) list(matrix(numbers(rows * columns), rows))
with_each <- function(f, calls, ...) do.call(expect_same_as_r, c(f, calls, tolerance = 0, ...))

test_that("subscripts that wrap round or are clamped are right at every length", {
  f <- function(x) {
    n <- length(x)
    y <- x
    for (i in seq_len(n)) {
      y[i] <- x[(i - 3) %% n + 1] - x[min(i + 1, n)] + if (i > 1) x[i - 1] else 0
    }
    y
  }
  expect_parallel(with_each(f, lapply(c(0:5, 17, 600), function(n) list(numbers(n)))))
})

test_that("a table that depends on both neighbours is filled as R fills it", {
  relax <- function(u) {
    change <- 0
    for (j in 2:(ncol(u) - 1)) {
      for (i in 2:(nrow(u) - 1)) {
        new <- (u[i - 1, j] + u[i + 1, j - 1] + u[i, j + 1] + u[i - 1, j + 1]) / 4
        change <- max(change, abs(new - u[i, j]))
        u[i, j] <- new
      }
    }
    list(u, change)
  }
  with_each(relax, Map(grid_of, c(3, 4, 30, 5, 41), c(3, 30, 4, 10, 19)))
})

test_that("a slice that is written may or may not meet one that is read", {
  f <- function(m, gap) {
    for (k in seq_len(nrow(m) - 2)) {
      for (i in (k + gap):nrow(m)) m[i, k:ncol(m)] <- m[i, k:ncol(m)] - m[k, k:ncol(m)] / 2
    }
    m
  }
  with_each(f, lapply(c(1L, 0L, 2L), function(gap) c(grid_of(21, 23), gap)))
})

test_that("part of a sorted vector is R's, whichever is wanted", {
  tied <- round(numbers(900) * 40)
  calls <- lapply(c(0L, 1L, 7L, 450L, 900L), function(k) list(tied, k))
  with_each(function(x, k) sort(x)[seq_len(k)], calls)
  with_each(function(x, k) order(x, decreasing = TRUE)[seq_len(k)], calls)
  with_each(function(x, k) sort(x)[1:k], list(list(c(tied, NA), 901L), list(tied, 0L)))
  parts <- function(x, k) {
    c(1 / tail(sort(x), k), 1 / rev(sort(x))[1:k], tail(order(x), k), sort(x)[9L * k])
  }
  odd <- replace(tied, 1:300 * 3, c(NA, Inf, -0, 0, NaN, -Inf))
  with_each(function(x, k) sort(x, partial = k), list(list(tied, 70L)), on_device = FALSE)
  with_each(parts, list(list(odd, 3L), list(odd, 70L), list(rep(2, 99), 5L), list(1:99 + 0, 2L)))
})

test_that("partial-sort asks for no more than is loaded", {
  wanted <- function(at) {
    ir <- run_stages(after_inputs(
      "%7 s = sort %1, %2, 1, 0, %2", sprintf("%%8 = load %%7, %s after true", at), used("%8")
    ), "idioms")
    sub(".*, (.*, .*) :.*", "\\1", line_of(ir, "s"))
  }
  expect_identical(wanted("4"), "4, 5")
})

# %7 is a buffer as long as x.
with_buffer <- function(...) after_inputs("%7 = buffer : reals", "%8 = reserve %7, %2", ...)

test_that("peel splits off just the iterations whose subscripts wrap round", {
  loops_after <- function(subscript) {
    body <- c("%12 = add %11, 1", "%13 = mod %12, %2", "%15 = read %1, %11 after true",
              sprintf("%%14 = read %%1, %s after true", subscript), "%16 = add %14, %15",
              "%17 = write %7, %11, %16 after true")
    loop <- over_x(body, schedule = "independent")
    count_of("loop", run_stages(with_buffer(loop), "peel", lanes = 8))
  }
  expect_identical(loops_after("%13"), 2L)
  expect_identical(loops_after("%11"), 1L)
})

test_that("a wavefront tiles and bands a nest whose dependences have fixed distances", {
  loops_after <- function(row, column) {
    ir <- run_stages(with_buffer(over_x("
      %20 = loop %2, true {
        %21 = index %20
        %22 = add %21, 1
        %23 = add %11, 1
        %24 = offset %22, %6, %23
        %25 = offset %21, %6, %23", sprintf("%%26 = offset %s, %%6, %s", row, column), "
        %27 = read %7, %25 after true
        %28 = read %7, %26 after true
        %29 = add %27, %28
        %30 = write %7, %24, %29 after true
      }"
    )), "parallelise")
    count_of("loop", ir)
  }
  expect_identical(loops_after("%22", "%11"), 5L)
  expect_identical(loops_after("%22", "%6"), 4L) # only skewed in time
  expect_identical(loops_after("%6", "%6"), 2L)
})

test_that("vectorise gives a small inner loop a version without lanes", {
  inner <- c("%20 = loop %6, true (independent lanes) {", "%21 = index %20",
             "%22 = write %7, %21, %4 after true", "}")
  loops_after <- function(...) {
    count_of("loop", run_stages(with_buffer(...), "vectorise", lanes = 8))
  }
  expect_identical(loops_after(over_x(inner)), 3L)
  expect_identical(loops_after(inner), 1L)
})

test_that("extremes of a few numbers, with NA removed, nest in one expression", {
  f <- function(m) {
    apply(m, 1, function(r) c(min(r[1:3], na.rm = TRUE), max(r[1:4], na.rm = TRUE)))
  }
  m <- grid_of(40, 4)[[1]]
  in_both_shapes(with_each(f, list(list(m), list(replace(m, c(1, 42, 83), NA)))))
})

test_that("short vectors are sorted together, whatever is in them", {
  m <- round(grid_of(37, 23)[[1]] * 4)
  odd <- list(m + 0.5, m, replace(m + 0.5, c(3, 80, 81), c(NA, NaN, Inf)), m[, 1:2] + 0.5)
  by_row <- list(
    function(r) 1 / sort(r, na.last = TRUE), function(r) 1 / median(r, na.rm = TRUE),
    function(r) order(r, -seq_along(r)), function(r) if (isTRUE(r[1] > 0)) sort(r)[2] else r[2]
  )
  for (each in by_row) {
    f <- eval(bquote(function(m) apply(m, 1, .(each))))
    with_each(f, lapply(odd, list), on_device = FALSE)
  }
  g <- with_each(function(m) apply(m, 1, median), list(odd[1]))
  if (gpuDevices()$type[[1]] == "cpu") expect_match(gpuSource(g), "v_sort_numbers", all = FALSE)
})

test_that("a product whose columns go four at a time is right at every width", {
  f <- function(a, b, c) {
    for (i in seq_len(nrow(a))) {
      for (j in seq_len(ncol(b))) {
        s <- c[i, j]
        for (k in seq_len(ncol(a))) s <- s + a[i, k] * b[k, j]
        c[i, j] <- s
      }
    }
    c
  }
  whole <- function(rows, columns) round(8 * grid_of(rows, columns)[[1]])
  with_each(f, lapply(c(0:6, 13), function(n) list(whole(37, 5), whole(5, n), whole(37, n))))
})

test_that("unroll-and-jam gives a cheap inner sum three companions", {
  carries_after <- function(term) {
    ir <- run_stages(with_buffer(over_x("
      %20 = loop %2, true (independent lanes) {
        %21 = index %20
        %22 = loop %2, true {
          %23 = index %22
          %24 = carry.ordered 0.0, %27
          %25 = read %1, %23 after true", paste("%26 =", term), "
          %27 = add %24, %26
        }
        %28 = exit %22, %24
        %29 = offset %21, %2, %11
        %30 = write %7, %29, %28 after true
      }", schedule = "independent"
    )), "vectorise", lanes = 8)
    count_of("carry.ordered", ir)
  }
  expect_identical(carries_after("mul %25, %4"), 4L)
  expect_identical(carries_after("math.exp %25"), 1L)
})

test_that("compact lets a filter write regardless, unless its buffer holds something", {
  flags_after <- function(...) {
    ir <- run_stages(with_buffer(..., over_x("
      %12 = carry.ordered 0, %18
      %13 = read %1, %11 after true
      %14 = lt %13, %4
      %15 b = if %14 {
        %16 = write %7, %12, %13 after true
        %17 = add %12, 1
      }
      %18 = phi %15, %17, %12"
    )), "vectorise", lanes = 8)
    flags_of(ir, "b")
  }
  expect_identical(flags_after(), "harmless")
  expect_identical(flags_after("%9 = write %7, 0, 1.0 after true"), character())
})

test_that("a sum of integers that is guessed small is no subscript until that is known", {
  f <- function(k, rule) {
    out <- integer(length(k))
    for (i in 3:length(k)) out[i] <- rule[(k[i] + k[i - 1] + k[i - 2]) %% 5L + 1L]
    out
  }
  k <- rep(c(1L, -3L, 8L, 0L, 2L), 20)
  unusual <- list(NA, 2000000000L, -2000000000L, 100000000L)
  with_each(f, lapply(c(4L, unusual), function(odd) list(replace(k, 37, odd), 5:1)))
})
