#include "report/pages.hpp"

#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>

#include "embedded/index_css.hpp"
#include "embedded/index_html.hpp"
#include "embedded/readme_txt.hpp"
#include "embedded/url_row_html.hpp"
#include "storage/text.hpp"

namespace sitekeep::report {
namespace {

using Data = kainjow::mustache::data;
using Template = kainjow::mustache::mustache;
using storage::ManifestEntry;

/// Mustache escapes the markup; this makes controls and bidirectional overrides visible. An empty
/// text is false, so that a section can ask for it.
void set_text(Data& data, const std::string& key, std::string_view text) {
  data.set(key, text.empty() ? Data{false} : Data{storage::printable(text)});
}

void set_count(Data& data, const std::string& key, std::uint64_t count) {
  set_text(data, key, count == 0 ? "" : storage::format_count(count));
}

Data text_list(const std::vector<std::string>& texts) {
  Data list{Data::type::list};
  for (const auto& text : texts) list.push_back(storage::printable(text));
  return list;
}

std::string_view state_label(const ManifestEntry& entry) {
  switch (entry.state) {
    case storage::State::stored:
      if (is_reused(entry)) return "Reused, not fetched";
      return entry.source == storage::Source::not_modified ? "Stored, unchanged" : "Stored";
    case storage::State::redirect:
      return "Redirect";
    case storage::State::http_error:
      return "HTTP error";
    case storage::State::failed:
      return "Failed";
    case storage::State::skipped:
      return "Skipped";
  }
  return {};
}

Data row_data(const ManifestEntry& entry) {
  const bool stored = entry.state == storage::State::stored;
  Data row;
  set_text(row, "url", entry.url);
  set_text(row, "variant", entry.variant);
  set_text(row, "title", entry.title);
  set_text(row, "state", state_label(entry));
  row.set("gap", entry.gap);
  row.set("is_reused", is_reused(entry));
  set_text(row, "status", entry.status == 0 ? "" : std::to_string(entry.status));
  set_text(row, "time", entry.fetched_at);
  set_text(row, "location", entry.location);
  set_text(row, "reason", entry.reason);
  set_text(row, "message", entry.message);
  set_text(row, "via", stored && !entry.gap ? "" : entry.via);
  set_text(row, "path", stored ? entry.path : "");
  set_text(row, "sha256", entry.sha256);
  set_text(row, "size", stored ? storage::format_size(entry.size) : "");
  row.set("offsite", entry.gap && entry.offsite);
  row.set("warnings", text_list(entry.warnings));
  return row;
}

/// Writes a table's rows as it reaches them, so that the page is never in memory as a whole.
Data streamed_rows(const Contents& contents, const storage::ByteSink& sink,
                   bool (*wanted)(const ManifestEntry&)) {
  return kainjow::mustache::lambda{[&contents, &sink, wanted](const std::string&) {
    Template row{std::string{embedded::kUrlRowHtml}};
    for (const auto& entry : contents.entries) {
      if (wanted(entry)) sink(row.render(row_data(entry)));
    }
    return std::string{};
  }};
}

void add_settings(Data& page, const std::string& settings_json) {
  const auto settings = nlohmann::json::parse(settings_json);
  Data list{Data::type::list};
  for (const auto& [name, value] : settings.items()) {
    Data setting;
    set_text(setting, "name", name);
    set_text(setting, "value", value.is_string() ? value.get<std::string>() : value.dump());
    list.push_back(setting);
  }
  page.set("has_settings", !settings.empty());
  page.set("settings", list);
  page.set("robots_ignored",
           settings.contains("ignore-robots") && settings["ignore-robots"] == true);
}

void add_refused_files(Data& page, const std::vector<storage::LegacyEntry>& legacy) {
  Data list{Data::type::list};
  std::uint64_t count = 0;
  for (const auto& file : legacy) {
    if (file.adopted) continue;
    Data item;
    set_text(item, "file", file.path);
    set_text(item, "url", file.url);
    set_text(item, "reason", file.reason);
    set_text(item, "message", file.message);
    set_text(item, "path", file.report_path);
    list.push_back(item);
    ++count;
  }
  set_count(page, "refused_count", count);
  page.set("refused", list);
}

Data capture_data(const storage::CaptureInfo& info) {
  Data data;
  set_text(data, "site", info.site);
  set_text(data, "id", info.id);
  set_text(data, "digest", info.digest);
  set_text(data, "previous", info.previous);
  set_text(data, "software", info.software);
  set_text(data, "operator", info.operator_name);
  set_text(data, "started", info.started_at);
  set_text(data, "finished", info.finished_at);
  set_text(data, "incomplete", info.incomplete_reason);
  data.set("seeds", text_list(info.seeds));
  data.set("capture_warnings", text_list(info.warnings));
  return data;
}

void add_counts(Data& page, const storage::Counts& counts) {
  set_text(page, "urls", storage::format_count(counts.urls));
  set_text(page, "stored", storage::format_count(counts.stored));
  set_text(page, "bytes", storage::format_size(counts.bytes));
  set_text(page, "redirects", storage::format_count(counts.redirect));
  set_text(page, "http_errors", storage::format_count(counts.http_error));
  set_text(page, "failed", storage::format_count(counts.failed));
  set_text(page, "skipped", storage::format_count(counts.skipped));
  set_count(page, "reused", counts.reused);
  set_count(page, "gaps", counts.gaps + counts.offsite_gaps);
  set_count(page, "offsite_gaps", counts.offsite_gaps);
}

}  // namespace

void write_index_page(const Contents& contents, const storage::ByteSink& sink) {
  auto page = capture_data(contents.info);
  add_counts(page, contents.info.counts);
  add_settings(page, contents.info.settings_json);
  add_refused_files(page, contents.legacy);
  page.set("style", std::string{embedded::kIndexCss});
  page.set("gap_rows",
           streamed_rows(contents, sink, [](const ManifestEntry& entry) { return entry.gap; }));
  page.set("all_rows", streamed_rows(contents, sink, [](const ManifestEntry&) { return true; }));
  Template{std::string{embedded::kIndexHtml}}.render(page,
                                                     [&](const std::string& text) { sink(text); });
}

std::string readme_text(const storage::CaptureInfo& info) {
  std::string text = "\uFEFF";
  for (const char c : Template{std::string{embedded::kReadmeTxt}}.render(capture_data(info))) {
    if (c == '\n') text += '\r';
    text += c;
  }
  return text;
}

}  // namespace sitekeep::report
