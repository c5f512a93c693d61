#include "core/edit/recipe.h"

#include "core/base/text.h"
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
    if (std::ranges::count(keys_.back(), name) > 0)
      throw Error("{} has {} twice in one object.", subject_, inQuotes(name));
    keys_.back().push_back(name);
  }

 private:
  std::string_view subject_;
  std::vector<std::vector<std::string>> keys_;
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

}  // namespace

Recipe parseRecipe(std::string_view text, std::string_view subject) {
  const Json document = parseJson(text, subject);
  RepeatedKeyCheck repeatedKeys(subject);
  visitJson(text, subject, repeatedKeys);
  const Json& version = member(document, "version");
  if (!version.is_number() || !member(document, "steps").is_array()) {
    throw Error(R"({} is not a recipe, which looks like {{"version": 1, "steps": […]}}.)", subject);
  }
  if (version != kRecipeVersion) {
    throw Error("{} has version {}, and this Weighbridge reads version {}.", subject, dumpJson(version),
                kRecipeVersion);
  }
  for (const auto& [key, value] : document.items()) {
    if (key != "version" && key != "steps") throw Error("{} has the unknown field {}.", subject, inQuotes(key));
  }
  Recipe recipe;
  for (Json fields : document["steps"]) {
    if (!member(fields, "op").is_string()) throw Error("{}: Step {} has no 'op'.", subject, recipe.size() + 1);
    auto op = fields["op"].get<std::string>();
    fields.erase("op");
    recipe.push_back({std::move(op), std::move(fields)});
  }
  checkSteps(recipe, subject);
  return recipe;
}

Recipe loadRecipe(const Path& path) {
  return withPathsChanged(parseRecipe(readSmallFile(path), inQuotes(path.string())),
                          [&](const Path& named) { return path.parent_path() / named; });
}

std::string formatRecipe(const Recipe& recipe) {
  std::vector<std::string> lines;
  for (const Step& step : recipe) {
    std::string line = R"(    {"op": )" + dumpJson(step.op);
    for (const auto& [name, value] : step.fields.items())
      line += fmt::format(", {}: {}", dumpJson(name), dumpJson(value));
    lines.push_back(line + "}");
  }
  return fmt::format("{{\n  \"version\": {},\n  \"steps\": [\n{}\n  ]\n}}\n", kRecipeVersion, fmt::join(lines, ",\n"));
}

void saveRecipe(const Recipe& recipe, const Path& path) {
  checkSteps(recipe, "The recipe was not saved");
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
  return fmt::format("Step {} ({:.40}): {}", position + 1, step.op, message);
}

}  // namespace weighbridge
