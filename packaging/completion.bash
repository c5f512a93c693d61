# Commands and options come from --help, so this cannot fall behind the program.
_weighbridge_cli() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if [[ $COMP_CWORD -eq 1 ]]; then
    choices=$("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  elif [[ $3 == --ties ]]; then
    choices="once copy"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '^  --[a-z-]+')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _weighbridge_cli weighbridge-cli
