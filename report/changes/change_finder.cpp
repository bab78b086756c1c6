#include "report/changes/change_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/base/digest.hpp"
#include "common/base/parallel.hpp"
#include "common/web/mime/media_type.hpp"
#include "report/changes/classify.hpp"
#include "report/changes/pixel_diff.hpp"
#include "report/changes/rendered_pages.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// Stands for a URL where millions are held.
using UrlPrint = std::array<char, 16>;

UrlPrint print_of(std::string_view url) {
  Hasher hasher;
  hasher.update(url);
  UrlPrint print{};
  hasher.raw().copy(print.data(), print.size());
  return print;
}

bool is_stored_file(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::stored && !web::is_html(entry.media_type);
}

std::string rename_key(std::string_view url, const std::string& sha256) {
  return sha256 + std::string{web::without_query(url)};
}

std::string value_or_empty(const std::unordered_map<std::string, std::string>& map,
                           const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? "" : found->second;
}

}  // namespace

ChangeFinder::ChangeFinder(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
                           Baseline baseline, Listing listing)
    : baseline_{std::move(baseline)},
      listing_{std::move(listing)},
      comparer_{snapshot,
                rules,
                {[this](const std::string& url) { return value_or_empty(digests_before_, url); },
                 [this](const std::string& url) { return value_or_empty(digests_after_, url); }}} {}

void ChangeFinder::survey(const Progress& progress) {
  std::vector<UrlPrint> met;
  listing_.each([&](const storage::ManifestEntry& entry) {
    progress.advance();
    if (!is_own_line(entry)) return;
    met.push_back(print_of(entry.url));
    if (!is_stored_file(entry)) return;
    digests_after_[entry.url] = entry.sha256;
    if (!entry.unlinked) linked_after_[rename_key(entry.url, entry.sha256)] = entry.url;
  });
  std::ranges::sort(met);
  baseline_.each([&](const storage::Latest& known) {
    progress.advance();
    const auto& entry = known.entry;
    if (known.absence || !is_own_line(entry)) return;
    if (is_stored_file(entry) && !entry.unlinked) {
      digests_before_[entry.url] = entry.sha256;
      linked_before_[rename_key(entry.url, entry.sha256)] = entry.url;
    }
    if (std::ranges::binary_search(met, print_of(entry.url))) return;
    // A finished crawl leaves out what has left the scope, and files that nothing links to.
    const bool expected = listing_.complete ? !entry.unlinked && known.capture == baseline_.capture
                                            : !entry.unlinked || web::is_html(entry.media_type);
    if (expected) not_met_.push_back(not_met(known));
  });
}

void ChangeFinder::note_rename(Change& change, const storage::ManifestEntry& now) const {
  const auto kind = change.kind;
  std::string other;
  if (kind == ChangeKind::added && is_stored_file(now)) {
    other = value_or_empty(linked_before_, rename_key(now.url, now.sha256));
  } else if (change.unlinked && change.before &&
             (kind == ChangeKind::unlinked || kind == ChangeKind::removed ||
              kind == ChangeKind::redirected || kind == ChangeKind::inaccessible)) {
    other = value_or_empty(linked_after_, rename_key(now.url, change.before->sha256));
  }
  if (other.empty() || other == now.url) return;
  change.kind = ChangeKind::cosmetic;
  change.same_as = std::move(other);
  change.before_path.clear();
}

void ChangeFinder::settle(Pending& pending) {
  for (auto* next = &pending; next != nullptr && next->found.after; next = next->served.get()) {
    auto& [change, after, damaged] = next->found;
    auto finding = comparer_.compare(change.url, *change.before, *after);
    change.message = fmt::to_string(fmt::join(finding.notes, " "));
    damaged = finding.damaged;
    change.edit = finding.edit;
    change.edit_line = finding.edit_line;
    change.pixels = std::move(finding.pixels);
    if (finding.differs) {
      if (next != &pending) pending.found = std::move(next->found);
      return;
    }
    as_cosmetic(change, *next->known);
    change.screenshot.reset();
    change.screenshot_path.clear();
  }
}

void ChangeFinder::settle_look(Pending& pending) {
  auto& change = pending.found.change;
  const bool says_the_same = change.url.empty() || change.kind == ChangeKind::cosmetic;
  if (!pending.new_look || (!says_the_same && !change.screenshot)) return;
  auto pixels = comparer_.compare_screenshots(*pending.new_look->screenshot, pending.screenshot);
  if (!pixels || pixels->regions.empty()) return;
  if (says_the_same) {
    pending.found = {*std::move(pending.new_look)};
    change.looks_only = true;
    change.edit = pixels->edit;
    change.message =
        regions_sentence("The words are the same, but the page looks different", *pixels);
  }
  change.pixels = std::move(pixels);
}

void ChangeFinder::run(const std::function<void(const Found&)>& emit, const Progress& progress) {
  constexpr std::size_t kBatchSize = 256;
  if (!baseline_.capture.empty()) survey(progress);

  std::vector<Pending> batch;
  const auto flush = [&] {
    progress.advance();
    std::vector<Pending*> doubtful;
    for (auto& pending : batch) {
      if (pending.found.after || pending.new_look) doubtful.push_back(&pending);
    }
    for_each_parallel(doubtful.size(), [&](std::size_t index) {
      settle(*doubtful[index]);
      settle_look(*doubtful[index]);
      progress.advance();
    });
    for (const auto& pending : batch) {
      if (!pending.found.change.url.empty()) emit(pending.found);
    }
    batch.clear();
  };
  auto unmet = not_met_.begin();
  each_page(listing_, [&](const PageLines& lines) {
    const auto& served = lines.served;
    if (batch.size() >= kBatchSize) flush();
    for (; unmet != not_met_.end() && unmet->url < served.url; ++unmet) batch.push_back({{*unmet}});
    const auto pending_of = [&](ComparedPage& page) {
      auto& change = *page.change;
      if (change.since.empty()) change.since = baseline_.capture;
      note_rename(change, served);
      const auto after =
          change.kind == ChangeKind::changed ? std::optional{version_of(*page.now)} : std::nullopt;
      return Pending{{std::move(change), after}, std::move(page.known)};
    };
    auto pages = compared_page(baseline_, served, lines.dom ? &*lines.dom : nullptr);
    auto new_look = possible_new_look(baseline_, lines);
    if (!pages.front().change && !new_look) return;
    auto& pending =
        batch.emplace_back(pages.front().change ? pending_of(pages.front()) : Pending{});
    if (pages.size() > 1) pending.served = std::make_unique<Pending>(pending_of(pages.back()));
    if (new_look) pending.screenshot = version_of(*lines.screenshot);
    pending.new_look = std::move(new_look);
  });
  for (; unmet != not_met_.end(); ++unmet) batch.push_back({{*unmet}});
  flush();
}

}  // namespace sitekeep::report
