#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace sitekeep::test {

namespace fs = std::filesystem;

TempDir::TempDir() {
  std::string pattern = fs::temp_directory_path() / "sitekeep-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error{"cannot create " + pattern};
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_bytes(const fs::path& path) {
  const std::ifstream in{path, std::ios::binary};
  if (!in) throw std::runtime_error{"cannot open " + path.string()};
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return std::move(bytes).str();
}

void write_bytes(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream out{path, std::ios::binary};
  out << bytes;
  if (!out.flush()) throw std::runtime_error{"cannot write " + path.string()};
}

std::map<std::string, std::string> read_tree(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator{folder}) {
    if (entry.is_regular_file()) {
      files.emplace(entry.path().lexically_relative(folder), read_bytes(entry.path()));
    }
  }
  return files;
}

fs::path fixture(std::string_view relative) {
  return fs::path{SITEKEEP_SOURCE_DIR} / "fixtures" / relative;
}

std::optional<fs::path> public_data(std::string_view relative) {
  const char* chosen = std::getenv("SITEKEEP_TEST_DATA");
  const auto folder = chosen ? fs::path{chosen} : fs::path{SITEKEEP_SOURCE_DIR} / "../shared/data";
  if (!fs::exists(folder / relative)) return std::nullopt;
  return folder / relative;
}

}  // namespace sitekeep::test
