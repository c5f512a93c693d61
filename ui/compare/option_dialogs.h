#pragma once

#include <QWidget>
#include <functional>

#include "core/compare/comparison.h"

// The small questions that Compare asks. Each dialog deletes itself, and calls back only if it is confirmed.
namespace weighbridge::ui {

void askForTolerance(QWidget* parent, Tolerance current, const std::function<void(Tolerance)>& chosen);

/// `outcome` says what the current rules did.
void askForPairing(QWidget* parent, const PairingRules& current, const QString& outcome,
                   const std::function<void(PairingRules)>& chosen);

struct HandPickedTensor {
  Checkpoint checkpoint;
  int entry;
};

/// Each of the two may come from either of the comparison's sides. `name` is where both lists start.
void askForTwoTensors(QWidget* parent, const Comparison& comparison, const std::string& name,
                      const std::function<void(const HandPickedTensor&, const HandPickedTensor&)>& chosen);

}  // namespace weighbridge::ui
