#include <map>
#include <unordered_map>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/pytorch/opcodes.h"
#include "core/formats/pytorch/pytorch.h"
#include "core/formats/pytorch/storages.h"
#include "core/formats/writing.h"
#include "core/formats/zip/zip_writer.h"
#include "core/io/checksums.h"
#include "core/io/output_file.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

using pickle::Op;

/// Writes a flat dict of tensors in protocol 2, with only what torch.load(weights_only=True) accepts.
class StateDictPickler {
 public:
  StateDictPickler() {
    put(Op::Proto);
    out_ += '\2';
    put(Op::EmptyDict);
  }

  void add(const Entry& entry, size_t storageKey) {
    const Tensor& tensor = *entry.tensor;
    const std::string_view storageClass = storageClassOf(tensor.dtype());
    const bool isUntyped = storageClass.empty();
    Shape shape = tensor.shape();
    if (tensor.dtype() == DType::F4) shape.back() /= 2;
    putText(entry.name);
    putGlobal("torch._utils", isUntyped ? "_rebuild_tensor_v3" : "_rebuild_tensor_v2");
    put(Op::Mark, Op::Mark);
    putText("storage");
    isUntyped ? putGlobal("torch.storage", "UntypedStorage") : putGlobal("torch", storageClass);
    putText(std::to_string(storageKey));
    putText("cpu");
    putInteger(isUntyped ? tensor.bytes() : tensor.count());
    put(Op::Tuple, Op::BinPersId);
    putInteger(0);
    putIntegers(shape);
    putIntegers(rowMajorStrides(shape));
    // No gradient, and no hooks.
    put(Op::NewFalse);
    putGlobal("collections", "OrderedDict");
    put(Op::EmptyTuple, Op::Reduce);
    if (isUntyped) putGlobal("torch", torchNameOf(tensor.dtype()));
    put(Op::Tuple, Op::Reduce, Op::SetItem);
  }

  std::string finish() {
    put(Op::Stop);
    return std::move(out_);
  }

 private:
  void put(auto... ops) { ((out_ += static_cast<char>(ops)), ...); }

  void putText(std::string_view text) {
    put(Op::BinUnicode);
    appendNumber<uint32_t>(out_, text.size());
    out_ += text;
  }

  void putInteger(int64_t value) {
    if (std::in_range<int32_t>(value)) {
      put(Op::BinInt);
      appendNumber<int32_t>(out_, value);
    } else {
      put(Op::Long1, sizeof value);
      appendNumber<int64_t>(out_, value);
    }
  }

  void putIntegers(const Shape& values) {
    put(Op::Mark);
    for (const int64_t value : values) putInteger(value);
    put(Op::Tuple);
  }

  void putGlobal(std::string_view module, std::string_view name) {
    const auto [slot, isNew] = slots_.try_emplace(name, slots_.size());
    if (isNew) fmt::format_to(std::back_inserter(out_), "{}{}\n{}\n", static_cast<char>(Op::Global), module, name);
    put(isNew ? Op::BinPut : Op::BinGet, slot->second);
  }

  std::string out_;
  std::map<std::string_view, size_t> slots_;
};

/// An alias is the same view of the same storage. Readers take the first such name for the stored one.
std::string pickleStateDict(const Checkpoint& checkpoint) {
  StateDictPickler pickler;
  std::unordered_map<const Tensor*, size_t> keys;
  for (const bool aliases : {false, true}) {
    for (const Entry& entry : checkpoint.entries()) {
      if (entry.isAlias == aliases) pickler.add(entry, keys.try_emplace(entry.tensor.get(), keys.size()).first->second);
    }
  }
  return pickler.finish();
}

}  // namespace

void preparePytorch(Draft& draft, Findings& findings) {
  refuseDTypes(draft, "PyTorch", [](DType dtype) { return !torchNameOf(dtype).empty(); }, findings);
  for (const Entry& entry : draft.entries) {
    if (entry.tensor->dtype() != DType::F4 || entry.tensor->rank() == 0 || entry.tensor->shape().back() % 2 == 0)
      continue;
    findings.push_back({Severity::Error, "unsupported_dtype",
                        tr("PyTorch keeps F4 in pairs, and the rows of {} are odd.", inQuotes(entry.name)),
                        entry.name});
  }
  dropMetadata(draft, tr("A PyTorch state dict"), findings);
}

void writePytorch(const Checkpoint& checkpoint, OutputFile& file, Progress& progress) {
  // What mmap=True needs to use the data in place.
  constexpr int64_t kAlignment = 64;
  const std::vector<std::pair<std::string, std::string>> records{
      {"data.pkl", pickleStateDict(checkpoint)}, {"byteorder", "little"}, {"version", "3\n"}};
  const std::vector<const Entry*> stored = storedEntries(checkpoint);
  std::vector<ZipMember> members;
  int64_t end = 0;
  const auto addMember = [&](const std::string& name, int64_t size) {
    members.push_back({.name = "archive/" + name, .size = size, .packedSize = size, .headerOffset = end});
    end += std::ssize(zipLocalHeader(members.back(), kAlignment)) + size;
  };
  for (const auto& [name, contents] : records) addMember(name, std::ssize(contents));
  for (size_t key = 0; key < stored.size(); ++key) addMember(fmt::format("data/{}", key), stored[key]->tensor->bytes());

  file.reserve(end);
  parallelFor(std::ssize(members), [&](size_t i) {
    ZipMember& member = members[i];
    const int64_t start = member.headerOffset + std::ssize(zipLocalHeader(member, kAlignment));
    if (i < records.size()) file.write(start, records[i].second);
    member.crc = crc32Of(i < records.size() ? *bytesInMemory(records[i].second)
                                            : *writeVerified(*stored[i - records.size()], file, start, progress),
                         progress);
    file.write(member.headerOffset, zipLocalHeader(member, kAlignment));
  });
  file.write(end, zipDirectory(members, end));
}

}  // namespace weighbridge
