#!/usr/bin/env bash
# Usage: packaging/translate.sh LANGUAGE
# Makes or updates weighbridge_LANGUAGE.po in the current folder with all the window's text, and compiles it to a .qm.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
language=${1:?Name the language, such as de}
catalogue=weighbridge_$language.po
install_packages gettext qt6-l10n-tools

# xgettext and not lupdate, which finds nothing outside Qt's classes, and so nothing in the core.
collect() {
  (cd "$project" && find app/gui core ui -name '*.cpp' -o -name '*.h' | sort | xgettext -f - -o - --from-code=UTF-8 --keyword "$@")
}
template=$(mktemp)
trap 'rm -f "$template"' EXIT
collect --keyword={tr,Error,NothingMatched,warnOfNames:3} | sed 's/charset=CHARSET/charset=UTF-8/' >"$template"
collect --keyword=counted:2,2 --omit-header | sed 's/^msgid /msgctxt "noun"\n&/' >>"$template"

[[ -f $catalogue ]] || msginit --no-translator --locale="$language.UTF-8" -i "$template" -o "$catalogue"
msgmerge --quiet --update --backup=none "$catalogue" "$template"
/usr/lib/qt6/bin/lconvert -no-untranslated -i "$catalogue" -o "${catalogue%.po}.qm"
