#include "core/formats/open.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class PytorchTest : public Test {
  Q_OBJECT

  static Checkpoint unpickled(const std::string& opcodes) {
    return openCheckpoint(writeFile("m.pkl", "\x80\x02" + opcodes + "."));
  }

 private slots:
  void onlyTheVerySameViewIsATie() {
    for (const char* file : {"views-2.pt", "views-legacy.pt"}) {
      const Checkpoint views = openCheckpoint(formatFixture(file));
      QCOMPARE(views.totals().aliases, 1);
      QCOMPARE(views.stored(*views.find("head")).name, "embed");
      QCOMPARE(codesOf(views.findings()), Names());
    }
  }

  void plainValuesAreMetadataAndNothingRuns() {
    for (const char* file : {"training-2.ckpt", "training-5.ckpt"}) {
      const Checkpoint training = openCheckpoint(formatFixture(file));
      Json metadata;
      for (const MetadataEntry& entry : training.metadata()) metadata[entry.key] = *entry.value;
      const Json expected{{"optimizer.param_groups.0.betas", {0.9, 0.99}},
                          {"point.1", 5},
                          {"args.lr", 0.25},
                          {"args.name", "run"},
                          {"epoch", 7},
                          {"seed", UINT64_MAX},
                          {"offset", -(int64_t{1} << 40)},
                          {"best", 0.5},
                          {"device", "torch.device(\"cpu\")"},
                          {"hook", "posix.system(\"touch was-run\")"}};
      QCOMPARE(dumpJson(metadata), dumpJson(expected));
      QCOMPARE(training.findings().at(0).severity, Severity::Warning);
      VERIFY_CONTAINS(training.findings().at(0).message, "'posix.system'");
    }
    QCOMPARE(filesIn("."), Names());
  }

  void whatCannotBeDecodedIsListedWithTheReason() {
    const Checkpoint mixed = openCheckpoint(formatFixture("undecodable.pt"));
    const std::map<std::string, std::string> reasons{
        {"coo", "sparse"}, {"csr", "sparse"}, {"meta", "meta"}, {"piece", "DTensor"}, {"quantized", "quantized"}};
    for (const auto& [name, reason] : reasons) {
      VERIFY_CONTAINS(mixed.find(name)->tensor->problem(), reason);
      QCOMPARE(mixed.find(name)->tensor->shape(), Shape({2, 2}));
    }
    VERIFY_CONTAINS(mixed.find("vast")->tensor->problem(), "past the limit");
    VERIFY_REFUSED("sparse", exported(mixed, {"out.safetensors"}));
    QCOMPARE(exported(edited(mixed, R"({"op": "keep", "match": "dense"})"), {"out.safetensors"}).totals.tensors, 1);
  }

  void aViewOutsideItsStorageIsNotRead() {
    // The shape of "first" goes from (4,) to (25,), in a storage of 24.
    const Checkpoint views = openCheckpoint(alteredFixture("views-legacy.pt", "K\x04\x85", "K\x19\x85"));
    VERIFY_CONTAINS(views.find("first")->tensor->problem(), "outside its storage");
    QCOMPARE(codesOf(views.findings()), Names{"malformed_tensor"});
  }

  void aFlippedBitFailsTheChecksum() {
    const float twentyThree = 23;
    const Checkpoint views =
        openCheckpoint(alteredFixture("views-2.pt", {reinterpret_cast<const char*>(&twentyThree), 4}, "oops"));
    VERIFY_REFUSED("checksum", exported(views, {"out.safetensors"}));
    QCOMPARE(filesIn("."), Names{"views-2.pt"});
    QCOMPARE(exported(edited(views, R"({"op": "keep", "match": "embed"})"), {"out.safetensors"}).totals.tensors, 1);
    VERIFY_REFUSED("checksum", openCheckpoint(alteredFixture("views-2.pt", "K\x04\x85", "K\x03\x85")));
  }

  void whatPrecedesTheCutInAnArchiveCanBeSaved() {
    const std::string whole = readSmallFile(formatFixture("views-2.pt"));
    const Checkpoint cut = openCheckpoint(writeFile("cut.pt", whole.substr(0, whole.find("/data/2"))));
    VERIFY_CONTAINS(cut.find("half")->tensor->problem(), "truncated");
    exported(edited(cut, R"({"op": "keep", "match": ["first", "embed"]})"), {"out.safetensors"});
    QCOMPARE(valuesOf(openCheckpoint("out.safetensors"), "first"), Values({0, 1, 2, 3}));
  }

  void onlyAFlatStateDictMayBeRewrittenInPlace() {
    for (const char* file : {"training-2.ckpt", "module.pt", "script.pt"}) {
      const Path copy = writeFile(file, readSmallFile(formatFixture(file)));
      VERIFY_REFUSED("would lose", exported(openCheckpoint(copy), {.target = copy, .replace = true}));
    }
    const Path flat = writeFile("flat.pt", readSmallFile(formatFixture("views-2.pt")));
    QVERIFY(exported(openCheckpoint(flat), {.target = flat, .replace = true}).replacesSource);
  }

  void onlyWhatTorchAllowsPassesWithoutAFinding() {
    QCOMPARE(codesOf(unpickled("ctorch\nbfloat16\n").findings()), Names());
    QCOMPARE(codesOf(unpickled("ctorch\nload\n").findings()), Names{"foreign_code"});
  }

  void aDecimalIntegerKeepsAll64Bits() {
    QCOMPARE(*unpickled("L18446744073709551615L\n").metadata().at(0).value, UINT64_MAX);
  }

  void garbledPicklesAreRefused() {
    VERIFY_REFUSED("makes no sense", unpickled("Nr\xFF\xFF\xFF\x7F"));
    VERIFY_REFUSED("truncated", unpickled("\x8E\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F"));
    VERIFY_REFUSED("opcode", unpickled("\x82\x01"));
  }

  void aPickleWithoutTensorsOpens() {
    const Checkpoint plain = unpickled(
        "}U\x05"
        "epochK\x03s");
    QCOMPARE(plain.entries().size(), 0U);
    QCOMPARE(*findValue(plain.metadata(), "epoch"), 3);
  }

  void aDictSubclassGivesItsItemsAndItsOtherAttributes() {
    const Checkpoint both = unpickled("cm\nC\n)\x81U\x01xK\x01s}(U\x01xK\x01U\x01yK\x02ub");
    QCOMPARE(both.metadata().size(), 2U);
    QCOMPARE(*findValue(both.metadata(), "y"), 2);
  }
};

WEIGHBRIDGE_TEST(PytorchTest)

}  // namespace weighbridge::test

#include "pytorch_test.moc"
