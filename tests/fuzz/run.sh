#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [SECONDS]
# Fuzzes each parser for that long (default 600), starting from the fixtures. A finding is saved in the build folder.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=${WEIGHBRIDGE_FUZZ_BUILD:-$here/../../build-fuzz}
cmake -S "$here/../.." -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 -DWEIGHBRIDGE_FUZZ=ON \
  -DWEIGHBRIDGE_WINDOW=OFF -DCMAKE_CXX_FLAGS_RELEASE="-O1 -gline-tables-only"
cmake --build "$build" --target weighbridge-fuzz
cd "$build"

fuzz() {
  mkdir -p "corpus/$1"
  cp "${@:2}" "corpus/$1"
  bin/weighbridge-fuzz "corpus/$1" -max_total_time="$seconds" -max_len=16384 -timeout=10 -artifact_prefix="$1-"
}

seconds=${1:-600}
data=$here/../data/formats
# Checksums shield the pickle in a zip archive from mutation, so pickles start from the bare ones.
fuzz pickle "$data"/{views-1.pt,views-legacy.pt,*.pkl}
fuzz zip "$data"/{views-2.pt,views-deflated.pt,script.pt,*.npz}
fuzz gguf "$data"/*.gguf
fuzz npy "$data"/*.npy
fuzz safetensors "$data"/*.safetensors
fuzz npytens "$data"/*.npytens
fuzz recipe "$here"/seeds/*.json
fuzz pattern "$here"/seeds/*.txt
