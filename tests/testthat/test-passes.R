# Each test says what a pass is for, and where it must hold back.

test_that("lower turns vector arithmetic into a loop, and scalar arithmetic into none", {
  lower_product <- function(shape) {
    input <- sprintf("%%0 = input.0 : <double %s>", shape)
    run_stages(c(input, "%1 = r.mul %0, %0", "%2 = output.result %1"), "lower")
  }
  expect_true(all(c("load", "mul", "store") %in% ops_in_loops(lower_product("vector"))))
  expect_false(any(startsWith(ops_of(lower_product("vector")), "r.")))
  expect_identical(count_of("loop", lower_product("scalar")), 0L)
  expect_identical(count_of("mul", lower_product("scalar")), 1L)
})

test_that("lower guesses that a subscript is within bounds, until that is known to be wrong", {
  subset <- "
    %0 = input.0 : <double vector>
    %1 = input.1 : <integer scalar>
    %2 = r.subset %0, <logical scalar = 1.0>, %1
    %3 = output.result %2"
  expect_match(run_stages(subset, "lower"), "check.within .*[$]2$", all = FALSE)
  expect_identical(count_of("check.within", run_stages(c("wrong within", subset), "lower")), 0L)
})

test_that("simplify folds constants and shares equal nodes", {
  ir <- run_stages(after_inputs(
    "%7 = add 1.0, 2.0", "%8 = div %4, %7", "%9 = div %4, 3.0", "%10 = sub %8, %9"
  ), "simplify")
  expect_identical(tail(ir, 2), c("%7 = div %4, 3.0 : real", "%8 = sub %7, %7 : real"))
})

test_that("simplify keeps arithmetic that signed zeros, NaN or rounding would show", {
  kept <- after_inputs(
    "%7 = add %4, 0.0", "%8 = mul %4, 0.0", "%9 = div %4, 10.0", "%10 = eq %4, %4"
  )
  expect_identical(run_stages(kept, "simplify"), run_stages(kept))
})

test_that("simplify drops the checks that a range or an earlier check settles", {
  ir <- run_stages(after_inputs(
    "%7 = le 0, %2", "%8 = check.replay %7, true",
    "%9 = le 0, %6", "%10 = check.replay %9, true", "%11 = check.replay %9, true"
  ), "simplify")
  expect_identical(count_of("check.replay", ir), 1L)
})

test_that("simplify does not replace an integer by a choice that it is an arm of", {
  ir <- run_stages(after_inputs(
    "%7 = lt %4, 0.0", "%8 = select %7, %6, %2", "%9 = mul %8, %8", "%10 = mul %8, %9",
    "%11 = eq %8, %6", "%12 = check.replay %11, true", "%13 = select %7, %6, 7"
  ), "simplify")
  expect_match(tail(ir, 1), "select %7, %6, 7")
})

test_that("simplify turns a small if into a select, and its check applies only in its arm", {
  ir <- run_stages(after_inputs("
    %7 = lt %4, 0.0
    %8 = lt 0, %6
    %9 = if %7 {
      %10 c = check.replay %8, true
      %11 = negate %4
    }
    %12 = phi %9, %11, %4"
  ), "simplify")
  expect_identical(c(count_of("if", ir), count_of("select", ir)), 0:1)
  expect_match(line_of(ir, "c"), "check.replay %8, %7", fixed = TRUE)
})

test_that("dead-code removes what nothing depends on, but not a check or a loop that may not end", {
  dead <- over_x("%12 = load %1, %11 after true")
  expect_identical(run_stages(after_inputs(dead), "dead-code"), character())
  check <- c("%13 = lt 0, %6", "%14 = check.replay %13, true")
  checked <- run_stages(after_inputs(dead, check), "dead-code")
  expect_identical(ops_of(checked), c("input.2", "part.data", "lt", "check.replay"))
  endless <- run_stages(over_x(count = "4611686018427387904"), "dead-code")
  expect_identical(ops_of(endless), c("loop", "index"))
})

# %16 is exp(x), and %26 is the sum of its first `count` elements.
sum_of_exp <- function(count, ...) {
  after_inputs(
    "%9 = allocate %2 : reals",
    over_x(
      "%12 = carry.ordered %9, %15", "%13 = load %1, %11 after true", ..., "%14 = math.exp %13",
      "%15 = store %12, %11, %14 after true"
    ),
    "%16 = exit %10, %12", sprintf("%%20 = loop %s, true {", count), "
      %21 = index %20
      %22 = carry.ordered 0.0, %24
      %23 = load %16, %21 after true
      %24 = add %22, %23
    }
    %26 = exit %20, %22", used("%26")
  )
}

test_that("fuse computes an element where it is loaded", {
  ir <- run_stages(sum_of_exp("%2"), "fuse", "dead-code")
  expect_identical(ops_in_loops(ir), c("index", "carry.ordered", "load", "math.exp", "add"))
  expect_identical(count_of("allocate", ir), 0L)
})

test_that("fuse keeps the checks of elements that are never loaded", {
  check <- c("%17 = lt %13, 9.0", "%18 = check.replay %17, true")
  expect_identical(count_of("loop", run_stages(sum_of_exp("%2", check), "fuse", "dead-code")), 1L)
  expect_identical(count_of("loop", run_stages(sum_of_exp("%6", check), "fuse", "dead-code")), 2L)
})

test_that("narrow makes an index integer arithmetic, on a guess", {
  index_plus <- function(term, ...) {
    body <- c("%7 = to_real %2", paste("%8 = add %7,", term), "%9 = to_index %8", used("%9"))
    run_stages(c(..., after_inputs(body)), "narrow", "dead-code")
  }
  expect_identical(count_of("to_real", index_plus("%4")), 0L)
  expect_gt(count_of("check.whole", index_plus("%4")), 0)
  expect_identical(count_of("to_real", index_plus("0.5")), 1L)
  expect_identical(count_of("to_real", index_plus("%4", "wrong whole")), 1L)
})

test_that("hoist moves out what does not depend on the iteration", {
  loop <- over_x("%12 = math.exp %4", "%13 = load %1, %11 after true", "%14 = mul %12, %13")
  expect_identical(ops_in_loops(run_stages(after_inputs(loop), "hoist")), c("index", "load", "mul"))
})

test_that("hoist checks a bound once, and only if the loop runs", {
  check <- c("%12 = lt %11, %6", "%13 c = check.replay %12, true")
  ir <- run_stages(after_inputs(over_x(check)), "hoist", "dead-code")
  expect_identical(count_of("loop", ir), 0L)
  expect_match(line_of(ir, "c"), "check.replay %[0-9]+, %[0-9]+")
  sometimes <- over_x("%14 = lt %11, 5", "%15 = if %14 {", check, "}")
  expect_true("check.replay" %in% ops_in_loops(run_stages(after_inputs(sometimes), "hoist")))
})

test_that("recompute makes a loop's last temporary after the loop", {
  ir <- run_stages(after_inputs(
    over_x("%12 = carry.ordered %1, %15", "%13 = to_real %11", "%14 = allocate 1 : reals",
           "%15 = store %14, 0, %13 after true"),
    "%16 = exit %10, %12", used("%16")
  ), "induction", "simplify", "dead-code")
  expect_identical(c(count_of("loop", ir), count_of("store", ir)), 0:1)
})

test_that("bufferize stores in place, and copies only an input or an array that is read later", {
  copies_in <- function(...) {
    ir <- run_stages(after_inputs("%7 = allocate %2 : reals", ...), "bufferize")
    expect_identical(count_of("store", ir), 0L)
    count_of("loop", ir)
  }
  first <- function(array) sprintf("%%8 = store %s, 0, %%4 after true", array)
  second <- "%9 = store %8, 1, %4 after true"
  expect_identical(copies_in(first("%7"), second, used("%9")), 0L)
  expect_identical(copies_in(first("%1"), second, used("%9")), 1L)
  expect_identical(copies_in(first("%7"), "%9 = load %7, 0 after true", used("%8")), 1L)
})

# The loop is too short for any plan.
dependence_in <- function(...) {
  ir <- after_inputs("%7 y = buffer : reals", over_x(..., count = "100"))
  line_of(run_stages(ir, "parallelise"), "l")
}

test_that("dependence proves that iterations touch different elements, or says why not", {
  copy <- function(from, to) {
    dependence_in(
      "%12 = add %11, 1", "%13 = mul %11, 2", "%14 = add %13, 1",
      paste("%15 = read %7,", from, "after true"),
      sprintf("%%16 = write %%7, %s, %%15 after true", to)
    )
  }
  expect_match(copy("%11", "%11"), "(independent)", fixed = TRUE)
  expect_match(copy("%14", "%13"), "(independent)", fixed = TRUE)
  expect_match(copy("%11", "%12"), "`y` is read where the iteration before wrote it")
  expect_match(
    dependence_in("%12 = write %7, 0, %4 after true"), "`y` may be written in the same place"
  )
})

test_that("dependence tells a reduction from a recurrence", {
  carrying <- function(...) {
    dependence_in("%12 s = carry.ordered 0.0, %15", "%13 = read %1, %11 after true", ...)
  }
  expect_match(carrying("%15 = add %12, %13"), "(independent)", fixed = TRUE)
  expect_match(carrying("%15 = max %13, %12"), "(independent)", fixed = TRUE)
  expect_match(carrying("%15 = sub %13, %12"), "`s` depends on its value")
  expect_match(carrying("%14 = mul %12, %4", "%15 = add %14, %13"), "`s` depends on its value")
  expect_match(
    carrying("%15 = add %12, %13", "%16 = write %7, %11, %15 after true"), "`s` depends on"
  )
})

test_that("fission frees costly work from a cheap recurrence", {
  split_with <- function(work) {
    run_stages(c("wrong forgets", after_inputs(over_x(
      "%12 h = carry.ordered 1.0, %15", "%13 s = carry.ordered 0.0, %17", "%14 = mul %12, %4",
      "%15 = add %14, 1.0", paste("%16 =", work), "%17 = add %13, %16"
    ), "%18 = exit %10, %13", used("%18"))), "parallelise", "dead-code")
  }
  ir <- split_with("math.pow %15, %4")
  expect_gt(grep("math.pow", ir), grep("(independent)", ir, fixed = TRUE))
  expect_identical(count_of("loop", split_with("negate %15")), 1L)
})

test_that("extract-kernels launches the outermost loop that it can", {
  inner <- c("%12 m = loop %2, true (independent) {", "%13 = index %12", "}")
  cut <- function(...) run_stages(after_inputs(over_x(...)), "extract-kernels")
  expect_identical(schedule_of(cut(inner, schedule = "independent")), "independent grid")
  expect_identical(schedule_of(cut(inner, schedule = "independent"), "m"), "independent")
  expect_identical(schedule_of(cut()), "dependent serial")
  expect_identical(schedule_of(cut(inner)), "dependent either")
  expect_identical(schedule_of(cut(inner), "m"), "independent grid")
  expect_identical(schedule_of(cut(schedule = "independent", count = "3")), "independent stepped")
})

test_that("lanes go to the independent loop that reads neighbouring elements", {
  nest <- function(subscript, lanes) {
    ir <- run_stages(after_inputs("%7 = buffer : reals", over_x(
      "%12 m = loop %2, true (independent) {", "%13 = index %12", paste("%14 = offset", subscript),
      "%15 = read %1, %14 after true", "%16 = math.sqrt %15",
      "%17 = write %7, %14, %16 after true", "}",
      schedule = "independent grid"
    )), "vectorise", lanes = lanes)
    sub("^ *%[0-9]+ (.) = .*", "\\1", grep("= loop.*lanes", usual_version(ir), value = TRUE))
  }
  expect_identical(nest("%11, %2, %13", lanes = 8), "l")
  expect_identical(nest("%13, %2, %11", lanes = 8), "m")
  expect_identical(nest("%11, %2, %13", lanes = 1), character())
})

reassociated <- function(step, schedule = "independent grid") {
  loop <- over_x(
    "%12 s = carry.ordered 0.0, %14", "%13 = read %1, %11 after true", step,
    schedule = schedule
  )
  run_stages(after_inputs(loop, "%15 = exit %10, %12", used("%15")), "reassociate")
}

test_that("reassociate compensates a sum of doubles that will run apart", {
  ops <- ops_in_loops(reassociated("%14 = add %12, %13"))
  expect_true(all(c("carry.sum", "carry.partner", "add_error") %in% ops))
  expect_identical(count_of("add_error", reassociated("%14 = add %12, 1.0")), 0L)
  in_order <- reassociated("%14 = add %12, %13", "dependent serial")
  expect_identical(count_of("carry.ordered", in_order), 1L)
})

test_that("reassociate records how each carry is combined", {
  expect_identical(count_of("carry.min", reassociated("%14 = min %12, %13")), 1L)
  expect_identical(count_of("carry.product", reassociated("%14 = mul %12, %13")), 1L)
  last <- reassociated(c("%16 = lt 0.0, %13", "%14 = select %16, %13, %12"))
  expect_true(all(c("carry.last", "carry.partner") %in% ops_of(last)))
})

sum_over_x <- function(l, i, s, first = "0.0") {
  c(
    sprintf("%%%d = loop %%2, true {", l), sprintf("%%%d = index %%%d", i, l),
    sprintf("%%%d = carry.ordered %s, %%%d", s, first, s + 2),
    sprintf("%%%d = load %%1, %%%d after true", s + 1, i),
    sprintf("%%%d = add %%%d, %%%d", s + 2, s, s + 1),
    "}", sprintf("%%%d = exit %%%d, %%%d", s + 3, l, s)
  )
}

test_that("merge joins loops of one length, unless the second needs the first", {
  loops_after_merging <- function(first) {
    both <- c(sum_over_x(10, 11, 12), sum_over_x(20, 21, 22, first), "%30 = add %15, %25")
    count_of("loop", run_stages(after_inputs(both, used("%30")), "merge"))
  }
  expect_equal(loops_after_merging("0.0"), 1)
  expect_equal(loops_after_merging("%15"), 2)
})

test_that("logic shortens a condition by what NaN and earlier checks rule out", {
  shortened <- function(...) {
    ir <- after_inputs(over_x(
      "%12 = load %1, %11 after true", "%13 = unordered %12, %4", "%14 = lt %12, %4",
      "%15 = not %13", ...,
      "%17 = not %14", "%18 = and %15, %17", "%19 = not %18", "%20 = check.replay %19, true"
    ))
    ops_in_loops(run_stages(ir, "logic", "simplify", "dead-code"))
  }
  expect_true(any(c("and", "or") %in% shortened()))
  expect_false(any(c("and", "or") %in% shortened("%16 = check.replay %15, true")))
})
