# shellcheck shell=bash disable=SC2034
# Sourced by the scripts: installs what is missing, configures and builds. It reports on standard error only.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build=${OPSEM_BUILD_DIR:-$root/build}

build_packages=(g++ cmake ninja-build libxtensor-dev libxsimd-dev libcli11-dev nlohmann-json3-dev)
test_packages=(doctest-dev libgtest-dev libgmock-dev libgemmlowp-dev libdnnl-dev)
consumer_packages=(qemu-user git pkg-config)
bench_packages=(libbenchmark-dev libgemmlowp-dev libdivide-dev)
clang_packages=(clang-16 libclang-rt-16-dev libomp-16-dev)
arm_packages=(g++-aarch64-linux-gnu qemu-user)
lint_packages=(shellcheck clang-format-16 clang-tidy-16 libomp-16-dev g++-aarch64-linux-gnu)
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { echo "opsem: $*" >&2; }

give_up() {
  say "$*"
  exit 2
}

# install_packages NAME...: Debian's packages. On other systems CMake finds or fetches the libraries itself.
install_packages() {
  command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the package lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    say "could not install them; going on with what is here"
}

# install_environment FILE FOLDER: conda-forge's packages, unless the folder has them.
install_environment() {
  cmp -s "$1" "$2/environment.yml" && return
  command -v micromamba >/dev/null || give_up "micromamba is needed to install $1; put it on the PATH"
  say "installing $1 in $2"
  rm -rf "$2"
  cp "$1" "$build/environment.yml" # micromamba writes beside it
  micromamba create --quiet --yes --prefix "$2" --file "$build/environment.yml" >&2 || give_up "that failed"
  mv "$build/environment.yml" "$2"
}

# Held while installing and building, so that commands started side by side wait for one build.
lock_build() {
  mkdir -p "$build" || give_up "cannot create $build; set OPSEM_BUILD_DIR to a writable folder"
  exec 9>"$build/.lock"
  if command -v flock >/dev/null; then flock 9; fi
}

unlock_build() { exec 9>&-; }

# configure OPTION...: only if the build folder is new, has moved, or lacks one of the -DNAME=VALUE options.
configure() {
  local cache=$build/CMakeCache.txt option name current=true
  if [[ -f $cache ]] && ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$cache"; then rm "$cache"; fi
  [[ -f $cache && -f $build/build.ninja ]] || current=false
  for option in "$@"; do
    name=${option%%=*}
    $current && grep -qx "${name#-D}:[A-Z]*=${option#*=}" "$cache" || current=false
  done
  $current && return
  type cmake ninja &>/dev/null || give_up "cmake and ninja are needed; install them"

  say "configuring in $build"
  [[ -f $cache ]] || set -- -DOPSEM_BUILD_TESTS=OFF "$@"
  cmake -S "$root" -B "$build" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --log-level=WARNING "$@" >&2 ||
    give_up "configuring failed"
}

# build_target NAME: silent if it is up to date.
build_target() {
  [[ $(ninja -C "$build" -n "$1" 2>&1) == *"no work to do"* ]] && return
  say "building"
  ninja -C "$build" -j "$cores" "$1" >&2 || give_up "the build failed"
}
