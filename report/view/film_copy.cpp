#include "report/view/film_copy.hpp"

#include <set>

#include "common/base/text.hpp"
#include "common/content/films/transcript.hpp"
#include "common/web/links/players.hpp"
#include "report/html/escaping.hpp"
#include "report/html/fields.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

std::vector<content::Captions> captions_of(const Resolver& site,
                                           const storage::ManifestEntry& playlist) {
  const auto* transcript = site.variant(playlist.url, storage::kFilmVariant);
  if (transcript == nullptr || transcript->size > kMaxViewedBytes) return {};
  return content::captions_in_transcript(site.read(*transcript));
}

std::string track_elements(const std::vector<content::Captions>& tracks, bool shows_first) {
  static const HtmlTemplate kTrack{
      R"(<track kind="subtitles" srclang="{{language}}" label="{{label}}" src="{{url}}"{{default}}>)"};
  std::string out;
  for (const auto& [language, label, text] : tracks) {
    out += kTrack({{"language", language},
                   {"label", label},
                   {"url", captions_url(text)},
                   {"default", out.empty() && shows_first ? " default" : ""}});
  }
  return out;
}

}  // namespace

std::string captions_url(std::string_view text) { return "data:text/vtt," + url_text(text); }

std::string film_page(const Resolver& site, const storage::ManifestEntry& playlist) {
  static const HtmlTemplate kPage{
      R"({{#url}}<video controls src="{{url}}" style="max-width:100%">{{{tracks}}}</video>)"
      R"(<p>{{joined}} <a href="{{url}}" target="_top">{{open}}</a>{{/url}})"
      "{{#why_not}}<p><b>{{why_not}}</b>{{/why_not}}<p>{{facts}}<p>{{playlist}} "
      "{{{whereabouts}}}"};
  static const HtmlTemplate kCaptions{
      R"(<hr><p><b>{{label}}</b> {{language}}<pre style="white-space:pre-wrap">{{text}}</pre>)"};
  const auto& words = site.words();
  const auto copy = site.film_copy(playlist);
  const auto tracks = captions_of(site, playlist);
  auto page = kPage({{"url", copy.url},
                     {"tracks", track_elements(tracks, true)},
                     {"joined", words.say("view_film_joined")},
                     {"open", words.say("view_film_file")},
                     {"why_not", copy.url.empty() ? copy.why_not : playlist.message.str()},
                     {"facts", playlist.film},
                     {"playlist", words.say("view_film_playlist")},
                     {"whereabouts", site.whereabouts(playlist)}});
  for (const auto& [language, label, text] : tracks) {
    page += kCaptions({{"label", label},
                       {"language", language},
                       {"text", trim(std::string_view{text}.substr(text.find('\n')))}});
  }
  return page;
}

PlayerCopier::PlayerCopier(std::string_view page, Linker& linker) : linker_{linker} {
  auto addresses = web::playlists_in_page(page);
  const auto& asked = linker.state.entry.plays;
  addresses.insert(addresses.end(), asked.begin(), asked.end());
  std::set<const storage::ManifestEntry*> films;
  for (const auto& address : addresses) {
    const auto* film = linker.film(address);
    if (film != nullptr && films.insert(film).second) linker.state.films.push_back(film);
  }
  may_have_film_ = !films.empty();
  if (films.size() == 1) scripted_ = *films.begin();
}

void PlayerCopier::open(const web::HtmlToken& tag, TagCopy& attributes) {
  has_captions_ |= tag.name == "track";
  const bool is_player = tag.name == "video" || tag.name == "audio";
  if (!is_player && tag.name != "source") return;
  if (is_player) {
    film_ = nullptr;
    names_source_ = has_source_ = plays_film_ = has_captions_ = false;
  }
  const auto source = tag.value("src");
  const auto* film = source.empty() ? nullptr : linker_.film(source);
  for (const auto& address : web::playlists_in_tag(tag)) {
    if (film == nullptr) film = linker_.film(address);
  }
  const bool has_source = !attributes.get("src").empty();
  names_source_ |= !source.empty() && !source.starts_with("blob:");
  if (film != nullptr && film_ == nullptr) {
    film_ = film;
    plays_film_ = has_source && !has_source_;
  }
  has_source_ |= has_source;
  if (film != nullptr) attributes.set("type", "");
  // The page's script would have drawn controls of its own.
  if (is_player && (film != nullptr || (may_have_film_ && !has_source)))
    attributes.set("controls", "controls");
}

std::string PlayerCopier::close(std::string_view name) {
  static const HtmlTemplate kEnd{
      R"({{#url}}<source src="{{url}}">{{/url}}{{{tracks}}}</{{name}}>{{#why_not}})"
      R"(<sitekeep-film style="display:block;font:13px sans-serif;background:#eee;color:#333">)"
      "{{why_not}}</sitekeep-film>{{/why_not}}"};
  if (film_ == nullptr && !names_source_ && !has_source_) film_ = scripted_;
  if (film_ == scripted_) scripted_ = nullptr;
  const auto* film = std::exchange(film_, nullptr);
  const auto& site = linker_.state.site;
  const auto copy = film != nullptr && !has_source_ ? site.film_copy(*film) : FilmCopy{};
  const bool plays = film != nullptr && (plays_film_ || !copy.url.empty());
  auto end =
      kEnd({{"url", copy.url},
            {"tracks", plays ? track_elements(captions_of(site, *film), !has_captions_) : ""},
            {"name", name},
            {"why_not", copy.why_not}});
  linker_.state.spend(end.size());
  return end;
}

}  // namespace sitekeep::report
