#pragma once

#include <QCoreApplication>

#include "core/tensor/checkpoint.h"
#include "ui/document/name_filter.h"

namespace weighbridge::ui {

/// What the tree's filter field asks for: a NameFilter, and words such as "dtype:f16,bf16" and "has:nan".
class TensorFilter {
  Q_DECLARE_TR_FUNCTIONS(TensorFilter)
 public:
  /// The findings must outlive the filter.
  TensorFilter(std::string_view text, const Findings& findings);

  bool accepts(const Entry& entry) const;
  /// Whether the answer may change while values are being read.
  bool needsValues() const { return needsValues_; }
  /// A word that is not understood, and so accepts nothing; empty if there is none.
  const std::string& problem() const { return problem_; }

 private:
  void addDTypes(std::string_view spellings);
  void addProperty(std::string_view name, const Findings& findings);

  NameFilter names_{""};
  std::vector<EntryCondition> conditions_;
  bool needsValues_ = false;
  std::string problem_;
};

}  // namespace weighbridge::ui
