# The R side of tools/vocabulary, which lists the options. Each entry runs in a forked child, so
# that a crash or a hang is one more failure.
helpers <- source("tools/helpers.R", local = new.env())$value

settings <- list(seeds = "1:16", calls = "60", only = ".*", driver = FALSE, reasons = FALSE)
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

check <- function(entry) helpers$check_entry(entry, seeds, call_count, !settings$driver)

check_in_child <- function(entry) {
  seconds <- 30 + length(seeds) * (if (settings$driver) 60 else 3)
  result <- helpers$in_child(tryCatch(check(entry), error = conditionMessage), seconds)
  if (!is.list(result)) {
    failure <- sprintf("`%s`: %s", entry$name, c(result, "it crashed or hung")[[1]])
    result <- list(counts = helpers$no_counts, failures = failure)
  }
  writeLines(c(character(), result$failures, if (settings$reasons) result$reasons))
  c(entries = 1, result$counts, failures = length(result$failures))
}

# R compiles the generator itself in its first rounds, which each child would otherwise repeat.
invisible(helpers$check_entry(helpers$read_entries()[["rev"]], 1:8, 20))
invisible(compiler::enableJIT(0))

options(gpucompile.observe = TRUE)
counts <- do.call(rbind, lapply(unname(entries), check_in_child))
by_family <- rowsum(counts, vapply(entries, `[[`, "", "family"))
print(rbind(by_family, all = colSums(counts)))
quit(status = if (sum(counts[, "failures"]) == 0) 0 else 1)
