#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/url/url.hpp"

namespace sitekeep::web {

/// The rules of one robots.txt for one crawler (RFC 9309). The default allows everything.
///
/// The groups that name the crawler replace those for "*". The longest matching rule wins, and
/// Allow wins a tie. A missing colon and common misspellings of Disallow are forgiven.
class Robots {
 public:
  /// Bytes past this are ignored.
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 20U;

  [[nodiscard]] static Robots parse(std::string_view text, std::string_view product_token);

  /// The rule that forbids `url`, as "Disallow: /private/"; nothing if it is allowed.
  [[nodiscard]] std::optional<std::string> forbidding_rule(const Url& url) const;
  /// Zero if none is given; at most a day.
  [[nodiscard]] std::chrono::milliseconds crawl_delay() const { return crawl_delay_; }
  /// As written; they may be relative.
  [[nodiscard]] const std::vector<std::string>& sitemaps() const { return sitemaps_; }

 private:
  struct Rule {
    std::string pattern;  ///< In the spelling in which URLs are compared.
    std::string written;
    bool allows = false;
  };

  std::vector<Rule> rules_;  ///< In order of precedence.
  std::chrono::milliseconds crawl_delay_{};
  std::vector<std::string> sitemaps_;
};

}  // namespace sitekeep::web
