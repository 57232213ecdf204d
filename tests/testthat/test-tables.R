plots <- data.frame(
  yield = sin(1:12), plants = 1:12, soil = gl(3, 1, 12, c("sand", "clay", "loam")),
  owner = c("p", "q", "r", NA), sown = as.Date("2020-01-01") + 1:12, row.names = month.abb
)

test_that("a data frame is read and written in a parallel loop", {
  in_both_shapes(expect_parallel(expect_same_as_r(
    function(d) {
      for (i in seq_len(nrow(d))) {
        d$yield[i] <- d[i, "yield"] / d[["plants"]][i]
        if (d$soil[i] == "clay" && !is.na(d[i, 4])) d[i, "plants"] <- 0.5
      }
      d$total <- with(list(y = d$yield), sum(y))
      d
    },
    list(plots)
  )))
})

test_that("rows and columns are taken from a data frame", {
  expect_same_as_r(
    function(d, numbers) {
      totals <- numeric(nlevels(d$soil))
      for (i in seq_len(nrow(d))) {
        row <- d[i, ]
        totals[row$soil] <- totals[row$soil] + row$yield
      }
      names(totals) <- levels(d$soil)
      list(
        totals, with(d, yield * plants), d[d$yield > 0, "soil"], dim(d), sapply(numbers, max),
        apply(numbers, 1, function(row) row[["yield"]] * row[["plants"]])
      )
    },
    list(plots, plots[1:2])
  )
})

test_that("what changes the rows of a data frame is left to R", {
  assign_rows <- function(d, i, value) {
    d[i, "plants"] <- value * 2
    d
  }
  expect_same_as_r(
    assign_rows, list(plots, 13, 1), list(plots, 0, 1), list(plots, 1:2, 1:4), on_device = FALSE
  )
  expect_same_as_r(function(d) d[d$yield * 2 > 0, ], list(plots), on_device = FALSE)
  expect_same_as_r(function(d) length(d[2, ]) * d$yield, list(plots[1]), on_device = FALSE)
})

test_that("strings are compared, chosen and moved", {
  spellings <- c("p", "\u00e9", iconv("\u00e9", "UTF-8", "latin1"), "q")
  expect_parallel(expect_same_as_r(
    function(keys, x) {
      out <- character(length(keys))
      for (i in seq_along(keys)) {
        out[i] <- switch(keys[i], p = "first", q = , r = if (x[i] > 0) "up" else "down", keys[i])
      }
      list(out, keys == rev(keys), ifelse(x > 0, "yes", NA), c(keys, z = "z"), keys[c(2, 9)])
    },
    list(spellings, c(1, 2, 3, -4))
  ))
  expect_same_as_r(function(keys) c(keys, length(keys) * 1:2), list(spellings), on_device = FALSE)
})

test_that("a factor is not taken for its codes", {
  for (f in c(
    function(f, x) list(x * 2, f + 1), function(f, x) list(x * 2, f[1:2, drop = TRUE]),
    function(f, x) list(x * 2, as.vector(f)), function(f, x) sapply(f, function(v) is.factor(v) * x)
  )) {
    expect_same_as_r(f, list(plots$soil, 1:2), on_device = FALSE)
  }
})

test_that("columns are chosen at run time, and rows are assigned whole", {
  expect_same_as_r(
    function(d, numbers, names) {
      for (name in names) d[[name]] <- d[[name]] / 2
      for (i in 1:3) numbers[i, ] <- c(sum(d[i, names]), as.numeric(d[i, 2:1])[2])
      list(d, numbers)
    },
    list(plots, plots[1:2], c("plants", "yield"))
  )
  expect_same_as_r(
    function(d, names) sapply(names, function(name) sum(is.na(d[[name]]))),
    list(plots, c("yield", "owner")), list(plots, c("yield", "sown")),
    list(plots, c("yield", "no")), on_device = FALSE
  )
})

test_that("a vector is split by a factor, or by whole numbers", {
  expect_same_as_r(
    function(x, groups) split(x * 2, groups),
    list(plots$yield[1:2], plots$soil[1:2]), list(plots$yield, rep(c(1e5, -1, 3), 4))
  )
})

test_that("a column that is chosen at run time is read in place while the data frame changes", {
  withr::local_options(gpucompile.interpret = TRUE)
  mixed <- cbind(plots, flag = c(TRUE, NA, FALSE), share = 1:12 / 8, count = c(NA, 2:12))
  cells <- function(d, columns) {
    for (i in seq_len(nrow(d))) for (j in columns) d[i, j] <- d[i, j] * 2 + d[1, j]
    d
  }
  expect_same_as_r(cells, list(mixed, c(1, 2, 6:8)))
  expect_same_as_r(cells, list(mixed, 2:3), list(mixed, 9L), on_device = FALSE)
  expect_same_as_r(function(d) {
    for (j in c(2, 6, 8, 1)) d[, 7] <- d[, 7] - rev(d[, j])
    d
  }, list(mixed))
  expect_same_as_r(function(x) {
    parts <- list(x, NULL, 1L, c(a = 1, b = 2), matrix(1:4, 2))
    sizes <- numeric(0)
    for (k in 1:5) {
      parts[[1]] <- parts[[1]] + k
      part <- parts[[k]]
      sizes <- c(sizes, length(part), sum(part), is.matrix(part), is.null(names(part)))
    }
    sizes
  }, list(c(0.5, 2)))
  stages <- stages_during(gpuCompile(cells, offload = "always")(data.frame(diag(9)), 1:9))
  within_cells <- grep("^    ", stages[[length(stages)]], value = TRUE)
  expect_equal(count_of("loop", within_cells), 0)
})
