#!/usr/bin/env bash
# Takes the pictures of the README and the guide from the real window, on the example.
set -euo pipefail
source "$(dirname "$0")/../packaging/setup.sh"
if [[ ${1:-} != --on-display ]]; then
  install_packages imagemagick xauth xdotool xvfb
  build_project weighbridge
  exec xvfb-run --auto-servernum --server-args='-noreset -screen 0 1440x880x24' "$0" --on-display
fi

cd "$project/docs/images"
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch XDG_CACHE_HOME=$scratch XDG_DATA_HOME=$scratch XDG_RUNTIME_DIR=$scratch
example=$project/resources/example

launch() {
  jobs -p | xargs -r kill
  "$build/bin/weighbridge" "$@" &
  xdotool search --sync --onlyvisible --name ' — Weighbridge' windowfocus mousemove 900 870
  sleep 3
}
capture() {
  sleep 2
  import -window root -strip "$1.png"
}

launch --example
capture overview
xdotool key ctrl+2
capture compare

cp -r "$example/fine-tuned" "$scratch/download"
truncate --size=-80K "$scratch/download/model.safetensors"
launch "$scratch/download"
capture damaged

cat >"$scratch/recipe.json" <<'RECIPE'
{"version": 1, "steps": [
  {"op": "fuse", "from": ["*.q_proj.weight", "*.k_proj.weight", "*.v_proj.weight"], "to": "*.qkv_proj.weight"},
  {"op": "rename", "from": "model.layers.{n}.*", "to": "blocks.{n}.*"},
  {"op": "cast", "dtype": "F16"}]}
RECIPE
launch --recipe "$scratch/recipe.json" "$example/fine-tuned"
capture convert

# Four bytes of ones are NaN in every floating type.
cp -r "$example/fine-tuned" "$scratch/step-4000"
printf '\xff\xff\xff\xff' | dd of="$scratch/step-4000/model.safetensors" bs=4 seek=60003 conv=notrunc status=none
printf '[General]\nappearance=2\n' >"$scratch/Weighbridge/Weighbridge.conf"
launch "$scratch/step-4000"
xdotool key F3
sleep 1
xdotool key Home
capture tensor
