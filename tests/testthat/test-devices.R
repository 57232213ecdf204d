laptop_devices <- function(rows = 1:4) {
  columns <- list(
    name = c("Intel(R) Arc(TM) A770", "NVIDIA RTX A2000", "pthread-Intel(R) Core", "FPGA {emu}"),
    type = c("gpu", "gpu", "cpu", "other"),
    doubles = c(FALSE, TRUE, TRUE, TRUE),
    units = c(512L, 26L, 8L, 1L),
    memory = c(16, 6, 32, 1) * 2^30,
    largest_buffer = c(4, 1.5, 8, 1) * 2^30,
    platform = c("Intel(R) OpenCL", "NVIDIA CUDA", "Portable Computing Language", "Emulator"),
    driver = c("23.17", "550.54", "3.1", "1.0")
  )
  new_devices(lapply(columns, `[`, rows))
}

choose_from_laptop <- function(device, rows = 1:4) {
  choose_device(device, quote(gpuCompile(f)), laptop_devices(rows))
}

test_that("gpuDevices() describes the real devices", {
  skip_without_device()
  devices <- gpuDevices()
  expect_s3_class(devices, c("gpuDevices", "data.frame"), exact = TRUE)
  expect_named(devices, c(
    "name", "type", "doubles", "units", "memory", "largest_buffer", "platform", "driver"
  ))
  chosen <- devices[choose_device(NULL), ]
  expect_true(chosen$doubles)
  expect_gte(chosen$units, 1)
  expect_gte(chosen$memory, chosen$largest_buffer)
  expect_output(print(devices), chosen$name, fixed = TRUE)
})

test_that("without a driver the package loads and says what to install", {
  skip_if(Sys.info()[["sysname"]] == "Darwin", "Apple's framework has no list of drivers")
  skip_if_not(dir.exists(file.path(find.package("gpucompile"), "libs")), "not installed")
  withr::local_envvar(
    OCL_ICD_VENDORS = withr::local_tempdir(), OCL_ICD_FILENAMES = NA,
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = NA
  )
  rscript <- file.path(R.home("bin"), "Rscript")
  output <- system2(rscript, c("-e", shQuote("gpucompile::gpuDevices()")), stdout = TRUE)
  expect_match(output[1], "No OpenCL device with double precision")
  expect_match(output[2], install_advice(), fixed = TRUE)
})

test_that("a driver that fails to load is named, with the system's reason", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux", "the loader's list of drivers")
  vendors <- withr::local_tempdir()
  writeLines("This is no library.", file.path(vendors, "libbroken.so"))
  writeLines(file.path(vendors, "libbroken.so"), file.path(vendors, "broken.icd"))
  shown <- in_new_process(variables = c(OCL_ICD_VENDORS = vendors, OCL_ICD_FILENAMES = NA), {
    g <- gpucompile::gpuCompile(function(x) x * 2, offload = "always")
    c(
      paste(capture.output(gpucompile::gpuDevices()), collapse = " "),
      testthat::capture_messages(g(1:3))
    )
  })
  expect_length(shown, 2)
  expect_match(shown, "libbroken.so is installed but fails to load: .*libbroken.so: .")
  expect_no_match(shown, "Install your")
  expect_output(print(new_devices(as.list(laptop_devices()), "It fails.")), "driver 1.0\nIt fails.")
})

test_that("the drivers' libraries are found wherever the loader is pointed", {
  vendors <- withr::local_tempdir()
  writeLines("liba.so", file.path(vendors, "a.icd"))
  cat("libb.so ", file = file.path(vendors, "b.icd"))
  file.create(file.path(vendors, c("empty.icd", "other.txt")))
  found <- function(place) {
    withr::local_envvar(OCL_ICD_VENDORS = place, OPENCL_VENDOR_PATH = vendors)
    driver_libraries()
  }
  expect_identical(found(NA), c("liba.so", "libb.so"))
  expect_identical(found(file.path(vendors, "a.icd")), "liba.so")
  expect_identical(found("b.icd"), "libb.so")
  expect_identical(found("libc.so"), "libc.so")
})

test_that("a cache folder that cannot be written is named once, and kernels still run", {
  skip_on_cran()
  skip_without_device()
  skip_if_not(gpuDevices()$platform[choose_device(NULL)] == "Portable Computing Language")
  blocked <- file.path(withr::local_tempfile(lines = "not a folder"), "cache")
  unset <- c(POCL_CACHE_DIR = NA, `_R_CHECK_PACKAGE_NAME_` = NA)
  ran <- in_new_process(variables = c(unset, XDG_CACHE_HOME = blocked), {
    g <- gpucompile::gpuCompile(function(x) x * 2, offload = "always")
    notes <- testthat::capture_messages(c(g(1:3), gpucompile::gpuDevices()))
    list(notes = notes, report = gpucompile::gpuExplain(g), left = Sys.getenv("POCL_CACHE_DIR", NA))
  })
  expect_length(ran$notes, 1)
  expect_match(ran$notes, paste0(blocked, "/pocl/kcache, cannot be written"), fixed = TRUE)
  expect_gt(sum(ran$report$launches), 0)
  expect_identical(ran$left, NA_character_)
})

test_that("the default is a GPU with doubles, else a CPU with doubles", {
  withr::local_options(gpucompile.device = NULL)
  expect_identical(choose_from_laptop(NULL), 2L)
  expect_identical(choose_from_laptop(NULL, rows = c(1, 3, 4)), 2L)
  expect_identical(choose_from_laptop(NULL, rows = c(1, 4)), NA_integer_)
  expect_identical(choose_from_laptop(NULL, rows = 0), NA_integer_)
})

test_that("a device is chosen by row, type or part of its name", {
  expect_identical(choose_from_laptop(4), 4L)
  expect_identical(choose_from_laptop("gpu"), 2L)
  expect_identical(choose_from_laptop("CPU"), 3L)
  expect_identical(choose_from_laptop("arc(tm)"), 1L)
  expect_identical(choose_from_laptop("Intel"), 3L)
})

test_that("the option chooses a device unless the argument does", {
  withr::local_options(gpucompile.device = "cpu")
  expect_identical(choose_from_laptop(NULL), 3L)
  expect_identical(choose_from_laptop("rtx"), 2L)
  withr::local_options(gpucompile.device = "tpu")
  expect_error(choose_from_laptop(NULL), 'option `gpucompile.device` is "tpu"', fixed = TRUE)
})

test_that("an unknown device is an error that names it and the choices", {
  error <- expect_error(choose_from_laptop("{radeon}"), class = "gpucompile_bad_device")
  expect_s3_class(error, "gpucompile_error")
  expect_identical(conditionCall(error), quote(gpuCompile(f)))
  expect_match(conditionMessage(error), '`device` is "{radeon}"', fixed = TRUE)
  expect_match(conditionMessage(error), "4: FPGA {emu} (other)", fixed = TRUE)
  for (row in c(0, 5, 1.5, -1, Inf)) expect_error(choose_from_laptop(row), "matches no")
  expect_error(choose_from_laptop("gpu", rows = 3), 'a row number, "cpu", or', fixed = TRUE)
  expect_error(choose_from_laptop("gpu", rows = 0), no_device_advice(), fixed = TRUE)
})

test_that("a value that cannot name a device is an error", {
  for (bad in list(NA, NA_character_, TRUE, "", 1:2, character(), list(1), sum, factor("gpu"))) {
    expect_error(choose_from_laptop(bad), "one number or one string", class = "gpucompile_error")
  }
})

test_that("printing gives advice only when no device is usable", {
  expect_output(print(laptop_devices(1)), "16.0 GB.*No OpenCL device with double precision")
  expect_false(any(grepl("No OpenCL", capture.output(print(laptop_devices()[0, ])))))
  expect_output(print(laptop_devices()["type"]), "other")
})

test_that("the advice fits the operating system", {
  expect_match(install_advice("Ubuntu 24.04 LTS"), "apt-get install pocl-opencl-icd")
  expect_match(install_advice("Fedora Linux 40"), "dnf install pocl")
  expect_match(install_advice("macOS Sonoma 14.5"), "brew install pocl")
  expect_match(install_advice("Windows 11 x64 (build 22631)"), "Intel CPU Runtime")
  expect_match(install_advice(NULL), "portablecl.org")
})

test_that("a note keeps the braces and layout of the code it quotes", {
  condition <- expect_message(note(c("In {f}:", " " = "{\n  x  }")), class = "gpucompile_note")
  expect_identical(conditionMessage(condition), "In {f}:\n  {\n    x  }\n")
  expect_message(note("Only a headline."), "^Only a headline.\n$")
})

test_that("the devices are printed with the default marked", {
  withr::local_options(gpucompile.device = NULL)
  expect_snapshot(laptop_devices())
  withr::local_options(gpucompile.device = "cpu")
  expect_output(print(laptop_devices()[4:1, ]), "3: pthread-Intel(R) Core (the def", fixed = TRUE)
})

test_that("workers on one host take turns among its best devices", {
  withr::local_options(gpucompile.device = NULL)
  turns <- function(device, rows) {
    lapply(1:3, device_for_worker, device = device, devices = laptop_devices(rows))
  }
  expect_identical(turns(NULL, c(1, 2, 2, 3)), list(2L, 3L, 2L))
  expect_identical(turns("cpu", c(2, 3, 3)), list(2L, 3L, 2L))
  expect_identical(turns(2, c(2, 2, 3)), list(2, 2, 2))
  expect_identical(turns(NULL, 1:4), list(NULL, NULL, NULL))
  expect_identical(turns(NULL, 0), list(NULL, NULL, NULL))
})
