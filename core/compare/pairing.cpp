#include "core/compare/pairing.h"

#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "core/analysis/gguf_settings.h"
#include "core/compare/gguf_names.h"
#include "core/compare/moved_tensors.h"
#include "core/edit/pattern.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

/// What training tools put in front of names.
constexpr auto kWrapperPrefixes = std::to_array<std::string_view>(
    {"module.", "state_dict.", "model_state_dict.", "base_model.", "model.", "_forward_module."});
/// What they put anywhere in them.
constexpr auto kWrapperParts = std::to_array<std::string_view>(
    {"_orig_mod.", "_fsdp_wrapped_module.", "_checkpoint_wrapped_module.", "base_layer."});

/// Calls `removed` for each piece that it takes out.
std::string unwrapped(std::string name, const std::function<void(std::string_view)>& removed = {}) {
  const auto remove = [&](size_t at, std::string_view piece) {
    name.erase(at, piece.size());
    if (removed) removed(piece);
  };
  for (const std::string_view part : kWrapperParts) {
    for (size_t at = name.rfind(part); at != std::string::npos;
         at = at == 0 ? std::string::npos : name.rfind(part, at - 1)) {
      if (at == 0 || name[at - 1] == '.') remove(at, part);
    }
  }
  for (const auto* prefix = kWrapperPrefixes.begin(); prefix != kWrapperPrefixes.end();) {
    const bool found = name.starts_with(*prefix);
    if (found) remove(0, *prefix);
    prefix = found ? kWrapperPrefixes.begin() : prefix + 1;
  }
  return name;
}

/// The unpaired entries of one side under the keys that a rule gives them. A key that several share maps to -1.
using KeyedEntries = std::unordered_map<std::string, int>;
using KeyOf = std::function<std::string(const std::string& name)>;

class Pairer {
 public:
  Pairer(const Checkpoint& a, const Checkpoint& b) : sides_{a, b} {
    for (const int side : {0, 1}) isPaired_[side].resize(sides_[side].entries().size());
    pairOfA_.resize(a.entries().size());
  }

  void pairByTarget(PairedBy by, const KeyOf& nameInB) {
    for (const int index : unpaired(0)) {
      const Entry* partner = sides_[1].find(nameInB(sides_[0].entries()[index].name));
      if (partner && !isPaired_[1][sides_[1].indexOf(*partner)]) join(index, sides_[1].indexOf(*partner), by);
    }
  }

  void pairWithoutPrefixes() {
    const KeyOf plain = [](const std::string& name) { return unwrapped(name); };
    pairByKeys(PairedBy::Prefix, {plain, plain});
    for (const int side : {0, 1}) {
      const std::string prefix = commonestPrefix(keyed(side, plain), keyed(1 - side, plain));
      if (prefix.empty()) continue;
      std::array<KeyOf, 2> keys{plain, plain};
      keys[side] = [&](const std::string& name) {
        const std::string key = unwrapped(name);
        return key.starts_with(prefix) ? key.substr(prefix.size()) : "";
      };
      pairByKeys(PairedBy::Prefix, keys);
      ignored_.insert(prefix);
    }
    for (const EntryPair& pair : pairOfA_) {
      if (pair.by == PairedBy::Prefix) noteWrappers(sides_[0].entries()[pair.a].name, sides_[1].entries()[pair.b].name);
    }
  }

  void pairByGgufNames() {
    for (const int ggufSide : {0, 1}) {
      const std::string architecture = ggufArchitectureOf(sides_[ggufSide]);
      if (architecture.empty()) continue;
      std::array<KeyOf, 2> keys{std::identity(), std::identity()};
      keys[1 - ggufSide] = [&](const std::string& name) { return ggufNameOf(name, architecture); };
      pairByKeys(PairedBy::GgufName, keys);
      pairTiedHead(ggufSide, architecture);
    }
  }

  void pairByValues(Progress& progress) {
    for (const auto& [a, b] : findMovedTensors(sides_[0], unpaired(0), sides_[1], unpaired(1), progress)) {
      join(a, b, PairedBy::Values);
    }
  }

  Pairing finish() {
    Pairing pairing{.ignored = {ignored_.begin(), ignored_.end()}};
    for (const int index : sides_[0].naturalOrder()) {
      pairing.pairs.push_back(isPaired_[0][index] ? pairOfA_[index] : EntryPair{.a = index});
    }
    pairing.pairs.insert(pairing.pairs.end(), extraPairs_.begin(), extraPairs_.end());
    for (const int index : unpaired(1)) pairing.pairs.push_back({.b = index});
    return pairing;
  }

 private:
  void join(int a, int b, PairedBy by) {
    isPaired_[0][a] ? extraPairs_.push_back({a, b, by}) : void(pairOfA_[a] = {a, b, by});
    isPaired_[0][a] = isPaired_[1][b] = true;
  }

  std::vector<int> unpaired(int side) const {
    std::vector<int> indices;
    std::ranges::copy_if(sides_[side].naturalOrder(), std::back_inserter(indices),
                         [&](int i) { return !isPaired_[side][i]; });
    return indices;
  }

  KeyedEntries keyed(int side, const KeyOf& keyOf) const {
    KeyedEntries entries;
    for (const int index : unpaired(side)) {
      const auto [place, isNew] = entries.emplace(keyOf(sides_[side].entries()[index].name), index);
      if (!isNew) place->second = -1;
    }
    entries.erase("");
    return entries;
  }

  void pairByKeys(PairedBy by, const std::array<KeyOf, 2>& keys) {
    const KeyedEntries inB = keyed(1, keys[1]);
    for (const auto& [key, a] : keyed(0, keys[0])) {
      const auto b = inB.find(key);
      if (a >= 0 && b != inB.end() && b->second >= 0) join(a, b->second, by);
    }
  }

  /// The prefix, without a layer number, whose removal from `wrapped` pairs the most names.
  static std::string commonestPrefix(const KeyedEntries& wrapped, const KeyedEntries& plain) {
    std::map<std::string, int> votes;
    for (const auto& [name, index] : wrapped) {
      const auto layer = splitAtLayer(name);
      const size_t end = layer ? layer->stack.size() : name.size();
      for (size_t dot = name.find('.'); dot < end; dot = name.find('.', dot + 1)) {
        if (plain.contains(name.substr(dot + 1))) ++votes[name.substr(0, dot + 1)];
      }
    }
    const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    if (best == votes.end()) return {};
    // Between two equally good prefixes, such as "student." and "teacher.", any choice would be a guess.
    const auto equals = std::ranges::count_if(votes, [&](const auto& vote) { return vote.second == best->second; });
    return equals == 1 ? best->first : "";
  }

  /// A wrapper that both names have was not in the way.
  void noteWrappers(const std::string& nameA, const std::string& nameB) {
    std::map<std::string_view, int> surplus;
    unwrapped(nameA, [&](std::string_view piece) { ++surplus[piece]; });
    unwrapped(nameB, [&](std::string_view piece) { --surplus[piece]; });
    for (const auto& [piece, count] : surplus) {
      if (count != 0) ignored_.emplace(piece);
    }
  }

  /// A GGUF without an output matrix uses its embedding as one.
  void pairTiedHead(int ggufSide, const std::string& architecture) {
    const Entry* embedding = sides_[ggufSide].find("token_embd.weight");
    if (!embedding || sides_[ggufSide].find("output.weight")) return;
    for (const int index : unpaired(1 - ggufSide)) {
      if (ggufNameOf(sides_[1 - ggufSide].entries()[index].name, architecture) != "output.weight") continue;
      const int partner = sides_[ggufSide].indexOf(*embedding);
      join(ggufSide == 0 ? partner : index, ggufSide == 0 ? index : partner, PairedBy::GgufName);
    }
  }

  std::array<Checkpoint, 2> sides_;
  std::array<std::vector<bool>, 2> isPaired_;
  std::vector<EntryPair> pairOfA_;
  std::vector<EntryPair> extraPairs_;
  std::set<std::string> ignored_;
};

}  // namespace

Pairing pairEntries(const Checkpoint& a, const Checkpoint& b, const PairingRules& rules, Progress& progress) {
  Pairer pairer(a, b);
  for (const auto& [from, to] : rules.renames) {
    const Pattern pattern(from);
    const NameTemplate target(to, pattern);
    pairer.pairByTarget(PairedBy::Rule, [&](const std::string& name) {
      const auto captures = pattern.captures(name);
      return captures ? target.fill(*captures) : "";
    });
  }
  pairer.pairByTarget(PairedBy::Name, std::identity());
  if (rules.ignoresPrefixes) pairer.pairWithoutPrefixes();
  if (rules.usesGgufNames) pairer.pairByGgufNames();
  if (rules.usesValues) pairer.pairByValues(progress);
  return pairer.finish();
}

}  // namespace weighbridge
