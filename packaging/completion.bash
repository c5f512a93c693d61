# Commands, options and presets come from --help, so they cannot fall behind the program.
_weighbridge_cli() {
  local word=$2 previous=$3 choices=
  if [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD>1}" --help 2>/dev/null | sed -n 's/^  \(-h,\)\?\(--[a-z-]*\).*/\2/p')
  elif [[ $COMP_CWORD -eq 1 ]]; then
    choices=$("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  elif [[ $previous == --preset ]]; then
    choices=$("$1" convert --help | sed -n '/^Presets:/,$s/^  \([a-z0-9-][a-z0-9-]*\).*/\1/p')
  elif [[ $previous == --dtype ]]; then
    choices="F64 F32 F16 BF16 F8_E4M3 F8_E5M2"
  elif [[ $previous == --ties ]]; then
    choices="once copy"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _weighbridge_cli weighbridge-cli
