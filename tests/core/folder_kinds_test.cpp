#include "core/formats/folder_choice.h"
#include "core/formats/open.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class FolderKindsTest : public Test {
  Q_OBJECT

  static Names chosenFrom(const Names& names) { return chooseWeightFiles("folder", names); }

  static Checkpoint openPipeline() {
    writeFile("pipe/model_index.json", R"({"unet": [], "text_encoder": [], "scheduler": []})");
    writeFile("pipe/scheduler/scheduler_config.json", "{}");
    writeFile("pipe/unet/config.json", "{}");
    writeFile("pipe/text_encoder/config.json", R"({"torch_dtype": "float32"})");
    writeSafetensors("pipe/unet/diffusion_pytorch_model.fp16.safetensors", {{"w", floats({1})}, {"v", floats({3})}},
                     {{"note", "u"}});
    writeSafetensors("pipe/text_encoder/model.safetensors", {{"w", floats({2})}});
    return openCheckpoint("pipe");
  }

 private slots:
  void oneCopyOfTheWeightsIsChosen() {
    QCOMPARE(chosenFrom({"model.fp16.safetensors", "model.safetensors"}), Names{"model.safetensors"});
    QCOMPARE(chosenFrom({"model.bf16.safetensors", "model.fp16.safetensors", "pytorch_model.fp16.bin"}),
             Names{"model.fp16.safetensors"});
    for (const char* index :
         {"model.safetensors.index.fp16.json", "diffusion_pytorch_model.safetensors.fp16.index.json"}) {
      QCOMPARE(chosenFrom({"model.fp16-00001-of-00002.safetensors", index}), Names{index});
    }
    const Names shards{"model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"};
    QCOMPARE(chosenFrom({"consolidated.safetensors", shards[0], shards[1], "model.fp16-00001-of-00001.safetensors"}),
             shards);
    QCOMPARE(chosenFrom({"consolidated.safetensors", "params.json"}), Names{"consolidated.safetensors"});
    QCOMPARE(chosenFrom({"a.safetensors", "b.fp16.safetensors", "c.pt"}),
             Names({"a.safetensors", "b.fp16.safetensors"}));
    QCOMPARE(chosenFrom({"m-Q4.gguf", "mmproj-F16.gguf"}), Names{"m-Q4.gguf"});
    QCOMPARE(chosenFrom({"optimizer.pt", "weights.npz"}), Names{"weights.npz"});
    QCOMPARE(chosenFrom({"README.md", "model.onnx"}), Names());
    VERIFY_REFUSED("several checkpoints", chosenFrom({"m-Q4.gguf", "m-Q8.gguf"}));
    VERIFY_REFUSED("several checkpoints", chosenFrom({"consolidated.00.pth", "consolidated.01.pth"}));
  }

  void unfinishedDownloadsAreNamedAndNotExported() {
    writeFile("m/config.json", "{}");
    writeFile("m/model.safetensors.CRDOWNLOAD", "half");
    VERIFY_REFUSED("has not finished", openCheckpoint("m"));
    writeSafetensors("m/model.safetensors", {{"w", floats({1})}});
    for (const char* name : {"m/model.safetensors.bak", "m/model.onnx.json", "m/notes.old"}) writeFile(name, "x");
    const Checkpoint model = openCheckpoint("m");
    QCOMPARE(codesOf(model.findings()), (Names{"unfinished_download", "unread_files"}));
    exported(model, {"out"});
    QCOMPARE(filesIn("out"), (Names{"config.json", "model.onnx.json", "model.safetensors", "notes.old"}));
  }

  void shardedBinFilesAreReadThroughTheirIndex() {
    exported(checkpointOf({{"a", floats({1})}}), {"old/pytorch_model-00001-of-00002.bin"});
    exported(checkpointOf({{"b", floats({2})}}), {"old/pytorch_model-00002-of-00002.bin"});
    writeFile("old/pytorch_model.bin.index.json",
              R"({"weight_map": {"a": "pytorch_model-00001-of-00002.bin", "b": "pytorch_model-00002-of-00002.bin"}})");
    exported(openCheckpoint("old"), {"new"});
    QCOMPARE(filesIn("new"), Names{"model.safetensors"});
    QCOMPARE(valuesOf(openCheckpoint("new"), "b"), Values{2});
  }

  void aPipelineHasABranchForEachComponent() {
    QCOMPARE(namesOf(openPipeline()), Names({"text_encoder.w", "unet.v", "unet.w"}));
    QCOMPARE(namesOf(openCheckpoint("pipe/model_index.json")), namesOf(openPipeline()));
  }

  void aPipelineKeepsItsFolders() {
    exported(edited(openPipeline(), R"({"op": "cast", "dtype": "F16", "match": "text_encoder.*"})"), {"out"});
    QCOMPARE(filesIn("out"), Names({"model_index.json", "scheduler", "text_encoder", "unet"}));
    QCOMPARE(filesIn("out/scheduler"), Names{"scheduler_config.json"});
    QCOMPARE(filesIn("out/unet"), Names({"config.json", "diffusion_pytorch_model.safetensors"}));
    QCOMPARE(*findValue(openCheckpoint("out/unet").metadata(), "note"), "u");
    const Checkpoint encoder = openCheckpoint("out/text_encoder");
    QCOMPARE(valuesOf(encoder, "w"), Values{2});
    QCOMPARE(encoder.config()["torch_dtype"], "float16");

    QVERIFY(exported(openCheckpoint("out"), {.target = "out", .maxShardBytes = 4, .replace = true}).replacesSource);
    QCOMPARE(filesIn("out/unet").size(), 4U);
    QCOMPARE(valuesOf(openCheckpoint("out"), "unet.v"), Values{3});
  }

  void aComponentWithoutItsPrefixIsAModelOfItsOwn() {
    const std::string strip = R"({"op": "rename", "from": "unet.*", "to": "*"})";
    VERIFY_REFUSED("none of the pipeline's components", exported(edited(openPipeline(), strip), {"out"}));
    exported(edited(openPipeline(), R"({"op": "keep", "match": "unet.*"}, )" + strip), {"out"});
    QCOMPARE(filesIn("out"), Names({"config.json", "diffusion_pytorch_model.safetensors"}));
  }

  void aLinkedComponentIsNeitherLeakedNorWrittenThrough() {
    openPipeline();
    writeFile("private/key", "secret");
    std::filesystem::remove_all("pipe/scheduler");
    std::filesystem::create_directory_symlink("../private", "pipe/scheduler");
    exported(openCheckpoint("pipe"), {"out"});
    QVERIFY(!std::filesystem::exists("out/scheduler/key"));
    std::filesystem::rename("out/unet", "common-unet");
    std::filesystem::create_directory_symlink("../common-unet", "out/unet");
    VERIFY_REFUSED("is a link", exported(openCheckpoint("out"), {.target = "out", .replace = true}));
  }

  void anAdapterStaysAnAdapter() {
    exported(checkpointOf({{"q.lora_A.weight", floats({1})}, {"q.lora_B.weight", floats({2})}}),
             {"lora/adapter_model.bin"});
    writeFile("lora/adapter_config.json", "{}");
    exported(openCheckpoint("lora"), {.target = "out", .maxShardBytes = 4});
    QCOMPARE(filesIn("out"), Names({"adapter_config.json", "adapter_model.safetensors"}));
  }

  void pythonsNonFiniteNumbersSurviveInConfigsAndMetadata() {
    writeSafetensors("m/model.safetensors", {{"w", floats({1})}});
    writeFile("m/config.json",
              "{\"dtype\": \"float32\", \"limit\": [NaN, Infinity, -Infinity], \"text\": \"\\\" NaN\"}");
    exported(edited(openCheckpoint("m"), R"({"op": "cast", "dtype": "F16"})"), {"out"});
    QCOMPARE(QString::fromStdString(readSmallFile("out/config.json")).simplified(),
             "{ \"dtype\": \"float16\", \"limit\": [ NaN, Infinity, -Infinity ], \"text\": \"\\\" NaN\" }");
    exported(Checkpoint({.metadata = {{"best", -INFINITY}}}), {"m.npytens"});
    QCOMPARE(*findValue(openCheckpoint("m.npytens").metadata(), "best"), -INFINITY);
  }

  void aConfigThatCannotBeReadGoesIntoNoFolder() {
    writeSafetensors("m/model.safetensors", {{"w", floats({1})}});
    writeFile("m/config.json", "broken");
    QCOMPARE(codesOf(openCheckpoint("m").findings()), Names{"bad_config"});
    VERIFY_REFUSED("config.json cannot be read", exported(openCheckpoint("m"), {"out"}));
    QCOMPARE(exported(openCheckpoint("m"), {"out.safetensors"}).totals.tensors, 1);
    openPipeline();
    writeFile("pipe/unet/config.json", "[]");
    VERIFY_REFUSED("unet: config.json cannot be read", exported(openCheckpoint("pipe"), {"out"}));
  }

  void aConfigMayNameTheWeights() {
    writeSafetensors("m/model.safetensors", {{"w", floats({1})}});
    writeSafetensors("m/consolidated.safetensors", {{"w", floats({2})}});
    writeFile("m/config.json", R"({"transformers_weights": "consolidated.safetensors", "size": 3})");
    exported(openCheckpoint("m"), {"out"});
    QCOMPARE(valuesOf(openCheckpoint("out"), "w"), Values{2});
    QCOMPARE(dumpJson(openCheckpoint("out").config()), R"({"size":3})");
  }

  void anAdapterLeftBesideANewModelIsPointedOut() {
    writeFile("out/adapter_config.json", "{}");
    const ExportPlan plan = planExport(checkpointOf({{"w", floats({1})}}), {.target = "out", .replace = true});
    QCOMPARE(codesOf(plan.findings), Names({"adapter_in_target", "no_config"}));
  }

  void mlxWeightsAreLabelled() {
    const NamedTensors tensors{{"w", floats({1})}};
    writeSafetensors("mlx_weights/model.safetensors", tensors);
    for (const Path& path : {writeSafetensors("m.safetensors", tensors, {{"format", "mlx"}}), Path("mlx_weights"),
                             formatFixture("weights.mlx.npz")}) {
      QCOMPARE(openCheckpoint(path).origin().format, "mlx");
    }
    QCOMPARE(openCheckpoint(writeSafetensors("mlx.safetensors", tensors)).origin().format, "safetensors");
  }
};

WEIGHBRIDGE_TEST(FolderKindsTest)

}  // namespace weighbridge::test

#include "folder_kinds_test.moc"
