#include "common/content/documents/reader_process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "common/base/child_process.hpp"
#include "common/base/file.hpp"

namespace sitekeep::content {

ReaderEnd run_reader(const std::string& job, const std::vector<std::string_view>& files,
                     const std::function<bool(std::string_view)>& take) {
  std::array inputs{File::in_memory(), File::in_memory()};
  for (std::size_t at = 0; at < files.size(); ++at) inputs.at(at).write(files[at]);
  const auto errors = File::in_memory();
  auto [output, theirs] = File::socket_pair();
  // If Ctrl-C ended the child, its death would be blamed on the file.
  ChildProcess child{
      {"sitekeep", std::string{kDocumentReaderArgument}, job},
      {.files = {&inputs.front(), &theirs, &errors, &inputs.back()}, .blocks_interrupts = true}};
  theirs = File{-1};  // So that the output ends when the child does.
  std::array<char, 65536> buffer{};
  bool whole = true;
  for (ssize_t size = 0;
       whole && (size = ::read(output.descriptor(), buffer.data(), buffer.size())) !=
                    0;)  // NOLINT(*-assignment-in-if-condition)
    whole = size < 0 ? errno == EINTR : take({buffer.data(), static_cast<std::size_t>(size)});
  if (!whole) return {ReaderExit::past_limit};
  const int status = child.wait();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) return {ReaderExit::past_limit};
  if (!WIFEXITED(status)) return {};
  ReaderEnd end{static_cast<ReaderExit>(WEXITSTATUS(status))};
  errors.read_range(0, errors.size(), [&](std::string_view piece) { end.complaints += piece; });
  return end;
}

}  // namespace sitekeep::content
