# The runtime, with a stand-in for a graphics card. The tests share a few processes.
skip_on_cran()
skip_without_device()
skip_if_not(Sys.info()[["sysname"]] == "Linux", "LD_PRELOAD")

kit <- new.env(parent = card_kit)

kit$heavy <- local(envir = globalenv(), function(x) sum(sapply(x, function(v) sum(exp(x * v)))))
kit$map <- local(envir = globalenv(), function(x) x * 2 + 1)

kit$nest <- local(envir = globalenv(), function(x) {
  total <- 0
  for (v in x) {
    for (k in seq_len(length(x) %% 7L + 20L)) v <- v * 0.7 + 0.1 * x[k]
    total <- total + v * 1e10
  }
  total
})

kit$last <- local(envir = globalenv(), function(x) {
  at <- 0L
  for (i in seq_along(x)) if (x[i] > 0.99999) at <- i
  at
})

kit$decay <- local(envir = globalenv(), function(x) {
  for (i in seq_along(x)) {
    v <- x[i]
    while (v > 1) v <- v * 0.99999
    x[i] <- v
  }
  x
})

# It stops early, but nothing says so beforehand.
kit$search <- local(envir = globalenv(), function(x) {
  for (i in seq_along(x)) {
    v <- 1
    for (k in 1:1e9) if ((v <- v * 1.5) > x[i]) break
    x[i] <- v
  }
  x
})

expect_clean <- function(rows) expect_true(all(rows$is_right & rows$notes == 0))

alone <- in_new_process(kit = kit, variables = with_stand_in(), with(kit, {
  set <- function(...) set_card(megabytes = 32, is_alone = TRUE, ...)
  set()
  ran <- list()

  x <- sin(1:60000)
  bits <- in_card_shape(nest, x)
  summing <- compile(nest)
  ran$quick <- on_card(summing, x, bits)
  set(seconds_per_item = 1e-5, watchdog = 0.25, callback_delay = 0.03)
  ran$slow <- on_card(summing, x, bits)

  mapping <- compile(map)
  set(seconds_per_item = 2e-6)
  mapping(x[1:1000])
  ran$late <- counts_of(for (i in 1:20) mapping(x[1:1000]))
  set()
  mapping(x)
  ran$pooled <- on_card(mapping, x[-1], map(x[-1]))

  kept <- gpucompile::gpuArray(x)
  mapping(structure(x, unit = "m"))
  result <- mapping(kept)
  dressed <- structure(result, unit = "m")
  ran$dressed <- counts_of(twice <- mapping(dressed))
  ran$is_dressed_right <- identical(twice, structure(map(map(x)), unit = "m"))

  unread <- mapping(kept)
  set(seconds_per_item = 1, watchdog = 1)
  ran$reset <- on_card(summing, x, bits)
  set()
  ran$after_reset <- rbind(on_card(summing, x, bits), on_card(mapping, kept, map(x)))
  ran$lost <- tryCatch(unread[1], error = conditionMessage)

  chain <- gpucompile::gpuArray(rep(0, 5e5))
  ran$chain <- counts_of(for (i in 1:12) chain <- mapping(chain))
  ran$chained <- range(chain)
  rm(chain)
  gc()

  many <- function(v) list(v$a + v$b, v$c - v$d, v$a * v$d)
  v <- lapply(c(a = 1, b = 2, c = 3, d = 4), function(k) k + seq_len(9e5))
  ran$many <- on_card(compile(many), v, many(v))
  long <- seq_len(12e5) + 0.5
  ran$long <- on_card(mapping, long, map(long))
  reverse <- function(x) rev(x) * 2
  ran$unwindowed <- on_card(compile(reverse), long, reverse(long))

  medians <- function(x) sapply(x, function(v) median(x[1:1500] * v))
  ran$scratch <- on_card(compile(medians), x[1:1500], medians(x[1:1500]))

  set(largest_group = 48)
  ran$small_groups <- on_card(compile(last), x, last(x))
  ran$small_groups_sum <- on_card(compile(nest), x, bits)
  set()

  decaying <- compile(decay)
  uneven <- c(rep(1.001, 999), 20)
  set(seconds_per_item = 1e-8)
  ran$fuel <- on_card(decaying, uneven, decay(uneven))
  set(seconds_per_item = 0.3 / 128)
  ran$endless <- on_card(compile(decay), c(20, 30), decay(c(20, 30)))

  set()
  searching <- compile(search)
  ran$lengthy <- on_card(searching, c(2e9, 2e9), search(c(2e9, 2e9)))
  ran$lengthy$reason <- gpucompile::gpuExplain(searching)$reason[1]
  ran
}))

test_that("launches adapt to the card's pace, and a sum has the host's bits at any pace", {
  expect_clean(rbind(alone$quick, alone$slow))
  expect_identical(alone$slow$card.resets, 0)
  expect_lte(alone$slow$card.longest_launch, 0.051)
  expect_gt(alone$slow$card.launches, 11)
  expect_identical(c(alone$slow$device, alone$slow$choice), c("Stand-in card", ""))
})

test_that("the end of a launch is seen before its callback comes", {
  expect_identical(alone$late$waits, 20)
  expect_gt(alone$late$prompt_waits, 5)
})

test_that("a call takes the buffers of the last", {
  expect_clean(alone$pooled)
  expect_identical(alone$pooled$card.buffers_made, 0)
})

test_that("a gpuArray stays on the card when it is given attributes", {
  expect_true(alone$is_dressed_right)
  expect_lt(alone$dressed$bytes_written + alone$dressed$bytes_read, 1000)
})

test_that("after a reset the host finishes the call, and the next has a new context", {
  expect_true(alone$reset$is_right)
  expect_identical(alone$reset$card.resets, 1)
  expect_match(alone$reset$note, "on one core.*may have been reset")
  expect_clean(alone$after_reset)
  expect_true(all(alone$after_reset$card.launches > 0))
  expect_match(alone$lost, "gpuArray cannot be read.*was reset")
})

test_that("gpuArrays that are garbage make room for new ones", {
  expect_identical(alone$chained, c(4095, 4095))
  expect_lt(alone$chain$bytes_read, 1e5)
})

test_that("vectors and scratch keep within the largest buffer and the memory", {
  rows <- rbind(alone$many, alone$long, alone$scratch)
  expect_clean(rows)
  expect_true(all(rows$card.launches > 0))
  expect_true(alone$unwindowed$is_right)
  expect_match(alone$unwindowed$note, "on one core.*largest buffer")
})

test_that("work-groups keep to the kernel's limit, unless that would change a sum", {
  expect_clean(alone$small_groups)
  expect_gt(alone$small_groups$card.launches, 0)
  expect_true(alone$small_groups_sum$is_right)
  expect_match(alone$small_groups_sum$note, "work-groups are too small")
})

test_that("a long while loop gets more fuel, or else goes to the host", {
  expect_clean(alone$fuel)
  expect_true(alone$endless$is_right)
  expect_match(alone$endless$note, "on one core.*runs too long")
})

test_that("a loop whose one iteration might outlast the watchdog is not launched on the card", {
  expect_clean(alone$lengthy)
  expect_match(alone$lengthy$reason, "one iteration")
})

cache <- withr::local_tempdir()

both <- in_new_process(kit = kit, variables = with_stand_in(cache), with(kit, {
  set_card(megabytes = 32, divides_exactly = FALSE)
  small <- sin(1:50)
  large <- sin(1:3000)
  bits <- in_card_shape(heavy, large)
  g <- compile(heavy)
  first <- g(small)
  ran <- list(sizes = rbind(
    on_card(g, large, bits), on_card(g, small, first), on_card(g, large, bits)
  ))
  ran$printed <- utils::capture.output(gpucompile::gpuExplain(g))

  mapping <- compile(map)
  x <- seq_len(1e6) + 0.5
  ran$copies <- on_card(mapping, x, map(x))
  ran$resident <- on_card(mapping, gpucompile::gpuArray(x), map(x))
  ran$too_large <- on_card(mapping, gpucompile::gpuArray(c(x, x)), map(c(x, x)))
  ran$asked <- on_card(compile(map, device = "gpu"), x, map(x))

  bins <- function(x) floor(x / 41)
  single <- compile(bins, precision = "single", device = "gpu")
  ran$inexact <- on_card(single, 41 * 1:100, 1:100 + 0)
  ran$inexact_source <- paste(gpucompile::gpuSource(single), collapse = "\n")

  searching <- compile(search)
  ran$lengthy <- on_card(searching, rep(2e9, 5000), search(rep(2e9, 5000)))

  driver("reset_card")
  ran$failed <- on_card(g, large, bits)
  ran
}))

test_that("each call goes to the device that its sizes suit, whatever came before", {
  expect_clean(both$sizes)
  expect_identical(both$sizes$card.launches > 0, c(TRUE, FALSE, TRUE))
  expect_identical(both$sizes$device == "Stand-in card", c(TRUE, FALSE, TRUE))
  expect_match(both$sizes$choice[2], "too little work")
  expect_match(paste(both$printed, collapse = " "), "Stand-in card: the card is forecast to be")
})

test_that("copies and memory count against the card, and a user's choice stands", {
  rows <- rbind(both$copies, both$resident, both$too_large, both$asked)
  expect_clean(rows)
  expect_true(all(rows$launches > 0))
  expect_identical(rows$card.launches > 0, c(FALSE, TRUE, FALSE, TRUE))
  expect_true(all(mapply(grepl, c("copying", "gpuArray", "do not fit", "asked for"), rows$choice)))
})

test_that("whole numbers do not come from floats on a card that divides them inexactly", {
  expect_clean(both$inexact)
  expect_match(both$inexact_source, "double")
})

test_that("the processor takes over from a card that fails, with the same bits", {
  rows <- rbind(both$failed, both$lengthy)
  expect_clean(rows)
  expect_true(all(rows$launches > 0 & rows$device != "Stand-in card"))
  expect_match(rows$choice, "could not run")
})

test_that("both devices are calibrated once, and a later process goes by that", {
  files <- list.files(cache, recursive = TRUE, full.names = TRUE)
  expect_length(files, 2)
  rates <- c("serial 1e-9", "parallel 1e-9", "floats 1e-9", "per_byte 1e-10")
  for (file in files) writeLines(rates, file)
  row <- in_new_process(kit = kit, variables = with_stand_in(cache), with(kit, {
    on_card(compile(heavy), numeric(3000), 9e6)
  }))
  expect_clean(row)
  expect_match(row$choice, "computes no quicker")
  expect_identical(readLines(files[1]), rates)
})
