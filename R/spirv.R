# From OpenCL C to SPIR-V, by clang and Khronos's translator.

# The paths of the two. The translator reads only the bitcode of its own version of LLVM, which
# many systems put at the end of both names.
spirv_tools <- function(call = NULL) {
  folders <- strsplit(Sys.getenv("PATH"), .Platform$path.sep, fixed = TRUE)[[1]]
  translators <- list.files(folders, "^llvm-spirv(-[0-9]+)?([.]exe)?$")
  pairs <- lapply(translators, function(name) Sys.which(c(sub("llvm-spirv", "clang", name), name)))
  tools <- Find(function(paths) all(nzchar(paths)), pairs)
  if (is.null(tools)) {
    abort(class = "gpucompile_missing_tool", call = call, c(
      "SPIR-V is made by `clang` and `llvm-spirv`, and no such pair is on the PATH.",
      i = "Install the two in one version, as with `apt install clang-15 llvm-spirv-15`."
    ))
  }
  list(clang = tools[[1]], translator = tools[[2]])
}

# `program` is a string. It is not optimised, since a driver does that, and LLVM's passes make types
# that SPIR-V lacks.
spirv_module <- function(program, tools) {
  files <- paste0(tempfile(), c(".cl", ".bc", ".spv"))
  on.exit(unlink(files))
  writeLines(program, files[[1]])
  flags <- c("--target=spirv64", "-cl-std=CL1.2", "-O0", "-w", "-emit-llvm", "-c")
  run_tool(tools$clang, flags, files[[1]], "-o", files[[2]])
  flags <- c("--spirv-max-version=1.2", "--spirv-fp-contract=off")
  run_tool(tools$translator, flags, files[[2]], "-o", files[[3]])
  readBin(files[[3]], "raw", file.size(files[[3]]))
}

# The lines that a program prints. `...` has its arguments, as strings.
run_tool <- function(tool, ...) {
  output <- suppressWarnings(system2(tool, shQuote(c(...)), stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(output, "status"))) {
    problem <- c(sprintf("`%s` failed.", basename(tool)), x = paste(output, collapse = "\n"))
    abort(problem, "gpucompile_build_error")
  }
  output
}
