#include "storage/usage/forecast.hpp"

#include <algorithm>
#include <chrono>

#include "storage/record/retention.hpp"

namespace sitekeep::storage {
namespace {

using Days = std::chrono::duration<double, std::chrono::days::period>;

/// Whether `expire` is run from elsewhere, at least about once a month.
bool is_expired_regularly(const Ledger& ledger, Timestamp end_of_period, Timestamp now) {
  constexpr std::chrono::days kLongestPause{35};
  const auto since = format_time(now - 2 * kLongestPause);
  const auto is_recent = [&](const LedgerEntry& entry) {
    return entry.as<action::Expire>() != nullptr && entry.at >= since;
  };
  return std::ranges::count_if(ledger.entries, is_recent) >= 2 &&
         end_of_period >= now - kLongestPause;
}

}  // namespace

double bytes_after(const Inflow& inflow, double days) {
  const auto bytes = static_cast<double>(inflow.per_day) * std::max(days, 0.0);
  return inflow.most ? std::min(bytes, static_cast<double>(*inflow.most)) : bytes;
}

Forecast make_forecast(const Usage& usage, const Ledger& ledger, Timestamp now) {
  const Inflow steady{usage.growth.per_day};
  const auto whole = [](double bytes) { return static_cast<std::uint64_t>(bytes); };
  Forecast forecast;
  if (usage.knows_growth)
    forecast.per_month = whole(bytes_after(steady, Days{std::chrono::months{1}}.count()));
  const InForce in_force{ledger};
  const auto since = parse_time(usage.kept_since);
  if (in_force.period() == nullptr || !since) return forecast;
  // A period that is counted back by less than nothing runs forward.
  const auto end =
      parse_time(start_of_period({-in_force.period()->months, -in_force.period()->days}, *since));
  if (!end) return forecast;
  forecast.end_of_period = end;
  forecast.levels_off =
      in_force.holds.empty() && (usage.expires || is_expired_regularly(ledger, *end, now));
  if (!usage.knows_growth || (*end < now && !forecast.levels_off)) return forecast;
  const auto days = Days{*end - now}.count();
  const auto to_come = bytes_after(steady, days);
  forecast.size_at_end =
      usage.sizes.total() + whole(to_come + bytes_after(usage.filling_reports, days));
  // If the nights that expire were smaller than today's, it grows until all are as large.
  const auto all_nights = bytes_after(steady, Days{*end - *since}.count());
  const auto kept = static_cast<double>(usage.sizes.total() - usage.sizes.working);
  if (forecast.levels_off) forecast.most_growth = whole(std::max(to_come, all_nights - kept));
  return forecast;
}

}  // namespace sitekeep::storage
