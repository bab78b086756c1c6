#include "common/web/url/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

bool carries_clock(const Parameter& parameter, std::optional<std::int64_t> now) {
  constexpr std::size_t kSecondsDigits = 10;
  constexpr std::int64_t kSlack = 90;
  const bool nameless = !parameter.has_value();
  const auto value = nameless ? parameter.name : parameter.value;
  const auto digits = ascii::kDigits.skip(value);
  if (digits != kSecondsDigits && digits != kSecondsDigits + 3) return false;
  // An id may be the time of its making.
  if (!nameless &&
      !ascii::is_one_of(parameter.name, {"_", "t", "_t", "ts", "time", "timestamp", "now", "v",
                                         "ver", "r", "rnd", "rand", "random", "cb", "cache",
                                         "nocache", "bust", "cachebust", "cachebuster"})) {
    return false;
  }
  std::int64_t seconds = 0;
  std::from_chars(value.data(), value.data() + kSecondsDigits, seconds);
  return !now || std::abs(seconds - *now) <= kSlack;
}

}  // namespace

std::vector<Parameter> parse_query(std::string_view query, std::string_view separators) {
  std::vector<Parameter> parameters;
  for (std::size_t begin = 0; begin <= query.size();) {
    const auto end = std::min(query.find_first_of(separators, begin), query.size());
    const auto written = query.substr(begin, end - begin);
    auto value = written;
    const auto name = ascii::take_until(value, '=');
    parameters.push_back({name, value, written, begin == 0 ? '?' : query[begin - 1]});
    begin = end + 1;
  }
  return parameters;
}

std::vector<Parameter> parameters_of(std::string_view address) {
  address = address.substr(0, address.find('#'));
  const auto mark = address.find('?');
  if (mark == std::string_view::npos) return {};
  return parse_query(address.substr(mark + 1), "&;");
}

std::string without_parameters(std::string_view address,
                               const std::function<bool(const Parameter&)>& drops) {
  std::string result{address.substr(0, address.find_first_of("?#"))};
  const auto bare_size = result.size();
  for (const auto& parameter : parameters_of(address)) {
    if (drops(parameter)) continue;
    result += result.size() == bare_size ? '?' : parameter.separator;
    result += parameter.written;
  }
  return result.append(address.substr(ascii::find(address, '#')));
}

std::string without_clock(std::string_view address, std::optional<std::int64_t> now) {
  return without_parameters(
      address, [&](const Parameter& parameter) { return carries_clock(parameter, now); });
}

}  // namespace sitekeep::web
