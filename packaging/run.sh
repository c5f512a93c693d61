#!/usr/bin/env bash
# Usage: packaging/run.sh [PATH [PATH_B]]
# Installs what is missing, builds, and opens the window: on the example when given no path.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

build_project weighbridge weighbridge-cli
exec "$build/bin/weighbridge" "${@:---example}"
