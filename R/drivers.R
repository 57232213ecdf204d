# What to install when there is no usable device.

# One string that says how to get a usable device. `system` is the name of the operating system.
#' @importFrom utils osVersion
no_device_advice <- function(system = osVersion) {
  is_system <- function(pattern) any(grepl(pattern, system))
  if (is_system("macOS")) {
    return(macos_advice)
  }
  if (is_system("Windows")) {
    return(windows_advice)
  }
  command <- pocl_commands[vapply(names(pocl_commands), is_system, NA)]
  sprintf(
    "Install your graphics card's OpenCL driver, or PoCL for the processor (%s), and restart R.",
    if (length(command)) sprintf("`%s`", command[[1]]) else "https://portablecl.org"
  )
}

pocl_commands <- c(
  "Debian|Ubuntu|Mint|Pop!" = "sudo apt-get install pocl-opencl-icd",
  "Fedora|Red Hat|CentOS|Rocky|Alma" = "sudo dnf install pocl",
  "SUSE" = "sudo zypper install pocl",
  "Arch|Manjaro" = "sudo pacman -S pocl"
)

windows_advice <- paste(
  "Install the graphics driver from NVIDIA, AMD or Intel, which includes OpenCL, or the",
  "\"Intel CPU Runtime for OpenCL Applications\" to use the processor, and restart R."
)

macos_advice <- paste(
  "Apple silicon's GPU has no double precision. To use the processor, run",
  "`brew install pocl opencl-icd-loader opencl-headers`, then reinstall gpucompile with",
  "OPENCL_CFLAGS and OPENCL_LIBS pointing to those headers and that loader."
)
