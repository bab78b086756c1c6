#include "server/operate/capture_result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/changes/ignoring/ledger_rules.hpp"
#include "report/words/display.hpp"

namespace sitekeep::server {
namespace {

/// The line at the end of the page's redirects, as far as the capture has followed them.
std::optional<storage::ManifestEntry> landing_line(const storage::Snapshot& snapshot,
                                                   const storage::CaptureInfo& capture,
                                                   const std::string& url) {
  constexpr int kMostHops = 20;
  auto line = snapshot.find(capture, url);
  for (int hop = 0; hop < kMostHops && line && line->state == storage::State::redirect; ++hop) {
    auto next = snapshot.find(capture, line->location);
    if (!next) break;
    line = std::move(next);
  }
  return line;
}

/// The key of the message that says how the stored page stands to its last version.
std::string_view comparison_key(const storage::Snapshot& snapshot,
                                const storage::CaptureInfo& capture) {
  if (storage::has_real_change(capture.changes)) return "operate_changed";
  if (capture.changes.contains("unchecked")) return "operate_unchecked";
  const auto changes = snapshot.changes(capture);
  if (std::ranges::any_of(changes,
                          [](const auto& each) { return !report::ignored_by(each).empty(); }))
    return "operate_ignored";
  return changes.empty() ? "operate_unchanged" : "operate_only_noise";
}

}  // namespace

void add_capture_result(Fields& done, const ScreenContext& context,
                        const storage::CaptureInfo& capture) {
  const auto& words = context.words;
  const auto& snapshot = context.site->snapshot;
  const auto url = capture.seeds.empty() ? "" : capture.seeds.front();
  const auto line = landing_line(snapshot, capture, url);
  done.text("tone", "note");
  if (!line) return;
  const bool is_stored = line->state == storage::State::stored;
  const bool leads_away = line->state == storage::State::redirect;
  std::vector<std::string> sentences;
  if (line->url != url || leads_away) {
    const auto target = report::readable_url(leads_away ? line->location.str() : line->url);
    sentences.push_back(words.say("operate_redirects", {{"url", target}}));
  }
  const auto key = is_stored && !line->gap ? comparison_key(snapshot, capture) : "";
  if (!key.empty()) {
    sentences.push_back(words.say(key));
  } else if (!leads_away) {
    sentences.push_back(
        words.say("operate_not_whole", {{"why", words.reason(line->reason, line->status)}}));
  }
  const auto gaps = capture.counts.gaps + capture.counts.offsite_gaps - (line->gap ? 1 : 0);
  if (gaps > 0 && is_stored) sentences.push_back(words.count("operate_files_missing", gaps));
  const bool is_good = !key.empty() && key != "operate_ignored" && key != "operate_unchecked" &&
                       gaps == 0 && capture.incomplete_reason.empty();
  done.text("detail", fmt::to_string(fmt::join(sentences, " ")))
      .text("page", report::readable_url(url))
      .text("tone", is_good ? "good" : "note")
      .text("copy", is_stored ? copy_address(*context.site, capture.id, line->url) : "")
      .text("versions", context.address("versions", {{"url", is_stored ? line->url : url}}))
      .text("changes",
            capture.changes.empty() ? "" : context.address("compare", {{"to", capture.id}}));
}

}  // namespace sitekeep::server
