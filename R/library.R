# Puts a kernel together with the files of inst/opencl that it calls.
#
# Every file is parsed at each build, so the others are left out. A file is written once for any
# number of lanes, and is included for one lane and again for the kernel's own number.

captures <- function(pattern, lines) {
  sub(pattern, "\\1", grep(pattern, lines, value = TRUE, perl = TRUE), perl = TRUE)
}

read_library <- function(folder) {
  sapply(list.files(folder), simplify = FALSE, function(name) {
    lines <- readLines(file.path(folder, name))
    list(
      text = paste(grep("^ *//", lines, value = TRUE, invert = TRUE), collapse = "\n"),
      defines = captures("^(?:INLINE|SHARED|static)[^(]*FN\\((\\w+)\\).*", lines),
      needs = captures("^// Needs: (.*)", lines)
    )
  })
}

# This runs when the package is installed.
device_library <- read_library("inst/opencl")

# Each file after those that it needs.
with_needed <- function(files) {
  unique(unlist(lapply(files, function(file) c(with_needed(device_library[[file]]$needs), file))))
}

library_for <- function(kernels, lanes, is_single) {
  pattern <- sprintf("(?<=\\b%s_)\\w+(?=\\()", if (lanes == 1) "r" else "v")
  at <- gregexpr(pattern, kernels, perl = TRUE, useBytes = TRUE)[[1]]
  called <- substring(kernels, at, at + attr(at, "match.length") - 1)
  defining <- names(Filter(function(file) any(file$defines %in% called), device_library))
  for_floats <- c("random.cl", intersect(defining, "sort.cl"))
  wanted <- if (is_single) c("single.cl", for_floats) else setdiff(defining, "single.cl")
  files <- with_needed(c("types.cl", if (lanes > 1) "lanes.cl", wanted))
  texts <- vapply(device_library[files], function(file) file$text, "")
  c("#undef LANES", paste("#define LANES", lanes), texts)
}

# `kernels` is a string, `lanes` an integer and `is_single` a flag.
link_library <- function(kernels, lanes, is_single) {
  library <- unlist(lapply(unique(c(1, lanes)), library_for, kernels = kernels, is_single))
  files <- c("builtins.cl", "kernel.cl", if (grepl("join_team(", kernels, fixed = TRUE)) "team.cl")
  preamble <- vapply(device_library[files], function(file) file$text, "")
  paste(c(if (is_single) "#define SINGLE", preamble, library, kernels), collapse = "\n")
}
