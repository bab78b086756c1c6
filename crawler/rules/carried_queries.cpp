#include "crawler/rules/carried_queries.hpp"

#include <algorithm>

#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"

namespace sitekeep::crawl {
namespace {

/// The runs of letters and digits. A query that is wrapped in another is encoded twice.
std::vector<std::string> query_tokens(std::string_view text) {
  std::vector<std::string> tokens{""};
  for (const char c : web::percent_decode(web::percent_decode(text))) {
    if (web::ascii::is_alnum(c) || static_cast<unsigned char>(c) >= 0x80) {
      tokens.back() += web::ascii::lower(c);
    } else if (!tokens.back().empty()) {
      tokens.emplace_back();
    }
  }
  if (tokens.back().empty()) tokens.pop_back();
  std::ranges::sort(tokens);
  tokens.erase(std::ranges::unique(tokens).begin(), tokens.end());
  return tokens;
}

}  // namespace

CarriedQuery::CarriedQuery(const web::Url& page)
    : page_{page}, tokens_{query_tokens(page.query())} {
  for (const auto& parameter : web::parameters_of(page.href())) {
    parameters_.emplace(parameter.written);
    values_.insert(web::percent_decode(parameter.value));
  }
}

bool CarriedQuery::is_varied_by(const web::Url& link) const {
  return !link.query().empty() && (link.path() == page_.path() ||
                                   parameters_shared_with(link) > 0 || is_within(link.query()));
}

bool CarriedQuery::is_state_of(std::span<const web::Link> links) const {
  constexpr std::ptrdiff_t kFewest = 3;  // Any page may have a link to sign in, and one to print.
  return std::ranges::count_if(links, [&](const web::Link& link) {
           return link.kind != web::LinkKind::asset && link.url.host() == page_.host() &&
                  link.url != page_ &&
                  (parameters_shared_with(link.url) >= 2 || is_within(link.url.query()));
         }) >= kFewest;
}

bool CarriedQuery::is_echoed_by(std::string_view text) const {
  constexpr std::size_t kLongestAddress = 2000;
  const bool may_be_address = text.size() < kLongestAddress &&
                              text.find(' ') == std::string_view::npos &&
                              text.find_first_of("=%") != std::string_view::npos;
  return values_.contains(text) || (may_be_address && is_within(text));
}

bool CarriedQuery::has_word(std::string_view word) const {
  const auto tokens = query_tokens(word);
  return !tokens.empty() && std::ranges::includes(tokens_, tokens);
}

std::size_t CarriedQuery::parameters_shared_with(const web::Url& link) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      web::parameters_of(link.href()),
      [&](const web::Parameter& parameter) { return parameters_.contains(parameter.written); }));
}

bool CarriedQuery::is_within(std::string_view text) const {
  return !tokens_.empty() && std::ranges::includes(query_tokens(text), tokens_);
}

}  // namespace sitekeep::crawl
