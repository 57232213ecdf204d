labelled <- matrix(sin(1:12), 4, dimnames = list(letters[1:4], c("x", "y", "z")))

test_that("a matrix of coordinates reads and assigns cells", {
  double_cells <- function(x, cells) {
    x[cells] <- x[cells] * 2
    x
  }
  expect_same_as_r(
    double_cells, list(labelled, cbind(1:2, c(3, 1.9))), list(labelled, cbind(1, 5, 12)),
    list(array(1:24, 2:4), cbind(2, 1:3, 4))
  )
  expect_same_as_r(
    double_cells, list(labelled, cbind(1, 0)), list(labelled, cbind(5, 1)), on_device = FALSE
  )
})

test_that("names are set, read and used as subscripts", {
  expect_same_as_r(
    function(x, names) {
      sums <- setNames(colSums(x), names)
      colnames(x) <- rev(names(sums))
      y <- x * 2
      dimnames(y) <- list(c("p", "q", "r", "s"), NULL)
      list(sums[names[3:2]], x[, c("u", "v")], y, dimnames(x), names(x))
    },
    list(labelled, c("u", "v", "w"))
  )
  expect_same_as_r(
    function(x, names) `names<-`(x * 2, names), list(1:3, c("a", "b")), list(1:2, 3:4),
    on_device = FALSE
  )
})

test_that("dimnames keep names of their own", {
  expect_same_as_r(
    function(x, names) `colnames<-`(x * 2, names), list(labelled, c(a = "u", b = "v", c = "w")),
    on_device = FALSE
  )
})

test_that("names do not keep a loop from the device if it does not make new ones", {
  expect_parallel(expect_same_as_r(
    function(x) {
      list(
        sapply(1:4, function(i) x[i, c(1, 3)]),
        sapply(1:4, function(i) sum(cbind(x[order(x[, 1] * (i - 2.5)), ], i)[1, ]))
      )
    },
    list(labelled)
  ))
})

test_that("a matrix that grows by rows or columns is not copied", {
  g <- expect_same_as_r(
    function(x) {
      rows <- NULL
      columns <- matrix(0, 2, 0)
      for (v in x) {
        if (v > 0) rows <- rbind(rows, c(value = v, square = v^2))
        columns <- cbind(columns, c(v, 1))
      }
      list(rows, columns)
    },
    list(sin(1:20)), list(-(1:3) / 2)
  )
  x <- sin(1:1e6) # copying at each step would take minutes
  expect_equal(lengths(g(x)), c(2 * sum(x > 0), 2e6))
})

test_that("next and break may be operands", {
  expect_same_as_r(
    function(x) {
      total <- i <- 0
      for (v in x) {
        term <- if (v < 0) next else v
        v < 0.99 || break
        total <- total + term
      }
      while (i < length(x)) {
        i <- i + 1
        x[i] > 0 && next
        total <- total + (if (x[i] < -0.99) break else x[i])
      }
      c(total, i)
    },
    list(sin(1:20))
  )
})

test_that("the numbers of time series and tables are read and assigned", {
  counts <- table(first = c(1, 1, 2, 3), second = c("a", "b", "b", "b"))
  expect_parallel(expect_same_as_r(
    function(counts, means, series) {
      for (i in seq_len(nrow(counts))) counts[i, 2] <- means[i] + sum(series[i:4]) / length(series)
      list(counts, counts[, 1], means[2], apply(counts, 1, max), as.numeric(series) - mean(series))
    },
    list(counts, tapply(1:4, c(1, 1, 2, 3), mean), ts(sin(1:8), start = 2001))
  ))
  for (f in c(function(x) x[1:2] * 2, function(x) x * 2, function(x) t(x) * 2)) {
    expect_same_as_r(f, list(counts), list(table(1:3)), on_device = FALSE)
  }
})
