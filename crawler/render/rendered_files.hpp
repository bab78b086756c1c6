#pragma once

#include <set>
#include <string>
#include <vector>

#include "crawler/render/click_follower.hpp"
#include "crawler/stages/link_follower.hpp"
#include "crawler/stages/variant_rows.hpp"

namespace sitekeep::crawl {

/// Stores what the browser has made of a page, and follows where that leads.
///
/// Links are followed from the DOM and its shadow roots, and to the addresses that a script gave to
/// history.pushState or window.open. A route in a fragment is rendered as a page of its own, under
/// a `url` with that fragment. A route that the server answers with 404 is not rendered.
///
/// On the first night that a page is rendered, what it loads is not reported as a change. A page or
/// document that only its script links to is `added`, with a note that it may have been there
/// before.
class RenderedFiles {
 public:
  /// The arguments must outlive the object.
  RenderedFiles(const CrawlParts& crawl, VariantRows& rows, ClickFollower& clicks,
                LinkFollower& follower)
      : crawl_{crawl}, rows_{rows}, clicks_{clicks}, follower_{follower} {}

  /// What only the crawl knows of a rendering.
  struct Notes {
    std::vector<std::string> warnings;
    std::vector<std::string> frames;  ///< Their addresses.
    bool newly_drawn = false;
    std::set<std::string> playlists;  ///< That its scripts asked for.
  };

  /// Settles `row`, which is the DOM's.
  void take(const storage::FrontierItem& row, browser::Rendering rendering, const Notes& notes);
  /// Follows the links of a DOM that is stored.
  void follow_again(const storage::FrontierItem& row);

  /// How many blocks of text the page's last stored DOM has, and this one lacks.
  [[nodiscard]] std::size_t count_losses(const browser::Rendering& rendering) const;

 private:
  /// Several links whose script fails are a gap, since nothing shows where they lead.
  void note_failed_links(const browser::Rendering& rendering);
  [[nodiscard]] bool holds_secret(const std::string& frame) const;
  void take_failure(const storage::FrontierItem& row, const browser::Rendering& rendering);
  /// Whether the DOM lacks --logged-in-text where it should have it.
  [[nodiscard]] bool is_signed_out(const browser::Rendering& rendering);
  void follow(Outcome& dom, const std::vector<std::string>& routes);

  CrawlParts crawl_;
  VariantRows& rows_;
  ClickFollower& clicks_;
  LinkFollower& follower_;
};

/// As routers write them: "#/about" or "#!about". "#/" is the page itself.
[[nodiscard]] bool is_route(std::string_view fragment);

}  // namespace sitekeep::crawl
