#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/change_log.hpp"
#include "cli/output/output.hpp"
#include "common/base/error.hpp"
#include "report/changes/capture_differences.hpp"
#include "report/changes/changes_between.hpp"

namespace sitekeep::cli {
namespace {

struct ChangesArguments {
  std::string url;
  std::string from;
  std::string to;
  std::string format = "text";
};

/// One step of the period: what `capture` found, against the capture before it.
void log_capture(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
                 const storage::CaptureInfo* before, const std::string& url, ChangeLog& log) {
  if (!capture.imported && before != nullptr && !before->imported &&
      !report::may_have_changes(snapshot, capture))
    return;
  const auto compared = report::changes_between(snapshot, before, capture, {}, url);
  std::vector<const report::Change*> real;
  for (const auto& change : compared.changes) {
    if (storage::is_real_change(change.kind) && (url.empty() || change.url == url))
      real.push_back(&change);
  }
  const report::CaptureDifferences differences{
      snapshot, content::rules_in_settings(compared.info.settings_json), compared.info.varying,
      compared.entries, compared.changes};
  for (const auto& entry : report::entries_by_weight(real, compared.entries)) {
    const bool changed = entry.change->kind == report::ChangeKind::changed;
    log.add(capture, entry, changed ? differences.of(*entry.change) : report::Difference{});
  }
}

Exit run_changes(const ChangesArguments& arguments, const CommonOptions& common) {
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto [from, to] = period_of(arguments.from, arguments.to);
  const auto url = arguments.url.empty() ? "" : known_url(snapshot, arguments.url);

  ChangeLog log{common.json ? "json" : arguments.format};
  std::vector<std::string> notes;
  const storage::CaptureInfo* before = nullptr;
  std::uint64_t captures = 0;
  for (const auto& capture : snapshot.captures()) {
    if (is_output_unread()) break;
    if (capture.digest.empty() || !snapshot.superseded_by(capture).empty()) continue;
    const auto* const earlier = std::exchange(before, &capture);
    if (site_time(capture) < from || (!to.empty() && site_time(capture) > to)) continue;
    ++captures;
    // All is new to the first capture, which is no change of the site.
    if (earlier == nullptr && url.empty() && (capture.imported || snapshot.expired().empty()))
      continue;
    try {
      log_capture(snapshot, capture, earlier, url, log);
    } catch (const DamageError& error) {
      notes.push_back(
          fmt::format("The changes of capture {} are missing here: {}", capture.id, error.what()));
    }
  }
  std::ranges::copy(damage_notes(snapshot), std::back_inserter(notes));
  log.finish({from, to, captures, notes});
  print_notes(notes);
  return notes.empty() ? Exit::done : Exit::gaps;
}

}  // namespace

Command changes_command() {
  const auto arguments = std::make_shared<ChangesArguments>();
  return {"changes",
          "List every change in a period, with its date",
          "sitekeep changes --from 2026-12 --to 2026-12 --archive example.com",
          {{"url", "URL", "Only the changes of this address or path [all]", &arguments->url, true},
           typed_only(
               {"from", "DATE", "The start of the period [the first capture]", &arguments->from}),
           typed_only({"to", "DATE", "The end of the period [now]", &arguments->to}),
           typed_only({"format", "FORMAT", "text, csv for a spreadsheet, or html for a page",
                       Choice{&arguments->format, {"text", "csv", "html"}}})},
          [arguments](const CommonOptions& common) { return run_changes(*arguments, common); }};
}

}  // namespace sitekeep::cli
