#include "storage/archive.hpp"

#include <algorithm>
#include <tuple>

#include "storage/digest.hpp"

namespace sitekeep::storage {

Archive::Archive(const std::filesystem::path& root)
    : root_{std::filesystem::weakly_canonical(std::filesystem::absolute(root))} {
  if (!root_.has_filename()) root_ = root_.parent_path();
}

std::filesystem::path Archive::temporary_name() const {
  return tmp() / ("sitekeep-" + to_hex(random_bytes(8)) + ".tmp");
}

std::vector<std::string> Archive::finished_ids() const {
  std::vector<std::string> ids;
  if (!std::filesystem::is_directory(captures())) return ids;
  for (const auto& folder : std::filesystem::directory_iterator{captures()}) {
    auto id = folder.path().filename().string();
    if (is_capture_id(id) && std::filesystem::exists(folder.path() / "capture.json")) {
      ids.push_back(std::move(id));
    }
  }
  // The suffix "-10" comes after "-9".
  std::ranges::sort(
      ids, {}, [](std::string_view id) { return std::tuple{id.substr(0, 16), id.size(), id}; });
  return ids;
}

CaptureInfo Archive::read_info(std::string_view id) const {
  const auto path = capture(id) / "capture.json";
  return parse_capture_info(read_file(path), path);
}

std::vector<CaptureInfo> Archive::read_infos() const {
  std::vector<CaptureInfo> infos;
  for (const auto& id : finished_ids()) infos.push_back(read_info(id));
  std::ranges::stable_sort(infos, {}, &CaptureInfo::sequence);
  return infos;
}

bool is_capture_id(std::string_view name) {
  const auto digits = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
  };
  return name.size() >= 16 && digits(name.substr(0, 8)) && name[8] == 'T' &&
         digits(name.substr(9, 6)) && name[15] == 'Z' &&
         (name.size() == 16 || (name[16] == '-' && digits(name.substr(17))));
}

}  // namespace sitekeep::storage
