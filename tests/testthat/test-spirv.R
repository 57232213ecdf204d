# tools/drivers loads such modules on the drivers that take them, and compares the answers with R's.

test_that("each kernel is a valid SPIR-V module that has its entry point", {
  skip_without_spirv_tools()
  f <- function(x) x / sum(exp(x))
  in_both_shapes({
    g <- compile_for_host(f)
    g(c(1, 2, 3))
    modules <- gpuSource(g, "spirv")
    expect_length(modules, lengths(gregexpr("__kernel", gpuSource(g))))
    expect_output(print(modules), "_[0-9a-f]+: [0-9]+ bytes of SPIR-V")
    for (name in names(modules)) {
      expect_length(validate_spirv(modules[[name]]), 0)
      expect_length(grepRaw(name, modules[[name]]), 1)
    }
  })
  expect_error(validate_spirv(modules[[1]][1:400]), "`spirv-val` failed")
  expect_output(print(gpuSource(gpuCompile(f), "spirv")), "Nothing has been compiled")
})

test_that("without clang and the translator, the error says what to install", {
  g <- gpuCompile(function(x) x)
  withr::local_envvar(PATH = withr::local_tempdir())
  expect_error(gpuSource(g, "spirv"), "apt install clang", class = "gpucompile_missing_tool")
})
