#include "core/formats/writing.h"

#include <map>

#include "core/base/text.h"

namespace weighbridge {

void refuseDTypes(const Draft& draft, std::string_view formatTitle, bool (*holds)(DType), Findings& findings) {
  std::map<DType, std::vector<std::string>> namesByType;
  for (const Entry& entry : draft.entries) {
    const DType dtype = entry.tensor->dtype();
    if (dtype != DType::Unknown && !holds(dtype)) namesByType[dtype].push_back(entry.name);
  }
  for (const auto& [dtype, names] : namesByType) {
    const bool castable =
        info(dtype).hasValues && (info(dtype).kind == DTypeKind::Float || info(dtype).kind == DTypeKind::Block);
    findings.push_back(
        {Severity::Error, "unsupported_dtype",
         fmt::format("{} cannot hold {}, the type of {}. {}", formatTitle, nameOf(dtype), listSome(names),
                     castable ? "Add a cast step (--dtype F32), or choose another format."
                              : "Drop them, or choose another format."),
         names.front()});
  }
}

void aboutTensor(std::string_view name, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error("{}: {}", inQuotes(name), error.what());
  }
}

}  // namespace weighbridge
