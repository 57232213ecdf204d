# The R side of tools/vocabulary, which lists the options. Entries run in forked children, so
# that a crash or a hang is one more failure.
helpers <- source("tools/helpers.R", local = new.env())$value

settings <- list(seeds = "0:16", calls = "60", only = ".*", driver = FALSE, reasons = FALSE)
for (argument in commandArgs(trailingOnly = TRUE)) {
  name <- sub("^--([a-z]+).*", "\\1", argument)
  if (!name %in% names(settings)) stop("Unknown option: ", argument, call. = FALSE)
  settings[[name]] <- if (is.logical(settings[[name]])) TRUE else sub("^[^=]*=", "", argument)
}
ends <- as.integer(strsplit(settings$seeds, ":", fixed = TRUE)[[1]])
seeds <- seq(min(ends), max(ends))
call_count <- as.integer(settings$calls)

matches <- function(entry) any(grepl(sprintf("^(%s)$", settings$only), entry[c("name", "family")]))
entries <- Filter(matches, helpers$read_entries())
if (length(entries) == 0) stop("No entry matches ", settings$only, call. = FALSE)

check <- function(entry) {
  tryCatch(helpers$check_entry(entry, seeds, call_count, !settings$driver), error = function(e) {
    failed(entry, conditionMessage(e))
  })
}

failed <- function(entry, cause) {
  list(counts = helpers$no_counts, failures = sprintf("`%s`: %s", entry$name, cause))
}

# A fork costs as much as a shape, so entries share a child unless that is lost.
check_in_child <- function(batch) {
  seconds <- 60 + length(batch) * length(seeds) * (if (settings$driver) 60 else 3)
  results <- helpers$in_child(lapply(batch, check), seconds)
  if (!is.null(results)) {
    results
  } else if (length(batch) == 1) {
    list(failed(batch[[1]], "it crashed or hung"))
  } else {
    lapply(batch, function(entry) check_in_child(list(entry))[[1]])
  }
}

# Prints what went wrong, and gives a row of counts for each entry.
check_batch <- function(batch) {
  do.call(rbind, lapply(check_in_child(batch), function(result) {
    writeLines(c(character(), result$failures, if (settings$reasons) result$reasons))
    c(entries = 1, result$counts, failures = length(result$failures))
  }))
}

# R compiles the generator itself in its first rounds, which each child would otherwise repeat.
invisible(helpers$check_entry(helpers$read_entries()[["rev"]], 1:8, 20))
invisible(compiler::enableJIT(0))

options(gpucompile.observe = TRUE)
batches <- split(unname(entries), (seq_along(entries) - 1) %/% 8)
counts <- do.call(rbind, lapply(batches, check_batch))
by_family <- rowsum(counts, vapply(entries, `[[`, "", "family"))
print(rbind(by_family, all = colSums(counts)))
quit(status = if (sum(counts[, "failures"]) == 0) 0 else 1)
