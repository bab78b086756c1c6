#include "report/pack/spreadsheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/base/text.hpp"

namespace sitekeep::report {
namespace {

bool starts_formula(std::string_view text) {
  // East Asian editions of Excel take the full-width signs too.
  constexpr std::array kSigns{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  return std::ranges::any_of(kSigns, [&](const char* sign) { return text.starts_with(sign); });
}

std::string spreadsheet_row(const storage::ManifestEntry& entry) {
  const bool stored = entry.state == storage::State::stored;
  const std::array cells{
      spreadsheet_cell(entry.url),
      spreadsheet_cell(entry.variant),
      std::string{to_string(entry.state)},
      entry.status == 0 ? "" : std::to_string(entry.status),
      std::string{entry.gap ? "yes" : "no"},
      spreadsheet_cell(entry.title),
      spreadsheet_cell(entry.media_type),
      stored ? std::to_string(entry.size) : "",
      spreadsheet_cell(entry.fetched_at),
      std::string{stored || is_carried_redirect(entry) ? to_string(entry.source) : ""},
      spreadsheet_cell(entry.path),
      spreadsheet_cell(entry.sha256),
      spreadsheet_cell(entry.filename),
      spreadsheet_cell(entry.location),
      spreadsheet_cell(to_string(entry.reason)),
      spreadsheet_cell(entry.message),
      spreadsheet_cell(entry.via)};
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

}  // namespace

std::string spreadsheet_cell(std::string_view text) {
  if (text.empty()) return {};
  // Excel spills what exceeds 32,767 characters into new cells. An apostrophe may double the
  // length.
  constexpr std::size_t kMostBytes = 16'000;
  const auto escaped = printable(text);
  const auto shown = escaped.size() > kMostBytes ? cut_text(escaped, kMostBytes) : escaped;
  std::string cell = "\"";
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if ((i == 0 || shown[i - 1] == ';') && starts_formula(shown.substr(i))) cell += '\'';
    if (shown[i] == '"') cell += '"';
    cell += shown[i];
  }
  return cell + (shown.size() < escaped.size() ? "…\"" : "\"");
}

void write_spreadsheet(const std::vector<storage::ManifestEntry>& entries, const ByteSink& sink) {
  sink(
      "\uFEFFurl,variant,state,status,gap,title,media_type,size,fetched_at,source,path,sha256,"
      "filename,location,reason,message,via\r\n");
  for (const auto& entry : entries) sink(spreadsheet_row(entry));
}

}  // namespace sitekeep::report
