#include "report/changes/versions/shown_files.hpp"

#include "common/web/mime/media_type.hpp"
#include "report/changes/change.hpp"
#include "report/changes/ignoring/ledger_rules.hpp"
#include "storage/record/loaded_files.hpp"

namespace sitekeep::report {
namespace {

bool can_be_shown(std::string_view type) {
  return type == "image/svg+xml" || web::is_html(type) ||
         !(web::is_javascript(type) || web::is_json(type) || web::is_xml(type));
}

/// Whether the URL gives something else than it gave. A new one alters no page that stays the same.
bool replaces_file(const Change& change, const storage::CaptureInfo& capture) {
  if (change.kind == ChangeKind::cosmetic)
    return !capture.has_explained_noise && change.same_as.empty();
  if (change.kind == ChangeKind::added) return change.was && change.was != ChangeKind::unlinked;
  return is_real_change(change.kind) && change.kind != ChangeKind::unlinked && !change.varies;
}

bool was_compared(const storage::Sighting& seen) {
  return !seen.capture->imported && !storage::is_from_cache(seen.entry);
}

}  // namespace

std::set<std::string> ShownFiles::suspects(const storage::Sighting& before,
                                           const storage::Sighting& now) const {
  const auto rules = rules_in_force(snapshot_.abridged_ledger());
  std::set<std::string> urls;
  for (const auto* capture = before.capture + 1; capture <= now.capture; ++capture) {
    if (capture->has_explained_noise && !may_have_changes(snapshot_, *capture)) continue;
    snapshot_.each_change(*capture, [&](const Change& change) {
      const bool was_hidden = has_lapsed(change, rules);
      if (!was_hidden && !replaces_file(change, *capture)) return;
      const auto type = change.before ? change.before->media_type : "";
      const bool is_other_page =
          web::is_html(type) && ((change.kind == ChangeKind::cosmetic && !was_hidden) ||
                                 (loaded_ && !loaded_->contains(change.url)));
      if (can_be_shown(type) && !is_other_page) urls.insert(change.url);
    });
  }
  return urls;
}

std::vector<storage::ManifestEntry> ShownFiles::changed(const storage::Sighting& before,
                                                        const storage::Sighting& now) {
  if (now.entry.state != storage::State::stored || !web::is_html(now.entry.media_type)) return {};
  const bool is_recorded = was_compared(before) && was_compared(now);
  const auto urls = is_recorded ? suspects(before, now) : std::set<std::string>{};
  if (is_recorded && urls.empty()) return {};
  auto files = files_of_page(snapshot_, *now.capture, now.entry.url);
  auto& loaded = loaded_.emplace();
  for (const auto& file : files) loaded.insert(file.url);
  std::erase_if(files, [&](const storage::ManifestEntry& file) {
    if (is_recorded ? !urls.contains(file.url) : !can_be_shown(file.media_type)) return true;
    // Erased lines all look alike, but the capture has recorded that the file changed.
    if (is_recorded && is_erased(file)) return false;
    const auto then = snapshot_.find(*before.capture, file.url);
    if (then && content_key(*then) == content_key(file)) return true;
    return !is_recorded &&
           (!then || then->state != storage::State::stored || file.state != storage::State::stored);
  });
  return files;
}

}  // namespace sitekeep::report
