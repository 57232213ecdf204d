# Compares a random case with R, and shrinks one that differs.

# `wrong` has a line for each difference from R. `on_device` has an element for each call, which is
# NA where R itself signals a condition, since a replay is then the only right thing to do.
check_case <- function(case, shape) {
  withr::local_options(
    gpucompile.shape = shape, gpucompile.observe = TRUE, gpucompile.small_blocks = case$small_blocks
  )
  # Each small size would be another build.
  builds_nothing <- isTRUE(getOption("gpucompile.interpret"))
  withr::local_options(gpucompile.fix_sizes = builds_nothing && isTRUE(case$fixes_sizes))
  f <- case_function(case)
  g <- gpuCompile(f, offload = "always")
  checks <- lapply(case$inputs, check_call, f = f, g = g, hosted = hosted_versions(f))
  field <- function(name) unlist(lapply(checks, `[[`, name))
  list(wrong = field("wrong"), on_device = field("on_device"), reasons = field("reasons"))
}

# The host alone, and the host that hands each loop over partway, owe the kernels every bit.
hosted_versions <- function(f) {
  if (isTRUE(getOption("gpucompile.interpret"))) {
    return(list())
  }
  c(host = compile_for_host(f), if (!is_simulated()) c(handover = compile_for_handover(f)))
}

watch_call <- function(g, input) {
  replays <- sum(gpuExplain(g)$replays)
  seen <- observe_call(g, input)
  report <- gpuExplain(g)
  on_device <- sum(report$replays) == replays && !any(report$where == "R")
  list(seen = seen, report = report, on_device = on_device)
}

check_call <- function(input, f, g, hosted) {
  want <- observe_call(f, input)
  got <- watch_call(g, input)
  report <- got$report
  on_device <- got$on_device
  wrong <- differences(want, got$seen, tolerance = 1e-12)
  for (name in names(hosted)) {
    other <- watch_call(hosted[[name]], input)
    tolerance <- if (on_device && other$on_device) 0 else 1e-12
    wrong <- c(wrong, sprintf("%s: %s", name, differences(got$seen, other$seen, tolerance)))
  }
  if (length(c(want$error, want$conditions)) > 0) on_device <- NA
  reasons <- if (isFALSE(on_device)) unique(report$reason[report$where == "R"])
  # The host or R gives the right answer in these cases, which hides the fault.
  wrong <- c(wrong, unique(grep("could not build|was lost", report$reason, value = TRUE)))
  list(wrong = wrong, on_device = on_device, reasons = reasons)
}

# A case near this one that still `fails`, and from which nothing more can be taken.
shrink_case <- function(case, fails) {
  for (input in rev(case$inputs)) {
    alone <- replace(case, "inputs", list(list(input)))
    if (length(case$inputs) > 1 && fails(alone)) case <- alone
  }
  repeat {
    smaller <- shrink_body(case, fails)
    if (identical(smaller, case)) {
      return(case)
    }
    case <- smaller
  }
}

# Each try costs a build, so a success carries on from its place rather than starting again.
shrink_body <- function(case, fails) {
  bodies <- smaller_code(case$body)
  at <- 1
  while (at <= length(bodies)) {
    candidate <- replace(case, "body", bodies[at])
    if (is_sensible(candidate, case) && fails(candidate)) {
      case <- candidate
      bodies <- smaller_code(case$body)
    } else {
      at <- at + 1
    }
  }
  case
}

# Taking code away may leave a variable undefined, or a loop endless.
is_sensible <- function(candidate, original) {
  ends_well <- function(input, case) {
    on.exit(setTimeLimit())
    setTimeLimit(cpu = 1)
    is.null(observe_call(case_function(case), input)$error)
  }
  error_free <- function(case) vapply(case$inputs, ends_well, NA, case)
  all(error_free(candidate) >= error_free(original))
}

# All the code that is one cut away, the largest cuts first.
smaller_code <- function(code) {
  if (!is.call(code)) {
    return(list())
  }
  parts <- Filter(function(i) nzchar(deparse(code[[i]])[1]), seq_along(code)[-1])
  if (calls(code, c("<-", "<<-", "for", "function"))) parts <- length(code)
  shorter <- if (calls(code, c("{", "list", "c"))) lapply(rev(parts), function(i) code[-i])
  unwrapped <- if (!calls(code, "function")) as.list(code)[parts]
  within <- lapply(parts, function(i) {
    lapply(smaller_code(code[[i]]), function(part) replace(code, i, list(part)))
  })
  c(shorter, unwrapped, unlist(within, recursive = FALSE))
}

describe_case <- function(case, wrong) {
  code <- function(x) deparse(x, width.cutoff = 90)
  inputs <- lapply(case$inputs, function(input) utils::head(code(input), 12))
  c(code(case_function(case)), unlist(inputs), wrong)
}
