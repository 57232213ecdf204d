# The R side of tools/gpu-check: Rscript tools/gpu-check.R <pattern of workloads>
helpers <- source("tools/helpers.R", local = new.env())$value
run_tool <- gpucompile:::run_tool

# The host runs the workload at its full size, since some kernels are made only for large data.
workload_programs <- function(file) {
  workload <- function(kind, f, args, tolerance) list(f = f, args = args)
  w <- eval(parse(file)[[1]], list2env(list(workload = workload), parent = globalenv()))
  withr::local_options(gpucompile.shape = "gpu")
  g <- helpers$compile_for_host(w$f, rng = if (dirname(file) == "bench/random") "parallel" else "R")
  suppressMessages(do.call(g, unname(w$args(1))))
  gpucompile:::programs_of(g)
}

# The file of assembly that clang makes of the file `source`. `...` has flags that name the card.
assembly_of <- function(source, ...) {
  assembly <- tempfile(fileext = ".s")
  run_tool("clang-15", "-cl-std=CL1.2", "-O3", "-w", "-S", ..., source, "-o", assembly)
  assembly
}

# The number that the pattern captures in each line that has it. That no line has it is an error, so
# that a change in a tool's output cannot pass for a lack of spills.
figures <- function(pattern, lines) {
  found <- as.numeric(gpucompile:::captures(paste0(".*?", pattern, ".*"), lines))
  if (length(found) == 0) stop("No line matches ", pattern)
  found
}

# The share of a multiprocessor's 48 warps that fit, at compute capability 8.6. It has 65,536
# registers, of which a thread takes a multiple of 8, and 100 KB of shared memory, of which a block
# takes 1 KB more than it asks for.
nvidia_occupancy <- function(registers, shared_bytes, threads = 128) {
  blocks <- min(
    48 * 32 / threads, 65536 / (threads * 8 * ceiling(registers / 8)),
    102400 / (shared_bytes + 1024)
  )
  floor(blocks) * threads / (48 * 32)
}

# An RTX 3060. Spills and the stack are in bytes, and count the functions that the kernel calls.
for_nvidia <- function(source) {
  ptx <- assembly_of(
    source, "--target=nvptx64-nvidia-nvcl", "-march=sm_75",
    "-Xclang", "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/nvptx64--nvidiacl.bc"
  )
  log <- run_tool("ptxas", "-v", "-arch=sm_86", ptx, "-o", nullfile())
  registers <- max(figures("Used (\\d+) registers", log))
  shared_bytes <- max(figures("(\\d+) bytes smem", c(log, "0 bytes smem")))
  c(
    registers = registers, spills = sum(figures("(\\d+) bytes spill stores", log)),
    stack = max(figures("(\\d+) bytes stack frame", log)),
    occupancy = nvidia_occupancy(registers, shared_bytes)
  )
}

# An RX 6800, which has room for 16 waves. Scalar registers that run out are kept in vector ones,
# and so count there and not as spills.
for_amd <- function(source) {
  lines <- readLines(assembly_of(
    source, "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030",
    paste0("--rocm-device-lib-path=", Sys.glob("/usr/lib/*/amdgcn/bitcode"))
  ))
  c(
    registers = max(figures("; NumVgprs: (\\d+)", lines)),
    spills = 4 * sum(figures("vgpr_spill_count: +(\\d+)", lines)),
    stack = max(figures("; ScratchSize: (\\d+)", lines)),
    occupancy = min(figures("; Occupancy: (\\d+)", lines)) / 16
  )
}

format_usage <- function(usage) {
  sprintf("%9.0f %6.0f %5.0f %8.0f%%", usage[[1]], usage[[2]], usage[[3]], 100 * usage[[4]])
}

format_row <- function(...) sprintf("%-42s | %32s | %32s | %s", ...)

# Gives its `row` of the table, and whether it has `passed`.
check_program <- function(program, name) {
  source <- withr::local_tempfile(fileext = ".cl", lines = program)
  nvidia <- for_nvidia(source)
  amd <- for_amd(source)
  helpers$validate_spirv(gpucompile:::spirv_module(program, gpucompile:::spirv_tools()))
  spills <- nvidia[["spills"]] + amd[["spills"]] > 0
  verdict <- if (spills) "valid  FAILED: it spills" else "valid"
  list(row = format_row(name, format_usage(nvidia), format_usage(amd), verdict), passed = !spills)
}

check_workload <- function(file) {
  programs <- workload_programs(file)
  names <- paste(sub("[.]R$", "", basename(file)), sub("_[0-9a-f]+$", "", names(programs)))
  results <- parallel::mcmapply(programs, names, SIMPLIFY = FALSE, FUN = function(program, name) {
    tryCatch(check_program(program, name), error = function(error) {
      list(row = paste(name, "FAILED:", conditionMessage(error)), passed = FALSE)
    })
  })
  rows <- gpucompile:::gather(results, "row")
  writeLines(if (length(rows)) rows else paste(file, "has no kernel"))
  gpucompile:::gather(results, "passed")
}

files <- sub("c$", "R", Sys.glob(c("bench/*.c", "bench/*/*.c")))
columns <- "registers spills stack occupancy"
writeLines(format_row("", c("NVIDIA sm_86", columns), c("AMD gfx1030", columns), c("SPIR-V", "")))
passed <- unlist(lapply(grep(commandArgs(TRUE), files, value = TRUE), check_workload))
cat(sprintf("%d passed, %d failed\n", sum(passed), length(passed) - sum(passed)))
quit(status = if (length(passed) > 0 && all(passed)) 0 else 1)
