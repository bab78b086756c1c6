#pragma once

#include <set>
#include <span>
#include <string>

#include "crawler/journeys/typed_secrets.hpp"
#include "crawler/render/crawl_parts.hpp"
#include "crawler/stages/link_follower.hpp"
#include "crawler/stages/variant_rows.hpp"

namespace sitekeep::crawl {

/// The lines of one journey in the capture. The line of its first page is written last, so that it
/// tells a resumed capture whether the journey is still to be made.
///
/// Once a step has had a page, it gets one in every later capture, so that a button that stops
/// working shows as a change. A page's `location` is the address that the browser showed, and
/// erasing that address also erases what journeys saw there. Of a page's links, only those to
/// documents are followed.
class JourneyPages {
 public:
  /// What only the crawl knows of the journey's pages.
  struct Notes {
    std::set<std::string> lacks;  ///< Sentences about what they could do without, and did not get.
    std::set<std::string> playlists;
  };

  /// The arguments must outlive the object.
  JourneyPages(const CrawlParts& crawl, VariantRows& rows, LinkFollower& follower,
               const browser::Journey& journey);

  /// The address at which it starts, as the frontier knows it.
  [[nodiscard]] const std::string& start() const { return start_; }

  /// Has the first page captured like any other, and makes the journey a gap until it is stored.
  void announce();
  [[nodiscard]] bool is_due() const;
  /// The steps after which an earlier capture kept a page.
  [[nodiscard]] std::set<int> steps_kept_before() const;

  void store(const browser::Rendering& replayed, const Notes& notes);

 private:
  [[nodiscard]] std::string url_after(const browser::Step& step) const;
  [[nodiscard]] storage::FrontierItem fresh_row(const std::string& url, std::string_view variant);
  void add_file(const std::string& url, std::string_view variant, const char* media_type,
                std::string_view bytes);
  /// Returns whether the address is barred, and listed so.
  bool lists_as_erased(const std::string& url);
  void store_page(const browser::Rendering& page, std::span<const browser::Action> actions,
                  const Notes& notes);
  void store_failure(const browser::Rendering& replayed);
  void follow_files(Outcome& dom);
  void warn_of_idle_end(const browser::Rendering& replayed) const;

  CrawlParts crawl_;
  VariantRows& rows_;
  LinkFollower& follower_;
  const browser::Journey& journey_;
  TypedSecrets secrets_{journey_};
  std::string start_;
};

}  // namespace sitekeep::crawl
