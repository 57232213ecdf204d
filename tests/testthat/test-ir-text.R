expect_bad_ir <- function(text, line, problem) {
  error <- expect_error(run_stages(text), problem, fixed = TRUE)
  expect_match(conditionMessage(error), sprintf("^line %d of the IR", line))
}

spread_of_calls <- list(
  list(function(x, k) sum((x - mean(x))^k), c(a = 1, b = 4), 2L),
  list(function(m) m[-1, , drop = FALSE] * 0.1, matrix(1:6, 2)),
  list(function(d) list(top = max(d$x), `all ok` = all(d$x > 0)), list(x = c(2L, NA))),
  list(function(x) sapply(x, function(v) if (v < 0) stop("no") else sqrt(v)), c(1, 4)),
  list(function(x, i) c(first = 1, x[i]), c(1, 2), 1:3), # a guess fails
  list(function(x) {
    total <- 0L
    for (v in x) total <- total + v
    while (total > 1) total <- total %/% 2L
    total
  }, 1:9)
)

test_that("printing, parsing and printing changes nothing, at any stage", {
  skip_without_device()
  stages <- stages_during(
    for (call in spread_of_calls) do.call(gpuCompile(call[[1]], offload = "always"), call[-1])
  )
  expect_true(all(c("read", "infer", "lower", "bufferize", "reassociate") %in% names(stages)))
  expect_identical(lapply(stages, run_stages), c(stages))
})

test_that("a parsed function goes through the passes as the original did", {
  skip_without_device()
  without_sites <- function(ir) sub(" [$][0-9]+", "", ir)
  for (call in spread_of_calls[1:4]) {
    stages <- stages_during(do.call(gpuCompile(call[[1]], offload = "always"), call[-1]))
    stages <- stages[seq_len(match("extract-kernels", names(stages)))]
    stages <- stages[max(which(names(stages) == "read")):length(stages)]
    expect_identical(
      without_sites(run_stages(stages$read, "optimise")),
      without_sites(stages[["extract-kernels"]])
    )
  }
})

test_that("awkward names, strings, numbers and types come back as they were", {
  lowered <- c(
    'label "\\22quoted\\22 \\5c \u00e9\\0a# %1"',
    "wrong within $7",
    "wrong finite",
    "%0 `a \\60 b` = input.3 : <list (`` <null vector>, n <logical|integer matrix na labelled>)>",
    "%1 = input.4 : <unset|string = \"\">",
    "%2 = input.5 : <double scalar negated = -0.0>",
    "%3 true = add 0.30000000000000004, -Inf : real @2",
    "%4 = min NA, NaN : real $7",
    "%5 = mul 4.94065645841247e-324, 1e+300 : real",
    "%6 = add -2147483648, 4611686018427387904 : int",
    "%7 = to_index %3 : int from -5 to 5",
    '%8 = check.within false, true [overflow unsupported] "{" $12'
  )
  expect_identical(run_stages(lowered), lowered)
})

test_that("text written by hand may be terse", {
  terse <- "
    # Nodes are numbered afresh.
    %40 n = to_index 2.5
    %7 = loop %40, true {
      %3 = index %7   # an int, as the count is
    }"
  expect_identical(
    run_stages(terse),
    c("%0 n = to_index 2.5 : int", "%1 = loop %0, true {", "  %2 = index %1 : int", "}")
  )
  expect_identical(run_stages(""), character())
})

test_that("the ranges of integers are rebuilt", {
  loop_to <- function(limit) {
    count <- c("%0 = to_index 1.5", paste("%1 = min %0,", limit))
    loop <- c(count, "%2 l = loop %1, true {", "%3 = index %2", "}")
    line_of(run_stages(loop, "extract-kernels"), "l")
  }
  expect_match(loop_to(4000), "serial")
  expect_match(loop_to(4), "stepped")
})

test_that("bad syntax is reported by line", {
  after_one_line <- function(line) c("%0 = add 1, 2", line)
  problems <- c(
    "add 1, 2" = "expected `%`, not `add`",
    "%x = add 1, 2" = "expected an integer, not `x`",
    "%99999999999999999999 = add 1, 2" = "expected an integer from 0 to",
    "%1 a add 1, 2" = "expected `=`",
    "%1 = plus 1, 2" = "there is no op `plus`",
    "%1 = add.sum 1, 2" = "there is no op `add.sum`",
    "%1 = math 1.0" = "expected a dot and a variant of `math`",
    "%1 = math.root 1.0" = "expected a variant of `math`, not `root`",
    "%1 = add 1," = "expected an operand after the comma",
    "%1 = add 1 2" = "expected the end of the line, not `2`",
    "%1 = add -, 2" = "expected a number",
    "%1 = add 1, 2 [fast]" = "expected a flag, not `fast]`",
    "%1 = add 1, 2 [exact" = "expected a flag, but the line ends",
    "%1 = add 1, 2 : long" = "expected a representation or a type",
    "%1 = add 1, 2 \"open" = "a quotation is not closed",
    "%1 = add 1, 2 \"\\00\"" = "a backslash needs two hexadecimal digits",
    "%1 = input.0 : <double|raw>" = "expected a kind, not `raw>`",
    "%1 = input.0 : <string>" = "a string, and only a string, has a text",
    "%1 = input.0 : <double (a <null>)>" = "only a list has fields",
    "%1 = input.0 : <double vector = 1.0>" = "only a scalar has a value",
    "%1 = if true" = "expected `{`",
    "%1 = if true {" = "a block is not closed",
    "}" = "expected `%`, not `}`",
    "%0 = add 1, 2" = "%0 is already defined on line 1",
    "%1 = add %0, %5" = "%5 is not defined"
  )
  for (line in names(problems)) expect_bad_ir(after_one_line(line), 2, problems[[line]])
  expect_bad_ir("\n\n# a comment\n\n%0 = plus", 5, "there is no op")
})

test_that("endless nesting is an error", {
  expect_error(run_stages(sprintf("%%%d = if true {", 1:1e5)), "nested too deeply")
  expect_error(run_stages(paste("%0 = input.0 :", strrep("<list (a ", 1e5))), "nested too deeply")
})

test_that("the verifier checks each node against its op", {
  problems <- c(
    "add 1" = "`add` has too few operands",
    "load" = "`load` has too few operands",
    "not true, true" = "has too many operands",
    "add 1, 2.0" = "has an operand of the wrong sort",
    "add 1, 2 : real" = "has a result of the wrong sort",
    "allocate 3 : int" = "has a result of the wrong sort",
    "part.length %0 : real" = "has a result of the wrong sort",
    "math.atan2 1.0" = "has the wrong number of operands",
    "box 1, 2, 3" = "has the wrong number of operands",
    "const : int" = "stands in a block",
    "add 1, 2 [written]" = "has a flag that is for loops",
    "add 1, 2 (independent)" = "has a schedule, and is no loop",
    "r.variable %0" = "has no name",
    "r.is %0, %0" = "needs a constant string",
    "r.list %0, %0" = "needs a name before each value",
    "r.subset %0, %0" = "has no subscript",
    "r.extent %0, <integer scalar = 9.0>" = "needs a constant dimension",
    "carry.ordered 0, 1" = "does not follow an index",
    "add %1, 1 : int" = "uses a value that is not defined there"
  )
  for (node in names(problems)) {
    expect_bad_ir(c("%0 = input.0 : <double vector>", paste("%1 =", node)), 2, problems[[node]])
  }
})

test_that("the verifier checks the structure of loops and ifs", {
  loop <- c("%0 = loop 9, true {", "%1 = index %0")
  branch <- c("%0 = if true {", "%1 = add 1, 2", "}")
  expect_bad_ir(c(loop[1], "}"), 1, "has no index")
  expect_bad_ir(c(loop, "%2 = index %0", "}"), 3, "does not open its loop")
  expect_bad_ir(c("%0 = loop 9.0, true {", loop[2], "}"), 1, "has a bad count or index")
  expect_bad_ir(c("%0 = loop 9, 1 {", loop[2], "}"), 1, "has a bad condition")
  expect_bad_ir(c(loop, "%2 = carry.ordered %1, %2", "}"), 3, "not defined there")
  expect_bad_ir(c(loop, "%2 = carry.sum 0, %2, %1", "}"), 3, "has a bad partner")
  expect_bad_ir(c(loop, "%2 = input.0", "}"), 3, "is inside a loop or an if")
  expect_bad_ir(c(loop, "}", "%2 = exit %0, %1"), 4, "is not of a carry of its loop")
  expect_bad_ir(c("%0 = if 1.0 {", "}"), 1, "has a bad condition")
  expect_bad_ir(c(branch, "%2 = add %1, 1"), 4, "not defined there")
  expect_bad_ir(c(branch, "%2 = phi %0, 0, %1"), 4, "not defined there")
  expect_bad_ir(c(branch, "%2 = not true", "%3 = phi %0, %1, 0"), 5, "does not follow its loop")
})

test_that("a function is of one form, and a stage takes only its own", {
  expect_bad_ir(c("%0 = add 1, 2", "%1 = r.stop"), 2, "belongs to another stage")
  expect_bad_ir(c("%0 = buffer : ints", "%1 = allocate 1 : ints"), 2, "belongs to another stage")
  expect_error(run_stages("%0 = r.stop", "fuse"), "`fuse` does not take IR of this form")
  expect_error(run_stages("%0 = add 1, 2", "lower"), "`lower` does not take IR of this form")
  expect_error(run_stages("", "unravel"), "there is no stage `unravel`")
  expect_error(run_stages("", lanes = 0), "positive number of lanes")
})

test_that("text that is cut short or lacks a character parses or names a line", {
  text <- paste(run_stages("
    label \"a\"
    %0 `x y` = input.0 : <list (a <double vector>, b <string = \"\\0a\">)>
    %1 = r.field %0, <string = \"a\">
    %2 = r.sum <logical scalar = 0.0>, %1
    %3 = output.result %2
  ", "lower"), collapse = "\n")
  at <- seq_len(nchar(text))
  damaged <- c(substring(text, 1, at), paste0(substring(text, 1, at - 1), substring(text, at + 1)))
  results <- lapply(damaged, function(x) tryCatch(run_stages(x), error = identity))
  errors <- vapply(Filter(is.list, results), conditionMessage, "")
  expect_gt(length(errors), length(at))
  expect_match(errors, "line [0-9]+ of the IR: ")
})
