#!/usr/bin/env bash
# Usage: tests/run.sh [CTEST_OPTION...]
# Installs what is missing, builds, and runs the tests. Needs no display.
set -euo pipefail
source "$(dirname "$0")/../packaging/setup.sh"

build_project
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" "$@"
