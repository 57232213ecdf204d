library(testthat)
library(gpucompile)

test_check("gpucompile", filter = Sys.getenv("GPUCOMPILE_TESTS", "."), perl = TRUE)
