#include "tests/support/capped_run.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/damage.h"

namespace weighbridge::test {
namespace {

void cap(decltype(RLIMIT_CPU) resource, rlim_t most) {
  const rlimit limit{most, most};
  ::setrlimit(resource, &limit);
}

}  // namespace

bool isSanitized() {
  return IS_SANITIZED;
}

CappedRun runCapped(const Names& arguments, int64_t megabytes) {
  constexpr const char* kOutput = "capped-run.txt";
  std::vector<const char*> words{cliProgram()};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  // QProcess does not tell how much memory its child took.
  const pid_t child = ::fork();
  if (child == 0) {
    const int output = ::creat(kOutput, 0600);
    ::dup2(output, STDOUT_FILENO);
    ::dup2(output, STDERR_FILENO);
    cap(RLIMIT_NOFILE, 1024);
    if (!isSanitized()) {
      cap(RLIMIT_CPU, 10);
      cap(RLIMIT_DATA, 2 * megabytes * 1'000'000);
    }
    ::execv(words.front(), const_cast<char* const*>(words.data()));
    ::_exit(127);
  }
  int status = 0;
  rusage usage{};
  ::wait4(child, &status, 0, &usage);
  const File output(kOutput);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output.readString(0, std::min<int64_t>(output.size(), 4096)),
          isSanitized() ? 0 : usage.ru_maxrss * 1024 / 1'000'000};
}

}  // namespace weighbridge::test
