#include "ui/document/tie_dialog.h"

#include "ui/document/tensor_chooser.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

TieDialog::TieDialog(Checkpoint checkpoint, const std::string& alias, QWidget* parent) : QDialog(parent) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Tie To"));
  const Entry* tied = checkpoint.find(alias);
  const QString shape = displayText(formatShape(tied->tensor->shape()));
  auto* question = new Label(tr("%1 becomes another name for the tensor you choose. These have its shape, %2:")
                                 .arg(displayText(alias), shape));
  auto* chooser = new TensorChooser(tr("Tensors of the same shape"), "tie");
  const auto suits = [tied](const Entry& entry) {
    return !entry.isAlias && &entry != tied && entry.tensor->shape() == tied->tensor->shape();
  };
  chooser->offer({.checkpoint = checkpoint, .suits = suits, .whyEmpty = tr("No other tensor is %1.").arg(shape)});
  const auto choose = [this, chooser] {
    const Entry* stored = chooser->chosen();
    if (!stored) return;
    emit chosen(stored->name);
    accept();
  };
  QPushButton* tie = makePrimaryButton(tr("Tie"), "confirmTie", choose);
  tie->setDefault(true);
  connect(chooser, &TensorChooser::listed, tie, &QWidget::setEnabled);
  connect(chooser, &TensorChooser::doubleClicked, this, choose);

  QVBoxLayout* layout = makeColumn({question->wrapping(), chooser});
  layout->setStretchFactor(chooser, 1);
  layout->addLayout(makeRow({nullptr, makeButton(tr("Cancel"), "cancel", [this] { reject(); }), tie}));
  layout->setContentsMargins(16, 16, 16, 16);
  setLayout(layout);
  resize(620, 400);
}

}  // namespace weighbridge::ui
