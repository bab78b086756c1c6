#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <map>
#include "report/changes/noise/known_noise.hpp"
#include "report/changes/noise/places.hpp"
#include "report/changes/spots/edits.hpp"
#include "report/changes/spots/styling.hpp"

namespace sitekeep::report {

/// Two versions of a text or a page, spot by spot. Every difference counts until it is explained.
class Comparison {
 public:
  struct Versions {
    Outline before;
    Outline after;
    ServedTimes served;
    bool is_page = false;
    /// A DOM's classes and scripts come and go as its scripts run. The page as served, and its
    /// screenshot, answer for those.
    bool is_rendered = false;
  };
  struct Knowledge {
    const content::OutlineReader& reader;
    const StoredFiles& files;
    Styling& styling;
    const PlaceKeys& varying;
  };

  /// What `knowledge` refers to must outlive the object.
  Comparison(const std::string& url, Versions versions, const Knowledge& knowledge);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;
  ~Comparison() = default;

  enum class Show { edits, varying_too, noise_too };
  [[nodiscard]] Edits edits(Show show) const;

  /// The names of the places that differ without an explanation.
  [[nodiscard]] const std::set<std::string>& open_places() const { return open_places_; }
  /// The names of the visible places that differ because they vary by themselves.
  [[nodiscard]] const std::set<std::string>& varying_places() const { return varying_places_; }
  /// Whether the two would look different because of noise alone.
  [[nodiscard]] bool has_visible_noise() const {
    return !unaged_.empty() || !varying_places_.empty();
  }
  /// Why differences were passed over, each reason as a phrase.
  [[nodiscard]] const std::set<std::string_view>& explanations() const { return explanations_; }

  /// For two fetches a moment apart: the keys of the places that differ. `doubt` compares the first
  /// of them with an earlier version. A place that has only gone back to that is no evidence, since
  /// one server of several may still have the old page.
  [[nodiscard]] PlaceKeys evidence(const Comparison& doubt) const;

 private:
  enum class Verdict : std::uint8_t { same_or_noise, varies, open };

  void age_texts();
  void judge_pairs(const Knowledge& knowledge);
  [[nodiscard]] bool is_shown(std::size_t pair, Show show) const;

  std::string url_;
  Versions versions_;
  const content::OutlineReader& reader_;
  std::vector<Restyled> restyled_;
  std::vector<SpotPair> pairs_;
  std::vector<Verdict> verdicts_;  ///< For each pair.
  std::vector<Move> open_moves_;
  std::vector<Move> varying_moves_;
  std::optional<Places> places_;  ///< Only if a pair needs it.
  std::set<std::string> open_places_;
  std::set<std::string> varying_places_;
  std::map<const Spot*, std::string> unaged_;  ///< The earlier values whose ages were replaced.
  std::set<std::string_view> explanations_;
};

}  // namespace sitekeep::report
