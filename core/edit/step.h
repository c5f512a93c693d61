#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"

namespace weighbridge {

class Edit;

/// One line of a recipe, as it is saved.
struct Step {
  std::string op;
  Json fields = Json::object();

  /// A step that is switched off stays in the recipe and does nothing.
  bool enabled() const { return member(fields, "enabled") != false; }
  bool operator==(const Step&) const = default;
};

/// Decides how a field is checked, and which editor a form gives it.
enum class FieldType {
  /// One pattern over existing names.
  Pattern,
  /// One pattern, or a list of them.
  Patterns,
  /// An existing tensor's name.
  Name,
  /// A new name, or other free text.
  Text,
  /// One text, or a list of them.
  Texts,
  Flag,
  Integer,
  /// A list of whole numbers.
  Integers,
  Number,
  /// A checkpoint's file or folder. A saved recipe holds it relative to itself.
  Location,
  /// One of the field's `choices`.
  Choice,
  /// A dtype that values can be rounded to, in any spelling.
  DType,
  /// An object of keys and values.
  Object,
};

inline bool isPattern(FieldType type) {
  return type == FieldType::Pattern || type == FieldType::Patterns;
}

struct Field {
  std::string_view name;
  std::string label;
  FieldType type;
  /// An example or a short explanation.
  std::string hint;
  bool required = true;
  /// What an absent field that is not required means.
  Json fallback;
  std::vector<std::string_view> choices;
};

/// The recipe parser, the help text and the editor's forms are all driven by these.
struct StepKind {
  std::string_view op;
  std::string title;
  std::string help;
  std::vector<Field> fields;
  void (*apply)(Edit& edit);
  /// One line for the step's card, from fields that have been checked.
  std::string (*summarise)(const Step& step);
};

std::span<const StepKind* const> allStepKinds();
/// Throws for an op that is not known.
const StepKind& kindOf(const Step& step);

/// Throws an Error that names an unknown, missing or ill-typed field.
void checkFields(const Step& step);
/// The field, or its fallback.
const Json& fieldOf(const Step& step, std::string_view name);
/// A field that holds one text or a list of them.
std::vector<std::string> textsOf(const Json& field);
/// The flag that lets any step match nothing.
const Field& optionalField();
/// The field that says which tensors a step acts on, or null.
const Field* patternFieldOf(const StepKind& kind);
/// What a form starts from: no fields, except a dtype, which has no blank choice.
Step newStep(const StepKind& kind);
/// The dtypes that a FieldType::DType takes, the usual ones first.
std::vector<std::string_view> castTargets();
/// Empty while the step is incomplete.
std::string summaryOf(const Step& step);

}  // namespace weighbridge
