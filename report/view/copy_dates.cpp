#include "report/view/copy_dates.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <map>

#include "report/html/escaping.hpp"
#include "report/view/view_paths.hpp"
#include "report/words/display.hpp"
#include "storage/record/removals.hpp"

namespace sitekeep::report {
namespace {

std::string_view origin_key(const storage::ManifestEntry& entry) {
  if (is_redacted_for_secret(entry)) return "view_secret";
  if (is_redacted(entry)) return "view_redacted";
  if (entry.path.starts_with("before/")) return "view_earlier";
  switch (entry.source) {
    case storage::Source::not_modified:
      // Of a film, that is said of its playlist alone.
      return entry.film.empty() ? "view_confirmed" : "view_fetched";
    case storage::Source::cache:
    case storage::Source::legacy:
      return "view_reused";
    case storage::Source::import:
      return "view_imported";
    case storage::Source::browser:
      return "view_rendered";
    case storage::Source::carried:
      return "view_carried";
    case storage::Source::derived:
    case storage::Source::network:
      break;
  }
  return "view_fetched";
}

std::string name_of_copy(const Resolver& site, const storage::ManifestEntry& entry) {
  return site.copy_url(entry, "html").substr(0, kViewNameDigits);
}

std::string date_sheet_name(std::string_view copy_name) {
  return fmt::format("dates-{:.2}.css", copy_name);
}

}  // namespace

std::string origin_and_time(const Words& words, const storage::ManifestEntry& entry) {
  return words.say(origin_key(entry),
                   {{"time", entry.fetched_at.empty() ? words.say("view_undated")
                                                      : readable_time(entry.fetched_at)}});
}

std::string date_of_notes(const Resolver& site) {
  const auto time = site.capture_time();
  return time.empty() ? time : site.words().say("view_in_capture", {{"time", readable_time(time)}});
}

bool is_dated_each_night(const storage::ManifestEntry& entry) {
  const auto origin = origin_key(entry);
  return origin == "view_fetched" || origin == "view_confirmed" || origin == "view_rendered" ||
         origin == "view_carried";
}

// The page's own <html> tag comes later, and only adds the attributes that this one lacks.
std::string date_sheet_link(const Resolver& site, const storage::ManifestEntry& entry) {
  const auto name = name_of_copy(site, entry);
  return fmt::format(R"(<link rel="stylesheet" href="{}"><html data-sitekeep-copy="{}">)",
                     date_sheet_name(name), name);
}

std::string date_sheet_path(std::string_view copy_path) {
  return std::string{kViewFolder} + date_sheet_name(copy_path.substr(kViewFolder.size()));
}

void make_date_sheets(const Resolver& site, const std::vector<storage::ManifestEntry>& entries,
                      const ViewSink& sink) {
  std::map<std::string, std::vector<std::uint32_t>> numbers_by_sheet;
  for (std::uint32_t number = 0; number < entries.size(); ++number) {
    const auto& entry = entries[number];
    if (entry.state == storage::State::stored && view_kind(entry) != ViewKind::style &&
        site.has_date_sheet(entry))
      numbers_by_sheet[date_sheet_name(name_of_copy(site, entry))].push_back(number);
  }
  for (const auto& [sheet, numbers] : numbers_by_sheet) {
    std::map<std::string, std::string> selectors_by_time;
    for (const auto number : numbers) {
      auto& selectors = selectors_by_time[origin_and_time(site.words(), entries[number])];
      fmt::format_to(std::back_inserter(selectors), R"({}[data-sitekeep-copy="{}"])",
                     selectors.empty() ? "" : ",", name_of_copy(site, entries[number]));
    }
    auto css = fmt::format("\uFEFF:root{{--sitekeep-capture:\"{}\"}}\n",
                           css_string_text(date_of_notes(site)));
    for (const auto& [time, selectors] : selectors_by_time) {
      fmt::format_to(std::back_inserter(css), "{}{{--sitekeep-time:\"{}\"}}\n", selectors,
                     css_string_text(time));
    }
    sink(std::string{kViewFolder}.append(sheet), css);
  }
}

}  // namespace sitekeep::report
