#include "core/edit/step.h"

#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/edit/lora/merge_step.h"
#include "core/edit/steps/steps.h"
#include "core/kernels/encode.h"

namespace weighbridge {
namespace {

const std::vector<Field>& fieldsOfEveryStep() {
  static const std::vector<Field> kFields{{"optional", tr("May match nothing"), FieldType::Flag, "", false, false},
                                          {"enabled", tr("Enabled"), FieldType::Flag, "", false, true}};
  return kFields;
}

const Field* findField(const Step& step, std::string_view name) {
  for (const std::vector<Field>* fields : {&kindOf(step).fields, &fieldsOfEveryStep()}) {
    if (const auto found = std::ranges::find(*fields, name, &Field::name); found != fields->end()) return &*found;
  }
  return nullptr;
}

std::string oneOf(const std::vector<std::string_view>& choices) {
  return tr("one of {}", fmt::join(choices, ", "));
}

/// What the value should be instead; empty if it is fine.
std::string expectation(const Field& field, const Json& value) {
  const auto isListOf = [&](auto isItem) { return value.is_array() && std::ranges::all_of(value, isItem); };
  const auto isWhole = [](const Json& item) {
    return item.is_number_integer() && std::abs(item.get<double>()) < 0x1p62;
  };
  switch (field.type) {
    case FieldType::Pattern:
    case FieldType::Name:
    case FieldType::Text:
      return value.is_string() ? "" : tr("text");
    case FieldType::Patterns:
      return value.is_string() || (isListOf(&Json::is_string) && !value.empty())
                 ? ""
                 : tr("a pattern or a list of patterns");
    case FieldType::Flag:
      return value.is_boolean() ? "" : tr("true or false");
    case FieldType::Texts:
      return value.is_string() || isListOf(&Json::is_string) ? "" : tr("a list of texts");
    case FieldType::Integer:
      return isWhole(value) ? "" : tr("a whole number");
    case FieldType::Integers:
      return isListOf(isWhole) ? "" : tr("a list of whole numbers");
    case FieldType::Number:
      return value.is_number() && std::isfinite(value.get<double>()) ? "" : tr("a number");
    case FieldType::Location:
      return value.is_string() && !plainText(value).empty() ? "" : tr("a path");
    case FieldType::Choice:
      return std::ranges::count(field.choices, plainText(value)) > 0 ? "" : oneOf(field.choices);
    case FieldType::DType:
      return isEncodable(parseDType(plainText(value)).value_or(DType::Unknown)) ? "" : oneOf(castTargets());
    case FieldType::Object:
      return value.is_object() ? "" : tr("an object of keys and values");
  }
  return "";
}

}  // namespace

std::span<const StepKind* const> allStepKinds() {
  static const std::array kKinds{&renameStep(), &keepStep(),      &dropStep(),    &castStep(),    &tieStep(),
                                 &untieStep(),  &transposeStep(), &reshapeStep(), &fuseStep(),    &splitStep(),
                                 &shardStep(),  &mergeLoraStep(), &graftStep(),   &conformStep(), &metadataStep()};
  return kKinds;
}

const StepKind& kindOf(const Step& step) {
  std::vector<std::string_view> ops;
  for (const StepKind* kind : allStepKinds()) {
    if (kind->op == step.op) return *kind;
    ops.push_back(kind->op);
  }
  throw Error("There is no op {}. The ops are {}.", inQuotes(step.op), fmt::join(ops, ", "));
}

void checkFields(const Step& step) {
  const StepKind& kind = kindOf(step);
  for (const auto& [name, value] : step.fields.items()) {
    const Field* field = findField(step, name);
    if (!field) {
      std::vector<std::string_view> names;
      std::ranges::transform(kind.fields, std::back_inserter(names), &Field::name);
      throw Error("There is no field {}. Its fields are {}.", inQuotes(name), fmt::join(names, ", "));
    }
    if (const std::string expected = expectation(*field, value); !expected.empty()) {
      throw Error("{} must be {}, not {:.60}.", inQuotes(name), expected, dumpJson(value));
    }
  }
  for (const Field& field : kind.fields) {
    if (field.required && !step.fields.contains(field.name)) throw Error("{} is missing.", inQuotes(field.name));
  }
}

const Json& fieldOf(const Step& step, std::string_view name) {
  const Json& value = member(step.fields, name);
  return value.is_null() ? findField(step, name)->fallback : value;
}

std::vector<std::string> textsOf(const Json& field) {
  return field.is_array() ? field.get<std::vector<std::string>>() : std::vector{field.get<std::string>()};
}

const Field& optionalField() {
  return fieldsOfEveryStep().front();
}

const Field* patternFieldOf(const StepKind& kind) {
  const auto found = std::ranges::find_if(kind.fields, isPattern, &Field::type);
  return found == kind.fields.end() ? nullptr : &*found;
}

Step newStep(const StepKind& kind) {
  Step step{std::string(kind.op)};
  for (const Field& field : kind.fields) {
    if (field.type == FieldType::DType) step.fields[std::string(field.name)] = castTargets().front();
  }
  return step;
}

std::vector<std::string_view> castTargets() {
  std::vector<std::string_view> names{"BF16", "F16", "F32"};
  for (const DTypeInfo& type : allDTypes()) {
    if (isEncodable(type.dtype) && std::ranges::count(names, type.name) == 0) names.push_back(type.name);
  }
  return names;
}

std::string summaryOf(const Step& step) {
  try {
    checkFields(step);
  } catch (const Error&) {
    return {};
  }
  return kindOf(step).summarise(step);
}

}  // namespace weighbridge
