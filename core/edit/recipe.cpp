#include "core/edit/recipe.h"

#include <set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/io/file.h"
#include "core/io/staging.h"

namespace weighbridge {
namespace {

constexpr int kRecipeVersion = 1;

/// A JSON parser lets the last of two equal keys win, which in a recipe would drop an instruction in silence.
class RepeatedKeyCheck : public JsonVisitor {
 public:
  explicit RepeatedKeyCheck(std::string_view subject) : subject_(subject) {}

  void open(int /*depth*/, bool /*isObject*/) override { keys_.emplace_back(); }
  void close(int /*depth*/) override { keys_.pop_back(); }
  void key(int /*depth*/, std::string& name) override {
    if (!keys_.back().insert(name).second) throw Error("{} has {} twice in one object.", subject_, inQuotes(name));
  }

 private:
  std::string_view subject_;
  std::vector<std::set<std::string>> keys_;
};

void checkSteps(const Recipe& recipe, std::string_view subject) {
  for (int i = 0; i < std::ssize(recipe); ++i) {
    try {
      checkFields(recipe[i]);
    } catch (const Error& error) {
      throw Error("{}: {}", subject, aboutStep(i, recipe[i], error.what()));
    }
  }
}

Step stepFrom(Json fields, std::string_view subject) {
  if (!member(fields, "op").is_string()) throw Error("{} has no 'op'.", subject);
  auto op = fields["op"].get<std::string>();
  fields.erase("op");
  return {std::move(op), std::move(fields)};
}

Json parseWithoutRepeats(std::string_view text, std::string_view subject) {
  Json document = parseJson(text, subject);
  RepeatedKeyCheck repeatedKeys(subject);
  visitJson(text, subject, repeatedKeys);
  return document;
}

}  // namespace

Recipe parseRecipe(std::string_view text, std::string_view subject) {
  const Json document = parseWithoutRepeats(text, subject);
  const Json& version = member(document, "version");
  if (!version.is_number() || !member(document, "steps").is_array()) {
    throw Error(R"({} is not a recipe, which looks like {{"version": 1, "steps": […]}}.)", subject);
  }
  if (version != kRecipeVersion) {
    throw Error("{} has version {}, and this Weighbridge reads version {}.", subject, dumpJson(version),
                kRecipeVersion);
  }
  for (const auto& [key, value] : document.items()) {
    // `suggest --json` adds its findings.
    if (key != "version" && key != "steps" && key != "findings")
      throw Error("{} has the unknown field {}.", subject, inQuotes(key));
  }
  Recipe recipe;
  for (const Json& fields : document["steps"]) {
    recipe.push_back(stepFrom(fields, tr("{}: Step {}", subject, recipe.size() + 1)));
  }
  checkSteps(recipe, subject);
  return recipe;
}

Recipe withPathsChanged(Recipe recipe, const std::function<Path(const Path&)>& change) {
  for (Step& step : recipe) {
    for (const Field& field : kindOf(step).fields) {
      if (field.type != FieldType::Location || !member(step.fields, field.name).is_string()) continue;
      Json& value = step.fields[std::string(field.name)];
      value = change(value.get<std::string>()).string();
    }
  }
  return recipe;
}

Step parseStep(std::string_view text, std::string_view subject) {
  return stepFrom(parseWithoutRepeats(text, subject), subject);
}

Recipe loadRecipe(const Path& path) {
  return withPathsChanged(parseRecipe(readSmallFile(path), inQuotes(path.string())),
                          [&](const Path& named) { return path.parent_path() / named; });
}

std::string formatStep(const Step& step, bool asciiOnly) {
  const auto dump = [&](const Json& value) { return value.dump(-1, ' ', asciiOnly, Json::error_handler_t::replace); };
  std::string line = R"({"op": )" + dump(step.op);
  for (const auto& [name, value] : step.fields.items()) line += fmt::format(", {}: {}", dump(name), dump(value));
  return line + "}";
}

std::string formatRecipe(const Recipe& recipe) {
  std::vector<std::string> lines;
  for (const Step& step : recipe) {
    const std::string line = formatStep(step, false);
    // Names come from strangers' files, and the text may go to a terminal.
    lines.push_back("    " + (escapeControls(line) == line ? line : formatStep(step, true)));
  }
  return fmt::format("{{\n  \"version\": {},\n  \"steps\": [\n{}\n  ]\n}}\n", kRecipeVersion, fmt::join(lines, ",\n"));
}

void saveRecipe(const Recipe& recipe, const Path& path) {
  checkSteps(recipe, tr("The recipe was not saved"));
  const auto fromRecipe = [&](const Path& named) {
    // The last part stays as it is: in a download cache it is a link, and only its own folder has its siblings.
    const Path whole = std::filesystem::absolute(named);
    std::error_code error;
    const Path folder =
        std::filesystem::relative(whole.parent_path(), std::filesystem::absolute(path).parent_path(), error);
    return error ? whole : (folder / whole.filename()).lexically_normal();
  };
  saveSmallFile(path, formatRecipe(withPathsChanged(recipe, fromRecipe)));
}

std::string aboutStep(int position, const Step& step, std::string_view message) {
  return tr("Step {} ({:.40}): {}", position + 1, step.op, message);
}

}  // namespace weighbridge
