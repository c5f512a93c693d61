#include "core/formats/tied_head.h"

#include <array>

#include "core/tensor/names.h"

namespace weighbridge {
namespace {

constexpr const char* kTieKey = "tie_word_embeddings";

struct HeadRule {
  std::string_view architectureEnd;
  std::string_view head;
};

/// The first that matches the end of the config's architecture counts.
constexpr auto kHeadRules = std::to_array<HeadRule>({
    {"GPTNeoXForCausalLM", "embed_out.weight"},
    {"GPTNeoXJapaneseForCausalLM", "embed_out.weight"},
    {"BioGptForCausalLM", "output_projection.weight"},
    {"RwkvForCausalLM", "head.weight"},
    {"WhisperForConditionalGeneration", "proj_out.weight"},
    {"WhisperForCausalLM", "proj_out.weight"},
    {"DistilBertForMaskedLM", "vocab_projector.weight"},
    {"ModernBertForMaskedLM", "decoder.weight"},
    {"BertForMaskedLM", "cls.predictions.decoder.weight"},
    {"BertForPreTraining", "cls.predictions.decoder.weight"},
    {"BertLMHeadModel", "cls.predictions.decoder.weight"},
    {"RobertaForMaskedLM", "lm_head.decoder.weight"},
    {"RobertaForCausalLM", "lm_head.decoder.weight"},
    {"CamembertForMaskedLM", "lm_head.decoder.weight"},
    {"CamembertForCausalLM", "lm_head.decoder.weight"},
    {"XLNetLMHeadModel", "lm_loss.weight"},
    {"XLMWithLMHeadModel", "pred_layer.proj.weight"},
    {"ForCausalLM", "lm_head.weight"},
    {"LMHeadModel", "lm_head.weight"},
    {"ForConditionalGeneration", "lm_head.weight"},
    {"MarianMTModel", "lm_head.weight"},
});

/// The first that exactly one name ends in counts.
constexpr auto kEmbeddingEnds = std::to_array<std::string_view>({
    "shared.weight",
    "decoder.embed_tokens.weight",
    "embed_tokens.weight",
    "wte.weight",
    "word_embeddings.weight",
    "embed_in.weight",
    "backbone.embeddings.weight",
    "backbone.embedding.weight",
    "embeddings.tok_embeddings.weight",
});

std::string architectureOf(const Json& config) {
  const Json& architectures = member(config, "architectures");
  return architectures.is_array() && !architectures.empty() ? plainText(architectures.front()) : "";
}

int findEmbedding(const std::vector<Entry>& entries) {
  for (const std::string_view end : kEmbeddingEnds) {
    const auto matches = [&](const Entry& entry) { return endsInParts(entry.name, end); };
    if (std::ranges::count_if(entries, matches) == 1) {
      return static_cast<int>(std::ranges::find_if(entries, matches) - entries.begin());
    }
  }
  return -1;
}

std::string headNameFor(const Json& config, std::string_view embeddingName) {
  const std::string architecture = architectureOf(config);
  const auto* rule = std::ranges::find_if(kHeadRules, [&](const HeadRule& candidate) {
    return architecture.empty() ? candidate.head == "lm_head.weight"
                                : architecture.ends_with(candidate.architectureEnd);
  });
  if (rule == kHeadRules.end()) return {};
  // A multimodal model may hold a whole language model, head included, under one prefix.
  return (embeddingName.starts_with("language_model.model.") ? "language_model." : "") + std::string(rule->head);
}

/// Also under a wrapper prefix, or quantized into tensors of other names.
bool holdsAHead(const std::vector<Entry>& entries, std::string_view headName) {
  const std::string_view module = headName.substr(0, headName.rfind('.') + 1);
  return std::ranges::any_of(entries, [&](const Entry& entry) {
    const std::string_view owner = std::string_view(entry.name).substr(0, entry.name.rfind('.') + 1);
    return endsInParts(owner, module) && !entry.name.ends_with(".bias");
  });
}

}  // namespace

HeadAndEmbedding findHeadAndEmbedding(const Draft& draft) {
  HeadAndEmbedding found;
  if (!draft.config.is_object()) return found;
  found.embedding = findEmbedding(draft.entries);
  if (found.embedding < 0) return found;
  const Entry& embedding = draft.entries[found.embedding];
  found.headName = headNameFor(draft.config, embedding.name);
  const auto head = std::ranges::find(draft.entries, found.headName, &Entry::name);
  if (found.headName.empty() || head == draft.entries.end()) return found;
  found.head = static_cast<int>(head - draft.entries.begin());
  found.tied = head->tensor == embedding.tensor;
  return found;
}

std::optional<bool> tieFlag(const Json& config) {
  for (const Json* level : {&config, &member(config, "text_config")}) {
    if (const Json& flag = member(*level, kTieKey); flag.is_boolean()) return flag.get<bool>();
  }
  return std::nullopt;
}

bool setTieFlag(Json& config, bool tied) {
  if (plainText(member(config, "model_type")).ends_with("t5")) return tieFlag(config).value_or(true) == tied;
  config[kTieKey] = tied;
  if (member(member(config, "text_config"), kTieKey).is_boolean()) config["text_config"][kTieKey] = tied;
  return true;
}

void addHeadTiedByConfig(Draft& draft) {
  if (architectureOf(draft.config).empty() || tieFlag(draft.config) == false) return;
  const HeadAndEmbedding found = findHeadAndEmbedding(draft);
  if (found.headName.empty() || holdsAHead(draft.entries, found.headName)) return;
  const Entry embedding = draft.entries[found.embedding];
  if (info(embedding.tensor->dtype()).kind == DTypeKind::Integer) return;
  draft.entries.push_back({found.headName, embedding.tensor, true, embedding.file});
}

void updateTieFlag(const Draft& before, Draft& after) {
  const HeadAndEmbedding now = findHeadAndEmbedding(after);
  if (now.head < 0) return;
  const HeadAndEmbedding then = findHeadAndEmbedding(before);
  if (now.tied != then.tied) {
    setTieFlag(after.config, now.tied);
  } else if (!now.tied) {
    const auto kept = [&](int old, int current) {
      return old >= 0 && before.entries[old].tensor == after.entries[current].tensor;
    };
    if (kept(then.head, now.head) != kept(then.embedding, now.embedding)) setTieFlag(after.config, false);
  }
}

}  // namespace weighbridge
