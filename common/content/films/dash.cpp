// MPEG-DASH, ISO/IEC 23009-1: the periods of a manifest, and what to keep of each.

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "common/base/text.hpp"
#include "common/content/films/dash_segments.hpp"

namespace sitekeep::content {
namespace {

/// As "PT1H2M3.5S". 0 for anything else.
double dash_seconds(const std::string& duration) {
  static const RE2 kParts{R"(P(?:0+Y)?(?:0+M)?(\d+D)?T?([\d.]+H)?([\d.]+M)?([\d.]+S)?)"};
  std::array<std::string, 4> parts;
  auto& [days, hours, minutes, seconds] = parts;
  if (!RE2::FullMatch(duration, kParts, &days, &hours, &minutes, &seconds)) return 0;
  return (86400 * decimal_number(days)) + (3600 * decimal_number(hours)) +
         (60 * decimal_number(minutes)) + decimal_number(seconds);
}

std::vector<const XmlNode*> children_named(const XmlNode& parent, std::string_view name) {
  constexpr std::size_t kMost = 500;
  std::vector<const XmlNode*> found;
  for (const auto& child : parent.children) {
    if (child.name() == name) found.push_back(&child);
  }
  if (found.size() > kMost) {
    throw FilmRefused{Reason::too_large,
                      fmt::format("its playlist has more than {} of the element {}", kMost, name)};
  }
  return found;
}

/// Nothing for thumbnails, and for the pictures that are only shown while seeking.
std::optional<FilmTrack::Kind> dash_kind(const DashLevels& levels) {
  static const RE2 kText{"^text|ttml|stpp|wvtt"};
  const auto type = inherited(levels, "contentType") + inherited(levels, "mimeType");
  if (type.starts_with("image") ||
      inherited(levels, "schemeIdUri", "EssentialProperty").ends_with("trickmode"))
    return std::nullopt;
  if (RE2::PartialMatch(type + inherited(levels, "codecs"), kText))
    return FilmTrack::Kind::captions;
  return type.starts_with("audio") ? FilmTrack::Kind::sound : FilmTrack::Kind::picture;
}

Rendition dash_rendition(const DashLevels& levels) {
  return {whole_number(inherited(levels, "width")), whole_number(inherited(levels, "height")),
          whole_number(levels.front()->get("bandwidth"))};
}

class DashPlanner {
 public:
  DashPlanner(const XmlNode& manifest, const web::Url& url, FilmPlan& plan)
      : manifest_{manifest}, url_{url}, plan_{plan} {}

  void add_period(const XmlNode& period, const FilmRun& span) {
    if (!period.get("href").empty())
      throw FilmRefused{Reason::film_incomplete, "a part of its playlist lies in another file"};
    tracks_in_period_.clear();
    std::vector<DashLevels> pictures;
    for (const auto* set : children_named(period, "AdaptationSet")) {
      std::vector<DashLevels> choices;
      for (const auto* each : children_named(*set, "Representation")) {
        // Each look at what it inherits costs as much as its ancestors have children.
        budget_.spend(set->children.size() + period.children.size() + manifest_.children.size());
        choices.push_back({each, set, &period, &manifest_});
      }
      const auto kind = choices.empty() ? std::nullopt : dash_kind(choices.front());
      if (kind == FilmTrack::Kind::picture) {
        pictures.insert(pictures.end(), choices.begin(), choices.end());
      } else if (kind) {
        keep_one(*kind, choices, span);
      }
    }
    if (!pictures.empty()) keep_one(FilmTrack::Kind::picture, pictures, span);
  }

 private:
  void keep_one(FilmTrack::Kind kind, const std::vector<DashLevels>& choices, FilmRun run) {
    std::vector<Rendition> renditions(choices.size());
    std::ranges::transform(choices, renditions.begin(), dash_rendition);
    const bool is_picture = kind == FilmTrack::Kind::picture;
    const auto best = is_picture
                          ? best_picture(renditions)
                          : static_cast<std::size_t>(
                                std::ranges::max_element(renditions, {}, &Rendition::bandwidth) -
                                renditions.begin());
    if (is_picture && plan_.rendition.empty()) plan_.rendition = renditions[best].name();
    for (std::size_t place = 0; place < choices.size(); ++place) {
      if (place != best) plan_.left_out.push_back(renditions[place].name());
    }
    const auto& [width, height, bandwidth] = renditions[best];
    if (width * height == 0 || width * height > kMostFilmPixels)
      plan_.replay_bandwidth = std::max(plan_.replay_bandwidth, bandwidth);
    const auto& levels = choices[best];
    if (levels[0]->has("ContentProtection") || levels[1]->has("ContentProtection"))
      throw FilmRefused{Reason::drm, "it is locked by DRM (ContentProtection)"};
    add_dash_segments(levels, url_, budget_, run);
    track_for(kind, levels).runs.push_back(std::move(run));
  }

  /// A track goes on from one period to the next by its kind and language.
  FilmTrack& track_for(FilmTrack::Kind kind, const DashLevels& levels) {
    const auto language = kind == FilmTrack::Kind::picture ? "" : inherited(levels, "lang");
    auto passed = tracks_in_period_[{kind, language}]++;
    for (auto& track : plan_.tracks) {
      if (track.kind == kind && track.language == language && passed-- == 0) return track;
    }
    return plan_.tracks.emplace_back(
        FilmTrack{kind, language, levels[1]->at("Label").inner_text()});
  }

  const XmlNode& manifest_;
  const web::Url& url_;
  FilmPlan& plan_;
  PieceBudget budget_;
  std::map<std::pair<FilmTrack::Kind, std::string>, int> tracks_in_period_;
};

}  // namespace

void plan_dash(const Playlist& playlist, FilmPlan& plan) {
  const auto manifest = parse_xml_tree(playlist.text);
  if (!manifest) throw FilmRefused{Reason::film_incomplete, "its playlist is not well-formed XML"};
  if (manifest->get("type") == "dynamic")
    throw FilmRefused{Reason::live_stream, "it is a live stream, which has no end"};
  DashPlanner planner{*manifest, playlist.url, plan};
  const auto periods = children_named(*manifest, "Period");
  double start = 0;
  for (auto period = periods.begin(); period != periods.end(); ++period) {
    start = std::max(start, dash_seconds((*period)->get("start")));
    auto seconds = dash_seconds((*period)->get("duration"));
    const auto end =
        dash_seconds(period + 1 == periods.end() ? manifest->get("mediaPresentationDuration")
                                                 : period[1]->get("start"));
    if (seconds == 0) seconds = std::max(0.0, end - start);
    planner.add_period(**period, {.start = start, .seconds = seconds});
    start += seconds;
  }
  if (plan.tracks.empty())
    throw FilmRefused{Reason::film_incomplete, "its playlist names no segment"};
  std::ranges::stable_sort(plan.tracks, {}, &FilmTrack::kind);
}

}  // namespace sitekeep::content
