# Installs the shared library as R would, and the builder (src/builder) where there is one.
install_files <- function(files, folder) {
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  unlink(file.path(folder, files)) # a program that is running cannot be written over
  file.copy(files[file.exists(files)], folder)
}

libs <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
install_files(c(paste0(R_PACKAGE_NAME, SHLIB_EXT), "symbols.rds"), libs)
install_files("gpucompile-builder", file.path(R_PACKAGE_DIR, "bin"))
