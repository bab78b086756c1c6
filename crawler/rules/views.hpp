#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "crawler/rules/scope.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {

/// What URLs of one kind share: the address with "*" for each value, except a verb's, and with the
/// parameters sorted. As "http://a.test/wiki?do=edit&id=*".
[[nodiscard]] std::string pattern_of(std::string_view url);

/// The same without the origin, for a person.
[[nodiscard]] std::string shown_pattern(std::string_view pattern);

/// Knows by the rules in views.txt which URLs are a view or a tool of the site's software. No I/O.
///
/// The rules name what a trial cannot tell: the tools, old revisions and feeds of single posts in
/// MediaWiki, DokuWiki, WordPress, gitweb and cgit. A platform's rules apply only to the links of a
/// page that loads one of that platform's own style sheets or scripts. A wiki's index of all pages
/// is captured in place of its special pages, so that unlinked articles are found.
class Views {
 public:
  struct Ruling {
    storage::ManifestEntry entry;
    std::optional<web::Url> instead;  ///< An index that serves for all such URLs.
  };

  /// The arguments must outlive the object.
  Views(const Settings& settings, const Scope& scope);
  ~Views();

  /// Why a link is left out, if it is. `beside` are the links of its page.
  [[nodiscard]] std::optional<Ruling> leaves_out(const web::Link& link,
                                                 std::span<const web::Link> beside) const;
  /// Whether only a trial can tell what a link adds.
  [[nodiscard]] bool is_doubtful(const web::Url& url) const;

 private:
  struct Rules;
  [[nodiscard]] bool is_exempt(const web::Url& url) const;

  const Settings& settings_;
  const Scope& scope_;
  std::unique_ptr<const Rules> rules_;
};

}  // namespace sitekeep::crawl
