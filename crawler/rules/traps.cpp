#include "crawler/rules/traps.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/base/text.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kMaxRepeats = 6;
constexpr int kYearsAhead = 10;

std::string shape_of(std::string_view url) {
  std::string shape;
  for (const char c : url) {
    const bool numeric = (c >= '0' && c <= '9') || c == '-';
    if (!numeric || !shape.ends_with('#')) shape += numeric ? '#' : c;
  }
  return shape;
}

/// Of the parts of the path, or of the query, one that stands there more than kMaxRepeats times.
std::optional<std::string_view> repeated_part(std::string_view text, char separator) {
  if (static_cast<std::size_t>(std::ranges::count(text, separator)) < kMaxRepeats) return {};
  auto parts = split(text, separator);
  std::ranges::sort(parts);
  for (std::size_t i = 0; i + kMaxRepeats < parts.size(); ++i) {
    // Hashed folders, as /a/a/a/…, and tile numbers repeat by right.
    if (parts[i] == parts[i + kMaxRepeats] && (parts[i].size() > 2 || parts.size() > 24)) {
      return parts[i];
    }
  }
  return {};
}

/// The year of a date in the address, or 0.
int year_in(const std::string& url) {
  static const RE2 date{
      R"((?i)[/=_-](2\d{3})[-/](?:0?[1-9]|1[012])(?:\D|$)|[?&](?:\w*year|y)=(\d{4})(?:&|$))"};
  std::string with_month;
  std::string alone;
  if (!RE2::PartialMatch(url, date, &with_month, &alone)) return 0;
  return std::stoi(with_month + alone);
}

}  // namespace

std::optional<std::string> find_trap(const web::Url& url, std::string_view via, int current_year) {
  auto part = repeated_part(url.path(), '/');
  if (!part) part = repeated_part(url.query(), '&');
  if (part) return fmt::format("the address repeats \"{}\" again and again", *part);

  if (!same_shape(url.href(), via)) return std::nullopt;
  // Only the step across the horizon counts: numbers that merely look like years, and the
  // Buddhist era, start out beyond it.
  const int horizon = current_year + kYearsAhead;
  const int from = year_in(std::string{via});
  if (from >= horizon - 1 && from <= horizon && year_in(url.href()) == horizon + 1) {
    return fmt::format("a calendar runs on past the year {}", horizon);
  }
  return std::nullopt;
}

bool offers_own_way(const web::Url& page, const std::vector<web::Link>& links) {
  constexpr std::size_t kLevels = 4;
  const auto path = page.path().substr(0, page.path().rfind('/') + 1);
  const auto folders = split(path, '/');  // The first and the last are empty.
  if (folders.size() < kLevels + 2) return false;
  const auto is_offered = [&](std::string_view folder) {
    const auto inner = fmt::format("/{}/", folder);
    return std::ranges::any_of(links, [&](const web::Link& link) {
      return link.url.path().starts_with(path) && link.url.host() == page.host() &&
             link.url.path().find(inner, path.size() - 1) != std::string_view::npos;
    });
  };
  return std::all_of(folders.end() - 1 - kLevels, folders.end() - 1, is_offered);
}

bool same_shape(std::string_view a, std::string_view b) { return shape_of(a) == shape_of(b); }

bool lies_deeper(std::string_view url, std::string_view parent) {
  const auto folder = [](std::string_view address) {
    return address.substr(0, address.rfind('/', address.find('?')) + 1);
  };
  return folder(url).size() > folder(parent).size() && url.starts_with(folder(parent));
}

}  // namespace sitekeep::crawl
