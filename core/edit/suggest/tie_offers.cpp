#include <map>

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/kinship.h"
#include "core/edit/quantized.h"
#include "core/edit/suggest/glimpse.h"
#include "core/edit/suggest/suggestions.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

constexpr size_t kMostTieOffers = 8;
/// As a share of the checkpoint. Below it lie equal masks and the like, which nobody wants to be asked about.
constexpr double kLeastSaving = 0.02;

/// 0 for a tensor whose corner is constant.
struct CornerHash {
  size_t value;
};

size_t cornerHashOf(const Tensor& tensor) {
  if (const auto known = tensor.memo().find<CornerHash>()) return known->value;
  const Glimpse glimpse(tensor);
  const CornerHash hash{glimpse.isTelling() ? glimpse.hash() : 0};
  tensor.memo().store(hash);
  return hash.value;
}

void offerTie(const Entry& alias, const Entry& stored, std::vector<Suggestion>& offers, Progress& progress) {
  Kinship kinship;
  try {
    kinship = kinshipOf(stored.tensor, alias.tensor, progress);
  } catch (const Error&) {
    // What cannot be read is reported where it is exported or checked; here it is only no offer.
    return;
  }
  const bool equal = kinship.difference.empty();
  if (!equal && !(isTokenHead(alias.name) && isTokenEmbedding(stored.name))) return;
  Step step{"tie", {{"alias", alias.name}, {"to", stored.name}}};
  if (!equal) step.fields["discard"] = true;
  offers.push_back({tr("Tie {} to {}, to save {}. They are {}.", inQuotes(alias.name), inQuotes(stored.name),
                       formatBytes(alias.tensor->bytes()),
                       equal ? kinship.describe()
                             : tr("copies that have drifted apart, and tying discards that: {}", kinship.difference)),
                    {step}});
}

}  // namespace

std::vector<Suggestion> offerTies(const Checkpoint& checkpoint, Progress& progress) {
  const Quantization quantization(checkpoint);
  std::vector<const Entry*> matrices;
  for (const int index : checkpoint.naturalOrder()) {
    const Entry& entry = checkpoint.entries()[index];
    const bool isPlain = !quantization.weightAt(index) && quantization.ownerOf(index) < 0;
    const bool isWeight =
        info(entry.tensor->dtype()).kind != DTypeKind::Integer && roleOf(entry.name) != Role::Optimizer;
    const bool isWorthIt = entry.tensor->bytes() >= kLeastSaving * checkpoint.totals().bytes ||
                           isTokenHead(entry.name) || isTokenEmbedding(entry.name);
    if (!entry.isAlias && entry.tensor->rank() >= 2 && isPlain && isWeight && isWorthIt) matrices.push_back(&entry);
  }
  // Of two equal tensors the embedding is the one to store, as transformers expects.
  const auto embeddings =
      std::ranges::stable_partition(matrices, [](const Entry* entry) { return isTokenEmbedding(entry->name); });
  const Entry* embedding = embeddings.begin() == matrices.begin() ? nullptr : matrices.front();
  std::vector<size_t> hashes(matrices.size());
  parallelFor(std::ssize(matrices), [&](int64_t i) {
    progress.throwIfStopped();
    hashes[i] = cornerHashOf(*matrices[i]->tensor);
  });
  std::vector<Suggestion> offers;
  std::map<std::pair<size_t, Shape>, const Entry*> firstAlike;
  for (size_t i = 0; i < matrices.size() && offers.size() < kMostTieOffers; ++i) {
    const Entry& entry = *matrices[i];
    const Entry* first = firstAlike.try_emplace({hashes[i], entry.tensor->shape()}, &entry).first->second;
    if (hashes[i] != 0 && first != &entry) {
      offerTie(entry, *first, offers, progress);
    } else if (embedding && isTokenHead(entry.name) && entry.tensor->shape() == embedding->tensor->shape() &&
               Glimpse(*entry.tensor).resemblance(Glimpse(*embedding->tensor), false) > 0) {
      offerTie(entry, *embedding, offers, progress);
    }
  }
  return offers;
}

}  // namespace weighbridge
