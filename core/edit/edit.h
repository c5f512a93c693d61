#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/edit/pattern.h"
#include "core/edit/quantized.h"
#include "core/edit/step.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// A refusal that can point at the tensors at fault, so that the editor marks them in place.
class TensorsError : public Error {
 public:
  TensorsError(std::string_view message, std::vector<int> inputEntries)
      : Error("{}", message), entries(std::move(inputEntries)) {}

  /// Indices into the step's input.
  std::vector<int> entries;
};

/// Not a failure in a step marked as optional.
class NothingMatched : public Error {
 public:
  using Error::Error;
};

/// One step at work: it reads `input` and changes `draft`, which starts as a copy of it.
/// Entry indices stay valid in both until the step returns; new entries go at the end.
class Edit {
 public:
  Edit(const Checkpoint& checkpoint, const Step& fields, int position, Progress& jobProgress);

  const Json& field(std::string_view name) const { return fieldOf(step, name); }
  std::string text(std::string_view name) const { return field(name).get<std::string>(); }
  bool flag(std::string_view name) const { return field(name).get<bool>(); }
  int64_t integer(std::string_view name) const { return field(name).get<int64_t>(); }
  /// The input's quantized weights, found on first use.
  const Quantization& quantization();

  /// The entries that the patterns in this field match, in order. Sets `matched`; throws if there are none.
  std::vector<int> match(std::string_view fieldName) { return matchIn(input, fieldName); }
  std::vector<int> matchIn(const Checkpoint& checkpoint, std::string_view fieldName);
  /// Each entry that the pattern matches, with the name that the target gives it. Likewise.
  std::vector<std::pair<int, std::string>> matchAndName(const Pattern& pattern, const NameTemplate& target);

  /// Gives entries new tensors. Tied entries that are all in the list stay tied; an Error gets the entry's name.
  /// Refuses quantized weights.
  void replaceTensors(const std::vector<int>& entries, const std::function<TensorPtr(const Entry&)>& change);
  /// Throws if an entry is a scaled or packed weight, or belongs to one, since changing it would change its meaning.
  void refuseQuantized(const std::vector<int>& entries);
  /// Removes the entry and records that this step did.
  void drop(int entry);
  /// Removes an entry whose contents live on in another.
  void consume(int entry) { draft.entries[entry].tensor = nullptr; }
  /// Likewise, and records in which.
  void mergeInto(int entry, int heir);
  /// A finding that names this step.
  void report(Severity severity, std::string code, std::string_view message, std::string tensor = {});

  /// Checks for colliding names, keeps config.json true, and gives the result.
  Checkpoint finish();

  const Checkpoint& input;
  const Step& step;
  Progress& progress;
  Draft draft;
  /// How many tensors the step acts on.
  int64_t matched = 0;
  /// What the step found out, for its card: "Values are equal; saves 125 MiB".
  std::string note;
  /// The warnings that it has reported, without the step's name.
  std::vector<std::string> warnings;

 private:
  void refuseCollisions() const;
  void warnOfLostScales();

  int position_;
  std::optional<Quantization> quantization_;
};

}  // namespace weighbridge
