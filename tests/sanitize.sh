#!/usr/bin/env bash
# Usage: tests/sanitize.sh [CTEST_OPTION...]
# Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, in a build folder of their own.
set -euo pipefail
source "$(dirname "$0")/../packaging/setup.sh"

build=$build-sanitize
mapfile -t packages < <(grep -v '^#' "$project/packaging/debian-packages.txt")
install_packages "${packages[@]}" clang-19 libclang-rt-19-dev llvm-19
cmake -S "$project" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 -DWEIGHBRIDGE_SANITIZE=ON
cmake --build "$build" --parallel "$(nproc)" --target core-tests cli-tests ui-tests
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" "$@"
