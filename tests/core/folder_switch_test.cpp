#include <fcntl.h>
#include <unistd.h>

#include <map>

#include "core/formats/open.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace {

/// Runs before each call that changes a folder, and can fail it by returning an error number.
std::function<int(std::string_view call)> beforeChange;

int changeFolder(std::string_view call, const std::function<int()>& change) {
  auto watcher = std::exchange(beforeChange, {});
  const int error = watcher ? watcher(call) : 0;
  beforeChange = std::move(watcher);
  if (error == 0) return change();
  errno = error;
  return -1;
}

}  // namespace

// These take the place of the C library's, in this program and in the libraries it loads.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char* from, const char* to) noexcept {
  return changeFolder("rename", [&] { return ::renameat(AT_FDCWD, from, AT_FDCWD, to); });
}

extern "C" int link(const char* from, const char* to) noexcept {
  return changeFolder("link", [&] { return ::linkat(AT_FDCWD, from, AT_FDCWD, to, 0); });
}

extern "C" int symlink(const char* target, const char* path) noexcept {
  return changeFolder("symlink", [&] { return ::symlinkat(target, AT_FDCWD, path); });
}

extern "C" int remove(const char* path) noexcept {
  return changeFolder("remove", [&] { return ::unlink(path) == 0 ? 0 : errno == EISDIR ? ::rmdir(path) : -1; });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace weighbridge::test {

namespace fs = std::filesystem;

/// Exports into a folder that holds a model already. A copy of that folder, taken between two system calls, is what a
/// kill at that moment would leave.
class FolderSwitchTest : public Test {
  Q_OBJECT

  using Contents = std::map<Path, std::string>;

  /// What any program that opens the folder's files finds in them.
  static Contents contentsOf(const Path& folder) {
    Contents contents;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const Path name = entry.path().lexically_relative(folder);
      if (!name.string().starts_with('.') && entry.is_regular_file()) contents[name] = readSmallFile(entry);
    }
    return contents;
  }

  static bool hasLeftovers(const Path& folder) {
    return std::any_of(fs::recursive_directory_iterator(folder), {}, [](const fs::directory_entry& entry) {
      return entry.is_symlink() || entry.path().filename().string().starts_with('.');
    });
  }

  /// The weights, the config and the tokenizer all tell which save they are from.
  static Checkpoint saved(int version, bool asPipeline = false) {
    const Path folder = fmt::format("save-{}", version);
    for (const Path& part : asPipeline ? std::vector{folder / "unet", folder / "vae"} : std::vector{folder}) {
      const auto value = static_cast<float>(version);
      writeSafetensors(part / "model.safetensors",
                       {{"a", floats({value})}, {"b", floats({value})}, {"c", floats({value})}});
      writeFile(part / "config.json", fmt::format(R"({{"version": {}}})", version));
    }
    writeFile(folder / fmt::format("only-in-{}.txt", version), "text");
    writeFile(folder / (asPipeline ? "model_index.json" : "tokenizer.json"),
              fmt::format(R"({{"version": {}}})", version));
    return openCheckpoint(folder);
  }

  static ExportOptions into(const Path& folder, int shards) {
    return {.target = folder, .maxShardBytes = shards == 1 ? 12 : shards == 2 ? 8 : 4, .replace = true};
  }

  static void killAtEveryMoment(const Checkpoint& model, int shards) {
    writeFile("m/logs/notes.txt", "mine");
    const Contents before = contentsOf("m");
    std::vector<Path> remains;
    beforeChange = [&](std::string_view /*call*/) {
      remains.emplace_back(fmt::format("killed-{}", remains.size()));
      fs::copy("m", remains.back(), fs::copy_options::recursive | fs::copy_options::copy_symlinks);
      return 0;
    };
    exported(model, into("m", shards));
    beforeChange = {};
    exported(model, into("fresh", shards));
    const Contents after = contentsOf("m");
    QVERIFY(std::ranges::includes(after, contentsOf("fresh")) && after.at("logs/notes.txt") == "mine");
    QVERIFY(!hasLeftovers("m"));

    std::string moments;
    for (const Path& folder : remains) {
      const Contents left = contentsOf(folder);
      moments += left == before ? 'o' : left == after ? 'n' : '?';
      const Checkpoint reopened = openCheckpoint(folder);
      QCOMPARE(countOf(reopened.findings(), Severity::Error), 0);
      QCOMPARE(codesOf(planExport(reopened, {"elsewhere"}).findings), Names());
      // Any export to that place tidies up.
      exported(checkpointOf({{"w", floats({1})}}), {folder / "next.npy"});
      fs::remove(folder / "next.npy");
      QVERIFY(contentsOf(folder) == left && !hasLeftovers(folder));
    }
    moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
    QCOMPARE(moments.c_str(), "on");
  }

  void tearDown() override { beforeChange = {}; }

 private slots:
  void aKillLeavesAllOldFilesOrAllNew_data() {
    QTest::addColumn<int>("oldShards");
    QTest::addColumn<int>("newShards");
    QTest::addColumn<bool>("isPipeline");
    QTest::newRow("file to file") << 1 << 1 << false;
    QTest::newRow("file to shards") << 1 << 3 << false;
    QTest::newRow("shards to file") << 3 << 1 << false;
    QTest::newRow("shards of the same names") << 2 << 2 << false;
    QTest::newRow("pipeline") << 1 << 2 << true;
  }

  void aKillLeavesAllOldFilesOrAllNew() {
    QFETCH(int, oldShards);
    QFETCH(int, newShards);
    QFETCH(bool, isPipeline);
    exported(saved(1, isPipeline), into("m", oldShards));
    killAtEveryMoment(saved(2, isPipeline), newShards);
  }

  void soDoesAKillWhileTheSourceIsReplaced() {
    writeSafetensors("m/model.safetensors", {{"a", floats({1, 2})}, {"b", floats({3, 4})}, {"c", floats({5, 6})}});
    writeFile("m/config.json", R"({"dtype": "float32"})");
    const Checkpoint cast = edited(openCheckpoint("m"), R"({"op": "cast", "dtype": "F16"})");
    exported(cast, into("cast", 1));
    std::string moments;
    const Contents before = contentsOf("m");
    beforeChange = [&](std::string_view /*call*/) {
      const Contents now = contentsOf("m");
      moments += now == before ? 'o' : now == contentsOf("cast") ? 'n' : '?';
      return 0;
    };
    exported(cast, into("m", 1));
    moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
    QCOMPARE(moments.c_str(), "on");
  }

  void aCallThatFailsMeansOldFilesAndAnErrorOrNewFilesAndNone() {
    const Checkpoint old = saved(1);
    const Checkpoint next = saved(2);
    for (int failing = 0, calls = 1; failing < calls; ++failing) {
      fs::remove_all("m");
      exported(old, into("m", 2));
      const Contents before = contentsOf("m");
      calls = 0;
      beforeChange = [&](std::string_view /*call*/) { return calls++ == failing ? ENOSPC : 0; };
      const bool failed = errorOf([&] { exported(next, into("m", 1)); }) != "no error";
      beforeChange = {};
      if (failed) QVERIFY(contentsOf("m") == before && !hasLeftovers("m"));
      const Checkpoint found = openCheckpoint("m");
      QCOMPARE(valuesOf(found, "c"), Values{failed ? 1.0 : 2.0});
      QCOMPARE(found.config()["version"], failed ? 1 : 2);
    }
  }

  void withoutSymbolicLinksOnlyWhatIsSafeIsDone() {
    beforeChange = [](std::string_view call) { return call == "symlink" ? EPERM : 0; };
    writeFile("m/notes.txt", "mine");
    exported(saved(1), into("m", 1));
    const Contents before = contentsOf("m");
    VERIFY_REFUSED("Export to a new folder", exported(saved(2), into("m", 1)));
    QVERIFY(contentsOf("m") == before);
    exported(edited(openCheckpoint("m"), R"({"op": "drop", "match": "a"})"), into("m", 1));
    QCOMPARE(namesOf(openCheckpoint("m")), Names({"b", "c"}));
  }

  void filesThatStayAreNotTouchedAndTheOthersKeepTheirPermissions() {
    exported(saved(1), into("m", 2));
    const auto time = fs::last_write_time("m/tokenizer.json") - std::chrono::hours(1);
    fs::last_write_time("m/tokenizer.json", time);
    fs::permissions("m/config.json", fs::perms::owner_read);
    writeFile("save-1/config.json", "{}");
    exported(openCheckpoint("save-1"), into("m", 1));
    QVERIFY(fs::last_write_time("m/tokenizer.json") == time);
    QCOMPARE(readSmallFile("m/config.json"), "{}");
    QVERIFY(fs::status("m/config.json").permissions() == fs::perms::owner_read);
  }

  void aCacheIsNotWrittenThrough() {
    exported(saved(1), into("blobs", 1));
    fs::create_directory("m");
    for (const std::string& name : filesIn("blobs")) fs::create_symlink("../blobs/" + name, "m/" + name);
    fs::remove("m/only-in-1.txt");
    const Contents cached = contentsOf("blobs");
    exported(saved(2), into("m", 2));
    QVERIFY(contentsOf("blobs") == cached && !hasLeftovers("m"));
    QCOMPARE(valuesOf(openCheckpoint("m"), "a"), Values{2});
  }

  void aForgedStagingFolderMovesNothingFromElsewhere() {
    writeFile("private/key", "secret");
    writeFile("m/.weighbridge-staging-forged/old/key", "");
    fs::create_directory_symlink("../../private", "m/.weighbridge-staging-forged/new");
    fs::create_directory_symlink("new", "m/.weighbridge-staging-forged/current");
    fs::create_symlink(".weighbridge-staging-forged/current/key", "m/key");
    exported(checkpointOf({{"w", floats({1})}}), into("m", 1));
    QCOMPARE(filesIn("private"), Names{"key"});
    QCOMPARE(filesIn("m"), Names{"model.safetensors"});
  }
};

WEIGHBRIDGE_TEST(FolderSwitchTest)

}  // namespace weighbridge::test

#include "folder_switch_test.moc"
