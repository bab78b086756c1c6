#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "common/content/outline/page_words.hpp"
#include "report/view/embeds.hpp"
#include "report/view/token_stream.hpp"

namespace sitekeep::report {

/// All that a report takes from a page's tokens, beside its viewing copy.
class PageReader : public TokenListener {
 public:
  explicit PageReader(const storage::ManifestEntry& page) : url_{web::Url::parse(page.url)} {}

  void take(const web::HtmlToken& token) override {
    text.read(token);
    if (!token.opens("iframe") || !url_) return;
    if (auto player = player_in(token, *url_)) players.push_back(*std::move(player));
  }

  content::WordReader text{content::Detail::data};
  std::vector<Embed> players;  ///< Of other hosts.

 private:
  std::optional<web::Url> url_;
};

}  // namespace sitekeep::report
