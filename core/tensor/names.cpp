#include "core/tensor/names.h"

#include <charconv>

namespace weighbridge {

std::vector<std::string_view> partsOfName(std::string_view name) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= name.size(); start += parts.back().size() + 1) {
    parts.push_back(name.substr(start, name.find('.', start) - start));
  }
  return parts;
}

std::string_view lastPartOf(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

std::string_view parentOf(std::string_view name) {
  const size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string_view withoutWeight(std::string_view name) {
  constexpr std::string_view kEnd = ".weight";
  return name.ends_with(kEnd) ? name.substr(0, name.size() - kEnd.size()) : name;
}

bool endsInParts(std::string_view name, std::string_view parts) {
  return name.ends_with(parts) && (name.size() == parts.size() || name[name.size() - parts.size() - 1] == '.');
}

std::vector<std::string_view> tailsOf(std::string_view name) {
  std::vector<std::string_view> tails{name};
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    tails.push_back(name.substr(dot + 1));
  }
  return tails;
}

std::vector<std::string> runsOfDigits(std::string_view text) {
  std::vector<std::string> runs;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == 0 || isNumber(text.substr(i, 1)) != isNumber(text.substr(i - 1, 1))) runs.emplace_back();
    runs.back() += text[i];
  }
  return runs;
}

bool isNumber(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<LayerName> splitAtLayer(std::string_view name) {
  for (size_t begin = 0; begin < name.size();) {
    const size_t end = std::min(name.find('.', begin), name.size());
    size_t digits = end;
    while (digits > begin && name[digits - 1] >= '0' && name[digits - 1] <= '9') --digits;
    if (digits < end && end - digits < 10) {
      const std::string_view word = name.substr(begin, digits - begin);
      if (word.empty() || word == "layer_" || word == "layers_" || word == "block_" || word == "blocks_" ||
          word == "expert_") {
        int64_t layer = 0;
        std::from_chars(name.data() + digits, name.data() + end, layer);
        return LayerName{name.substr(0, digits), layer, name.substr(std::min(end + 1, name.size()))};
      }
    }
    begin = end + 1;
  }
  return std::nullopt;
}

std::string withoutNumbers(std::string_view name) {
  std::string kind;
  while (const auto split = splitAtLayer(name)) {
    kind.append(split->stack).append(split->part.empty() ? "*" : "*.");
    name = split->part;
  }
  return kind.append(name);
}

}  // namespace weighbridge
