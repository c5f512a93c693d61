#include "ui/convert/field_text.h"

#include <QDir>
#include <QRegularExpression>

#include "core/base/error.h"

namespace weighbridge::ui {
namespace {

bool isListOfTexts(FieldType type) {
  return type == FieldType::Patterns || type == FieldType::Texts;
}

Json jsonOrText(const QString& text) {
  try {
    return parseJson(text.toStdString(), "");
  } catch (const Error&) {
    return text.toStdString();
  }
}

Json objectOfLines(const QString& text) {
  Json object = Json::object();
  for (const QString& line : text.split('\n', Qt::SkipEmptyParts)) {
    const qsizetype equals = line.indexOf('=');
    if (equals < 0) return text.toStdString();
    object[line.left(equals).trimmed().toStdString()] = jsonOrText(line.mid(equals + 1).trimmed());
  }
  return object;
}

QString plainly(FieldType type, const Json& value) {
  QStringList items;
  for (const auto& [key, item] : value.items()) {
    const QString text = QString::fromStdString(plainText(item));
    items << (!value.is_object() ? text
                                 : QString::fromStdString(key + " = ") +
                                       (jsonOrText(text) == item ? text : QString::fromStdString(dumpJson(item))));
  }
  return items.join(type == FieldType::Object ? "\n" : ", ");
}

}  // namespace

Json valueOfText(FieldType type, const QString& text) {
  if (text.isEmpty()) return {};
  if (type == FieldType::Integer || type == FieldType::Number) return jsonOrText(text);
  if (type == FieldType::Location && text.startsWith("~/")) return (QDir::homePath() + text.mid(1)).toStdString();
  if (type == FieldType::Object) return text.startsWith('{') ? jsonOrText(text) : objectOfLines(text);
  if (type != FieldType::Integers && !isListOfTexts(type)) return text.toStdString();
  if (text.startsWith('[')) return jsonOrText(text);
  if (text.startsWith("re:")) return text.toStdString();
  Json items = Json::array();
  for (const QString& item : text.split(QRegularExpression(type == FieldType::Integers ? "[, x×]" : ","))) {
    if (item.trimmed().isEmpty()) continue;
    items.push_back(type == FieldType::Integers ? jsonOrText(item) : Json(item.trimmed().toStdString()));
  }
  return isListOfTexts(type) && items.size() == 1 ? items.front() : items;
}

QString textOfValue(FieldType type, const Json& value) {
  if (value.is_null()) return {};
  const Json simplest = isListOfTexts(type) && value.is_array() && value.size() == 1 ? value.front() : value;
  QString plain = plainly(type, simplest);
  if (valueOfText(type, plain) == simplest || (simplest.is_string() && !isListOfTexts(type))) return plain;
  return QString::fromStdString(dumpJson(simplest.is_string() ? Json::array({simplest}) : simplest));
}

qsizetype startOfLastItem(FieldType type, const QString& text) {
  qsizetype start = isListOfTexts(type) ? text.lastIndexOf(',') + 1 : 0;
  while (start > 0 && start < text.size() && text[start] == ' ') ++start;
  return start;
}

bool lacksAField(const Step& step) {
  return std::ranges::any_of(kindOf(step).fields,
                             [&](const Field& field) { return field.required && !step.fields.contains(field.name); });
}

}  // namespace weighbridge::ui
