# The set-up that the scripts in this folder share. Source it from bash. It moves to the root of
# the repository and makes a scratch folder, which goes when the script ends.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs whichever are missing of the Debian packages that a build needs and those given.
install_missing() (
  local wanted=(r-base-dev ocl-icd-opencl-dev pocl-opencl-icd r-cran-cli "$@") missing=() package
  if ! command -v apt-get >/dev/null; then
    echo "Not Debian or Ubuntu: assuming that the equivalents of ${wanted[*]} are installed." >&2
    return
  fi
  exec 9<tools/common.sh && flock 9 # scripts may run side by side, and apt may not
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  quietly as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
)

# Runs a command with R's compilers at -O0, which takes a fifth of the time.
unoptimised() {
  printf '%s = -O0\n' CFLAGS CXXFLAGS CXX17FLAGS CXX20FLAGS >"$scratch/Makevars.quick"
  R_MAKEVARS_USER=$scratch/Makevars.quick "$@"
}

# Builds whichever of the packages given R lacks, from CRAN, into the library given first. They
# only serve the tests, so no time is spent on optimising.
install_from_cran() {
  unoptimised quietly Rscript -e '
    wanted <- commandArgs(trailingOnly = TRUE)[-1]
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
    install.packages(
      setdiff(wanted, rownames(installed.packages())), lib = commandArgs(trailingOnly = TRUE)[1],
      INSTALL_opts = c("--no-docs", "--no-byte-compile", "--no-test-load")
    )
    for (package in wanted) loadNamespace(package)' "$@"
}

# Makes an environment in the folder given first, with the packages of conda-forge that follow.
install_from_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "$0 needs micromamba on the PATH, to install ${*:2} from conda-forge." >&2
    echo "See https://mamba.readthedocs.io. tools/test and tools/demo do without it." >&2
    return 1
  fi
  echo "Installing ${*:2}"
  quietly micromamba create -y -p "$1" --override-channels -c conda-forge "${@:2}"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  "$@" >"$scratch/output" 2>&1 || { cat "$scratch/output" >&2; return 1; }
}

# Leaves the package's tarball in the scratch folder. Arguments go to R CMD build.
build_tarball() {
  (cd "$scratch" && unoptimised quietly R CMD build "$@" "$root")
}

# Installs the package where only this script's R processes find it. Arguments go to R CMD INSTALL.
install_privately() {
  local library
  library=$(mktemp -d "$scratch/library.XXXXXX")
  export R_LIBS="$library${R_LIBS:+:$R_LIBS}"
  build_tarball --no-build-vignettes &&
    quietly R CMD INSTALL --library="$library" "$@" "$scratch"/gpucompile_*.tar.gz
}

# The same, for checks that do not need its speed. Those that .ci/run starts in turn share one
# library, which UNOPTIMISED_LIBRARY names.
install_unoptimised() {
  local library=${UNOPTIMISED_LIBRARY:-$scratch/unoptimised}
  export R_LIBS="$library${R_LIBS:+:$R_LIBS}"
  [ ! -d "$library/gpucompile" ] || return 0
  mkdir -p "$library" && build_tarball --no-build-vignettes &&
    unoptimised quietly R CMD INSTALL --library="$library" --no-docs --no-byte-compile \
      "$scratch"/gpucompile_*.tar.gz
}

cores=$(getconf _NPROCESSORS_ONLN)
export MAKEFLAGS=${MAKEFLAGS:--j$cores}
