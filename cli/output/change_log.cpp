#include "cli/output/change_log.hpp"

#include <fmt/format.h>

#include "cli/output/diff_output.hpp"
#include "cli/output/fill_template.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "embedded/change_log_html.hpp"
#include "report/pack/spreadsheet.hpp"
#include "report/view/escaping.hpp"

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

std::string as_markup(std::string_view text) {
  return report::markup_text(replace_controls(text, [](std::string_view control) {
    return control == "\n" ? std::string{control} : printable(control);
  }));
}

std::string html_entry(const report::ChangeEntry& entry, const report::Difference& difference) {
  const auto& change = *entry.change;
  auto html =
      fmt::format("<h3><span>{}</span> {}</h3>\n", to_string(change.kind), as_markup(change.url));
  for (const auto& hunk : difference.hunks) {
    html += "<p class=diff>";
    for (const auto& [kind, text] : hunk) {
      html +=
          kind == Kind::same
              ? as_markup(text)
              : fmt::format("<{0}>{1}</{0}>", kind == Kind::added ? "ins" : "del", as_markup(text));
    }
    html += "</p>\n";
  }
  const auto list = [&](std::string_view label, const std::vector<std::string>& texts) {
    for (const auto& text : texts)
      html += fmt::format("<div><small>{} {}</small></div>\n", label, as_markup(text));
  };
  list("Link removed:", difference.links_removed);
  list("Link added:", difference.links_added);
  list("Image removed:", difference.images_removed);
  list("Image added:", difference.images_added);
  list("Note:", difference.notes);
  if (!change.location.empty()) list("To:", {change.location});
  if (entry.same.empty()) return html;
  html += fmt::format("<details><summary>The same edit on {}</summary>\n",
                      format_count(entry.same.size(), "other page"));
  for (const auto* same : entry.same) list("", {same->url});
  return html + "</details>\n";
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
    if (is_next)
      page_ += fmt::format("<h2>{} <small>capture {}</small></h2>\n", as_markup(capture.started_at),
                           as_markup(capture.id));
    page_ += html_entry(entry, difference);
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
  print_text(fill_template(embedded::kChangeLogHtml,
                           {{"summary", as_markup(summary)}, {"entries", page_}}));
}

}  // namespace sitekeep::cli
