#include "cli/input/cron_times.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

struct CronField {
  std::string_view name;
  int least;
  int most;
  std::string_view words;  ///< For the values from `least` on.
};

constexpr std::array kCronFields{
    CronField{"minute", 0, 59}, CronField{"hour", 0, 23}, CronField{"day of the month", 1, 31},
    CronField{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
    CronField{"day of the week", 0, 6, "sun mon tue wed thu fri sat"}};

/// Negative for a word that the field does not have.
int cron_value(const CronField& field, const std::string& text) {
  if (text.front() <= '9') return std::stoi(text);
  const auto place = field.words.find(text);
  return place == std::string_view::npos ? -1 : field.least + static_cast<int>(place / 4);
}

bool is_cron_range(const CronField& field, std::string_view text) {
  static const RE2 kRange{
      R"((?:[*?]|(\d{1,4}|[a-z]{3})(?:-(\d{1,4}|[a-z]{3}))?)(?:/0*[1-9]\d{0,3})?)"};
  std::string first;
  std::string last;
  if (!RE2::FullMatch(std::string{text}, kRange, &first, &last)) return false;
  if (first.empty()) return true;
  const int from = cron_value(field, first);
  const int to = last.empty() ? from : cron_value(field, last);
  return field.least <= from && from <= to && to <= field.most;
}

}  // namespace

void check_cron_times(std::string_view times) {
  static const RE2 kWord{
      "@(yearly|annually|monthly|weekly|daily|midnight|hourly|every (\\d+[hms])+)"};
  if (RE2::FullMatch(std::string{times}, kWord)) return;
  const auto text = replace_all(to_lower(times), "\t", " ");
  auto fields = split(text, ' ');
  std::erase(fields, "");
  if (fields.size() != kCronFields.size()) {
    throw std::invalid_argument{
        "--cron expects a minute, an hour, a day, a month and a weekday, as '17 2 * * *'"};
  }
  for (std::size_t index = 0; const auto& field : kCronFields) {
    for (const auto range : split(fields[index++], ',')) {
      if (is_cron_range(field, range)) continue;
      throw std::invalid_argument{fmt::format("--cron: '{}' is no {}, which runs from {} to {}",
                                              range, field.name, field.least, field.most)};
    }
  }
}

}  // namespace sitekeep::cli
