# The corpus: whole programs and edge cases, written as users write them. Each file is a series of
# calls to the case() that is defined below.
#
# `args()` makes the arguments, and `call(f, args)` may stand in for the plain call. A program has a
# `tier`: 1 if it keeps to core R, 2 for a wider vocabulary, 3 if it draws, and 4 if it mixes
# numeric and other work. A case with `device` must run as kernels, or in tier 4 launch some.

read_cases <- function(file) {
  cases <- list()
  case <- function(name, f, args, tier = NA, device = tier %in% c(1, 2, 4), tolerance = 1e-10,
                   exact = FALSE, call = function(f, args) do.call(f, args)) {
    cases[[name]] <<- list(
      f = substitute(f), args = args, tier = tier, device = device,
      tolerance = tolerance, exact = exact, call = call
    )
  }
  sys.source(file, list2env(list(case = case), parent = globalenv()))
  cases
}

corpus_cases <- function(folder) {
  files <- list.files(test_path("corpus", folder), full.names = TRUE)
  unlist(lapply(files, read_cases), recursive = FALSE)
}

# R and the compiler get a function each, since a case may change its enclosing variables. A program
# is called twice, so that the second call meets the cache with new values.
expect_case <- function(case, offload = "always") {
  make_function <- function() eval(case$f, new.env(parent = globalenv()))
  f <- make_function()
  g <- gpuCompile(make_function(), offload = offload)
  for (seed in if (is.na(case$tier)) 1 else c(1, 3)) {
    observe <- function(h) observe_call(h, withr::with_seed(seed, case$args()), case$call, seed + 1)
    got <- observe(g)
    want <- observe(f)
    wrong <- differences(want, got, case$tolerance)
    expect(length(wrong) == 0, c("The call differs from R's:", wrong))
    if (case$exact) expect_identical(got$value, want$value)
  }
  if (case$device && offload == "always") expect_on_device(g, wholly = !isTRUE(case$tier == 4))
}
