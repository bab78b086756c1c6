#include "report/pages/url_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/web/mime/media_type.hpp"
#include "common/web/url/url.hpp"
#include "report/contents/entry_kinds.hpp"
#include "report/contents/layout.hpp"
#include "report/pages/change_list.hpp"
#include "report/pages/entry_facts.hpp"
#include "report/pages/json_text.hpp"
#include "report/search/coverage.hpp"
#include "report/view/view_paths.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kRowsPerFile = 1000;

/// The choices of the filter that would find something.
std::vector<Fields> state_choices(const PageWriter& writer, bool any_change, bool any_unread) {
  std::vector<Fields> choices;
  const auto add = [&](std::string_view value, const std::string& key) {
    choices.push_back({{"value", value}, {"label", writer.words.say(key)}});
  };
  const auto& counts = writer.contents.info.counts;
  add("stored", "urls_stored");
  if (any_change) add("changed", "changes");
  if (any_unread) add("unread", "urls_unread");
  if (counts.gaps + counts.offsite_gaps > 0) add("gap", "gaps");
  std::set<std::pair<storage::State, std::string>> states;
  for (const auto& entry : writer.contents.entries) states.emplace(entry.state, state_key(entry));
  for (const auto& state : states) add(state.second, "state_" + state.second);
  std::map<std::string, const storage::ManifestEntry*> left_out;
  for (const auto& entry : writer.contents.entries)
    left_out.try_emplace(left_out_key(entry), &entry);
  left_out.erase("");
  for (const auto& [key, entry] : left_out)
    choices.push_back(
        {{"value", key}, {"label", writer.words.reason(entry->reason, entry->status)}});
  return choices;
}

}  // namespace

UrlRows::UrlRows(const PageWriter& writer, const PageScan& scan)
    : writer_{writer}, scan_{scan}, order_(writer.contents.entries.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  // A film is one row: its transcript, or its playlist if there is more to say.
  std::erase_if(order_, [&](std::size_t number) {
    const auto& entry = writer.contents.entries[number];
    return (entry.film_part && (entry.state != storage::State::stored || !is_searchable(entry))) ||
           (!entry.film_sha256.empty() && !entry.gap && entry.warnings.empty());
  });
  std::ranges::stable_sort(order_, {}, [&](std::size_t number) {
    const auto& entry = writer.contents.entries[number];
    if (entry.state != storage::State::stored) return 2;
    if (entry.variant == storage::kDomVariant) return -1;
    return web::is_html(entry.media_type) ? 0 : 1;
  });
  if (is_first(writer.contents.info)) return;
  for (const auto& change : writer.contents.changes) {
    if (is_real_change(change.kind)) changes_.emplace(change.url, change.kind);
  }
}

std::size_t UrlRows::later_files() const {
  return (std::max<std::size_t>(order_.size(), 1) - 1) / kRowsPerFile;
}

void UrlRows::add_later_file(std::size_t file) const {
  writer_.add_data(fmt::format("urls-{}", file), rows_of(file));
}

void UrlRows::describe(Fields& page) const {
  const auto& entries = writer_.contents.entries;
  const auto& info = writer_.contents.info;
  auto notes = notes_on_captures(writer_.snapshot, {&info}, writer_.words);
  const auto time =
      site_time(info).empty() ? writer_.words.say("fact_undated") : readable_time(info.started_at);
  notes.insert(notes.begin(), writer_.words.say("coverage_report", {{"time", time}}));
  const auto seed = web::Url::parse(info.seeds.empty() ? "" : info.seeds.front());
  page.exact("catalog", script_json({{"total", order_.size()},
                                     {"perFile", kRowsPerFile},
                                     {"textStarts", scan_.text_starts},
                                     {"unread", scan_.unread.size()},
                                     {"coverage", fmt::to_string(fmt::join(notes, " "))},
                                     {"host", seed ? seed->hostname() : ""},
                                     {"rows", rows_of(0)}}));
  page.list("states", state_choices(writer_, !changes_.empty(), !scan_.unread.empty()));
  std::vector<Fields> plain;
  for (std::size_t row = 0; row < std::min(order_.size(), kRowsPerFile); ++row) {
    const auto& entry = entries[order_[row]];
    plain.push_back({{"address", readable_url(entry.url)},
                     {"open", link_to(opening_path(entry))},
                     {"state", writer_.words.say("state_" + state_key(entry))}});
  }
  page.list("plain_rows", plain);
}

Json UrlRows::rows_of(std::size_t file) const {
  const auto end = std::min(order_.size(), (file + 1) * kRowsPerFile);
  auto rows = Json::array();
  for (auto row = file * kRowsPerFile; row < end; ++row) rows.push_back(row_of(order_[row]));
  return rows;
}

Json UrlRows::row_of(std::size_t number) const {
  const auto& entry = writer_.contents.entries[number];
  Json row{{"number", number}};
  const auto put = [&](const char* name, std::string_view text) {
    put_if_set(row, name, printable(text));
  };
  put("url", entry.url);
  if (const auto shown = readable_url(entry.url); shown != entry.url) put("shown", shown);
  const auto gone = scan_.gone.find(number);
  const bool is_gone = gone != scan_.gone.end();
  put("title", replace_all(to_nfc(is_gone ? gone->second.title : entry.title), "\u00AD", ""));
  if (is_gone) put("open", link_to(gone->second.path));
  put("kind", kind_of(entry));
  put("why", left_out_key(entry));
  put("variant", storage::is_rendered(entry.variant) ? writer_.words.say("variant_" + entry.variant)
                                                     : entry.variant);
  put("state", state_key(entry));
  put("time", readable_time(entry.fetched_at));
  put("location", readable_url(entry.location));
  put("via", readable_url(found_on(writer_, entry)));
  if (entry.state == storage::State::stored) {
    put("type", entry.media_type);
    put("size", format_size(entry.size));
    put("sha256", entry.sha256);
    put("path", payload_path(entry.path));
    put("open", link_to(opening_path(entry)));
  }
  if (entry.reason != Reason::none && (!is_redacted(entry) || is_redacted_for_secret(entry)))
    put("reason", writer_.words.reason(entry.reason, entry.status));
  if (const auto change = changes_.find(entry.url); change != changes_.end()) {
    put("change", to_string(change->second));
  }
  put_if_set(row, "status", entry.status);
  if (entry.gap) row["gap"] = 1;
  auto notes = entry.warnings;
  notes.push_back(note_on_carrying(entry, writer_.words));
  if (const auto own =
          entry.variant == storage::kFilmVariant ? writer_.find(entry.url) : std::nullopt)
    notes.push_back(writer_.contents.entries[*own].film);
  if (entry.gap || is_removed_or_redacted(entry)) notes.push_back(entry.message);
  if (const auto unread = scan_.unread.find(number); unread != scan_.unread.end()) {
    const auto& [why, is_partly] = unread->second;
    notes.push_back(
        writer_.words.say(is_partly ? "row_partly_unread" : "row_unread", {{"why", why}}));
    row["unread"] = 1;
  }
  for (auto& note : notes) note = printable(for_reader(note, writer_.words));
  std::erase(notes, "");
  put_if_set(row, "notes", notes);
  return row;
}

}  // namespace sitekeep::report
