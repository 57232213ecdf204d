# The R side of tools/stand-in: Rscript tools/stand-in.R <quick or full> <check>...
#
# It runs itself again under the stand-in, with STAND_IN set to "alone" and then to "beside".
helpers <- source("tools/helpers.R", local = new.env())$value
kit <- helpers$card_kit

arguments <- commandArgs(trailingOnly = TRUE)
is_quick <- arguments[1] == "quick"

# A line for each item, with what the card was asked for. `check` fails by an error.
campaign <- function(items, check) {
  layout <- "%-34s %8s %8s %8s %8s %10s  %s\n"
  cat(sprintf(layout, "", "launches", "waits", "MB to", "MB from", "longest ms", ""))
  verdicts <- vapply(names(items), function(name) {
    counts <- kit$counts_of(problem <- tryCatch(check(items[[name]]), error = identity))
    if (counts$resets > 0) problem <- simpleError("A launch passed the watchdog.")
    verdict <- if (inherits(problem, "error")) paste("FAILED:", conditionMessage(problem)) else "ok"
    cat(sprintf(
      layout, name, counts$launches, counts$waits, round(counts$bytes_written / 2^20),
      round(counts$bytes_read / 2^20), round(1000 * counts$longest_launch), verdict
    ))
    verdict
  }, "")
  cat(sprintf("%d of %d passed\n", sum(verdicts == "ok"), length(verdicts)))
  length(verdicts) > 0 && all(verdicts == "ok")
}

# The host starts the first call, and the later ones have their kernels. Plain R would take an
# hour, so the result is held to the host's, in the processor's shape.
check_workload <- function(file) {
  workload <- function(kind, f, args, tolerance = 1e-9) as.list(environment())
  w <- eval(parse(file)[[1]], list2env(list(workload = workload), parent = globalenv()))
  args <- unname(w$args(if (is_quick) 0.1 else 1))
  call <- function(f) withr::with_seed(1, do.call(f, args))
  g <- gpucompile::gpuCompile(w$f)
  results <- lapply(1:3, function(turn) {
    result <- withCallingHandlers(call(g), gpucompile_note = function(note) stop(note$message))
    report <- gpucompile::gpuExplain(g)
    in_r <- report$where == "R" | report$replays > 0
    helpers$expect(!any(in_r), paste0("Call ", turn, " ran in R: ", report$reason[in_r][1]))
    .Call(gpucompile:::C_finish_builds)
    result
  })
  helpers$expect(length(unique(results)) == 1, "The calls differ in their bits.")
  want <- call(helpers$compile_for_host(w$f))
  is_right <- isTRUE(all.equal(want, results[[1]], tolerance = w$tolerance))
  helpers$expect(is_right, "The result is not the host's.")
}

check_workloads <- function() {
  files <- sub("c$", "R", Sys.glob(c("bench/*.c", "bench/wide/*.c")))
  campaign(stats::setNames(files, sub("[.]R$", "", basename(files))), check_workload)
}

# With default options most cases are too small to be launched, so each is also made to be.
check_corpus <- function() {
  cases <- c(helpers$corpus_cases("programs"), helpers$corpus_cases("edges"))
  campaign(cases[seq(1, length(cases), by = if (is_quick) 8 else 1)], function(case) {
    helpers$expect_case(case, offload = "auto")
    helpers$expect_case(case)
  })
}

run_checks <- function(is_alone) {
  kit$set_card(is_alone = is_alone)
  print(gpucompile::gpuDevices())
  all(vapply(arguments[-1], function(check) match.fun(paste0("check_", check))(), NA))
}

run_under_stand_in <- function() {
  variables <- helpers$card_variables(helpers$build_fixture("stand-in-card", tempdir()), tempdir())
  all(vapply(c("alone", "beside"), function(company) {
    withr::local_envvar(c(variables, STAND_IN = company))
    system2(file.path(R.home("bin"), "Rscript"), c("tools/stand-in.R", arguments)) == 0
  }, NA))
}

company <- Sys.getenv("STAND_IN")
has_passed <- if (nzchar(company)) run_checks(company == "alone") else run_under_stand_in()
quit(status = as.integer(!has_passed))
