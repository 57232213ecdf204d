library(testthat)
library(gpucompile)

# The whole suite takes many minutes to build its kernels, and its clusters use more than two
# cores. So CRAN runs only these files, which pass through every stage.
on_cran <- "^(array|benchmark|devices|explain|infer|interface|ir-text|kernel|sapply)$"
files <- if (identical(Sys.getenv("NOT_CRAN"), "true")) "." else on_cran

test_check("gpucompile", filter = Sys.getenv("GPUCOMPILE_TESTS", files), perl = TRUE)
