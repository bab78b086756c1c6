#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/record/capture_info.hpp"

namespace sitekeep::storage {

/// "<site>-<id>.<format>": a report's name in reports/, before any number.
[[nodiscard]] std::string report_file_name(const CaptureInfo& info, std::string_view id,
                                           std::string_view format = "zip");

/// Whether the path, relative to the archive, is that of a report that is still being packed, or
/// whose packing was killed. Every removal deletes those.
[[nodiscard]] inline bool is_half_packed_report(std::string_view path) {
  return path.starts_with("reports/.") && path.ends_with(".part");
}

struct ReportName {
  std::string plain;  ///< Without the number.
  std::string capture_id;
  std::string format;
};

/// Nothing unless the name has the form that report_file_name gives, perhaps numbered, or marked
/// as find_backlog() does.
[[nodiscard]] std::optional<ReportName> parse_report_name(std::string_view name);

}  // namespace sitekeep::storage
