#pragma once

#include <QSettings>
#include <functional>

// What the window remembers between runs. Each change waits for the disk, which takes seconds while a large file is
// being flushed, so changes are made on another thread, in order.
namespace weighbridge::ui {

/// Sees all the changes that were asked for before.
QVariant setting(const QString& key, const QVariant& fallback = {});
void setSetting(const QString& key, const QVariant& value);
void removeSetting(const QString& key);
/// For a change that depends on what is there.
void changeSettings(const std::function<void(QSettings&)>& change);

}  // namespace weighbridge::ui
