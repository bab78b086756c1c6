#include "cli/jobs/night_review.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/input/typed_date.hpp"
#include "common/base/text.hpp"
#include "report/search/missed_nights.hpp"

namespace sitekeep::cli {
namespace {

/// The day as it was typed, whatever the time zone is, so that it is the one in an audit.
std::chrono::sys_days typed_day(const std::string& typed, Timestamp now) {
  constexpr std::chrono::hours kLongestDay{25};
  const auto start = parse_period_start(typed, now);
  const auto length = parse_typed_date(typed, now) - start;
  if (length > kLongestDay)
    throw std::invalid_argument{
        fmt::format("'{}' is more than a day; name the first night with --night, and the last with "
                    "--until",
                    typed)};
  const auto local = fmt::localtime(std::chrono::system_clock::to_time_t(start + length / 2));
  return std::chrono::year{local.tm_year + 1900} / (local.tm_mon + 1) / local.tm_mday;
}

std::string nearest_miss(const std::set<std::string>& missed, const std::string& day) {
  if (missed.empty()) return "this archive has no missed night";
  const auto later = missed.lower_bound(day);
  if (later == missed.end()) return "the last missed night is " + *missed.rbegin();
  return "the next missed night is " + *later;
}

}  // namespace

storage::action::MissedNight explain_nights(const storage::Snapshot& snapshot,
                                            const std::string& night, const std::string& until,
                                            const std::string& note,
                                            std::chrono::milliseconds overdue_after) {
  if (trim(note).empty())
    throw std::invalid_argument{"say why the night was missed, with --note TEXT"};
  const auto now = current_time();
  const auto first = typed_day(night, now);
  const auto last = until.empty() ? first : typed_day(until, now);
  if (last < first)
    throw std::invalid_argument{
        "--night lies after --until. Give the first missed night with --night, and the last with "
        "--until"};
  std::set<std::string> missed;
  for (const auto& miss : report::missed_nights(
           snapshot, "", "", now, std::chrono::floor<std::chrono::seconds>(overdue_after)))
    missed.insert(miss.nights.begin(), miss.nights.end());
  const auto is_no_later = [&](const storage::CaptureInfo& capture) {
    return !capture.imported && capture.started_at < report::day_of(first + std::chrono::days{1});
  };
  if (!missed.contains(report::day_of(first)) &&
      std::ranges::none_of(snapshot.captures(), is_no_later) &&
      std::ranges::none_of(snapshot.expired(), is_no_later))
    throw std::runtime_error{fmt::format(
        "the night of {} (UTC) lies before the archive's first capture, so it needs no explanation",
        report::day_of(first))};
  for (auto each = first; each <= last; each += std::chrono::days{1}) {
    if (const auto day = report::day_of(each); !missed.contains(day))
      throw std::runtime_error{
          fmt::format("the night of {} (UTC) was not missed, by the rule of --overdue-after; {}",
                      day, nearest_miss(missed, day))};
  }
  return {report::day_of(first), last == first ? "" : report::day_of(last), note};
}

}  // namespace sitekeep::cli
