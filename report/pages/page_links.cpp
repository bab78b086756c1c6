#include "report/pages/page_links.hpp"

#include <fmt/format.h>

#include <utility>

#include "common/base/json.hpp"
#include "common/base/programs.hpp"
#include "common/web/links/scan.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/response/version_notes.hpp"
#include "storage/writer/writer.hpp"

// A row has a line of JSON with the players, and then the links as the crawl writes them.

namespace sitekeep::report {
namespace {

bool keeps_session_ids(const storage::CaptureInfo& info) {
  bool keeps = false;
  get_if_set(Json::parse(info.settings_json), "keep-session-ids", keeps);
  return keeps;
}

/// For a page whose copy has not shown all of its tokens.
std::vector<Embed> players_of(const storage::ManifestEntry& entry, std::string_view body) {
  if (!web::is_html(entry.media_type)) return {};
  const auto page = web::decode_body({entry.media_type, entry.charset}, body);
  PageReader reader{entry};
  web::HtmlTokenizer tokenizer{page.text};
  while (const auto* token = tokenizer.next()) {
    if (token->opens("iframe")) reader.take(*token);
  }
  return std::move(reader.players);
}

}  // namespace

LinkSource::LinkSource(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture)
    : derived_{storage::Writer::derived(snapshot)},
      keeps_session_ids_{keeps_session_ids(capture)},
      reader_{fmt::format("{} {}", own_stamp(), keeps_session_ids_)} {}

PageLinks LinkSource::read(const storage::ManifestEntry& entry, std::string_view body,
                           const PageReader& page, std::vector<storage::DerivedRow>& rows) {
  auto players = page.has_whole_page ? page.players : players_of(entry, body);
  if (auto known = recall(entry, !players.empty())) return *std::move(known);
  auto found = players.empty() ? std::nullopt : recall(entry, false);
  crawl::VersionNotes notes;
  if (found) {
    notes.links = std::move(found->links);
  } else if (const auto url = web::Url::parse(entry.url)) {
    notes.links = web::scan(*url, {entry.media_type, entry.charset}, body,
                            {.keep_session_ids = keeps_session_ids_})
                      .links;
  }
  auto listed = Json::array();
  for (const auto& [url, title] : players) listed.push_back(Json::array({url, title}));
  rows.push_back({storage::Subject::version(entry), reader_,
                  dump_json(listed) + '\n' + crawl::encode_notes(notes)});
  return {std::move(notes.links), std::move(players)};
}

std::optional<PageLinks> LinkSource::recall(const storage::ManifestEntry& entry, bool has_players) {
  if (const auto crawled = has_players ? std::nullopt : crawled_.notes_on(entry)) {
    if (auto notes = crawl::decode_notes(*crawled); notes.are_links_as_scanned)
      return PageLinks{std::move(notes.links)};
  }
  const auto row = rows_.find(storage::Subject::version(entry), reader_);
  if (!row) return std::nullopt;
  std::string_view rest = *row;
  PageLinks found;
  for (const auto& player : Json::parse(web::ascii::take_until(rest, '\n')))
    found.players.push_back({player.at(0), player.at(1)});
  found.links = crawl::decode_notes(rest).links;
  return found;
}

}  // namespace sitekeep::report
