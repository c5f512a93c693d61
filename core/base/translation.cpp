#include "core/base/translation.h"

#include <atomic>

namespace weighbridge {
namespace {

std::atomic<Translator> installedTranslator;

}  // namespace

void setTranslator(Translator translator) {
  installedTranslator = translator;
}

std::string translationOf(std::string_view english, int64_t count) {
  const Translator translator = installedTranslator;
  return translator ? translator(std::string(english), count) : std::string();
}

std::string formatTranslated(fmt::string_view english, fmt::format_args arguments) {
  const std::string translation = translationOf({english.data(), english.size()});
  try {
    return fmt::vformat(translation.empty() ? english : translation, arguments);
  } catch (const fmt::format_error&) {
    // The compiler has checked the English; a translator's slip must not hide the message.
    return fmt::vformat(english, arguments);
  }
}

}  // namespace weighbridge
