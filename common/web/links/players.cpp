#include "common/web/links/players.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <iterator>

#include "common/base/text.hpp"
#include "common/web/html/character_references.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

bool may_name_playlist(std::string_view text) {
  return text.find(".m3u8") != std::string_view::npos ||
         text.find(".mpd") != std::string_view::npos;
}

}  // namespace

bool starts_as_playlist(std::string_view start) {
  static const RE2 kStart{R"(^(?:\xEF\xBB\xBF)?\s*(?:#EXTM3U\s(?s:.*)#EXT-X-|)"
                          R"((?:<\?[^>]*>\s*|<!--(?s:.*?)-->\s*)*<(?:\w+:)?MPD[\s>]))",
                          RE2::Latin1};
  return RE2::PartialMatch({start.data(), std::min(start.size(), kPlaylistStartBytes)}, kStart);
}

std::vector<std::string> playlists_in_code(std::string_view code) {
  static const RE2 kQuoted{
      R"re((\+\s*)?["'`]([^"'`<>\s{}$*]*[^"'`<>\s{}$*/\\]\.(?:m3u8|mpd)(?:\?[^"'`<>\s{}]*?)?)\\?["'`](\s*\+)?)re",
      RE2::Latin1};
  std::vector<std::string> found;
  re2::StringPiece rest{code.data(), code.size()};
  for (std::string before, address, after;
       RE2::FindAndConsume(&rest, kQuoted, &before, &address, &after);) {
    if (before.empty() && after.empty())
      found.push_back(replace_all(replace_all(address, "\\/", "/"), "\\u0026", "&"));
  }
  return found;
}

std::vector<std::string> playlists_in_tag(const HtmlToken& tag) {
  std::vector<std::string> found;
  for (const auto& attribute : tag.attributes) {
    if (!ascii::starts_with(attribute.name, "data-") || !may_name_playlist(attribute.value))
      continue;
    std::string value;
    append_unescaped(value, attribute.value, EscapeContext::attribute);
    const bool is_code = value.find_first_of("\"'") != std::string::npos;
    std::ranges::move(playlists_in_code(is_code ? value : '"' + value + '"'),
                      std::back_inserter(found));
  }
  return found;
}

bool PlaylistReader::has_data(const HtmlToken& token) {
  return std::ranges::any_of(token.attributes, [](const HtmlAttribute& attribute) {
    return ascii::starts_with(attribute.name, "data-");
  });
}

[[gnu::noinline]] void PlaylistReader::look_into(const HtmlToken& token) {
  if (!may_name_playlist(token.source)) return;
  std::ranges::move(in_script_ ? playlists_in_code(token.content) : playlists_in_tag(token),
                    std::back_inserter(found_));
}

std::vector<std::string> playlists_in_page(std::string_view html) {
  if (!may_name_playlist(html)) return {};
  HtmlTokenizer tokenizer{html};
  PlaylistReader reader;
  while (const auto* token = tokenizer.next()) reader.read(*token);
  return reader.found();
}

std::optional<Url> foreign_player(const HtmlToken& tag, const Url& page) {
  static const RE2 kPlayer{
      R"((?i)^(\w*player|play|videos?)\.|/(\w*player|videos?|medias|episode)\b|^[^/]*(youtube|vimeo|)"
      R"(dailymotion|wistia|brightcove|kaltura|vidyard|panopto|soundcloud|spotify|twitch|\btv\.))"};
  static const RE2 kPlays{"autoplay|encrypted-media|picture-in-picture"};
  static const RE2 kEmbed{R"((?i)^[^?]*/embed\b)"};
  if (!tag.opens("iframe")) return std::nullopt;
  auto written = tag.value("data-src");
  if (written.empty()) written = tag.value("src");
  auto url = Url::parse(written, &page);
  if (!url || url->host() == page.host()) return std::nullopt;
  const auto name = std::string{url->host()}.append(url->path());
  const bool is_player =
      RE2::PartialMatch(name, kPlayer) || RE2::PartialMatch(tag.value("allow"), kPlays) ||
      ((RE2::PartialMatch(name, kEmbed) || tag.find("allowfullscreen") != nullptr) &&
       name.find("map") == std::string::npos);
  return is_player ? url : std::nullopt;
}

}  // namespace sitekeep::web
