#include "core/edit/suggest/name_likeness.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/edit/generalise.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

/// Spellings, and the words they stand for. Within a segment, the longest run of words that is listed counts.
/// "w1" and "w3" are not here: models disagree on which is the gate.
constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {" input_layernorm input_layer_norm input_norm input_ln ", "input_norm_attn"},
    {" post_attention post_attn after_attention after_attn ", "post_mlp"},
    {" ln_1 ln1 norm1 norm_1 layer_norm1 ", "norm_attn"},
    {" ln_2 ln2 norm2 norm_2 layer_norm2 ", "norm_mlp"},
    {" ln_f norm_f output_norm final_norm final_layer_norm final_layernorm ", "norm_final"},
    {" attn_output attn_out ", "attn_o"},
    {" wte embed_tokens tok_embeddings token_embd word_embeddings tok_emb ", "embed_token"},
    {" wpe position_embeddings embed_positions pos_emb position_embd ", "embed_position"},
    {" lm_head embed_out unembed classifier ", "head"},
    {" feed_forward feedforward ffn ff ", "mlp"},
    {" attention att ", "attn"},
    {" layernorm layer_norm ln rmsnorm rms_norm bn ", "norm"},
    {" embedding embeddings emb embd ", "embed"},
    {" wq query ", "q"},
    {" wk key ", "k"},
    {" wv value ", "v"},
    {" wo out ", "o"},
    {" fc2 ", "down"},
    {" kernel gamma scale ", "weight"},
    {" beta ", "bias"},
    {" layers blocks block blk h ", "layer"},
    {" proj lin linear self ", ""},
});

const std::vector<std::vector<std::string_view>>& exclusiveWords() {
  static const std::vector<std::vector<std::string_view>> kSets{
      {"weight", "bias", "mean", "var"}, {"q", "k", "v", "o"}, {"gate", "up", "down"}, {"token", "position"}};
  return kSets;
}

std::optional<std::string_view> synonymOf(std::string_view spelling) {
  const std::string padded = " " + std::string(spelling) + " ";
  for (const auto& [spellings, meaning] : kSynonyms) {
    if (spellings.find(padded) != std::string_view::npos) return meaning;
  }
  return std::nullopt;
}

std::vector<std::string> wordsIn(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '_' || c == '-'; }, '.');
  const std::vector<std::string_view> words = partsOfName(text);
  return {words.begin(), words.end()};
}

void addMeanings(const std::vector<std::string>& words, std::vector<std::string>& meanings) {
  constexpr int64_t kLongestPhrase = 3;
  for (auto first = words.begin(); first != words.end();) {
    auto end = first + std::min<int64_t>(kLongestPhrase, words.end() - first);
    const auto phrase = [&] { return fmt::to_string(fmt::join(first, end, "_")); };
    while (end - first > 1 && !synonymOf(phrase())) --end;
    const std::string spelling = phrase();
    std::ranges::move(wordsIn(std::string(synonymOf(spelling).value_or(spelling))), std::back_inserter(meanings));
    first = end;
  }
}

/// Each number with its position, which is what "stage2.norm1" has in common with "layer2.bn1".
void addNumbers(std::string_view name, std::vector<std::string>& meanings) {
  int position = 0;
  for (const std::string& run : runsOfDigits(name)) {
    if (isNumber(run)) meanings.push_back(fmt::format("{}={}", position++, run));
  }
}

void sortAndThin(std::vector<std::string>& words) {
  std::erase(words, "");
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
}

int64_t countShared(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::ranges::count_if(a, [&](const std::string& word) { return std::ranges::binary_search(b, word); });
}

}  // namespace

NameMeaning::NameMeaning(std::string_view name) {
  std::string lowered = lowercase(name);
  std::ranges::replace(lowered, '/', '.');
  for (const std::string_view segment : partsOfName(lowered))
    addMeanings(wordsIn(segments_.emplace_back(segment)), words_);
  addNumbers(name, words_);
  sortAndThin(words_);
  sortAndThin(segments_);
  for (const auto& set : exclusiveWords()) {
    unsigned& claim = claims_.emplace_back();
    for (size_t i = 0; i < set.size(); ++i) claim |= std::ranges::binary_search(words_, set[i]) ? 1U << i : 0;
  }
}

std::optional<double> NameMeaning::likeness(const NameMeaning& other) const {
  for (size_t i = 0; i < claims_.size(); ++i) {
    if (claims_[i] != 0 && other.claims_[i] != 0 && (claims_[i] & other.claims_[i]) == 0) return std::nullopt;
  }
  return countShared(words_, other.words_) + 0.5 * countShared(segments_, other.segments_);
}

}  // namespace weighbridge
