library(testthat)
library(gpucompile)

test_check("gpucompile")
