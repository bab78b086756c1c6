#include "crawler/stages/known_redirects.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <tuple>
#include <utility>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "crawler/response/lasting_redirect.hpp"
#include "crawler/response/revalidation.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kCapturesForAllRedirects = 7;
/// Of one origin. Fewer would save next to nothing, and say little of the others.
constexpr std::size_t kFewestRedirectsAsked = 10;

/// These steer the whole crawl, or are asked for with fields of their own.
constexpr unsigned kNeverCarried = want::kSeed | want::kRobots | want::kSitemap | want::kGuess |
                                   want::kVariant | want::kScripted | want::kFilmPart;

/// The rules for comparing are added to a capture's settings after its crawl.
Json settings_of_crawl(const storage::CaptureInfo& capture) {
  auto settings = Json::parse(capture.settings_json);
  settings.erase("ignore-selector");
  settings.erase("ignore-pattern");
  return settings;
}

/// Whether the last crawl's redirects, which `targets` has by URL, led from `url` to a stored file.
bool led_to_stored(std::string url, const std::map<std::string, std::string>& targets,
                   storage::HistoryIndex& past) {
  for (int hop = 0; hop < kMaxRedirects; ++hop) {
    const auto next = targets.find(url);
    if (next == targets.end()) {
      const auto latest = past.latest(url);
      return latest && !latest->absence;
    }
    url = next->second;
  }
  return false;
}

}  // namespace

KnownRedirects::KnownRedirects(const Settings& settings, storage::OpenCapture& capture)
    : capture_{capture} {
  // Signed in, a redirect may depend on the session, and is how a lost session shows.
  if (settings.refetch || settings.has_secrets() || !settings.scope.only.empty()) return;
  try {
    read_last_crawl();
  } catch (const DamageError&) {
    known_.clear();  // All are asked for, and the comparison tells of the damage.
  }
  choose_turns();
}

void KnownRedirects::read_last_crawl() {
  const auto& snapshot = capture_.snapshot();
  const auto last_id = capture_.index().last_crawl();
  std::optional<storage::CaptureInfo> last;
  std::vector<storage::CaptureInfo> later;
  snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
    if (capture.id == last_id) {
      last = capture;
    } else {
      later.push_back(capture);
    }
    return !last;
  });
  if (!last || last->imported || last->counts.redirect <= kFewestRedirectsAsked ||
      settings_of_crawl(*last) != settings_of_crawl(capture_.run().info))
    return;
  const auto now = current_time();
  std::map<std::string, std::string> targets;
  snapshot.each_entry(*last, [&](const storage::ManifestEntry& entry) {
    if (entry.state != storage::State::redirect || !entry.variant.empty()) return;
    targets.emplace(entry.url, entry.location);
    if (entry.reason != Reason::redirect || entry.gap || entry.secret || entry.scripted ||
        entry.film_part || !entry.warnings.empty() || !entry.record ||
        storage::is_posted(entry.url) || !came_lately(entry, now))
      return;
    const auto answered_at = parse_time(entry.fetched_at);
    if (!answered_at ||
        !is_lasting_redirect(read_record(snapshot, *entry.record).http, *answered_at, now))
      return;
    const auto& asked_by = is_carried_redirect(entry) ? entry.downloaded_at : last->started_at;
    known_[entry.url].redirect = {entry.status, entry.location, entry.fetched_at, asked_by,
                                  *entry.record};
  });
  std::erase_if(known_, [&](const auto& known) {
    return !led_to_stored(known.first, targets, capture_.index());
  });
  // A partial capture or an import may have had another answer since.
  for (const auto& capture : later) {
    snapshot.each_entry(capture, [&](const storage::ManifestEntry& entry) {
      if (entry.status != 0) known_.erase(entry.url);
    });
  }
}

void KnownRedirects::choose_turns() {
  // The hash spreads a night's share over the whole site. It leaves out the port.
  using Turn = std::tuple<std::string_view, std::size_t, std::string_view>;
  std::map<std::string_view, std::map<Turn, Known*>> origins;
  for (auto& [address, known] : known_) {
    const std::string_view url = address;
    const auto path = url.find('/', url.find("//") + 2);
    const auto hash = std::hash<std::string_view>{}(url.substr(path));
    origins[url.substr(0, path)][{known.redirect.asked_by, hash, url}] = &known;
  }
  for (const auto& [origin, turns] : origins) {
    auto share = std::max(kFewestRedirectsAsked,
                          (turns.size() + kCapturesForAllRedirects - 1) / kCapturesForAllRedirects);
    for (auto turn = turns.begin(); turn != turns.end() && share > 0; ++turn, --share)
      turn->second->may_be_carried = false;
  }
}

void KnownRedirects::prepare(Job& job) {
  const auto known = known_.find(job.item.url);
  if (known == known_.end() || job.item.line != nullptr ||
      !std::exchange(known->second.may_be_carried, false))
    return;
  // Only a request can show that a redirect is the last of too many.
  if ((job.item.wants & kNeverCarried) != 0 || job.item.hops + 1 >= kMaxRedirects) return;
  job.is_carried = true;
  job.known_redirect = &known->second.redirect;
}

bool KnownRedirects::ask_doubtful(Admission& admission) {
  // A resumed run may have carried some that it no longer knows.
  if (known_.empty() && !is_resumed_) return false;
  const auto changed = changed_origins();
  bool has_asked = false;
  capture_.frontier().each_settled(storage::State::redirect, [&](storage::FrontierItem item) {
    const auto entry = item.entry();
    if (!is_carried_redirect(entry) || (!changed.contains(item.origin) && !entry.gap &&
                                        (item.wants & kNeverCarried) == 0 && ends_at_stored(entry)))
      return;
    if (const auto known = known_.find(item.url); known != known_.end())
      known->second.may_be_carried = false;
    admission.fetch_again(std::move(item));
    has_asked = true;
  });
  return has_asked;
}

std::set<std::string> KnownRedirects::changed_origins() {
  std::set<std::string> origins;
  for (const auto& [url, known] : known_) {
    const auto item = capture_.frontier().find(url);
    if (!item || !item->line) continue;
    const auto& entry = *item->line;
    if (!entry.fetched_at.empty() &&
        (entry.status != known.redirect.status || entry.location != known.redirect.location))
      origins.insert(item->origin);
  }
  return origins;
}

bool KnownRedirects::ends_at_stored(storage::ManifestEntry entry) {
  for (int hop = 0; hop < kMaxRedirects && entry.state == storage::State::redirect; ++hop) {
    const auto next = capture_.frontier().find(entry.location);
    if (!next || !next->line) return false;
    entry = next->entry();
  }
  return entry.state == storage::State::stored;
}

}  // namespace sitekeep::crawl
