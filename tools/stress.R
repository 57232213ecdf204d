# The R side of tools/stress, tools/drivers and tools/card-report:
# Rscript tools/stress.R <check> <quick or full> [device]
helpers <- source("tools/helpers.R", local = new.env())$value

arguments <- commandArgs(trailingOnly = TRUE)
is_quick <- arguments[2] == "quick"
if (length(arguments) > 2) options(gpucompile.device = arguments[3])

one_in <- function(step, x) if (is_quick) x[seq(1, length(x), by = step)] else x

all_cases <- function() c(helpers$corpus_cases("programs"), helpers$corpus_cases("edges"))

edges_on_device <- function() Filter(function(case) case$device, helpers$corpus_cases("edges"))

# Each name is shown before its turn, so that the last one tells what a crash came from.
all_pass <- function(items, check) {
  passed <- vapply(names(items), function(name) {
    cat(name, "")
    problem <- tryCatch(check(items[[name]]), error = identity)
    cat(if (inherits(problem, "error")) c("FAILED:", conditionMessage(problem)) else "ok", "\n")
    !inherits(problem, "error")
  }, NA)
  cat(sprintf("%d passed, %d failed\n", sum(passed), sum(!passed)))
  length(passed) > 0 && all(passed)
}

check_corpus <- function() all_pass(one_in(8, all_cases()), helpers$expect_case)

in_gpu_shape <- function(case, check = helpers$expect_case) {
  withr::with_options(list(gpucompile.shape = "gpu"), check(case))
}

# The GPU's shape has its own code in the runtime, for copies and slices.
check_sanitizers <- function() {
  options(gpucompile.observe = TRUE)
  check_corpus() & all_pass(one_in(16, all_cases()), in_gpu_shape)
}

# The time loops and the cases that a driver once got wrong, with `count` others drawn by the seed.
driver_sample <- function(count) {
  cases <- all_cases()
  if (!is_quick) {
    return(cases)
  }
  time_loops <- helpers$read_cases(helpers$test_path("corpus", "edges", "time-loops.R"))
  always <- c(names(time_loops), "lasso_coordinate_descent", "person_time_by_age_band")
  others <- setdiff(names(Filter(function(case) case$device, cases)), always)
  seed <- as.integer(Sys.getenv("DRIVERS_SEED"))
  cases[c(always, withr::with_seed(seed, sample(others, count)))]
}

check_device <- function() {
  cat(R.version.string, "on", utils::osVersion, "\n")
  devices <- gpucompile::gpuDevices()
  print(devices)
  isTRUE(devices$doubles[gpucompile:::choose_device(NULL)])
}

check_driver <- function() {
  stopifnot(check_device())
  all_pass(driver_sample(12), helpers$expect_case) & all_pass(driver_sample(4), in_gpu_shape)
}

check_spirv <- function() {
  cases <- Filter(function(case) case$device, helpers$corpus_cases("programs"))
  if (is_quick) cases <- cases[c("garch_likelihood_surface", "person_time_by_age_band")]
  from_spirv <- helpers$expect_case_from_spirv
  all_pass(cases, from_spirv) & all_pass(cases, function(case) in_gpu_shape(case, from_spirv))
}

check_oclgrind <- function() {
  options(gpucompile.builder = FALSE) # which would empty the log
  stopifnot(identical(gpucompile::gpuDevices()$platform, "Oclgrind"))
  all_pass(edges_on_device(), helpers$expect_case)
}

with_torture <- function(on, code) {
  was_on <- gctorture(on)
  on.exit(gctorture(was_on))
  code
}

# R's own compiler would take hours under torture, so the R functions that C calls are spared. Their
# caller is not: whatever it has left unprotected is collected as they start.
spare_callbacks <- function() {
  source <- unlist(lapply(Sys.glob("src/*/*.c"), readLines))
  for (name in unique(gpucompile:::captures('.*CALL_PACKAGE\\("(\\w+)".*', source))) {
    spared <- eval(bquote(function(...) .(with_torture)(FALSE, .(get(name, helpers))(...))))
    utils::assignInNamespace(name, spared, "gpucompile")
  }
}

check_torture <- function() {
  spare_callbacks()
  compiler::enableJIT(0)
  all_pass(one_in(16, edges_on_device()), function(case) {
    plain_call <- case$call
    case$call <- function(f, args) with_torture(inherits(f, "gpuFunction"), plain_call(f, args))
    helpers$expect_case(case)
  })
}

check_closures <- function() {
  packages <- c("base", "stats", "utils", rownames(installed.packages(priority = "recommended")))
  check_package <- function(package) {
    closures <- one_in(20, helpers$closures_of(package))
    cat(sprintf("(%d closures) ", length(closures)))
    problems <- helpers$problems_reading(closures)
    helpers$expect(length(problems) == 0, paste(names(problems), problems))
  }
  all_pass(sapply(packages, identity), check_package)
}

check_examples <- function() {
  all_pass(one_in(10, helpers$example_sample), helpers$expect_same_examples)
}

resident_megabytes <- function() {
  gc()
  gc() # the first only runs the finalizers
  as.numeric(system2("ps", c("-o", "rss=", "-p", Sys.getpid()), stdout = TRUE)) / 1024
}

# A first round lets R's heap and the driver's caches reach their size.
expect_flat <- function(first_round, times, action) {
  for (i in seq_len(first_round)) action()
  before <- resident_megabytes()
  for (i in seq_len(times)) action()
  growth <- resident_megabytes() - before
  cat(sprintf("(%+.1f MB after %.0f) ", growth, times))
  helpers$expect(growth < 10, "Memory grew.")
}

check_memory <- function() {
  x <- sin(1:1000)
  compile <- function() gpucompile::gpuCompile(function(x) x * sum(x * x), offload = "always")
  share <- if (is_quick) 0.1 else 1
  all_pass(c(calls = "auto", calls_in_gpu_shape = "gpu"), function(shape) {
    withr::local_options(gpucompile.shape = shape)
    g <- compile()
    expect_flat(1e4, 1e5 * share, function() g(x))
    helpers$expect_on_device(g)
  }) & all_pass(c(discarded_functions = 1000 * share), function(times) {
    expect_flat(100, times, function() compile()(x))
  })
}

check_growth <- function() {
  growth <- new.env()
  sys.source("tools/growth.R", growth)
  compiler::enableJIT(0)
  all_pass(sapply(names(growth$growing), identity), function(name) {
    power <- growth$growth_exponents(name, size = if (is_quick) 50 else 100)[["ours"]]
    helpers$expect(power < 1.6, "Compile time grows much faster than the code.")
  })
}

check_accuracy <- function() {
  all_pass(helpers$math_cases, function(case) {
    errors <- vapply(c("auto", "gpu"), function(shape) {
      withr::local_options(gpucompile.shape = shape)
      unlist(helpers$measure_accuracy(case, if (is_quick) 1e4 else 2e5)[c("ulps", "share")])
    }, numeric(2))
    cat(sprintf("(%g ulp, %.2f%% differ) ", max(errors[1, ]), 100 * max(errors[2, ])))
    helpers$expect(max(errors[1, ]) <= case$bound, "The error is above its bound.")
  })
}

quit(status = if (match.fun(paste0("check_", arguments[1]))()) 0 else 1)
