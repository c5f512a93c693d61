#pragma once

#include <QString>

#include "core/edit/step.h"

// A field's value as it is typed in a form. Lists are separated by commas, and an object has a "key = value" to a line.
namespace weighbridge::ui {

/// Null for no text. What makes no sense for the field stays text, for the step to refuse by name.
Json valueOfText(FieldType type, const QString& text);
/// JSON where the plainer form would be read back as something else.
QString textOfValue(FieldType type, const Json& value);

/// Where the item that is being typed starts: after the last comma of a list, and otherwise at 0.
qsizetype startOfLastItem(FieldType type, const QString& text);

/// Whether a required field is still empty.
bool lacksAField(const Step& step);

}  // namespace weighbridge::ui
