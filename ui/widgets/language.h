#pragma once

#include <QTranslator>

namespace weighbridge::ui {

/// Makes the window and the core speak through the translator. Before any widget is made.
void speakThrough(QTranslator* translator);
/// Does so if a catalogue for one of the user's languages is installed; otherwise all stays English.
void speakUsersLanguage();

}  // namespace weighbridge::ui
