type_in <- function(ir, name) sub("^.* : (<.*>).*$", "\\1", line_of(ir, name))

# The type of an operation on inputs of the types in `...`, which are %1, %2 and so on.
type_of_op <- function(op, ..., heading = NULL) {
  inputs <- sprintf("%%%1$d = input.%1$d : <%2$s>", seq_along(c(...)), c(...))
  type_in(run_stages(c(heading, inputs, paste("%9 y =", op)), "infer"), "y")
}

joined <- function(yes, no, condition = "%0") {
  run_stages(c(
    "%0 = input.0 : <logical scalar>", sprintf("%%1 = if %s {", condition), "}",
    sprintf("%%2 y = phi %%1, %s, %s", yes, no)
  ), "infer")
}

test_that("arithmetic promotes kinds and shapes as R does", {
  expect_identical(type_of_op("r.add %1, %1", "logical scalar"), "<integer scalar>")
  expect_identical(type_of_op("r.div %1, %1", "integer vector"), "<double vector>")
  expect_identical(type_of_op("r.mul %1, %2", "integer matrix", "double scalar"), "<double matrix>")
  expect_identical(type_of_op("r.lt %1, %1", "integer vector"), "<logical vector>")
  expect_identical(type_of_op("r.lt %1, %1", "double vector"), "<logical vector na>")
  expect_identical(type_of_op("r.abs %1", "double vector labelled"), "<double vector labelled>")
})

test_that("a wrong guess widens the type at its own site only", {
  sum_at <- function(site) {
    type_of_op(paste("r.add %1, %1", site), "integer scalar na", heading = "wrong not_na $9")
  }
  expect_identical(sum_at("$9"), "<integer scalar na>")
  expect_identical(sum_at(""), "<integer scalar>")
})

test_that("paths join upward through numeric to any", {
  one <- "<integer scalar = 1.0>"
  expect_identical(type_in(joined(one, one), "y"), one)
  expect_identical(type_in(joined(one, "<integer scalar = 2.0>"), "y"), "<integer scalar>")
  expect_identical(type_in(joined(one, "<double scalar = 1.0>"), "y"), "<integer|double scalar>")
  expect_identical(type_in(joined(one, '<string = "a">'), "y"), "<any>")
})

test_that("an arm that a constant condition rules out adds nothing", {
  ir <- joined("<integer scalar = 1.0>", '<string = "a">', condition = "<logical scalar = 1.0>")
  expect_identical(type_in(ir, "y"), "<integer scalar = 1.0>")
})

test_that("a loop is walked until its carries settle", {
  ir <- run_stages("
    %0 = loop <integer scalar = 9.0>, <logical scalar = 1.0> {
      %1 = index %0
      %2 = carry.ordered <logical scalar = 0.0>, %3
      %3 = carry.ordered <logical scalar = 0.0>, %4
      %4 = carry.ordered <integer scalar = 0.0>, %5
      %5 = r.div %4, %1
    }
    %6 y = exit %0, %2
  ", "infer")
  expect_identical(type_in(ir, "y"), "<logical|integer|double scalar>")
})

test_that("what cannot be typed becomes a trap, and what follows it goes", {
  ir <- run_stages('
    %0 = input.0 : <double vector>
    %1 = r.add %0, <string = "a">
    %2 = output.result %1
  ', "infer")
  expect_identical(ops_of(ir), c("input.0", "r.unsupported"))
  expect_match(ir[2], "where numbers are wanted")
})

test_that("a value of several kinds has a run-time tag only where its kind is needed", {
  tags_for <- function(use) {
    ir <- joined("<integer scalar = 1.0>", "<double scalar = 0.5>")
    ir <- run_stages(c(ir, paste("%3 =", use), "%4 = output.result %3"), "lower")
    sum(grepl("= (phi|select) .* : int", ir))
  }
  expect_gt(tags_for("r.plus %2"), 0)
  expect_identical(tags_for("r.div %2, %2"), 0L)
})
