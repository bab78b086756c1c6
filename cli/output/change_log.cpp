#include "cli/output/change_log.hpp"

#include <fmt/format.h>

#include "cli/output/diff_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "embedded/change_log_entry_html.hpp"
#include "embedded/change_log_html.hpp"
#include "report/html/fields.hpp"
#include "report/pack/spreadsheet.hpp"

namespace sitekeep::cli {
namespace {

using Kind = report::Piece::Kind;

/// The words and addresses that went, or that came.
std::string pieces_of(const report::Difference& difference, Kind kind) {
  std::vector<std::string> pieces;
  for (const auto& hunk : difference.hunks) {
    for (const auto& piece : hunk) {
      if (piece.kind == kind) pieces.emplace_back(trim(replace_all(piece.text, "\n", " ")));
    }
  }
  const bool added = kind == Kind::added;
  std::ranges::copy(added ? difference.links_added : difference.links_removed,
                    std::back_inserter(pieces));
  std::ranges::copy(added ? difference.images_added : difference.images_removed,
                    std::back_inserter(pieces));
  return fmt::to_string(fmt::join(pieces, " … "));
}

std::string csv_row(const storage::CaptureInfo& capture, const report::Change& change,
                    const report::Difference& difference) {
  std::vector<std::string> cells{
      capture.started_at,
      capture.id,
      std::string{to_string(change.kind)},
      change.url,
      pieces_of(difference, Kind::removed),
      pieces_of(difference, Kind::added),
      change.edit,
      difference.notes.empty() ? change.location : difference.notes.front()};
  std::ranges::transform(cells, cells.begin(), report::spreadsheet_cell);
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

std::string with_visible_controls(std::string_view text) {
  return replace_controls(text, [](std::string_view control) {
    return control == "\n" ? std::string{control} : printable(control);
  });
}

/// `heading` is the capture, if the entry is its first.
std::string html_entry(const storage::CaptureInfo* heading, const report::ChangeEntry& entry,
                       const report::Difference& difference) {
  using List = std::vector<report::Fields>;
  const auto add = [](List& list, std::string_view text) -> report::Fields& {
    return list.emplace_back().exact("text", with_visible_controls(text));
  };
  const auto& change = *entry.change;
  List hunks;
  for (const auto& hunk : difference.hunks) {
    List pieces;
    for (const auto& [kind, text] : hunk) {
      const auto* tag = kind == Kind::added ? "ins" : "del";
      add(pieces, text).exact("tag", kind == Kind::same ? "" : tag);
    }
    hunks.emplace_back().list("pieces", pieces);
  }
  List notes;
  const auto note = [&](std::string_view label, const std::vector<std::string>& texts) {
    for (const auto& text : texts) add(notes, text).text("label", label);
  };
  note("Link removed:", difference.links_removed);
  note("Link added:", difference.links_added);
  note("Image removed:", difference.images_removed);
  note("Image added:", difference.images_added);
  note("Note:", difference.notes);
  if (!change.location.empty()) note("To:", {change.location});
  List same;
  for (const auto* other : entry.same) add(same, other->url);

  report::Fields fields{{"kind", to_string(change.kind)},
                        {"url", change.url},
                        {"others", same.empty() ? "" : format_count(same.size(), "other page")}};
  if (heading != nullptr) fields.text("time", heading->started_at).text("capture", heading->id);
  static const report::HtmlTemplate kEntry{embedded::kChangeLogEntryHtml};
  return kEntry.render(fields.list("hunks", hunks).list("notes", notes).list("same", same));
}

}  // namespace

ChangeLog::ChangeLog(std::string format)
    : format_{std::move(format)}, changes_{std::make_unique<Json>(Json::array())} {
  if (format_ == "csv") print_text("\uFEFFtime,capture,change,url,removed,added,edit,note\r\n");
}

ChangeLog::~ChangeLog() = default;

void ChangeLog::add(const storage::CaptureInfo& capture, const report::ChangeEntry& entry,
                    const report::Difference& difference) {
  const bool is_next = std::exchange(last_capture_, capture.id) != capture.id;
  count_ += 1 + entry.same.size();
  if (format_ == "text") {
    if (is_next) print_line(fmt::format("{}, capture {}", capture.started_at, capture.id));
    print_change(entry, difference, wants_colour());
    return;
  }
  if (format_ == "html") {
    page_ += html_entry(is_next ? &capture : nullptr, entry, difference);
    return;
  }
  auto lines = entry.same;
  lines.insert(lines.begin(), entry.change);
  for (const auto* change : lines) {
    if (format_ == "csv") {
      print_text(csv_row(capture, *change, difference));
      continue;
    }
    changes_->push_back({{"time", capture.started_at}, {"capture_id", capture.id}});
    changes_->back().update(change_json(*change, difference));
  }
}

void ChangeLog::finish(const Period& period) {
  auto summary = fmt::format("{} in {}{}{}.", format_count(count_, "change"),
                             format_count(period.captures, "capture"),
                             period.from.empty() ? "" : " from " + period.from,
                             period.to.empty() ? "" : " to " + period.to);
  if (format_ == "text") print_line(summary);
  if (format_ == "json")
    print_json({{"captures", period.captures}, {"changes", *changes_}, {"notes", period.notes}});
  if (format_ != "html") return;
  for (const auto& note : period.notes) summary += ' ' + note;
  print_text(report::HtmlTemplate{embedded::kChangeLogHtml}(
      {{"summary", with_visible_controls(summary)}, {"entries", page_}}));
}

}  // namespace sitekeep::cli
