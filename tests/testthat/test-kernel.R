two_kernels <- c(
  "kernel void blend(global const float *x, global double *y, global int *k, double a, float b,",
  "                int c, ulong d) {",
  "  size_t i = get_global_id(0);",
  "  y[i] += a * x[i] + b;",
  "  k[i] = c + d / 1000 + get_local_size(0);",
  "}",
  "kernel void twice(global double *x) { x[get_global_id(0)] *= 2; }"
)

test_that("a kernel is a function that returns what it wrote, and changes no argument", {
  skip_without_device()
  blend <- gpuKernel(two_kernels, name = "blend")
  expect_named(formals(blend), c("x", "y", "k", "a", "b", "c", "d", ".size", ".group"))
  y <- gpuArray(matrix(1, 2, 2))
  expect_identical(
    blend(1:4, y, integer(4), 2, 0.5, -3, 5e9, .size = 2, .group = 2),
    list(y = matrix(c(3.5, 5.5, 1, 1), 2), k = c(4999999L, 4999999L, 0L, 0L))
  )
  expect_identical(y, matrix(1, 2, 2))
  twice <- unserialize(serialize(gpuKernel(two_kernels, name = "twice"), NULL))
  expect_identical(twice(twice(c(a = 1L, b = NA))), c(a = 4, b = NA))
  expect_identical(twice(numeric()), numeric())
})

test_that("arguments are checked against the kernel's parameters", {
  skip_without_device()
  blend <- gpuKernel(two_kernels, name = "blend")
  expect_bad <- function(code, ...) expect_error(code, ..., class = "gpucompile_bad_argument")
  expect_bad(blend(1, 1, 1L, 1, 1, 1), "`d` (ulong) is missing", fixed = TRUE)
  expect_bad(blend(1, "a", 1L, 1, 1, 1, 1), "`y` is double* in the kernel", fixed = TRUE)
  expect_bad(blend(1, 1, 1.5, 1, 1, 1, 1), "`k` is int*", fixed = TRUE)
  expect_bad(blend(1, 1, 1L, 1:2, 1, 1, 1), "`a` is double")
  expect_bad(blend(1, 1, 1L, 1, 1, 1, -1), "`d` is ulong")
  expect_bad(blend(1, 1, 1L, 1, 1, 1, 1, .size = -1), "`.size`")
  expect_bad(blend(1, 1, 1L, 1, 1, 1, 1, .group = 2), "`.group`")
  expect_bad(gpuKernel(two_kernels), '"blend", "twice"')
  expect_bad(gpuKernel(1), "`source` must be")
  expect_bad(gpuKernel("kernels/blend.cl"), "not the name of a file")
  expect_bad(work_items(NULL, list(), NULL), "writes no vector")
  expect_bad(gpuKernel(two_kernels, "blend"), "`...` must be empty")
  expect_bad(gpuKernel("kernel void k(global char *text) {}"), "nothing to pass for `text`")
})

test_that("sizes beyond the device's are refused before a driver can abort on them", {
  skip_without_device()
  expect_bad <- function(code, ...) expect_error(code, ..., class = "gpucompile_bad_argument")
  expect_bad(gpuKernel("kernel void k(global int *y) {
    local int z[100000000];
    z[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[0] = z[y[0]];
  }"), "`local` variables take 4[0-9]{8} bytes")
  twice <- gpuKernel(two_kernels, name = "twice")
  expect_bad(twice(1, .size = 2^32, .group = 1), "4294967296 work-groups of 1,")
  expect_bad(twice(1, .size = 2^53), "work-groups of")
  expect_bad(twice(1, .size = 4294967311), "work-groups of 1,") # a prime
  expect_bad(twice(1, .size = 2^20, .group = 2^20), "`.group` is 1048576, but")
  kernel <- list(limits = c(group = 1000, required_group = 0))
  expect_identical(default_group(3 * 2^32, kernel), 768L)
})

test_that("a kernel's results can be read in a forked process", {
  skip_without_device()
  skip_on_os("windows")
  twice <- gpuKernel(two_kernels, name = "twice")
  in_fork <- function(x) {
    force(x)
    parallel::mccollect(parallel::mcparallel(x + 0))[[1]]
  }
  expect_identical(in_fork(twice(c(a = 1, b = 2))), c(a = 2, b = 4))
  skip_if_not(gpuDevices()$type[choose_device(NULL)] == "cpu", "results stay on a card")
  expect_identical(in_fork(twice(gpuArray(c(1, 2)))), c(2, 4))
})

test_that("source that does not build gives the compiler's log", {
  skip_without_device()
  expect_error(
    gpuKernel("kernel void k(global double *x) { x[0] = misspelt; }"),
    "[^/]:1:[0-9]+: .*misspelt",
    class = "gpucompile_build_error"
  )
})
