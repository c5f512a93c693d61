#!/usr/bin/env bash
# Usage: completion_test.sh PREFIX
set -eu
source "$1/share/bash-completion/completions/weighbridge-cli"
program=$1/bin/weighbridge-cli

# Usage: completes EXPECTED WORD...
completes() {
  COMP_WORDS=("$program" "${@:2}")
  COMP_CWORD=$(($# - 1))
  _weighbridge_cli "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$1" ]] || { echo "'${*:2}' gives '${COMPREPLY[*]}', not '$1'" >&2 && exit 1; }
}

completes "check convert" c
completes --version --v
completes --max-shard-size convert in out --m
completes "unwrap unfuse-qkv" list in --preset un
completes BF16 convert in out --dtype B
completes "" list mod
