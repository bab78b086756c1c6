#include "common/web/site/robots.hpp"

#include <charconv>
#include <cstring>
#include <set>
#include <utility>

#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/text/utf8.hpp"
#include "common/web/url/percent_encoding.hpp"

namespace sitekeep::web {
namespace {

/// One spelling for what RFC 9309 (2.2.2) holds equal: unreserved characters decoded, reserved ones
/// left as they are, all others encoded. A literal "*" or "$" is encoded, as a rule must write it.
void append_comparable(std::string& out, std::string_view text) {
  static constexpr auto kUnreserved = ascii::kAlnum.with("-._~");
  static constexpr auto kEncoded = kFragmentSet.with("*$%'^{|}\\");
  static constexpr auto kEveryByte = ascii::ByteSet{""}.with_range(0, 0xFF);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string decoded = text[i] == '%' ? percent_decode(text.substr(i, 3)) : "";
    if (decoded.size() == 1 && i + 2 < text.size()) {
      append_percent_encoded(out, decoded, kUnreserved.has(decoded[0]) ? kEncoded : kEveryByte);
      i += 2;
    } else {
      append_percent_encoded(out, text.substr(i, 1), kEncoded);
    }
  }
}

std::string comparable_pattern(std::string_view written) {
  const bool anchored = written.ends_with('$');
  if (anchored) written.remove_suffix(1);
  std::string pattern;
  for (std::size_t star = written.find('*'); star < written.size(); star = written.find('*')) {
    append_comparable(pattern, ascii::take_until(written, '*'));
    pattern += '*';
  }
  append_comparable(pattern, written);
  return anchored ? pattern + '$' : pattern;
}

/// Takes each piece between stars at its first occurrence, which never needs to be taken back.
bool pattern_matches(std::string_view pattern, std::string_view target) {
  const bool anchored = pattern.ends_with('$');
  if (anchored) pattern.remove_suffix(1);
  const std::size_t star = ascii::find(pattern, '*');
  if (!target.starts_with(pattern.substr(0, star))) return false;
  if (star == pattern.size()) return !anchored || target.size() == star;
  target.remove_prefix(star);
  pattern.remove_prefix(star);
  if (anchored) {
    const std::string_view last = pattern.substr(pattern.rfind('*') + 1);
    if (!target.ends_with(last)) return false;
    target.remove_suffix(last.size());
    pattern.remove_suffix(last.size());
  }
  while (!pattern.empty()) {
    const std::string_view piece = ascii::take_until(pattern, '*');
    const void* found = memmem(target.data(), target.size(), piece.data(), piece.size());
    if (found == nullptr) return false;
    target.remove_prefix(static_cast<const char*>(found) - target.data() + piece.size());
  }
  return true;
}

std::string readable_robots_text(std::string_view bytes) {
  const bool cut = bytes.size() > Robots::kMaxBytes;
  bytes = bytes.substr(0, Robots::kMaxBytes);
  // Without a BOM the bytes stay: a path in a legacy charset then matches that site's links.
  std::string text = decode_if_marked(bytes);
  std::ranges::replace(text, '\r', '\n');
  if (cut) text.resize(text.rfind('\n') + 1);  // Half a rule would match too much.
  return text;
}

struct RobotsLine {
  std::string_view key;
  std::string_view value;
};

/// The colon may be missing.
RobotsLine split_robots_line(std::string_view line) {
  static constexpr auto kKeyEnd = ascii::kSpace.with(":");
  line = ascii::trim(line.substr(0, line.find('#')));
  const std::size_t key_end = kKeyEnd.find(line, ascii::starts_with(line, "user agent") ? 5 : 0);
  std::string_view value = ascii::trim(line.substr(key_end));
  if (value.starts_with(':')) value = ascii::trim(value.substr(1));
  return {line.substr(0, key_end), value};
}

bool names_product(std::string_view agents, std::string_view product_token) {
  static constexpr auto kProductBytes = ascii::kAlnum.with("-_");
  while (!agents.empty()) {
    const std::string_view agent = ascii::trim(ascii::take_until(agents, ','));
    if (ascii::equals(agent.substr(0, kProductBytes.skip(agent)), product_token)) return true;
  }
  return false;
}

std::chrono::milliseconds parse_crawl_delay(std::string_view value) {
  constexpr double kSecondsPerDay = 86'400;
  double seconds = 0;
  std::from_chars(value.data(), value.data() + value.size(), seconds);
  const std::chrono::duration<double> delay{seconds > 0 ? std::min(seconds, kSecondsPerDay) : 0};
  return std::chrono::round<std::chrono::milliseconds>(delay);
}

}  // namespace

Robots Robots::parse(std::string_view text, std::string_view product_token) {
  const std::string readable = readable_robots_text(text);
  const std::string product = ascii::lowered(product_token);
  Robots own;
  Robots general;
  bool has_own_group = false;
  bool in_own_group = false;
  bool in_general_group = false;
  bool after_rule = false;
  std::vector<std::string> sitemaps;
  std::set<std::string_view> seen_sitemaps;

  for (std::string_view rest = readable; !rest.empty();) {
    const auto [key, value] = split_robots_line(ascii::take_until(rest, '\n'));
    Robots* group = in_general_group ? &general : nullptr;
    if (in_own_group) group = &own;
    const bool allows = ascii::equals(key, "allow");
    if (ascii::is_one_of(key, {"user-agent", "useragent", "user agent"})) {
      if (std::exchange(after_rule, false)) in_own_group = in_general_group = false;
      in_own_group |= names_product(value, product);
      in_general_group |= value.substr(0, ascii::kSpace.find(value)) == "*";
      has_own_group |= in_own_group;
    } else if (allows || ascii::is_one_of(key, {"disallow", "dissallow", "dissalow", "disalow"})) {
      after_rule = true;
      if (group == nullptr || value.empty()) continue;
      group->rules_.push_back({comparable_pattern(value), std::string{value}, allows});
    } else if (ascii::equals(key, "crawl-delay") && group != nullptr) {
      group->crawl_delay_ = std::max(group->crawl_delay_, parse_crawl_delay(value));
    } else if (ascii::is_one_of(key, {"sitemap", "site-map"}) && !value.empty()) {
      if (seen_sitemaps.insert(value).second) sitemaps.emplace_back(value);
    }
  }

  Robots robots = std::move(has_own_group ? own : general);
  robots.sitemaps_ = std::move(sitemaps);
  std::ranges::stable_sort(robots.rules_, std::greater{}, [](const Rule& rule) {
    return std::pair{rule.pattern.size(), rule.allows};
  });
  return robots;
}

std::optional<std::string> Robots::forbidding_rule(const Url& url) const {
  if (rules_.empty()) return std::nullopt;
  std::string target;
  append_comparable(target, url.path());
  append_comparable(target, url.query());
  if (target == "/robots.txt") return std::nullopt;
  const auto rule = std::ranges::find_if(rules_, [&target](const Rule& candidate) {
    return pattern_matches(candidate.pattern, target);
  });
  if (rule == rules_.end() || rule->allows) return std::nullopt;
  return "Disallow: " + collapse_text(rule->written);
}

}  // namespace sitekeep::web
