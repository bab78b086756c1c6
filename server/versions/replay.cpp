#include <re2/re2.h>

#include <ranges>
#include "common/base/scratch_folder.hpp"
#include "common/content/documents/document_file.hpp"
#include "report/contents/document_texts.hpp"
#include "report/search/coverage.hpp"
#include "report/view/film_joiner.hpp"
#include "report/view/view_paths.hpp"
#include "report/view/viewing_copies.hpp"
#include "report/words/display.hpp"
#include "server/screens.hpp"
#include "server/versions/absence.hpp"
#include "server/versions/memento.hpp"
#include "server/versions/route_resolver.hpp"
#include "server/versions/written_urls.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::server {
namespace {

/// Without allow-scripts. The copy needs our origin, or its pictures would get no cookie.
constexpr std::string_view kCopyPolicy =
    "sandbox allow-same-origin allow-downloads allow-top-navigation-by-user-activation; "
    "default-src 'none'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; media-src "
    "'self' data:; "
    "frame-src 'self' data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'";

/// /NAME/WHEN[.VARIANT][FORM_]/URL
struct ReplayAddress {
  explicit ReplayAddress(std::string_view rest) {
    static const RE2 kParts{
        R"((\d{8}T\d{6}Z(?:-\d+)?|\d{4,14})(?:\.([a-z0-9-]+?))?(?:(id|cs|sv|mp)_)?/(.+))"};
    if (!RE2::FullMatch(std::string{rest}, kParts, &when, &variant, &form, &url))
      throw HttpError{404, "room_not_found"};
    if (form == "mp" && url.ends_with(kFilmName))
      url = web::percent_decode(url.substr(0, url.size() - kFilmName.size()));
  }

  std::string when;
  std::string variant;
  std::string form;
  std::string url;
};

Response exact_bytes(const Site& site, const storage::ManifestEntry& entry) {
  constexpr std::uint64_t kLargestInMemory = 2'000'000;
  Response response{.type = entry.media_type +
                            (entry.charset.empty() ? "" : "; charset=" + entry.charset)};
  // Nothing is sent before all of it has been checked.
  const auto checked_file = [&] {
    auto file = File::create(ScratchFolder{}.path() / "bytes");
    read_content(site.snapshot, entry.content_record(), entry.sha256,
                 [&](std::string_view piece) { file.write(piece); });
    return file;
  };
  if (entry.media_type.starts_with("video/") || entry.media_type.starts_with("audio/")) {
    response.file = site.recordings.open(entry.sha256, checked_file);
    response.headers["Accept-Ranges"] = "bytes";
  } else if (entry.size <= kLargestInMemory) {
    response.body = read_content(site.snapshot, entry);
  } else {
    response.file = checked_file();
  }
  response.as_download(std::filesystem::path{entry.path}.filename().native());
  return response;
}

Response joined_film(const ScreenContext& context, const storage::Sighting& seen) {
  const auto& snapshot = context.site->snapshot;
  if (seen.entry.film_sha256.empty()) throw HttpError{404, "view_film_absent"};
  if (report::find_ffmpeg().empty()) throw HttpError{404, "view_film_no_ffmpeg"};
  const auto join = [&] {
    storage::StoredFilm film{snapshot, seen.entry, lines_of_capture(snapshot, *seen.capture)};
    return report::join_film(film, std::filesystem::temp_directory_path());
  };
  try {
    Response response{
        .type = "video/mp4",
        .file = context.site->recordings.open(seen.capture->id + seen.entry.url, join),
        .headers = {{"Accept-Ranges", "bytes"}}};
    response.as_download(kFilmName.substr(1));
    return response;
  } catch (const report::FilmNotJoined& failure) {
    throw HttpError{404, context.words.say("view_film_failed", {{"why", failure.what()}})};
  }
}

Response viewing_copy(const Site& site, const report::Resolver& resolver,
                      const storage::ManifestEntry& entry, std::string_view form) {
  static const std::map<std::string_view, std::pair<std::string_view, std::string_view>> kForms{
      {"", {".html", "text/html"}},
      {"cs", {".css", "text/css"}},
      {"sv", {".svg", "image/svg+xml"}}};
  const auto& wanted = kForms.at(form);
  const bool is_document =
      content::may_be_document_file(entry.media_type) && entry.size <= content::kMaxDocumentBytes;
  const auto bytes = is_document || report::is_viewed_from_bytes(entry) ? resolver.read(entry) : "";
  Response response{.type = std::string{wanted.second} + "; charset=utf-8",
                    .headers = {{"Content-Security-Policy", std::string{kCopyPolicy}}}};
  report::make_viewing_copies(
      resolver, entry, bytes,
      is_document ? report::words_of(site.snapshot, entry, bytes) : content::Document{},
      [&](const std::string& path, std::string_view copy) {
        if (path.ends_with(wanted.first)) response.body = copy;
      });
  return response;
}

/// A sentence if no capture covers the moment, or nothing.
std::string note_if_uncovered(const ScreenContext& context, const storage::Sighting& seen,
                              std::string moment) {
  if (moment.empty()) return {};
  // The digits of a month end on its 31st, which it may not have.
  for (const auto* day : {"30", "29", "28"}) {
    if (!parse_time(moment)) moment.replace(std::size("2025-01-") - 1, 2, day);
  }
  const auto now = current_time();
  moment = std::min(moment, format_time(now));  // Today has not ended yet.
  const auto coverage = report::coverage_of(context.site->snapshot, moment, moment, now);
  if (!coverage.captures.empty()) return {};
  // A capture of single pages covers no time, but may have seen this one.
  const auto asked = parse_time(moment);
  const auto fetched = parse_time(seen.time);
  if (asked && fetched && *asked - *fetched < coverage.rhythm) return {};
  const auto time = moment.ends_with("T23:59:59Z") ? moment.substr(0, moment.find('T'))
                                                   : report::readable_time(moment);
  return context.words.say("room_uncovered", {{"time", time}});
}

/// Tells the resolver what came between the version and the time that the reader asked for.
void note_if_older(RouteResolver& resolver, const ScreenContext& context,
                   const storage::Sighting& seen, const storage::CaptureInfo* chosen,
                   const std::string& moment) {
  if (chosen == nullptr || chosen < seen.capture) return;
  const auto& snapshot = context.site->snapshot;
  const auto& night = capture_for(snapshot, *chosen, seen.entry.url);
  auto why = &night > seen.capture ? why_not_in(context, night, seen.entry.url) : "";
  if (const auto uncovered = note_if_uncovered(context, seen, moment); !uncovered.empty())
    why.append(why.empty() ? "" : " ") += uncovered;
  if (!moment.empty() && !snapshot.is_whole())
    why.append(why.empty() ? "" : " ") += context.words.say("room_damaged");
  // By the chain, since a run may fail within the second of a capture.
  for (const auto& entry : snapshot.ledger().entries | std::views::reverse) {
    if (moment.empty() || entry.digest == night.ledger || entry.at < night.started_at) break;
    if (!entry.as<storage::action::FailedRun>() || entry.at > moment) continue;
    why.append(why.empty() ? "" : " ") +=
        context.words.say("room_run_failed", {{"time", report::readable_time(entry.at)}});
    break;
  }
  if (!why.empty()) resolver.stand_in(*chosen, std::move(why));
}

Response stored_version(const ScreenContext& context, const ReplayAddress& address,
                        const storage::Sighting& seen, const storage::CaptureInfo* chosen) {
  if (address.form == "mp") return joined_film(context, seen);
  RouteResolver resolver{context, *seen.capture, address.when};
  if (address.form.empty())
    note_if_older(resolver, context, seen, chosen, moment_of_digits(address.when));
  const auto& url = seen.entry.url;
  const auto* dom = address.variant.empty() && address.form.empty()
                        ? resolver.variant(url, storage::kDomVariant)
                        : nullptr;
  const auto* entry =
      dom != nullptr ? dom
                     : resolver.variant(url, address.variant == kAsServed ? "" : address.variant);
  if (entry == nullptr) throw HttpError{404, "room_not_found"};
  const bool is_style =
      address.form.empty() && report::view_kind(*entry) == report::ViewKind::style;
  auto response = address.form == "id" ? exact_bytes(*context.site, *entry)
                                       : viewing_copy(*context.site, resolver, *entry,
                                                      is_style ? "cs" : address.form);
  // A frame may show a picture or a recording.
  if (report::view_kind(*entry) == report::ViewKind::media &&
      context.request.header("sec-fetch-dest") == "iframe")
    response.headers.erase("Content-Disposition");
  mark_as_memento(response, context, seen);
  return response;
}

/// Where a reader is sent on to. Nothing if the sighting is no redirect, or leads only to a login
/// or to nothing captured: what matters then is the cause, and this URL's last version.
std::optional<web::Url> next_address(const ScreenContext& context, const storage::Sighting& seen) {
  const auto base = web::Url::parse(seen.entry.url);
  if (!base || seen.entry.state != storage::State::redirect ||
      seen.entry.reason == Reason::login_required)
    return std::nullopt;
  auto next = web::Url::parse(seen.entry.location, &*base);
  if (!next || next->canonical().href() == seen.entry.url) return std::nullopt;
  if (RouteResolver{context, *seen.capture, ""}.find(*next).stored != nullptr) return next;
  const auto older = context.site->snapshot.last_sighting(next->canonical().href(), *seen.capture);
  return older && older->entry.state == storage::State::stored ? next : std::nullopt;
}

}  // namespace

Response replay(ScreenContext& context) {
  const ReplayAddress address{context.rest};
  auto& snapshot = context.site->snapshot;
  const auto moment = moment_of_digits(address.when);
  const auto* capture =
      moment.empty() ? &context.site->capture(address.when) : snapshot.capture_at(moment);
  if (const auto* expired = snapshot.expired_by(capture, moment))
    capture = &context.site->capture(expired->id);
  const auto urls = spellings_of(*context.site, address.url);
  for (const auto& url : urls) {
    const auto seen = moment.empty() ? snapshot.last_sighting(url, *capture)
                                     : snapshot.last_sighting(url, moment);
    if (!seen) continue;
    if (seen->entry.state == storage::State::stored)
      return stored_version(context, address, *seen, capture);
    const auto next = next_address(context, *seen);
    if (!next) return no_version(context, url, seen->capture);
    auto response = redirect_to(short_copy_address(*context.site,
                                                   context.rest.substr(0, context.rest.find('/')),
                                                   next->canonical(true).href())
                                    .append(next->fragment()));
    mark_as_memento(response, context, *seen);
    return response;
  }
  return no_version(context, urls.front(),
                    capture == nullptr ? nullptr : &capture_for(snapshot, *capture, urls.front()));
}

}  // namespace sitekeep::server
