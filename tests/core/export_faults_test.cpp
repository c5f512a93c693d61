#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <QScopeGuard>
#include <csignal>

#include <set>

#include "core/export/run_export.h"
#include "core/formats/open.h"
#include "core/io/views.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace {

/// Runs before each rename and removal, which are the moments at which a kill could leave something new behind.
std::function<void()> beforeFolderChanges;

}  // namespace

// These take the place of the C library's, in this program and in the libraries it loads.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char* from, const char* to) noexcept {
  if (beforeFolderChanges) beforeFolderChanges();
  return ::renameat(AT_FDCWD, from, AT_FDCWD, to);
}

extern "C" int remove(const char* path) noexcept {
  if (beforeFolderChanges) beforeFolderChanges();
  return ::unlink(path) == 0 ? 0 : errno == EISDIR ? ::rmdir(path) : -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace weighbridge::test {

class ExportFaultsTest : public Test {
  Q_OBJECT

  /// Zeros, with something that happens whenever they are read.
  class EventfulTensor : public Tensor {
   public:
    explicit EventfulTensor(std::function<void()> event) : Tensor(DType::F32, {1 << 20}), event_(std::move(event)) {}
    void read(const Box& box, std::byte* out) const override {
      event_();
      std::fill_n(out, 4 * box.count(), std::byte{});
    }

   private:
    std::function<void()> event_;
  };

  static Checkpoint fromGguf(TensorPtr tensor) {
    return Checkpoint({.entries = {{"w", std::move(tensor)}}, .origin = {.format = "gguf"}});
  }

  /// Runs `fail` against an old output of every kind, which must stay as it was, with nothing left beside it.
  static void againstEveryOldOutput(const std::function<void(const ExportOptions&)>& fail) {
    for (const char* name : {"m.safetensors", "m.pt", "m.npz", "m.npy", "m.npytens", "m.gguf", "m"}) {
      const ExportOptions options{.target = Path("place") / name, .replace = true};
      exported(fromGguf(floats({7})), options);
      fail(options);
      QCOMPARE(valuesOf(*openCheckpoint(options.target).entries().at(0).tensor), Values{7});
      QCOMPARE(filesIn("place"), Names{name});
      if (std::filesystem::is_directory(options.target)) QCOMPARE(filesIn(options.target), Names{"model.safetensors"});
      std::filesystem::remove_all("place");
    }
  }

  static Checkpoint sixOf(float value) {
    NamedTensors tensors;
    for (const char* name : {"a", "b", "c", "d", "e", "f"}) tensors.emplace_back(name, floats({value}));
    return checkpointOf(tensors);
  }

  /// The one value that all six tensors in the folder have, or -1.
  static double commonValueIn(const Path& folder) {
    std::multiset<double> values;
    errorOf([&] {
      const Checkpoint model = openCheckpoint(folder);
      for (const Entry& entry : model.entries()) values.insert(valuesOf(*entry.tensor).at(0));
    });
    return values.size() == 6 && values.count(*values.begin()) == 6 ? *values.begin() : -1;
  }

 private slots:
  void aFullDiskKeepsTheOldOutput() {
    rlimit usual{};
    ::getrlimit(RLIMIT_FSIZE, &usual);
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    const auto restore = qScopeGuard([&] { std::signal(SIGXFSZ, handler); });
    const Checkpoint large = fromGguf(noise({1 << 18}, 1));
    againstEveryOldOutput([&](const ExportOptions& options) {
      const rlimit small{1 << 16, usual.rlim_max};
      ::setrlimit(RLIMIT_FSIZE, &small);
      const std::string error = errorOf([&] { exported(large, options); });
      ::setrlimit(RLIMIT_FSIZE, &usual);
      VERIFY_CONTAINS(error, "Cannot write 'place/m");
    });
  }

  void tooLittleFreeSpaceIsSaidBeforehand() {
    Draft vast;
    for (int i = 0; i < 4096; ++i)
      vast.entries.push_back(
          {std::to_string(i), stridedTensor(DType::F64, {kMaxElements}, {0}, bytesInMemory("12345678"), 0)});
    QCOMPARE(codesOf(planExport(Checkpoint(vast), {"m.pt"}).findings), Names{"no_space"});
  }

  void cancellingKeepsTheOldOutput() {
    againstEveryOldOutput([](const ExportOptions& options) {
      Progress midway;
      const auto stopping = std::make_shared<EventfulTensor>([&] { midway.stop(); });
      QVERIFY_THROWS_EXCEPTION(Cancelled, runExport(planExport(fromGguf(stopping), options), midway));
      Progress atTheEnd;
      const auto stop = [&](const Path& /*staged*/) { atTheEnd.stop(); };
      QVERIFY_THROWS_EXCEPTION(Cancelled, runExport(planExport(fromGguf(floats({1})), options), atTheEnd, stop));
    });
  }

  void aSourceThatIsSavedAgainIsNeverMixedIn() {
    for (const char* source : {"source.pt", "source.npz", "source.npytens", "source.gguf"}) {
      exported(fromGguf(noise({1000}, 1)), {source});
      const TensorPtr opened = openCheckpoint(source).entries().at(0).tensor;
      writeFile(source, std::string(std::filesystem::file_size(source) + 1, 'x'));
      againstEveryOldOutput([&](const ExportOptions& options) {
        VERIFY_REFUSED("changed on disk", exported(fromGguf(opened), options));
      });
    }
  }

  void aFolderHoldsTheOldModelOrTheNewAtEveryMoment() {
    for (const int64_t oldShardBytes : {8, 12, 24}) {
      for (const int64_t newShardBytes : {8, 12, 24}) {
        exported(sixOf(1), {.target = "m", .maxShardBytes = oldShardBytes, .replace = true});
        Values seen;
        const auto stopWatching = qScopeGuard([] { beforeFolderChanges = {}; });
        beforeFolderChanges = [&] { seen.push_back(commonValueIn("m")); };
        exported(sixOf(2), {.target = "m", .maxShardBytes = newShardBytes, .replace = true});
        seen.push_back(commonValueIn("m"));
        seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
        QCOMPARE(seen, Values({1, 2}));
        QCOMPARE(std::ssize(filesIn("m")), newShardBytes == 24 ? 1 : 24 / newShardBytes + 1);
      }
    }
  }
};

WEIGHBRIDGE_TEST(ExportFaultsTest)

}  // namespace weighbridge::test

#include "export_faults_test.moc"
