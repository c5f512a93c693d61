#include <sys/resource.h>

#include <QScopeGuard>
#include <csignal>

#include "core/export/run_export.h"
#include "core/formats/open.h"
#include "core/io/views.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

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

  void aSourceThatChangesDuringTheExportStopsIt() {
    againstEveryOldOutput([](const ExportOptions& options) {
      const Path source = writeSafetensors("source.safetensors", {{"w", noise({1 << 20}, 1)}});
      const TensorPtr stored = openCheckpoint(source).entries().at(0).tensor;
      // The same size, and nothing but the time to tell by.
      const auto saving = std::make_shared<EventfulTensor>([&] {
        std::filesystem::last_write_time(source, {});
        storedBytesOf(*sliced(stored, {{0}, {1}}));
      });
      VERIFY_REFUSED("changed on disk", exported(fromGguf(saving), options));
    });
  }

  void oldWeightsNeverGoOutWithTheFilesOfANewerSave() {
    const auto saveAs = [](const Path& folder, float value) {
      writeSafetensors(folder / "adapter_model.safetensors", {{"w", floats({value})}});
      writeFile(folder / "adapter_config.json", fmt::format(R"({{"lora_alpha": {}}})", value));
    };
    saveAs("run", 1);
    const Checkpoint opened = openCheckpoint("run");
    saveAs("next", 2);
    for (const std::string& name : filesIn("next")) std::filesystem::rename("next/" + name, "run/" + name);
    VERIFY_REFUSED("changed on disk", exported(opened, {"out"}));
    VERIFY_REFUSED("changed on disk", exported(edited(opened, R"({"op": "cast", "dtype": "F16"})"), {"out"}));
    exported(opened, {"out.safetensors"});
    QCOMPARE(valuesOf(openCheckpoint("out.safetensors"), "w"), Values{1});
  }

  void aConfigThatWasEditedMeanwhileIsNotWrittenOver() {
    writeSafetensors("m/model.safetensors", {{"w", floats({1})}});
    writeFile("m/config.json", R"({"dtype": "float32"})");
    const Checkpoint cast = edited(openCheckpoint("m"), R"({"op": "cast", "dtype": "F16"})");
    writeFile("m/config.json", R"({"dtype": "float32", "mine": 1})");
    VERIFY_REFUSED("changed on disk", exported(cast, {.target = "m", .replace = true}));
  }
};

WEIGHBRIDGE_TEST(ExportFaultsTest)

}  // namespace weighbridge::test

#include "export_faults_test.moc"
