#!/usr/bin/env bash
# Usage: tests/bench/run.sh [--inputs FOLDER] [--rounds N] [--python PYTHON] [JOB_PATTERN...]
# Installs what is missing, builds, and times the command line and the window beside the machine's limit.
set -euo pipefail
source "$(dirname "$0")/../../packaging/setup.sh"

install_packages python3
build_project weighbridge-cli weighbridge window-bench >&2
exec python3 -B "$project/tests/bench/bench.py" --cli "$build/bin/weighbridge-cli" "$@"
