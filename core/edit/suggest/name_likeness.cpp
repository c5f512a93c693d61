#include "core/edit/suggest/name_likeness.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/edit/generalise.h"

namespace weighbridge {
namespace {

/// Spellings, and the words they stand for. A whole segment is looked up first, and else each of its words.
/// "w1" and "w3" are not here: models disagree on which is the gate.
constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {" input_layernorm ln_1 ln1 norm1 norm_1 layer_norm1 pre_attn_norm ", "norm_attn"},
    {" post_attention_layernorm ln_2 ln2 norm2 norm_2 layer_norm2 ", "norm_mlp"},
    {" ln_f norm_f output_norm final_norm final_layer_norm final_layernorm ", "norm_final"},
    {" attn_output attn_out ", "attn_o"},
    {" wte embed_tokens tok_embeddings token_embd word_embeddings tok_emb ", "embed_token"},
    {" wpe position_embeddings embed_positions pos_emb position_embd ", "embed_position"},
    {" lm_head embed_out unembed classifier ", "head"},
    {" feed_forward feedforward ffn ff ", "mlp"},
    {" attention att ", "attn"},
    {" layernorm ln rmsnorm ", "norm"},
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
  std::ranges::replace_if(text, [](char c) { return c == '_' || c == '/' || c == '-'; }, '.');
  const std::vector<std::string_view> words = segmentsOf(text);
  return {words.begin(), words.end()};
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
  const std::string lowered = lowercase(name);
  for (const std::string_view segment : segmentsOf(lowered)) {
    segments_.emplace_back(segment);
    for (const std::string& word : wordsIn(std::string(synonymOf(segment).value_or(segment)))) {
      std::ranges::move(wordsIn(std::string(synonymOf(word).value_or(word))), std::back_inserter(words_));
    }
  }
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
