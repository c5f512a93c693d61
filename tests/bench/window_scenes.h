#pragma once

#include <QSize>
#include <QStringList>

// What the window's benchmark measures. Each scene has a process of its own, so that nothing is left from another, and
// prints what it found to the standard output. It throws an Error if the window does not do what it should.
namespace weighbridge::test {

inline constexpr QSize kBenchWindow(1440, 880);

/// On a clock that all processes share.
double secondsNow();
/// From the line of /proc/self/status with this key.
double megabytesOf(const char* key);

/// Plays "launch", "statistics", "comparison" or "heatmap", and prints the seconds it took and the peak megabytes.
/// For a launch it prints `secondsNow` instead, since only the caller knows when that began.
void playScene(const QString& name, const QStringList& paths);

/// Does all that a user can do to two large checkpoints, and prints a Markdown row for each action. Returns whether
/// none of them held up the event loop for too long.
bool playTour(const QString& a, const QString& b);

}  // namespace weighbridge::test
