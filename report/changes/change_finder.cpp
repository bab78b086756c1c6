#include "report/changes/change_finder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/parallel.hpp"
#include "common/content/document.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/web/mime/media_type.hpp"
#include "report/changes/classify.hpp"
#include "report/changes/film_changes.hpp"
#include "report/changes/pixel_diff.hpp"
#include "report/changes/retargeted_redirects.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// What a script asks for is seen only through its page, which is compared as the browser showed
/// it.
bool counts_through_page(const Change& change, const storage::ManifestEntry& now) {
  const auto& type = now.state == storage::State::stored || !change.before
                         ? now.media_type
                         : change.before->media_type;
  // No page shows all that an edited script or style sheet can do.
  if (change.kind == ChangeKind::changed && (web::is_javascript(type) || type == "text/css"))
    return false;
  return now.scripted && now.film.empty() && is_real_change(change.kind) && !change.since.empty() &&
         content::is_text_type(type);
}

/// A page or a document that the browser has found is new to the archive, if not to the site.
void note_first_rendering(Change& change, const storage::ManifestEntry& now) {
  const bool is_read =
      !now.film.empty() || (!now.scripted && (web::is_html(now.media_type) ||
                                              content::may_be_document_file(now.media_type)));
  if (!is_read) change.kind = ChangeKind::cosmetic;
  change.message =
      "A page that is rendered for the first time leads to it, so it may have been there before.";
}

}  // namespace

ChangeFinder::ChangeFinder(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
                           const storage::VaryingPlaces& varying, Baseline baseline,
                           Listing listing, std::unordered_set<std::string> known_cosmetic)
    : snapshot_{snapshot},
      baseline_{std::move(baseline)},
      listing_{std::move(listing)},
      known_cosmetic_{std::move(known_cosmetic)},
      comparer_{snapshot, rules, survey_.files, varying},
      judge_{snapshot, rules, rules_in_force(snapshot.abridged_ledger()), survey_.files, varying} {}

void ChangeFinder::note_rename(Change& change, const storage::ManifestEntry& now) const {
  const auto next = survey_.new_addresses.find(now.url);
  if (next == survey_.new_addresses.end() || !change.before) return;
  // The new address's line tells of an edit, unless that address has the old bytes.
  const bool has_kept_its_bytes =
      survey_.files.digest(StoredFiles::after, next->second) == change.before->sha256;
  if (change.kind == ChangeKind::changed && has_kept_its_bytes) return;
  change.kind = ChangeKind::cosmetic;
  change.same_as = next->second;
  change.unlinked = true;
  change.before_path.clear();
}

ChangeFinder::Pending ChangeFinder::pending_of(const PageLines& lines) const {
  const auto& served = lines.served;
  auto pages = compared_page(baseline_, served, lines.dom ? &*lines.dom : nullptr);
  // A partial capture that met the new address has reported the renaming.
  const auto& known = pages.front().known;
  const bool is_known = known.has_value();
  const bool is_reported = known && baseline_.standing(*known) == storage::Standing::only_asked_for;
  if (const auto old = survey_.before_rename.find(served.url);
      old != survey_.before_rename.end() && !is_reported)
    pages = {{classify_renamed(old->second, served), old->second, &served}};
  if (!served.film.empty()) judge_film(baseline_, lines, pages.front());
  const auto pending_for = [&](ComparedPage& page) {
    auto& change = *page.change;
    if (change.since.empty()) change.since = baseline_.capture;
    note_rename(change, served);
    if (counts_through_page(change, served)) {
      change.kind = ChangeKind::cosmetic;
      change.before_path.clear();
      change.message = "A script asked for it, so it counts through the page that shows it.";
    }
    if (change.kind == ChangeKind::added && survey_.found_by_browser.contains(served.url))
      note_first_rendering(change, served);
    const auto after =
        change.kind == ChangeKind::changed ? std::optional{version_of(*page.now)} : std::nullopt;
    return Pending{{std::move(change), after}, std::move(page.known)};
  };
  auto pending = pages.front().change ? pending_for(pages.front()) : Pending{};
  if (auto moved = is_known ? std::nullopt : change_of_target(snapshot_, baseline_.capture, served))
    pending.found.change = *std::move(moved);
  if (pages.size() > 1) pending.served = std::make_unique<Pending>(pending_for(pages.back()));
  pending.new_look = possible_new_look(baseline_, lines);
  if (pending.new_look) pending.screenshot = version_of(*lines.screenshot);
  return pending;
}

void ChangeFinder::settle(Pending& pending) {
  for (auto* next = &pending; next != nullptr && next->found.after; next = next->served.get()) {
    auto& [change, after, damaged, reported_places] = next->found;
    auto finding = change.variant().empty() && known_cosmetic_.contains(change.url)
                       ? Comparer::Finding{.differs = false}
                       : comparer_.compare({change.url, *change.before, *after, change.rendered});
    damaged = finding.damaged;
    finding.describe(change);
    change.pixels = std::move(finding.pixels);
    if (finding.varies) reported_places = std::move(finding.places);
    if (finding.has_visible_noise && (!finding.differs || finding.varies) && pending.new_look) {
      pending.new_look.reset();
      finding.notes.emplace_back(
          "Its screenshots were not compared, because noise is visible in them.");
    }
    change.message = fmt::to_string(fmt::join(finding.notes, " "));
    if (finding.differs) {
      if (next != &pending) pending.found = std::move(next->found);
      return;
    }
    as_cosmetic(change, *next->known);
    change.screenshot.reset();
    change.screenshot_path.clear();
  }
}

void ChangeFinder::apply_rules(Pending& pending) {
  auto& [change, after, damaged, reported_places] = pending.found;
  if (!after) return;
  const auto entries =
      judge_.explain(change, *after, pending.served ? pending.served->found.after : std::nullopt);
  if (entries.empty()) return;
  mark_ignored(change, entries);
  // The screenshots show what is ignored. No mask is set for it, since none could be withdrawn.
  if (change.rendered) pending.new_look.reset();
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
  survey_ = survey_of(baseline_, listing_, progress);
  const auto& not_met = survey_.not_met;

  std::vector<Pending> batch;
  const auto flush = [&] {
    progress.advance();
    std::vector<Pending*> doubtful;
    for (auto& pending : batch) {
      if (pending.found.after || pending.new_look) doubtful.push_back(&pending);
    }
    for_each_parallel(doubtful.size(), [&](std::size_t index) {
      settle(*doubtful[index]);
      apply_rules(*doubtful[index]);
      settle_look(*doubtful[index]);
      progress.advance();
    });
    for (const auto& pending : batch) {
      if (!pending.found.change.url.empty()) emit(pending.found);
    }
    batch.clear();
  };
  auto unmet = not_met.begin();
  each_page(listing_, [&](const PageLines& lines) {
    const auto& served = lines.served;
    if (batch.size() >= kBatchSize) flush();
    for (; unmet != not_met.end() && unmet->url < served.url; ++unmet) batch.push_back({{*unmet}});
    if (auto pending = pending_of(lines); !pending.found.change.url.empty() || pending.new_look)
      batch.push_back(std::move(pending));
  });
  for (; unmet != not_met.end(); ++unmet) batch.push_back({{*unmet}});
  flush();
}

}  // namespace sitekeep::report
