#include "report/pages/url_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "crawler/web/media_type.hpp"
#include "report/layout.hpp"
#include "report/pages/change_list.hpp"
#include "report/pages/display.hpp"
#include "report/pages/json_text.hpp"
#include "report/view/view_paths.hpp"
#include "storage/text.hpp"
#include "storage/variants.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kRowsPerFile = 1000;

std::string_view kind_of_type(std::string_view type) {
  if (web::is_html(type)) return "page";
  if (type.starts_with("image/")) return "image";
  constexpr std::array kDocuments{
      "pdf", "msword", "officedocument", "opendocument", "ms-excel", "ms-powerpoint",
      "hwp", "rtf",    "epub",           "text/plain",   "text/csv"};
  const bool document = std::ranges::any_of(
      kDocuments, [&](const char* part) { return type.find(part) != std::string_view::npos; });
  return document ? "document" : "other";
}

/// The choices of the filter that would find something.
std::vector<Fields> state_choices(const Edition& edition, bool any_change) {
  std::vector<Fields> choices;
  const auto add = [&](std::string_view value, const std::string& key) {
    choices.push_back({{"value", value}, {"label", edition.words.say(key)}});
  };
  const auto& counts = edition.contents.info.counts;
  add("stored", "urls_stored");
  if (any_change) add("changed", "changes");
  if (counts.gaps + counts.offsite_gaps > 0) add("gap", "gaps");
  std::set<std::pair<storage::State, std::string>> states;
  for (const auto& entry : edition.contents.entries) states.emplace(entry.state, state_key(entry));
  for (const auto& state : states) add(state.second, "state_" + state.second);
  return choices;
}

}  // namespace

UrlRows::UrlRows(const Edition& edition)
    : edition_{edition}, order_(edition.contents.entries.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, {}, [&](std::size_t number) {
    const auto& entry = edition.contents.entries[number];
    if (entry.state != storage::State::stored) return 2;
    if (entry.variant == storage::kDomVariant) return -1;
    return web::is_html(entry.media_type) ? 0 : 1;
  });
  if (is_first(edition.contents.info)) return;
  for (const auto& change : edition.contents.changes) {
    if (is_real_change(change.kind)) changes_.emplace(change.url, change.kind);
  }
}

std::size_t UrlRows::later_files() const {
  return (std::max<std::size_t>(edition_.contents.entries.size(), 1) - 1) / kRowsPerFile;
}

void UrlRows::add_later_file(std::size_t file) const {
  edition_.add_data(fmt::format("urls-{}", file), rows_of(file));
}

void UrlRows::describe(Fields& page, std::size_t text_files) const {
  const auto& entries = edition_.contents.entries;
  page.markup("catalog",
              fmt::format(R"({{"total":{},"perFile":{},"textFiles":{},"rows":[{}]}})",
                          entries.size(), kRowsPerFile, text_files, fmt::join(rows_of(0), ",\n")));
  page.list("states", state_choices(edition_, !changes_.empty()));
  std::vector<Fields> plain;
  for (std::size_t row = 0; row < std::min(entries.size(), kRowsPerFile); ++row) {
    const auto& entry = entries[order_[row]];
    plain.push_back({{"address", readable_url(entry.url)},
                     {"open", link_to(opening_path(entry))},
                     {"state", edition_.words.say("state_" + state_key(entry))}});
  }
  page.list("plain_rows", plain);
}

std::vector<std::string> UrlRows::rows_of(std::size_t file) const {
  const auto end = std::min(order_.size(), (file + 1) * kRowsPerFile);
  std::vector<std::string> rows;
  for (auto row = file * kRowsPerFile; row < end; ++row) rows.push_back(row_of(order_[row]));
  return rows;
}

std::string UrlRows::row_of(std::size_t number) const {
  const auto& entry = edition_.contents.entries[number];
  auto row = fmt::format(R"({{"number":{})", number);
  const auto put = [&](std::string_view name, std::string_view text) {
    if (text.empty()) return;
    row += fmt::format(",\"{}\":{}", name, script_string(storage::printable(text)));
  };
  put("url", entry.url);
  if (const auto shown = readable_url(entry.url); shown != entry.url) put("shown", shown);
  put("title", storage::to_nfc(entry.title));
  put("variant", storage::is_rendered(entry.variant)
                     ? edition_.words.say("variant_" + entry.variant)
                     : entry.variant);
  put("state", state_key(entry));
  put("time", readable_time(entry.fetched_at));
  put("location", readable_url(entry.location));
  put("via", readable_url(entry.via));
  if (entry.state == storage::State::stored) {
    put("type", entry.media_type);
    put("kind", kind_of_type(entry.media_type));
    put("size", storage::format_size(entry.size));
    put("sha256", entry.sha256);
    put("path", payload_path(entry.path));
    put("open", link_to(opening_path(entry)));
  }
  if (!entry.reason.empty()) put("reason", edition_.words.reason(entry.reason, entry.status));
  if (const auto change = changes_.find(entry.url); change != changes_.end()) {
    put("change", to_string(change->second));
  }
  if (entry.status != 0) row += fmt::format(",\"status\":{}", entry.status);
  if (entry.gap) row += ",\"gap\":1";
  std::vector<std::string> notes(entry.warnings.size());
  std::ranges::transform(entry.warnings, notes.begin(), storage::printable);
  if (entry.gap && !entry.message.empty()) notes.push_back(storage::printable(entry.message));
  if (!notes.empty()) row += ",\"notes\":" + script_strings(notes);
  return row + "}";
}

}  // namespace sitekeep::report
