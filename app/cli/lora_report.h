#pragma once

#include "app/cli/report.h"
#include "core/edit/lora/audit.h"

namespace weighbridge::cli {

/// The audit of the adapters merged into a checkpoint, as `convert` reports it.
class LoraReport {
 public:
  /// JSON covers every element. Text makes do with some rows, which spares an export a second pass.
  LoraReport(const Checkpoint& checkpoint, const Invocation& invocation, Progress& progress);

  /// `findings`, and the advice to export wider if there is any.
  Findings withAdvice(Findings findings) const;
  void addTo(JsonReport& report) const;
  void print() const;

 private:
  lora::Coverage coverage_;
  lora::Audit audit_;
};

}  // namespace weighbridge::cli
