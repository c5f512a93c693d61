# Sourced by the scripts that install what is missing and build.
# shellcheck shell=bash

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${WEIGHBRIDGE_BUILD:-$project/build}

# Installs those of the named Debian packages that are missing. Elsewhere it can only say what is needed.
install_packages() {
  local system missing=() package as_root=()
  system=$(. /etc/os-release 2>/dev/null && echo "${ID:-}-${VERSION_ID:-}" || true)
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if [[ $system != debian-12 ]]; then
    echo "This is not Debian 12, so nothing is installed for you. If the build fails, install your system's" >&2
    echo "equivalents of: ${missing[*]}" >&2
    return 0
  fi
  echo "Installing ${missing[*]}" >&2
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs what is missing, configures once, and builds the named targets, or everything.
build_project() {
  local packages
  mapfile -t packages <<<"$(grep -v '^#' "$project/packaging/debian-packages.txt")"
  install_packages "${packages[@]}"
  if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
    cmake -S "$project" -B "$build" -G Ninja -DWEIGHBRIDGE_WARNINGS_AS_ERRORS="${WEIGHBRIDGE_WARNINGS_AS_ERRORS:-OFF}"
  fi
  cmake --build "$build" --parallel "$(nproc)" --target "${@:-all}"
}
