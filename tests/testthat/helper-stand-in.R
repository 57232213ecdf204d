# For processes in which fixtures/stand-in-card.c makes the processor pass for a graphics card.

# The environment variables of such a process, which keeps its calibrations in `cache`. The package
# takes the stand-in for a card's driver, and PoCL must not compile a kernel while it is timed.
card_variables <- function(library, cache) {
  c(
    LD_PRELOAD = library, OCL_ICD_FILENAMES = library, R_USER_CACHE_DIR = cache,
    POCL_WORK_GROUP_SPECIALIZATION = "0"
  )
}

with_stand_in <- local({
  library <- NULL
  function(cache = withr::local_tempdir(.local_envir = teardown_env())) {
    folder <- withr::local_tempdir(.local_envir = teardown_env())
    if (is.null(library)) library <<- build_fixture("stand-in-card", folder)
    card_variables(library, cache)
  }
})

card_kit <- local(envir = new.env(parent = fault_kit), {
  # The memory, `is_alone` and `divides_exactly` count only until the devices are listed.
  set_card <- function(megabytes = 512, watchdog = 2, callback_delay = 0.02, seconds_per_item = 0,
                       largest_group = 256, is_alone = FALSE, divides_exactly = TRUE) {
    invisible(driver("set_card", c(
      megabytes, watchdog, callback_delay, seconds_per_item, largest_group, is_alone,
      divides_exactly
    )))
  }

  # What `code` asks of the card.
  counts_of <- function(code) {
    take <- function() driver("take_card_counts", numeric(9))[[1]]
    take()
    force(code)
    structure(as.list(take()), names = c(
      "launches", "longest_launch", "resets", "waits", "prompt_waits",
      "bytes_written", "bytes_read", "buffers_made", "peak_bytes"
    ))
  }

  # The outcome() of a call, with the counts, and the last kernel's device and the reason for it.
  on_card <- function(g, input, want) {
    force(want)
    counts <- counts_of(seen <- outcome(g, input, want))
    report <- gpucompile::gpuExplain(g)
    last <- utils::tail(c(NA, which(!is.na(report$device))), 1)
    cbind(seen, card = list2DF(counts), device = report$device[last], choice = report$choice[last])
  }

  # The bits that a card's kernels would give, from the host.
  in_card_shape <- function(fun, input) {
    old <- options(gpucompile.shape = "gpu", gpucompile.interpret = TRUE)
    on.exit(options(old))
    compile(fun)(input)
  }

  environment()
})
