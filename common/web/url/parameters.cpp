#include "common/web/url/parameters.hpp"

#include <charconv>
#include <cstdlib>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

bool carries_clock(const Parameter& parameter, std::optional<std::int64_t> now) {
  constexpr std::size_t kSecondsDigits = 10;
  constexpr std::int64_t kSlack = 90;
  const bool nameless = parameter.written.find('=') == std::string_view::npos;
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

std::vector<Parameter> parameters_of(std::string_view address) {
  static constexpr ascii::ByteSet kSeparators{"&;"};
  address = address.substr(0, address.find('#'));
  std::vector<Parameter> parameters;
  for (auto begin = ascii::find(address, '?'); begin < address.size();) {
    const auto end = kSeparators.find(address, begin + 1);
    auto rest = address.substr(begin + 1, end - begin - 1);
    const auto name = ascii::take_until(rest, '=');
    parameters.push_back({name, rest, address.substr(begin, end - begin)});
    begin = end;
  }
  return parameters;
}

std::string without_parameters(std::string_view address,
                               const std::function<bool(const Parameter&)>& drops) {
  std::string result{address.substr(0, address.find_first_of("?#"))};
  const auto bare_size = result.size();
  for (const auto& parameter : parameters_of(address)) {
    if (drops(parameter)) continue;
    result += result.size() == bare_size ? '?' : parameter.written.front();
    result += parameter.written.substr(1);
  }
  return result.append(address.substr(ascii::find(address, '#')));
}

std::string without_clock(std::string_view address, std::optional<std::int64_t> now) {
  return without_parameters(
      address, [&](const Parameter& parameter) { return carries_clock(parameter, now); });
}

}  // namespace sitekeep::web
