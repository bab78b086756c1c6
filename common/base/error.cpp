#include "common/base/error.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace sitekeep {

void throw_errno(const std::filesystem::path& path, std::string_view action) {
  const auto cause = std::generic_category().message(errno);
  throw StorageError{path, fmt::format("cannot {}: {}", action, cause)};
}

}  // namespace sitekeep
