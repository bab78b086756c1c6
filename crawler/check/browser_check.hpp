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
/// browser shows with what the capture holds. docs/rendering.md has the rules. The writer calls it.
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
