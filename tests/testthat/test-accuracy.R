# The bounds are against the GNU C library on x86-64, whose long double R's %% depends on.
skip_on_cran()
skip_without_device()
skip_if_not(grepl("^x86_64-.*-linux-gnu$", R.version$platform))

test_that("an error is counted in units in the last place of R's result", {
  want <- c(1, 1, -3, 0, Inf, NA, NA, NaN, 1, Inf)
  got <- c(1, 1 + 2^-52, -3 - 2^-50, 2^-1074, Inf, NA, NaN, NaN, NA, 1)
  expect_identical(ulps_between(want, got), c(0, 1, 2, 1, 0, 0, Inf, 0, Inf, Inf))
})

for (name in names(math_cases)) {
  test_that(paste(name, "is within its bound over the whole domain"), {
    in_both_shapes({
      error <- measure_accuracy(math_cases[[name]], 5000)
      expect_lte(error$ulps, math_cases[[name]]$bound, label = paste("The error at", error$at))
    })
  })
}

# This double is the closest of all to a multiple of pi / 2. R's own cos() is 8 ulp off there.
test_that("the hardest angle is reduced exactly", {
  cosine <- gpuCompile(function(x) cos(x), offload = "always")
  got <- cosine(c(1, -1) * 6381956970095103 * 2^797)
  expect_lte(max(ulps_between(rep(-4.687165924254627611e-19, 2), got)), 1)
  expect_on_device(cosine)
})
