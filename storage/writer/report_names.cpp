#include "storage/writer/report_names.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::storage {

std::string report_file_name(const CaptureInfo& info, std::string_view id,
                             std::string_view format) {
  constexpr std::size_t kSiteBytes = 160;  // Leaves room for the id, a number and ".part".
  return fmt::format("{}-{}.{}", safe_name(info.site, kSiteBytes), id, format);
}

std::optional<ReportName> parse_report_name(std::string_view name) {
  if (name.starts_with('.') || !(name.ends_with(".zip") || name.ends_with(".wacz"))) {
    return std::nullopt;
  }
  const auto extension = name.substr(name.rfind('.'));
  auto stem = name.substr(0, name.size() - extension.size());
  if (const auto open = stem.rfind(" (");
      open != std::string_view::npos && trim(stem.substr(open + 2), "0123456789") == ")") {
    stem = stem.substr(0, open);
  }
  for (const std::string_view ending : {".signed", ".stamped"}) {
    if (stem.ends_with(ending)) stem.remove_suffix(ending.size());
  }
  const auto zone = stem.rfind('Z');
  constexpr std::size_t kBeforeZone = 15;
  if (zone == std::string_view::npos || zone <= kBeforeZone) return std::nullopt;
  const auto id = stem.substr(zone - kBeforeZone);
  if (stem[zone - kBeforeZone - 1] != '-' || !is_capture_id(id)) return std::nullopt;
  return ReportName{std::string{stem}.append(extension), std::string{id},
                    std::string{extension.substr(1)}};
}

}  // namespace sitekeep::storage
