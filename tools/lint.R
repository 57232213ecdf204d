# Lints all the R code of the repository. tools/lint installs the package first.

# Functions in the tests may call testthat and the helpers.
library(testthat)
helpers <- new.env(parent = asNamespace("gpucompile"))
invisible(source_test_helpers("tests/testthat", env = helpers))
attach(helpers)

lints <- lintr::lint_dir(pattern = "[.](R|Rmd)$")
print(lints)
quit(status = as.integer(length(lints) > 0))
