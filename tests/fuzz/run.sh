#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [SECONDS]
# Fuzzes each parser for that long (default 600), starting from the fixtures. A finding is saved in the build folder.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=${WEIGHBRIDGE_FUZZ_BUILD:-$here/../../build-fuzz}
cmake -S "$here/../.." -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 -DWEIGHBRIDGE_FUZZ=ON \
  -DWEIGHBRIDGE_SANITIZE=ON -DWEIGHBRIDGE_WINDOW=OFF
cmake --build "$build" --target weighbridge-fuzz
cd "$build"

# Usage: fuzz NAME START SEED...   Only inputs that begin with START are tried.
fuzz() {
  mkdir -p "corpus/$1"
  cp "${@:3}" "corpus/$1"
  FUZZ_START=$2 bin/weighbridge-fuzz "corpus/$1" -dict="$here/words.dict" -max_total_time="$seconds" -max_len=16384 \
    -timeout=10 -artifact_prefix="$1-"
}

# A header of 2,056 bytes that ends in spaces, so that it can grow and shrink without its length changing.
padded() {
  printf '%b\x08\x08\0\0\0\0\0\0%-2400s' "$1" "$(strings -n 20 "$2" | grep -o '{.*}')" >"padded-${2##*/}"
  echo "padded-${2##*/}"
}

seconds=${1:-600}
data=$here/../data/formats
# Checksums shield the pickle in a zip archive from mutation, so pickles start from the bare ones.
for archive in module.pt training-5.ckpt undecodable.pt script.pt; do
  unzip -p "$data/$archive" '*/data.pkl' >"bare-$archive"
done
fuzz pickle $'\x80' "$data"/{views-legacy.pt,*.pkl} bare-*
fuzz zip PK "$data"/{views-2.pt,views-deflated.pt,script.pt,*.npz}
fuzz gguf GGUF "$data"/*.gguf
fuzz npy $'\x93NUMPY' "$data"/*.npy
fuzz safetensors '' "$data"/*.safetensors "$(padded '' "$data"/arrays.safetensors)"
fuzz npytens NPYTENS "$data"/*.npytens "$(padded 'NPYTENS\0' "$data"/arrays.npytens)"
fuzz recipe '{"version"' "$here"/seeds/*.json
fuzz pattern $'pattern\n' "$here"/seeds/*.txt
