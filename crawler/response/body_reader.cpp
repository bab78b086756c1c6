#include "crawler/response/body_reader.hpp"

#include <fmt/format.h>

#include <fmt/chrono.h>
#include <utility>
#include "common/base/codec.hpp"
#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/films/film_plan.hpp"
#include "common/net/retry_hints.hpp"
#include "common/web/html/script_shell.hpp"
#include "common/web/links/header_values.hpp"
#include "common/web/links/players.hpp"
#include "common/web/links/scan.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/site/login_form.hpp"
#include "common/web/site/sitemap.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "crawler/response/challenges.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/names.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kLargestStandIn = 2'000'000;

/// A sitemap is gzipped, once or twice, whenever its first bytes say so. Throws DecodeError.
std::string unzip_sitemap(std::string_view bytes) {
  std::string plain;
  ContentDecoder decoder{"gzip, gzip", [&](std::string_view piece) {
                           if (plain.size() + piece.size() > web::kMaxSitemapBytes) {
                             throw DecodeError{"it unpacks to more than 50 MiB"};
                           }
                           plain += piece;
                         }};
  decoder.write(bytes);
  decoder.finish();
  return plain;
}

void read_sitemap(Outcome& outcome, std::string_view bytes, bool keep_session_ids) {
  web::Sitemap sitemap;
  try {
    sitemap = web::parse_sitemap(starts_as_gzip(bytes) ? unzip_sitemap(bytes) : bytes,
                                 outcome.job->url, keep_session_ids);
  } catch (const DecodeError& error) {
    sitemap.problem = error.what();
  }
  outcome.body.is_sitemap = !sitemap.links.empty();
  std::ranges::move(sitemap.links, std::back_inserter(outcome.body.links));
  if (sitemap.problem.empty()) return;
  note_unread_links(outcome.entry, Reason::bad_sitemap, as_phrase(sitemap.problem));
}

void read_header_links(Outcome& outcome, const HeaderFields& headers, bool keep_session_ids) {
  const auto& url = outcome.job->url;
  for (const auto value : headers.all("Link")) {
    std::ranges::move(web::parse_link_header(value, url, keep_session_ids),
                      std::back_inserter(outcome.body.links));
  }
  if (const auto written = web::parse_refresh(headers.first("Refresh"))) {
    if (const auto target = web::Url::parse_header_value(*written, url)) {
      outcome.body.links.push_back({target->canonical(keep_session_ids)});
    }
  }
}

/// Stands in for a browser's locale, where a page or a text names no charset and needs one.
void apply_default_charset(Outcome& outcome, web::MediaType& type, const Spool& body,
                           const Settings& settings) {
  const bool page = type.essence == "text/html";
  if (!page && type.essence != "text/plain" && type.essence != "text/csv") return;
  const auto start = body.in_memory() ? std::string{} : body.read(0, Spool::kMemoryLimit);
  const auto bytes = body.in_memory().value_or(start);
  if (web::named_charset(type, bytes) || web::ascii::all_ascii(bytes)) return;
  if (!page && is_valid_utf8(bytes.substr(0, bytes.rfind('\n')))) return;
  type.charset = settings.default_charset;
  if (!type.charset.empty()) return;
  outcome.cautions.warnings.emplace_back(
      "A file names no charset, so its text may be garbled. Name the site's own with "
      "--default-charset, as EUC-KR or UTF-8.");
}

/// By the server's own clock, so that a stored page gives the links that it gave when it came.
void drop_clocks(Outcome& outcome, const HeaderFields& headers) {
  const auto now = net::parse_http_date(headers.first("Date"))
                       .value_or(current_time())
                       .time_since_epoch()
                       .count();
  for (auto& link : outcome.body.links) {
    if (link.url.query().empty()) continue;
    const auto plain = web::without_clock(link.url.href(), now);
    if (plain == link.url.href()) continue;
    link.url = web::Url::parse(plain).value();
    outcome.body.are_links_as_scanned = false;
  }
}

/// Left to itself, ReplayWeb.page plays a DASH rendition of any size if it is under 2 Mbit/s.
void read_playlist(Outcome& outcome, const Spool& body) {
  outcome.body.is_playlist = true;
  if (body.size() > content::kMaxPlaylistBytes) return;
  const auto plan = content::plan_film({outcome.job->url, body.read(0, body.size())},
                                       [](const std::string&) { return std::nullopt; });
  if (plan.format != "DASH") return;
  outcome.body.replay_hint =
      fmt::format(R"({{"adaptive_max_resolution":{},"adaptive_max_bandwidth":{}}})",
                  content::kMostFilmPixels, plan.replay_bandwidth);
}

std::optional<web::PageShape> shape_of(const web::MediaType& type, std::string_view page) {
  if (!web::is_html(type.essence) || page.size() > kLargestStandIn) return std::nullopt;
  return web::find_charset(type, page) == "UTF-8"
             ? web::read_shape(page)
             : web::read_shape(web::decode_body(type, page).text);
}

void read_stand_in(Outcome& outcome, const HeaderFields& headers,
                   const std::optional<web::PageShape>& shape) {
  auto& body = outcome.body;
  if (auto sentences = find_challenge(headers, shape ? &*shape : nullptr)) {
    body.stand_in = {Reason::bot_challenge, *std::move(sentences)};
  } else if (shape) {
    body.stand_in = find_stand_in(outcome.job->url, *shape, !outcome.job->variant.empty());
  }
  if (shape && is_bare_refusal(*shape)) outcome.cautions.is_script_shell = false;
  if (!body.stand_in || body.stand_in->wrapped.empty()) return;
  std::ranges::copy(body.stand_in->wrapped, std::back_inserter(body.links));
  body.are_links_as_scanned = false;
}

HeaderFields with_date(HeaderFields head, std::optional<Timestamp> asked_at) {
  if (!asked_at || net::parse_http_date(head.first("Date"))) return head;
  const auto time = fmt::gmtime(asked_at->time_since_epoch().count());
  head.fields.insert(head.fields.begin(),
                     {"Date", fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", time)});
  return head;
}

}  // namespace

HeaderFields dated_head(const WarcRecord& record) {
  return with_date(storage::content_headers(record), parse_time(record.warc.first("WARC-Date")));
}

HeaderFields dated_head(const net::Exchange& exchange) {
  return with_date(exchange.headers, exchange.started_at);
}

bool page_shows(const web::MediaType& type, std::string_view page, std::string_view text) {
  return web::decode_body(type, page).text.find(text) != std::string::npos ||
         content::read_words(type, page).text.find(text) != std::string::npos;
}

bool shows_login_form(const web::Url& url, const web::MediaType& type, std::string_view page) {
  const auto form = web::find_login_form(url, type, page);
  return (form && !form->user_field.empty() && !form->sets_password) ||
         web::find_sign_on_form(url, type, page);
}

std::string readable_part(const net::Exchange& exchange, std::uint64_t limit) {
  std::string body;
  try {
    ContentDecoder decoder{exchange.headers.joined("Content-Encoding"),
                           [&](std::string_view piece) {
                             if (body.size() > limit) throw DecodeError{"limit"};
                             body += piece;
                           }};
    exchange.body.read_all([&](std::string_view piece) { decoder.write(piece); });
    decoder.finish();
  } catch (const DecodeError&) {
    return body;
  }
  return body;
}

std::optional<std::string> challenge_in(const net::Exchange& exchange) {
  constexpr std::size_t kLargest = 1'000'000;
  auto page = readable_part(exchange, kLargest);
  if (page.size() > kLargest) page.clear();
  const auto type = web::compute_media_type(exchange.headers.joined("Content-Type"),
                                            page.substr(0, web::kSniffBytes));
  const auto shape = shape_of(type, page);
  return find_challenge(exchange.headers, shape ? &*shape : nullptr);
}

void note_unread_links(storage::ManifestEntry& entry, Reason reason, std::string_view cause) {
  entry.gap = true;
  entry.reason = reason;
  entry.message = fmt::format("It is stored, but some of its links may be missed: {}.", cause);
}

void note_hidden_links(Outcome& outcome) {
  const auto calls = std::exchange(outcome.body.hidden_links, {});
  if (calls.empty()) return;
  const auto cause = fmt::format("only a script knows the target of {}, such as {}",
                                 format_count(calls.size(), "link"), cut_text(calls.front(), 100));
  // One such link may only open a dialogue. Several of a kind are a list.
  if (calls.size() > 1 && !outcome.entry.gap) {
    note_unread_links(outcome.entry, Reason::script_links, cause);
    return;
  }
  add_warning(outcome.entry, as_sentence(cause));
  outcome.cautions.warnings.emplace_back(
      "A link was not followed, since only a script knows where it leads.");
}

void read_body(Outcome& outcome, const HeaderFields& headers, const Spool& body,
               const Settings& settings) {
  const auto& job = *outcome.job;
  auto& entry = outcome.entry;
  const bool keep_ids = settings.scope.keep_session_ids;
  auto type = web::compute_media_type(
      headers.joined("Content-Type"), body.read(0, web::kSniffBytes),
      equal_ignoring_case(headers.first("X-Content-Type-Options"), "nosniff"));
  entry.media_type = type.essence;
  apply_default_charset(outcome, type, body, settings);
  if (content::is_text_type(type.essence) && !type.charset.empty()) {
    entry.charset = web::find_charset(type, body.read(0, web::kSniffBytes));
  }
  const auto offered = web::offered_filename(headers.first("Content-Disposition"));
  if (!offered.empty()) entry.filename = storage::safe_name(offered, 200);
  read_header_links(outcome, headers, keep_ids);
  if (web::starts_as_playlist(body.read(0, web::kPlaylistStartBytes))) {
    read_playlist(outcome, body);
    return;
  }

  const bool sitemap = (job.item.wants & (want::kSitemap | want::kGuess)) != 0;
  if (!sitemap && !web::can_hold_links(job.url, type.essence)) return;
  const bool page = web::is_html(type.essence);
  if (body.size() > settings.limits.max_scan_size) {
    // A large XML or JSON file is a data set; nobody expects links from it.
    if (!page && !sitemap && type.essence != "text/css") return;
    note_unread_links(entry, Reason::not_scanned,
                      fmt::format("it is larger than {} (--max-scan-size)",
                                  format_size(settings.limits.max_scan_size)));
    return;
  }
  const auto copy = body.in_memory() ? std::string{} : body.read(0, body.size());
  const auto bytes = body.in_memory().value_or(copy);
  if (sitemap) read_sitemap(outcome, bytes, keep_ids);

  auto scan = web::scan(job.url, type, bytes, {job.item.referrer_charset, keep_ids});
  outcome.body.are_links_as_scanned = page && outcome.body.links.empty();
  std::ranges::move(scan.links, std::back_inserter(outcome.body.links));
  if (!scan.problem.empty() && !entry.gap)
    note_unread_links(entry, Reason::not_scanned, as_phrase(scan.problem));
  if (page) {
    outcome.body.scripts = std::move(scan.scripts);
    outcome.body.hidden_links = std::move(scan.hidden_links);
  }
  if (!job.is_clicked) note_hidden_links(outcome);
  if (!settings.scope.keep_views) drop_clocks(outcome, headers);
  outcome.body.hints = std::move(scan.hints);
  entry.title = std::move(scan.title);
  if (!scan.charset.empty()) entry.charset = std::move(scan.charset);
  constexpr std::size_t kMostLinksOfShell = 60;  // Spares nearly all pages a second reading.
  outcome.body.shows_login_form =
      settings.signed_in() &&
      (scan.has_password_field || (page && outcome.body.links.size() <= kMostLinksOfShell)) &&
      shows_login_form(job.url, type, bytes);
  outcome.cautions.is_script_shell =
      page && settings.no_render && (job.item.wants & want::kAsset) == 0 &&
      outcome.body.links.size() <= kMostLinksOfShell && web::looks_like_script_shell(bytes);
  if (!scan.is_read_as_html || bytes.size() > kLargestStandIn) scan.shape = shape_of(type, bytes);
  if (page) read_stand_in(outcome, headers, scan.shape);
  const auto& text = settings.login.logged_in_text;
  outcome.body.lacks_logged_in_text = page && !text.empty() && !page_shows(type, bytes, text) &&
                                      (settings.no_render || !web::looks_like_script_shell(bytes));
}

}  // namespace sitekeep::crawl
