#include "cli/jobs/size_words.hpp"

#include <fmt/format.h>

#include <chrono>
#include <vector>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/words/display.hpp"

namespace sitekeep::cli {
namespace {

std::string end_of_period_in_words(const SiteStatus& status, const report::Words& words) {
  const auto& forecast = status.forecast;
  if (!status.retention)
    return words.say(status.settings_name_retention ? "size_period_to_come" : "size_no_period");
  if (!forecast.end_of_period || !forecast.per_month) return {};
  const auto day = format_time(*forecast.end_of_period).substr(0, 10);
  const auto* after = status.holds.empty() ? "size_grows_on" : "size_held";
  if (!forecast.size_at_end)
    return words.say("size_past_period", {{"day", day}}) + ' ' + words.say(after);
  return words.say("size_at_end", {{"size", format_size(*forecast.size_at_end)}, {"day", day}}) +
         ' ' + words.say(forecast.levels_off ? "size_levels_off" : after);
}

}  // namespace

std::string size_in_words(const SiteStatus& status, const report::Words& words) {
  if (!status.usage) return words.say("size_unknown");
  const auto size = format_size(status.usage->sizes.total());
  const auto& per_month = status.forecast.per_month;
  std::vector sentences{
      per_month ? words.say("size_growing", {{"size", size}, {"growth", format_size(*per_month)}})
                : words.say("size_young", {{"size", size}})};
  if (const auto& time = status.usage->measured_at;
      time < format_time(current_time() - std::chrono::minutes{10}))
    sentences.push_back(words.say("size_measured", {{"time", report::readable_time(time)}}));
  sentences.push_back(end_of_period_in_words(status, words));
  std::erase(sentences, "");
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string disk_in_words(const storage::Disk& disk, const report::Words& words) {
  constexpr std::uint64_t kTenYears = 3653;
  std::vector sentences{words.say("disk_free", {{"free", format_size(disk.free)}})};
  const auto known = disk.counted - disk.unknown;
  if (known > 0)
    sentences.push_back(
        words.count("disk_growth", known, {{"growth", format_size(disk.per_month)}}));
  if (disk.days_left == 0U) {
    sentences.push_back(words.say("disk_full"));
  } else if (disk.days_left && *disk.days_left < kTenYears) {
    sentences.push_back(words.count("disk_days", *disk.days_left));
  } else if (known > 0) {
    sentences.push_back(words.say("disk_lasts"));
  }
  if (disk.unknown > 0) sentences.push_back(words.count("disk_unknown", disk.unknown));
  if (disk.is_low()) sentences.push_back(words.say("disk_advice"));
  return fmt::to_string(fmt::join(sentences, " "));
}

nlohmann::ordered_json disk_json(const storage::Disk& disk) {
  return {{"free_bytes", disk.free},
          {"growth_per_month", disk.counted > disk.unknown ? Json(disk.per_month) : Json{}},
          {"days_left", disk.days_left ? Json(*disk.days_left) : Json{}},
          {"low", disk.is_low()},
          {"archives_counted", disk.counted},
          {"archives_unknown", disk.unknown}};
}

}  // namespace sitekeep::cli
