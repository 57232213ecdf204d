# SPIR-V modules: Khronos's validator, and a driver that is given them in place of source.

# In CI a missing tool is a failure.
skip_without_spirv_tools <- function() {
  if (isTRUE(as.logical(Sys.getenv("CI")))) {
    return(invisible())
  }
  skip_if_not(nzchar(Sys.which("spirv-val")), "no spirv-val")
  tryCatch(spirv_tools(), gpucompile_missing_tool = function(error) skip(conditionMessage(error)))
}

# `module` is a raw vector. An invalid one is an error.
validate_spirv <- function(module) {
  file <- withr::local_tempfile(fileext = ".spv")
  writeBin(module, file)
  run_tool("spirv-val", "--target-env", "opencl2.2", file)
}

# For a process that has preloaded fixtures/spirv-driver.c. The host runs the case first, to learn
# its kernels. If one has no module, its build fails, and so does the case.
expect_case_from_spirv <- function(case) {
  g <- compile_for_host(eval(case$f, new.env(parent = globalenv())))
  for (seed in c(1, 3)) observe_call(g, withr::with_seed(seed, case$args()), case$call, seed + 1)
  modules <- gpuSource(g, "spirv")
  files <- file.path(Sys.getenv("SPIRV_MODULES"), names(modules))
  lapply(modules, validate_spirv)
  Map(writeBin, modules, files)
  expect_case(case)
  expect(any(file.exists(paste0(files, ".loaded"))), "The driver was given no module.")
}
