#include "cli/input/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "common/base/text.hpp"
#include "common/web/text/encoding.hpp"
#include "crawler/cache/tables/table_reader.hpp"

namespace sitekeep::cli {

std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument{fmt::format("{}: {}", path.string(), cause)};
  };
  std::ifstream file{path, std::ios::binary};
  std::string bytes;
  for (std::array<char, 16384> buffer{}; file;) {
    file.read(buffer.data(), buffer.size());
    bytes.append(buffer.data(), static_cast<std::size_t>(file.gcount()));
    if (bytes.size() > max_bytes) refuse("is larger than " + format_size(max_bytes));
  }
  if (!file.eof()) refuse("cannot read: " + std::generic_category().message(errno));

  const auto decoded = web::decode_text(bytes, web::kUtf8);
  std::string text;
  std::size_t number = 1;
  for (std::string_view rest = decoded; !rest.empty(); ++number) {
    const auto line = ingest::take_line(rest);
    if (line.find("\uFFFD") != std::string::npos || line.find('\0') != std::string::npos) {
      refuse(fmt::format("line {} is not UTF-8; save the file as UTF-8", number));
    }
    text.append(line).push_back('\n');
  }
  return text;
}

}  // namespace sitekeep::cli
