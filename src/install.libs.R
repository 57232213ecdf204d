# Installs the shared library as R would, and the builder (src/builder) where there is one.
install_files <- function(files, folder) {
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  unlink(file.path(folder, files)) # a program that is running cannot be written over
  file.copy(files[file.exists(files)], folder)
}

libs <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
install_files(c(paste0(R_PACKAGE_NAME, SHLIB_EXT), "symbols.rds"), libs)
install_files("gpucompile-builder", file.path(R_PACKAGE_DIR, "bin"))

# R strips nothing that this file installs, even when it is asked to.
if (isTRUE(as.logical(Sys.getenv("_R_SHLIB_STRIP_")))) {
  installed <- file.path(libs, paste0(R_PACKAGE_NAME, SHLIB_EXT))
  system(paste(Sys.getenv("R_STRIP_SHARED_LIB"), shQuote(installed)))
}
