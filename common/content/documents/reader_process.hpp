#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/documents/document_child.hpp"

namespace sitekeep::content {

struct ReaderEnd {
  std::optional<ReaderExit> exit;  ///< Nothing if the child was killed, and not for a limit.
  std::string complaints;          ///< What it wrote to standard error.
};

/// Runs one of serve_document_reader()'s jobs on one or two files in a child process. Gives its
/// output to `take`, until that returns false. Throws StorageError if no child can be started.
[[nodiscard]] ReaderEnd run_reader(const std::string& job,
                                   const std::vector<std::string_view>& files,
                                   const std::function<bool(std::string_view)>& take);

}  // namespace sitekeep::content
