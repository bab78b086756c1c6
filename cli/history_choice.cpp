#include "cli/history_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <ranges>

#include "cli/archive_choice.hpp"
#include "cli/typed_date.hpp"
#include "crawler/web/url.hpp"
#include "storage/error.hpp"
#include "storage/history.hpp"
#include "storage/text.hpp"

namespace sitekeep::cli {
namespace {

/// What `text` may stand for, the most literal reading first.
std::vector<std::string> readings_of(const std::string& text, const std::vector<web::Url>& seeds) {
  std::vector<std::string> urls;
  const auto add = [&](const std::string& written, const web::Url* base) {
    // A Korean page may have written its queries in EUC-KR.
    for (const auto* charset : {"UTF-8", "EUC-KR", "Shift_JIS", "windows-1252"}) {
      const auto url = web::Url::parse(written, base, charset);
      if (!url) return;
      for (const bool keep_session_ids : {true, false}) {
        auto href = url->canonical(keep_session_ids).href();
        // A rendered route is a page of its own.
        if (!url->fragment().empty()) urls.push_back(href + std::string{url->fragment()});
        if (std::ranges::count(urls, href) == 0) urls.push_back(std::move(href));
      }
    }
  };
  if (web::Url::parse(text)) {
    add(text, nullptr);
    return urls;
  }
  for (const auto& seed : seeds) {
    if (!text.starts_with('/')) add("//" + text, &seed);
    add(text, &seed);
    add(text.starts_with('/') ? "." + text : "/" + text, &seed);
  }
  if (!text.starts_with('/')) {
    for (const auto* scheme : {"https://", "http://"}) add(scheme + text, nullptr);
  }
  return urls;
}

/// The folders of the seeds, the newest first.
std::vector<web::Url> seed_folders(const storage::Timeline& timeline) {
  constexpr std::size_t kEnough = 8;
  std::vector<web::Url> folders;
  for (const auto& capture : std::views::reverse(timeline.captures())) {
    for (const auto& seed : capture.seeds) {
      const auto url = web::Url::parse(seed);
      const auto folder = url ? web::Url::parse(".", &*url) : std::nullopt;
      if (folder && folders.size() < kEnough && std::ranges::count(folders, *folder) == 0) {
        folders.push_back(*folder);
      }
    }
  }
  return folders;
}

bool was_met(const storage::Timeline& timeline, const storage::CaptureInfo& capture,
             const std::string& url) {
  try {
    return timeline.find(capture, url).has_value();
  } catch (const storage::DamageError&) {
    return false;
  }
}

}  // namespace

std::string moment_of(std::string_view typed_date) {
  return storage::format_time(parse_typed_date(typed_date, storage::current_time()));
}

const storage::CaptureInfo& capture_at(const storage::Timeline& timeline,
                                       std::string_view typed_date) {
  const auto moment = moment_of(typed_date);
  std::string first;
  for (const auto& capture : std::views::reverse(timeline.captures())) {
    if (site_time(capture).empty()) continue;
    if (capture.started_at <= moment) return capture;
    first = capture.started_at;
  }
  throw std::runtime_error{fmt::format("no capture had begun by {}{}", moment,
                                       first.empty() ? "" : "; the first began at " + first)};
}

const storage::CaptureInfo& capture_by(const storage::Archive& archive,
                                       const storage::Timeline& timeline, std::string_view id,
                                       std::string_view typed_date) {
  if (!id.empty() && !typed_date.empty()) {
    throw std::invalid_argument{"give either --capture or --at, not both"};
  }
  if (!typed_date.empty()) return capture_at(timeline, typed_date);
  const auto& captures = timeline.captures();
  if (id.empty() && !captures.empty()) return captures.back();
  const auto found =
      std::ranges::find(captures, choose_capture(archive, id).id, &storage::CaptureInfo::id);
  if (found == captures.end()) {
    throw storage::StorageError{archive.captures(), "has no folder under that capture's own id"};
  }
  return *found;
}

std::string known_url(const storage::Timeline& timeline, std::string_view typed) {
  const std::string text{storage::trim(typed, " \t\r\n<>\"")};
  if (text.empty()) throw std::invalid_argument{"name a URL, or a path such as /docs/guide.html"};
  const auto seeds = seed_folders(timeline);
  std::vector<std::string> spellings{text};
  if (auto composed = storage::to_nfc(text); composed != text)
    spellings.push_back(std::move(composed));
  for (const auto& spelling : spellings) {
    for (const auto& url : readings_of(spelling, seeds)) {
      for (const auto& capture : std::views::reverse(timeline.captures())) {
        if (was_met(timeline, capture, url)) return url;
      }
    }
  }
  // Another address, so it is only suggested.
  auto similar = text.ends_with('/') ? text.substr(0, text.size() - 1) : text + "/";
  auto near = readings_of(similar, seeds);
  if (text.starts_with("http://")) near.push_back("https" + text.substr(4));
  if (text.starts_with("https://")) near.push_back("http" + text.substr(5));
  const auto hint = std::ranges::find_if(near, [&](const std::string& url) {
    return !timeline.captures().empty() && was_met(timeline, timeline.captures().back(), url);
  });
  throw std::runtime_error{fmt::format("no finished capture met '{}'{}", text,
                                       hint == near.end() ? "" : "; did you mean " + *hint + "?")};
}

std::string time_or_unknown(std::string_view time) {
  return std::string{time.empty() ? "unknown date" : time};
}

std::string describe_absence(const storage::ManifestEntry& entry) {
  if (entry.state == storage::State::redirect) return "redirected to " + entry.location;
  if (!storage::shows_absence(entry)) {
    return fmt::format("not read ({})", storage::trim(entry.message, " ."));
  }
  const bool refused = entry.status == 401 || entry.status == 403;
  return fmt::format("{} (HTTP {})", refused ? "inaccessible" : "gone", entry.status);
}

std::vector<std::string> damage_notes(const storage::Timeline& timeline) {
  std::vector<std::string> notes;
  notes.reserve(timeline.breaks().size() + timeline.damaged().size());
  for (const auto& id : timeline.breaks()) {
    notes.push_back(
        fmt::format("The capture before {} is missing or altered. Run `sitekeep verify`.", id));
  }
  for (const auto& id : timeline.damaged()) {
    notes.push_back(
        fmt::format("Capture {} is damaged, and was not read. Run `sitekeep verify`.", id));
  }
  return notes;
}

void print_notes(const std::vector<std::string>& notes) {
  for (const auto& note : notes) std::cerr << "Note: " + storage::printable(note) + "\n";
}

}  // namespace sitekeep::cli
