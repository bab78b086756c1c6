#include "cli/options/history_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <ranges>
#include <set>

#include "cli/input/typed_date.hpp"
#include "cli/options/archive_choice.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/url.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::cli {
namespace {

/// The charsets of the pages that link to a query of this path, and so have encoded it.
std::set<std::string> query_charsets(const storage::Snapshot& snapshot, const web::Url& url) {
  const auto prefix = fmt::format("{}{}?", url.origin(), url.path());
  std::set<std::string> charsets;
  std::set<std::string> linking;
  for (const auto& capture : snapshot.captures()) {
    try {
      snapshot.each_from(capture, prefix, [&](const storage::ManifestEntry& entry) {
        if (!entry.url.starts_with(prefix)) return false;
        if (!linking.insert(entry.via).second) return true;
        charsets.insert(entry.charset);
        if (const auto page = snapshot.find(capture, entry.via)) charsets.insert(page->charset);
        return true;
      });
    } catch (const DamageError&) {
      continue;  // The command names it, if it matters.
    }
  }
  return charsets;
}

/// What `text` may stand for, the most literal reading first.
std::vector<std::string> readings_of(const storage::Snapshot& snapshot, const std::string& text,
                                     const std::vector<web::Url>& seeds) {
  std::vector<std::string> urls;
  const auto add_url = [&](const web::Url& url) {
    for (const bool keep_session_ids : {true, false}) {
      auto href = url.canonical(keep_session_ids).href();
      // A rendered route is a page of its own.
      if (!url.fragment().empty()) urls.push_back(href + std::string{url.fragment()});
      if (storage::is_posted(url.href()) || storage::is_journey_page(url.href())) continue;
      if (std::ranges::count(urls, href) == 0) urls.push_back(std::move(href));
    }
  };
  const auto add = [&](const std::string& written, const web::Url* base) {
    const auto url = web::Url::parse(written, base);
    if (!url) return;
    add_url(*url);
    if (url->query().empty() || web::ascii::all_ascii(written)) return;
    for (const auto& charset : query_charsets(snapshot, *url)) {
      add_url(web::Url::parse(written, base, charset).value());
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
std::vector<web::Url> seed_folders(const storage::Snapshot& snapshot) {
  constexpr std::size_t kEnough = 8;
  std::vector<web::Url> folders;
  for (const auto& capture : std::views::reverse(snapshot.captures())) {
    if (capture.is_partial) continue;
    for (const auto& seed : capture.seeds) {
      const auto url = web::Url::parse(seed);
      const auto folder = url ? web::Url::parse(".", &*url) : std::nullopt;
      if (folder && folders.size() < kEnough && std::ranges::count(folders, *folder) == 0) {
        folders.push_back(*folder);
      }
    }
  }
  // If the seeds are unknown because their file is damaged, that is the thing to say.
  if (const std::string details{storage::kDetailsFile}; folders.empty()) {
    for (const auto& capture : snapshot.captures()) {
      if (capture.files.contains(details)) snapshot.check_file(capture, details);
    }
  }
  return folders;
}

bool was_met(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
             const std::string& url) {
  try {
    return snapshot.seems_to_list(capture, url);
  } catch (const DamageError&) {
    return false;
  }
}

/// The most literal reading of `text`, if the newest crawl met it. No other reading can then come
/// first, so no earlier capture need be opened.
std::string met_by_newest_crawl(const storage::Snapshot& snapshot, const std::string& text) {
  std::string found;
  snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
    if (capture.is_partial) return true;
    if (capture.imported || capture.seeds.empty()) return false;
    const auto seed = web::Url::parse(capture.seeds.front());
    const auto folder = seed ? web::Url::parse(".", &*seed) : std::nullopt;
    if (!folder) return false;
    const auto urls = readings_of(snapshot, text, {*folder});
    if (!urls.empty() && was_met(snapshot, capture, urls.front())) found = urls.front();
    return false;
  });
  return found;
}

/// A page of a journey that showed one of these addresses, the newest first.
std::optional<storage::ManifestEntry> seen_in_journey(const storage::Snapshot& snapshot,
                                                      const std::vector<std::string>& urls) {
  std::optional<storage::ManifestEntry> found;
  for (const auto& capture : std::views::reverse(snapshot.captures())) {
    if (found || !has_journeys(capture)) continue;
    snapshot.each_entry(capture, [&](const storage::ManifestEntry& entry) {
      if (storage::is_journey_page(entry.url) && std::ranges::count(urls, entry.location.str()) > 0)
        found = entry;
    });
  }
  return found;
}

}  // namespace

std::string moment_of(std::string_view typed_date) {
  return format_time(parse_typed_date(typed_date, current_time()));
}

std::pair<std::string, std::string> period_of(std::string_view from, std::string_view to) {
  std::pair<std::string, std::string> period;
  if (!from.empty()) period.first = format_time(parse_period_start(from, current_time()));
  if (!to.empty()) period.second = moment_of(to);
  if (!to.empty() && period.first > period.second)
    throw std::invalid_argument{"--from lies after --to. Give the earlier date with --from"};
  return period;
}

std::pair<std::string, std::string> searched_period(std::string_view at, std::string_view from,
                                                    std::string_view to) {
  if (at.empty()) return period_of(from, to);
  if (!from.empty() || !to.empty())
    throw std::invalid_argument{"give either --at, or --from and --to"};
  // A date stands for its last second. For today or this year, that is the present moment.
  const auto [start, end] = period_of(at, at);
  const auto now = format_time(current_time());
  const auto moment = start <= now ? std::min(end, now) : end;
  return {moment, moment};
}

void refuse_expired_by(const storage::Snapshot& snapshot, const storage::CaptureInfo* found,
                       std::string_view moment) {
  if (const auto* capture = snapshot.expired_by(found, moment))
    refuse_expired(snapshot, capture->id);
}

const storage::CaptureInfo& capture_at(const storage::Snapshot& snapshot,
                                       std::string_view typed_date) {
  const auto moment = moment_of(typed_date);
  const auto* last = snapshot.capture_at(moment);
  refuse_expired_by(snapshot, last, moment);
  if (last != nullptr) return *last;
  std::string first;
  for (const auto& capture : std::views::reverse(snapshot.captures())) {
    if (!site_time(capture).empty()) first = capture.started_at;
  }
  throw std::runtime_error{fmt::format("no capture had begun by {}{}", moment,
                                       first.empty() ? "" : "; the first began at " + first)};
}

const storage::CaptureInfo& capture_by(const storage::Snapshot& snapshot, std::string_view id,
                                       std::string_view typed_date) {
  if (!id.empty() && !typed_date.empty()) {
    throw std::invalid_argument{"give either --capture or --at, not both"};
  }
  if (!typed_date.empty()) return capture_at(snapshot, typed_date);
  const auto& captures = snapshot.captures();
  if (id.empty() && !captures.empty()) return captures.back();
  const auto found =
      std::ranges::find(captures, choose_capture(snapshot, id).id, &storage::CaptureInfo::id);
  if (found == captures.end()) {
    throw StorageError{snapshot.archive().captures(),
                       "has no folder with the id of that capture. Run `sitekeep verify`"};
  }
  return *found;
}

const storage::CaptureInfo& site_capture_by(const storage::Snapshot& snapshot, std::string_view id,
                                            std::string_view typed_date) {
  const auto& capture = capture_by(snapshot, id, typed_date);
  return id.empty() ? storage::whole_capture_by(snapshot, capture) : capture;
}

std::string known_url(const storage::Snapshot& snapshot, std::string_view typed, bool erased_too) {
  const std::string text{trim(typed, " \t\r\n<>\"")};
  if (text.empty()) throw std::invalid_argument{"name a URL, or a path such as /docs/guide.html"};
  if (auto url = met_by_newest_crawl(snapshot, text); !url.empty()) return url;
  const auto seeds = seed_folders(snapshot);
  std::vector<std::string> spellings{text};
  if (auto composed = to_nfc(text); composed != text) spellings.push_back(std::move(composed));
  for (const auto& spelling : spellings) {
    for (const auto& url : readings_of(snapshot, spelling, seeds)) {
      for (const auto& capture : std::views::reverse(snapshot.captures())) {
        if (was_met(snapshot, capture, url)) return url;
      }
      const auto* erasure = snapshot.erasure_of_url(url);
      if (erasure != nullptr && erased_too) return url;
      if (erasure != nullptr)
        throw std::runtime_error{fmt::format("'{}' was erased {}", text, when_and_by(*erasure))};
    }
  }
  if (const auto page = seen_in_journey(snapshot, readings_of(snapshot, text, seeds))) {
    if (erased_too) return page->location;
    throw std::runtime_error{fmt::format(
        "'{}' was reached only by a recorded journey. To see what was stored there, ask for {}",
        text, page->url)};
  }
  // Another address, so it is only suggested.
  auto similar = text.ends_with('/') ? text.substr(0, text.size() - 1) : text + "/";
  auto near = readings_of(snapshot, similar, seeds);
  if (text.starts_with("http://")) near.push_back("https" + text.substr(4));
  if (text.starts_with("https://")) near.push_back("http" + text.substr(5));
  const auto hint = std::ranges::find_if(near, [&](const std::string& url) {
    return !snapshot.captures().empty() && was_met(snapshot, snapshot.captures().back(), url);
  });
  if (const auto notes = damage_notes(snapshot); !notes.empty() && hint == near.end())
    throw std::runtime_error{
        fmt::format("no capture that can be read came across '{}'. {}", text, notes.front())};
  if (const auto note = erased_addresses_note(snapshot); !note.empty() && hint == near.end())
    throw std::runtime_error{fmt::format("no capture lists '{}'. {}", text, note)};
  throw std::runtime_error{fmt::format("no {} capture came across '{}'{}",
                                       snapshot.expired().empty() ? "finished" : "unexpired", text,
                                       hint == near.end() ? "" : "; did you mean " + *hint + "?")};
}

std::string time_or_unknown(std::string_view time) {
  return std::string{time.empty() ? "unknown date" : time};
}

std::string_view state_in_words(const storage::ManifestEntry& entry) {
  if (is_withheld(entry)) return "withheld";
  return is_erased(entry) ? "erased" : to_string(entry.state);
}

std::vector<std::string> addresses_with_secret(const storage::Snapshot& snapshot,
                                               const std::string& url) {
  std::vector<std::string> found;
  const auto exact = snapshot.exact();
  for (const auto& capture : snapshot.captures() | std::views::reverse) {
    // A line with such an address is in only one of the two manifests.
    if (!capture.files.contains(std::string{storage::kShownManifest}) ||
        snapshot.seems_to_list(capture, url) == exact.seems_to_list(capture, url))
      continue;
    exact.each_entry(capture, [&](const storage::ManifestEntry& entry) {
      if (entry.secret && (entry.secret->shown_url == url || entry.url == url) &&
          std::ranges::count(found, entry.url) == 0)
        found.push_back(entry.url);
    });
  }
  return found;
}

std::string known_exact_url(const storage::Snapshot& snapshot, std::string_view typed,
                            bool erased_too) {
  try {
    return known_url(snapshot, typed, erased_too);
  } catch (const std::runtime_error&) {
    return known_url(snapshot.exact(), typed, erased_too);
  }
}

std::string describe_absence(const storage::ManifestEntry& entry) {
  if (is_erased_or_withheld(entry)) return replace_all(trim(entry.message, "."), "It was ", "");
  if (is_carried_redirect(entry))
    return fmt::format("not asked for, having redirected to {} at {}", entry.location.str(),
                       entry.fetched_at);
  if (entry.state == storage::State::redirect) return "redirected to " + entry.location.str();
  if (!storage::shows_absence(entry)) {
    return fmt::format("not read ({})", trim(entry.message, " ."));
  }
  const bool refused = entry.status == 401 || entry.status == 403;
  return fmt::format("{} (HTTP {})", refused ? "inaccessible" : "gone", entry.status);
}

std::vector<std::string> damage_notes(const storage::Snapshot& snapshot) {
  std::vector<std::string> notes;
  notes.reserve(snapshot.unclosed().size() + snapshot.breaks().size() + snapshot.damaged().size());
  for (const auto& id : snapshot.unclosed()) {
    notes.push_back(
        fmt::format("Capture {} has no capture.json, and was not read. Unless it is just ending, "
                    "run `sitekeep verify`.",
                    id));
  }
  for (const auto& id : snapshot.breaks()) {
    notes.push_back(
        fmt::format("The capture before {} is missing or altered. Run `sitekeep verify`.", id));
  }
  for (const auto& id : snapshot.damaged()) {
    notes.push_back(
        fmt::format("Capture {} is damaged, and was not read. Run `sitekeep verify`.", id));
  }
  const auto* remedy = snapshot.archive().is_replica()
                           ? "To send it again, run `sitekeep replicate` on the original archive"
                           : "Run `sitekeep verify`";
  for (const auto& loss : snapshot.losses())
    notes.push_back(fmt::format("The archive is not whole: {}. {}.", loss, remedy));
  if (const auto& found = snapshot.recorded_damage(); !found.empty())
    notes.push_back(fmt::format(
        "The archive is damaged: {}. Run `sitekeep verify` to see what is still wrong.", found));
  return notes;
}

std::string erased_addresses_note(const storage::Snapshot& snapshot) {
  for (const auto& entry : snapshot.abridged_ledger().entries | std::views::reverse) {
    const auto* erase = entry.as<storage::action::Erase>();
    if (erase != nullptr && erase->address_too)
      return fmt::format(
          "Some addresses were erased from the captures' lists {}, so nothing is known of those "
          "pages.",
          when_and_by(entry));
  }
  return {};
}

void print_notes(const std::vector<std::string>& notes) {
  for (const auto& note : notes) std::cerr << "Note: " + printable(note) + "\n";
}

}  // namespace sitekeep::cli
