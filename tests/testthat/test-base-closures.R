# `tools/stress closures` takes all of them.
skip_on_cran()

for (package in c("base", "stats", "utils")) {
  test_that(paste("a sample of", package, "is guarded and read"), {
    closures <- closures_of(package)
    expect_gt(length(closures), 400)
    expect_null(problems_reading(closures[seq(1, length(closures), by = 40)]))
  })
}

for (topic in example_sample[c("fivenum", "rle", "mahalanobis", "kruskal.test")]) {
  test_that(paste(topic$name, "prints the same on its examples"), {
    skip_without_device()
    expect_same_examples(topic)
  })
}
