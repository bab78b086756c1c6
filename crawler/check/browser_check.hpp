#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/check/additions.hpp"
#include "crawler/check/page_kind.hpp"
#include "crawler/render/renderer.hpp"

namespace sitekeep::crawl {

/// Decides which pages are rendered. It opens a few pages of each kind, and compares what the
/// browser shows with what the capture holds. The writer calls it.
///
/// Pages are of one *kind* if they load the same scripts. A page without script needs no check. One
/// that would be a gap without a browser is rendered at once, and so is one with several links that
/// only a script can follow.
/// - If the samples show nothing more, the kind stays plain, and nothing of the visit is stored.
/// - If they add only what is the same on every page, such as a consent banner, one sample is
///   rendered to keep that, and the kind stays plain.
/// - If they add words, links or pictures of their own, every page of the kind is rendered, tonight
///   and from now on. Words on a button, and pictures smaller than 40 pixels, do not count.
///
/// A new kind gets three samples. It gets up to eight if some of its pages say "Loading…", or have
/// an element that the scripts name, such as an empty <div id="price">. A kind counts as new again
/// when one of its scripts changes. Each later night opens three other pages, so that all have
/// their turn. One night opens at most 150 samples, and clicks in each for only a few seconds.
///
/// A kind stays unchecked if a sample did not get a script or data from the site, did not come to
/// rest, or still says "Loading…". A 401, 403 or 404 does not count, since any visitor would get
/// it. Nor does data from another host, since that cannot be told from a tracker.
///
/// Viewing copies are scored against three samples of a new kind and one of a known kind, up to
/// twelve in a night. A warning names any that scores below 70%.
class BrowserCheck {
 public:
  /// Throws what Renderer does. The arguments must outlive the object.
  BrowserCheck(const CrawlParts& crawl, LinkFollower& follower, VariantRows::Settle settle);

  [[nodiscard]] Renderer& renderer() { return renderer_; }

  /// Takes up the pages that an earlier run of the capture has stored.
  void resume();
  /// To be called for each response before it is recorded.
  void examine(Outcome& outcome);
  /// To be told of each outcome, once it is settled.
  void on_settled(const Outcome& outcome);

  /// For when nothing is pending. Judges the samples, and chooses further ones. Returns false if
  /// that has left nothing to open.
  bool next();

  /// To be told of each answer that a trial may yet leave out. The browser opens one such page of
  /// each path before they are judged, since only a script may heed their queries.
  void note_trial(const Outcome& outcome);
  /// Whether a script may draw this page otherwise than the same path without its query.
  [[nodiscard]] bool is_drawn(const Outcome& page) const;

  /// What the capture is to say of the check.
  [[nodiscard]] storage::BrowserCheck result();
  /// By URL: how some samples looked, as PNG; or nothing for one whose screenshot is stored.
  [[nodiscard]] std::map<std::string, std::string> screenshots() const;

 private:
  enum class State { unjudged, plain, drawn, doubtful };

  struct Kind {
    PageKind pages;
    State state = State::unjudged;
    std::size_t judged = 0;  ///< How many pages and samples it had then.
    bool fetches_data = false;
    std::size_t looks = 0;  ///< Samples whose viewing copies are scored.
    std::set<std::int64_t> opened;
    std::vector<Additions> samples;
    std::set<std::string> covered_slots;
    std::size_t spot_checks = 0;  ///< Tonight's samples, if an earlier night has found it plain.
  };

  struct TrialPage {
    std::string kind;
    storage::FrontierItem page;  ///< With the line that it will have if it is stored.
  };

  Kind& kind_named(const std::string& name);
  void note_page(const Outcome& outcome);
  [[nodiscard]] bool was_rendered_by_check(const std::string& url) const;
  bool take(const Renderer::Visit& visit);
  void note_query(Kind& kind, const Additions& additions);
  void note_sample(Kind& kind, Additions additions, const std::string& screenshot);
  /// Has a page rendered, and looks at what that adds.
  void keep(const Kind& kind, const storage::FrontierItem& page);
  void share_out_spot_checks();
  /// Each returns whether it has given the browser work.
  bool open_trial_pages();
  bool choose_samples(Kind& kind);
  bool judge(Kind& kind);
  bool keep_what_is_common(Kind& kind);

  CrawlParts crawl_;
  Renderer renderer_;
  storage::BrowserCheck past_;  ///< Of the last capture that had a browser.
  std::map<std::string, Kind> kinds_;
  std::map<std::string, std::string> kind_of_open_;  ///< By address.
  /// By a digest of kind, path and slots. Nothing once the page has been opened.
  std::map<std::string, std::optional<TrialPage>> trial_pages_;
  std::map<std::string, std::string> group_of_open_;  ///< By address: such a digest.
  std::set<std::string> heeded_groups_;  ///< Where the query made, or may make, a difference.
  std::set<std::string> plain_items_;    ///< What scripts add to addresses without a query.
  AdditionJudge judge_;
  std::set<std::string> kept_items_;  ///< What the stored DOMs of plain kinds add.
  std::set<std::string> old_items_;   ///< What the pages add that earlier nights have rendered too.
  std::map<std::string, std::string> screenshots_;  ///< By address.
  std::size_t sampled_ = 0;
  std::size_t looks_ = 0;
  bool has_shared_out_ = false;
};

}  // namespace sitekeep::crawl
