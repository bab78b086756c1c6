#include "report/pages/history_chart.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "common/base/text.hpp"
#include "embedded/history_html.hpp"
#include "report/pages/change_list.hpp"
#include "report/words/display.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kMostBars = 60;
constexpr std::size_t kFewestSlots = 20;  // So that two captures do not make two huge bars.
constexpr std::size_t kSlotWidth = 10;
constexpr std::uint64_t kChartHeight = 100;

struct CaptureTotals {
  std::string time;
  std::uint64_t stored;
  std::uint64_t changed;
  std::uint64_t gaps;
  bool failed = false;  ///< A run that left no capture.
};

CaptureTotals totals_of(const storage::CaptureInfo& info) {
  return {readable_time(info.started_at), info.counts.stored, real_changes(info),
          info.counts.gaps + info.counts.offsite_gaps};
}

/// The oldest first.
std::vector<CaptureTotals> captures_up_to(const storage::Snapshot& snapshot,
                                          const storage::CaptureInfo& last) {
  std::vector captures{totals_of(last)};
  // The chart follows the chain, in which an import does not stand at its date.
  auto wanted = last.imported ? "" : last.previous;
  for (const auto* info : snapshot.chain() | std::views::reverse) {
    if (wanted.empty() || captures.size() == kMostBars) break;
    if (info->digest != wanted) continue;
    if (is_site_crawl(*info)) captures.push_back(totals_of(*info));
    wanted = info->previous;
  }
  std::ranges::reverse(captures);
  const auto& entries = snapshot.ledger_since(last).entries;
  const auto anchor = std::ranges::find(entries, last.ledger, &storage::LedgerEntry::digest);
  const auto start = wanted.empty() ? "" : captures.front().time;
  for (const auto& entry :
       std::span{entries.begin(), anchor == entries.end() ? entries.begin() : anchor + 1}) {
    const auto time = readable_time(entry.at);
    if (!entry.as<storage::action::FailedRun>() || time < start) continue;
    captures.insert(std::ranges::find_if(captures.begin(), captures.end() - 1,
                                         [&](const auto& each) { return each.time > time; }),
                    {time, 0, 0, 0, true});
  }
  captures.erase(captures.begin(), captures.end() - static_cast<std::ptrdiff_t>(
                                                        std::min(captures.size(), kMostBars)));
  return captures;
}

/// Changes lie at the foot of the files stored, and gaps on top of them.
std::vector<Fields> bars_of(const CaptureTotals& capture, std::size_t slot, std::uint64_t most) {
  constexpr std::uint64_t kThinnest = 3;  // One change among thousands of files still shows.
  const auto height = [&](std::uint64_t count) {
    return count == 0 ? 0 : std::max(kThinnest, count * (kChartHeight - 2 * kThinnest) / most);
  };
  std::vector<Fields> bars;
  const auto add = [&](std::string_view kind, std::uint64_t foot, std::uint64_t count) {
    bars.push_back({{"kind", kind},
                    {"x", std::to_string(slot * kSlotWidth)},
                    {"y", std::to_string(kChartHeight - foot - height(count))},
                    {"height", std::to_string(height(count))}});
  };
  if (capture.failed) add("failed", 0, most);
  add("stored", 0, capture.stored);
  add("changed", 0, capture.changed);
  add("gaps", height(capture.stored), capture.gaps);
  return bars;
}

}  // namespace

std::string history_section(const PageWriter& writer) {
  const auto captures = captures_up_to(writer.snapshot, writer.contents.info);
  if (captures.size() < 2) return {};
  std::uint64_t most = 1;
  for (const auto& each : captures) most = std::max({most, each.stored + each.gaps, each.changed});
  std::vector<Fields> columns;
  for (const auto& capture : captures) {
    Fields column{{"time", capture.time},
                  {"stored", format_count(capture.stored)},
                  {"changed", format_count(capture.changed)},
                  {"gaps", format_count(capture.gaps)}};
    column.flag("failed", capture.failed).list("bars", bars_of(capture, columns.size(), most));
    columns.push_back(std::move(column));
  }
  const auto intro =
      writer.words.count("history_intro", captures.size(), {{"start", captures.front().time}});
  Fields fields{{"intro", intro},
                {"width", std::to_string(std::max(captures.size(), kFewestSlots) * kSlotWidth)}};
  fields.flag("any_failed", std::ranges::any_of(captures, &CaptureTotals::failed));
  return writer.render(embedded::kHistoryHtml, fields.list("captures", columns));
}

}  // namespace sitekeep::report
