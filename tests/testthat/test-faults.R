# Whatever goes wrong with the device, a call gives R's answer. Each test has a process of its own.
skip_on_cran()
skip_without_device()
skip_if_not(Sys.info()[["sysname"]] == "Linux", "LD_PRELOAD and PoCL's settings")

kit <- fault_kit

expect_fell_back <- function(rows, cause) {
  expect_true(all(rows$is_right))
  expect_true(all(rows$notes == 1))
  expect_match(rows$note, cause)
}

launch_calls <- c(
  "clCreateBuffer", "clSetKernelArg", "clEnqueueNDRangeKernel", "clFlush", "clGetEventInfo"
)

test_that("a failure while the device is set up leaves that call to R, and not the next", {
  rows <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    gpucompile::gpuCompile(f)(x) # too small for the device, but it loads all that the forks need
    # A driver starts only once, so each attempt has a fork of a process that has not used it.
    in_fork <- function(code) parallel::mccollect(parallel::mcparallel(code))[[1]]
    programs <- 0
    in_turn(function(n) {
      row <- in_fork(failing(n, compile()))
      programs <<- programs + (row$call == "clCreateProgramWithSource")
      if (programs == 2) row$call <- "" # the set-up was over by then
      row
    })
  }))
  expect_true(all(c("clGetPlatformIDs", "clCreateContext", "clEnqueueReadBuffer") %in% rows$call))
  expect_fell_back(rows, "no usable OpenCL device|CL_OUT_OF_RESOURCES")
  expect_true(all(rows$then.is_right & rows$then.launches > 0))
})

test_that("a failure while the device is set up is an error if the function is strict", {
  row <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    failing(1, compile(strict = TRUE))
  }))
  expect_match(row$error, "no usable OpenCL device")
})

test_that("a failed build leaves that call to R, and is tried again in the next", {
  rows <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    compile()(x)
    rbind(
      failing(1, compile()), failing(2, compile()), failing(2, compile(), for_good = TRUE),
      failing(0, compile())
    )
  }))
  expect_identical(rows$call, c("clCreateProgramWithSource", rep("clBuildProgram", 2), ""))
  expect_fell_back(rows[1:3, ], "CL_OUT_OF_RESOURCES")
  expect_true(all(rows$then.is_right & rows$then.launches > 0 & rows$then.notes == 0))
  expect_gt(rows$launches[4], 0)
})

test_that("after a failure in any call of a run, the same function is back on the device", {
  for (shape in c("auto", "gpu")) {
    ran <- in_new_process(kit = kit, shape = shape, variables = preloaded(), {
      options(gpucompile.shape = shape)
      with(kit, {
        g <- compile()
        strict <- compile(strict = TRUE)
        g(strict(x))
        report <- gpucompile:::report_of(gpucompile:::state_of(g))
        noted_afresh <- function(n, for_good) {
          report$has_noted <- FALSE # a new function for each call would cost a build
          failing(n, g, for_good)
        }
        list(
          noted = rbind(in_turn(function(n) noted_afresh(n, FALSE)),
                        in_turn(function(n) noted_afresh(n, TRUE))),
          strict = in_turn(function(n) failing(n, strict))
        )
      })
    })
    copies <- if (shape == "gpu") c("clEnqueueWriteBuffer", "clEnqueueReadBuffer")
    expect_fell_back(ran$noted, "on one core.*OpenCL could not .*CL_OUT_OF_RESOURCES.*restart R")
    expect_match(ran$strict$error, "strict = TRUE.*CL_OUT_OF_RESOURCES")
    for (rows in ran) {
      expect_identical(setdiff(c(launch_calls, copies), rows$call), character())
      expect_true(all(rows$then.is_right & rows$then.launches > 0 & rows$then.notes == 0))
      expect_identical(max(rows$early_releases), 0L)
    }
  }
})

test_that("a device without doubles is not used", {
  rows <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    driver("hide_doubles")
    rbind(outcome(compile()), outcome(compile(device = 1)))
  }))
  expect_fell_back(rows, "no usable OpenCL device|has no double precision")
})

test_that("a driver that miscompiles the test kernel is refused, with what it did wrong", {
  rows <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    building <- function(right, wrong) {
      driver("miscompile", right, wrong)
      outcome(compile())
    }
    rbind(
      building("p->sum += p->term;", "return;"),
      building("p->state[i] = p->next[i];", "p->state[i] = p->next[i] + total;"),
      building("round < rounds", "round < 65535u"),
      building("", "")
    )
  }))
  expect_fell_back(rows[1, ], "is not used.*does not run kernels")
  expect_fell_back(rows[2, ], "is not used.*miscompiles a loop that holds other loops")
  expect_fell_back(rows[3, ], "is not used.*cuts long loops short")
  expect_true(rows$is_right[4] && rows$launches[4] > 0)
})

test_that("a processor that works on copies gets kernels that stop by themselves", {
  ran <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    driver("copy_host_memory")
    halve <- function(x) {
      for (i in seq_along(x)) while (x[i] > 1) x[i] <- x[i] / 2
      x
    }
    g <- compile(halve)
    list(row = outcome(g, want = halve(x)), source = gpucompile::gpuSource(g))
  }))
  expect_true(ran$row$is_right && ran$row$launches > 0)
  expect_match(ran$source, "BURN_FUEL\\([0-9]", all = FALSE)
})

skip_if_not(gpuDevices()$platform[choose_device(NULL)] == "Portable Computing Language")

test_that("the test kernel catches PoCL 7.1 where the emitter would not keep it right", {
  skip_if_not(gpuDevices()$driver[choose_device(NULL)] == "7.1", "another version of PoCL")
  row <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    driver("miscompile", "if (get_global_id(0) >= p->items) goto stopped;", " ")
    outcome(compile())
  }))
  expect_fell_back(row, "7.1.*miscompiles")
})

test_that("without a linker PoCL is not used", {
  row <- in_new_process(kit = kit, with(kit, {
    Sys.setenv(PATH = tempdir())
    outcome(compile())
  }))
  expect_fell_back(row, "needs the linker `ld`.*Install binutils")
})

test_that("forked workers use the device until their parent has, and then R", {
  ran <- in_new_process(kit = kit, with(kit, {
    g <- compile()
    in_workers <- function(g) do.call(rbind, parallel::mclapply(1:2, function(i) outcome(g)))
    options(mc.cores = 2)
    list(
      before = in_workers(g), parent = outcome(g),
      after = rbind(in_workers(g), in_workers(compile())), parent_again = outcome(g)
    )
  }))
  on_device <- rbind(ran$before, ran$parent, ran$parent_again)
  expect_true(all(on_device$is_right & on_device$launches > 0))
  expect_identical(nrow(ran$after), 4L)
  expect_fell_back(ran$after, "forked process.*makeCluster")
})

test_that("R keeps its signal handlers, and Ctrl-C still reaches it", {
  ran <- in_new_process(kit = kit, variables = preloaded(), with(kit, {
    handlers <- function() driver("signal_handlers", 31L, numeric(31))[[2]]
    before <- handlers()
    g <- compile()
    g(x)
    changed <- which(handlers() != before)
    interrupted <- tryCatch(interrupt = function(condition) TRUE, {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      Sys.sleep(60)
    })
    list(changed = changed, interrupted = interrupted, then = outcome(g))
  }))
  sigfpe <- 8L # which R does not handle, and PoCL needs
  expect_identical(setdiff(ran$changed, sigfpe), integer())
  expect_true(ran$interrupted)
  expect_true(ran$then$is_right && ran$then$launches > 0)
})

test_that("maps and reductions stream a vector beyond the largest buffer, or use the host", {
  ran <- in_new_process(kit = kit, variables = c(POCL_MEMORY_LIMIT = "1"), with(kit, {
    long <- rep_len(c(1, 2, 4), gpucompile::gpuDevices()$largest_buffer[1] / 8 + 1001)
    run <- function(fun) outcome(compile(fun), long, fun(long))
    lapply(c("auto", "gpu"), function(shape) {
      options(gpucompile.shape = shape)
      rbind(
        run(function(x) x * 2 + 1), run(function(x) sum(x * x)),
        run(function(x) x[length(x) - 0:99 * 1000] * 2)
      )
    })
  }))
  for (rows in ran) {
    expect_true(all(rows$is_right))
    expect_true(all(rows$launches[1:2] > 1 & rows$notes[1:2] == 0))
    expect_fell_back(rows[3, ], "larger than the device's largest buffer")
  }
})
