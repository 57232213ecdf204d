# Several hundred kernels are built here, which takes minutes.
skip_on_cran()
skip_without_device()

cases <- c(corpus_cases("programs"), corpus_cases("edges"))

test_that("the corpus is all there, and no two cases share a name", {
  expect_gt(length(cases), 200)
  expect_identical(anyDuplicated(names(cases)), 0L)
})

for (name in names(cases)) {
  test_that(paste(name, "is the same as R"), {
    expect_case(cases[[name]])
  })
}

for (name in names(Filter(function(case) isTRUE(case$tier == 1), cases))) {
  test_that(paste(name, "is the same as R in a GPU's shape"), {
    withr::local_options(gpucompile.shape = "gpu")
    expect_case(cases[[name]])
  })
}
