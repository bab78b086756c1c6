#include "report/view/embeds.hpp"

#include <algorithm>

#include "common/content/document.hpp"
#include "common/web/links/players.hpp"
#include "common/web/links/scan.hpp"

namespace sitekeep::report {
namespace {

bool is_recording(const storage::ManifestEntry* entry) {
  return entry != nullptr &&
         (!entry->film_sha256.empty() || entry->media_type.starts_with("video/") ||
          entry->media_type.starts_with("audio/"));
}

bool holds_what_it_shows(const Resolver& site, const storage::ManifestEntry& frame) {
  constexpr std::size_t kLongestNotice = 600;
  constexpr std::size_t kLargestPlayer = 4'000'000;
  if (!web::is_html(frame.media_type)) return true;
  const auto url = web::Url::parse(frame.url);
  if (!url || frame.size > kLargestPlayer) return false;
  const web::MediaType type{frame.media_type, frame.charset};
  const auto bytes = site.read(frame);
  return content::read_words(type, bytes).text.size() > kLongestNotice ||
         std::ranges::any_of(web::scan(*url, type, bytes).links, [&](const web::Link& link) {
           return link.kind == web::LinkKind::asset && is_recording(site.find(link.url).stored);
         });
}

}  // namespace

std::optional<Embed> player_in(const web::HtmlToken& tag, const web::Url& page) {
  const auto url = web::foreign_player(tag, page);
  if (!url) return std::nullopt;
  return Embed{url->canonical(true).href(), tag.value("title")};
}

std::optional<Embed> if_uncaptured(const Resolver& site, Embed player) {
  const auto* frame = site.find(web::Url::restore(player.url)).stored;
  if (frame != nullptr && holds_what_it_shows(site, *frame)) return std::nullopt;
  if (player.title.empty() && frame != nullptr) player.title = frame->title;
  return player;
}

}  // namespace sitekeep::report
