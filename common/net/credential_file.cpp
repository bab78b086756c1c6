#include "common/net/credential_file.hpp"

#include <stdexcept>

#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::net {

std::string read_credential_file(const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& cause) {
    return std::invalid_argument{path.string() + ": " + cause};
  };
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw refuse(error.message());
  if (!is_regular_file(status)) throw refuse("this must be a file, not a folder or a pipe");
  if (file_size(path, error) > 16'000'000) throw refuse("the file is larger than 16 MB");
  try {
    return web::decode_if_marked(read_file(path));
  } catch (const StorageError& unreadable) {
    throw std::invalid_argument{unreadable.what()};
  }
}

}  // namespace sitekeep::net
