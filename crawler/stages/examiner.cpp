#include "crawler/stages/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/base/codec.hpp"
#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/web/site/robots.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/response/exchange_records.hpp"
#include "crawler/response/unstored.hpp"
#include "crawler/response/version_notes.hpp"
#include "crawler/rules/accept.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/fetcher.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

struct DecodedTooLarge : std::exception {};

/// Throws DecodeError or DecodedTooLarge.
void decode_body(const net::Exchange& exchange, std::uint64_t limit, Spool& decoded,
                 storage::ManifestEntry& entry) {
  Hasher hasher;
  ContentDecoder decoder{
      exchange.headers.joined("Content-Encoding"), [&](std::string_view piece) {
        if (decoded.size() + piece.size() > std::max(limit, exchange.body.size())) {
          throw DecodedTooLarge{};
        }
        hasher.update(piece);
        decoded.append(piece);
      }};
  exchange.body.read_all([&](std::string_view piece) { decoder.write(piece); });
  decoder.finish();
  entry.sha256 = hasher.hex();
  for (const auto& coding : decoder.ignored()) {
    entry.warnings.push_back(fmt::format(
        "The server named the Content-Encoding \"{}\", which does not apply; the body is as sent.",
        cut_text(coding, 40)));
  }
}

/// Whether a reader of `original` would get just what this exchange brought.
bool is_same_response(const WarcRecord& original, const net::Exchange& exchange) {
  constexpr std::array kMeaningful{
      "Content-Encoding", "Content-Type",          "Content-Disposition", "Link",
      "Refresh",          "X-Content-Type-Options"};
  return original.warc.first("WARC-Payload-Digest") == "sha256:" + exchange.body_sha256 &&
         std::ranges::all_of(kMeaningful, [&](const char* name) {
           return original.http.joined(name) == exchange.headers.joined(name);
         });
}

/// A challenge says nothing of the URL, and comes again however often we ask. robots.txt goes by
/// its status alone.
void note_challenge(Outcome& outcome, const net::Exchange& exchange) {
  const bool is_refusal = outcome.entry.gap && exchange.status != 0 && !exchange.failure;
  const auto sentences = is_refusal ? challenge_in(exchange) : std::nullopt;
  if (!sentences) return;
  if (outcome.job->robots_hops) {
    outcome.entry.message = *sentences;
    return;
  }
  mark_failed(outcome.entry, Reason::bot_challenge, *sentences);
  if (!outcome.exchange.pause) outcome.kind = Outcome::Kind::final;
}

/// A server may choose the type by Accept, as WebP for a .jpg. A URL's history stays in one type,
/// so a URL that comes in another than it had is asked for again, and then always, with "*/*".
void keep_to_stored_type(Outcome& outcome, const net::Exchange& exchange) {
  auto& job = *outcome.job;
  auto& entry = outcome.entry;
  if (!job.previous || job.body || outcome.kind != Outcome::Kind::final) return;
  const bool is_stored = entry.state == storage::State::stored;
  if (is_stored && entry.media_type == job.previous->media_type) {
    entry.accept = job.accept;
  } else if ((is_stored || exchange.status == 406) && job.accept.empty() &&
             HeaderFields::parse(exchange.request_head).first("Accept") != kAcceptAnything) {
    job.accept = kAcceptAnything;
    storage::discard_file(outcome.writes.file);
    outcome.kind = Outcome::Kind::refetch;
    entry = {.url = entry.url, .status = entry.status, .fetched_at = entry.fetched_at};
    outcome.body = {};
    outcome.cautions = {};
  }
}

ExchangeFacts facts_of(const net::Exchange& exchange) {
  return {.error = exchange.failure ? std::optional{exchange.failure->kind} : std::nullopt,
          .pause = requested_pause(exchange),
          .answered_at = Clock::now(),
          .transferred = exchange.body.size(),
          .address = exchange.address,
          .certificates = exchange.certificates,
          .sets_cookie = !exchange.headers.first("Set-Cookie").empty(),
          .cookies = exchange.cookies};
}

}  // namespace

Outcome Examiner::examine(std::shared_ptr<Job> job, const net::Exchange& exchange) const {
  Outcome outcome{.job = std::move(job),
                  .exchange = facts_of(exchange),
                  .writes = {.records = Spool{snapshot_.archive().tmp()}},
                  .cautions = {.warnings = exchange.warnings}};
  const auto& url = outcome.job->url;
  outcome.entry = {.url = url.href(),
                   .status = exchange.status,
                   .fetched_at = format_time(exchange.started_at),
                   .attempts = static_cast<int>(outcome.job->failures.size()) + 1};

  Original original;
  if (!exchange.failure && exchange.status == 304 && outcome.job->conditional) {
    original = take_not_modified(outcome, exchange);
  } else if (outcome.job->conditional && refuses_validators(exchange, *outcome.job->previous)) {
    outcome.kind = Outcome::Kind::refetch;
  } else if (brings_content(exchange)) {
    original = take_body(outcome, exchange);
  } else {
    describe_miss(outcome.entry, url, exchange, settings_.scope.keep_session_ids);
    if (exchange.status == 204) outcome.entry.gap = outcome.job->previous.has_value();
    outcome.cautions.holds_secret =
        settings_.has_secrets() &&
        redactor_.finds_secret(exchange.body, exchange.request_head, exchange.response_head,
                               exchange.headers.joined("Content-Encoding"));
    if (is_worth_retrying(exchange, current_time())) outcome.kind = Outcome::Kind::transient;
    note_challenge(outcome, exchange);
  }
  keep_to_stored_type(outcome, exchange);
  if (outcome.job->signed_anew) {
    add_warning(outcome.entry,
                "The token in its address was made for another session, so it was asked for with a "
                "new token.");
  }
  if (outcome.job->body) {
    outcome.entry.variant = outcome.job->variant;
    if (exchange.status / 100 == 2 && outcome.entry.reason == Reason::unrequested_status) {
      outcome.entry.gap = false;  // A POST need bring nothing back.
    } else if (storage::is_posted(url.href()) && exchange.status / 100 == 4) {
      outcome.entry.gap =
          exchange.status != 404 && exchange.status != 410;  // As for a stale token.
    }
    record_post(outcome.entry, *outcome.job->body, exchange, redactor_, outcome.writes.records);
    return outcome;
  }
  WarcRecord written;
  outcome.writes.main_record_offset = record_exchange(
      url, exchange, redactor_, original ? &*original : nullptr, outcome.writes.records,
      original ? nullptr : &written, outcome.body.replay_hint);
  if (outcome.writes.notes.empty())
    make_notes(outcome, original ? *std::move(original) : std::move(written));
  return outcome;
}

std::string Examiner::context_of(const Job& job) const {
  // Signed in, each body is searched for the secrets of the night.
  if (settings_.signed_in() || job.robots_hops || job.body) return {};
  return fmt::format("{} {} {} {}", settings_key_,
                     job.item.wants & (want::kSitemap | want::kGuess | want::kAsset),
                     job.is_clicked, job.item.referrer_charset);
}

void Examiner::make_notes(Outcome& outcome, WarcRecord record) const {
  VersionNotes notes{context_of(*outcome.job), std::move(record)};
  if (notes.context.empty() || outcome.entry.state != storage::State::stored || outcome.entry.gap ||
      !outcome.cautions.warnings.empty() || outcome.cautions.is_script_shell ||
      outcome.body.stand_in || outcome.body.is_playlist || !outcome.body.hidden_links.empty())
    return;
  notes.hints = outcome.body.hints;
  notes.scripts = outcome.body.scripts;
  notes.is_sitemap = outcome.body.is_sitemap;
  notes.are_links_as_scanned = outcome.body.are_links_as_scanned;
  notes.links = std::move(outcome.body.links);
  outcome.writes.notes = encode_notes(notes);
  outcome.body.links = std::move(notes.links);
}

Examiner::Original Examiner::take_known(Outcome& outcome,
                                        const std::function<bool(const WarcRecord&)>& is_it) const {
  const auto& previous = *outcome.job->previous;
  auto known = known_.find(previous);
  if (!known) return std::nullopt;
  auto& [bytes, is_untouched] = *known;
  auto notes = decode_notes(bytes);
  if (notes.context != context_of(*outcome.job) || !is_it(notes.record)) return std::nullopt;
  Spool body{snapshot_.archive().tmp()};
  if (!is_untouched && !read_stored(previous, &body)) return std::nullopt;
  auto& entry = outcome.entry;
  entry.state = storage::State::stored;
  std::tie(entry.sha256, entry.size, entry.path, entry.media_type, entry.charset, entry.filename,
           entry.title) =
      std::tie(previous.sha256, previous.size, previous.path, previous.media_type, previous.charset,
               previous.filename, previous.title);
  entry.original = previous.content_record();
  outcome.body.links = std::move(notes.links);
  outcome.body.hints = std::move(notes.hints);
  outcome.body.scripts = std::move(notes.scripts);
  outcome.body.is_sitemap = notes.is_sitemap;
  outcome.writes.notes = std::move(bytes);
  outcome.writes.is_untouched = is_untouched;
  if (!is_untouched) {
    outcome.writes.file = storage::stage_file(snapshot_, entry, &previous,
                                              [&](const ByteSink& sink) { body.read_all(sink); });
  }
  return std::move(notes.record);
}

Examiner::Original Examiner::take_body(Outcome& outcome, const net::Exchange& exchange) const {
  auto& entry = outcome.entry;
  const bool encoded = !exchange.headers.first("Content-Encoding").empty();
  const auto limit = settings_.limits.max_decoded_size;
  Spool decoded{snapshot_.archive().tmp()};
  try {
    if (encoded) decode_body(exchange, limit, decoded, entry);
  } catch (const DecodeError& error) {
    mark_failed(entry, Reason::bad_encoding,
                fmt::format("the compressed body is damaged: {}", error.what()));
    outcome.kind = Outcome::Kind::transient;
    return std::nullopt;
  } catch (const DecodedTooLarge&) {
    mark_failed(
        entry, Reason::too_large,
        fmt::format("the body unpacks to more than {} (--max-decoded-size)", format_size(limit)));
    return std::nullopt;
  }
  if (!encoded) entry.sha256 = exchange.body_sha256;
  note_validators(entry, exchange);
  if (exchange.may_be_cut) {
    outcome.cautions.warnings.emplace_back(
        "A body may be incomplete: it had no length, and its TLS connection broke off.");
  }
  const auto* previous = outcome.job->earlier_version(entry.sha256);
  const bool is_as_before = !outcome.job->body && previous != nullptr &&
                            previous->sha256 == entry.sha256 && came_from_network(*previous);
  const auto is_it = [&](const auto& record) { return is_same_response(record, exchange); };
  if (auto known =
          is_as_before && outcome.job->previous ? take_known(outcome, is_it) : std::nullopt)
    return known;

  const auto& body = encoded ? decoded : exchange.body;
  auto original = is_as_before ? read_stored(*previous, nullptr) : std::nullopt;
  outcome.cautions.met_damage = is_as_before && !original;
  if (original && !is_it(*original)) original.reset();
  if (original) entry.original = previous->content_record();
  store(outcome, original ? dated_head(*original) : dated_head(exchange), body);
  outcome.cautions.holds_secret =
      settings_.has_secrets() &&
      redactor_.finds_secret(body, exchange.request_head, exchange.response_head);
  return original;
}

Examiner::Original Examiner::take_not_modified(Outcome& outcome,
                                               const net::Exchange& exchange) const {
  const auto& previous = *outcome.job->previous;
  Spool body{snapshot_.archive().tmp()};
  const auto is_it = [&](const auto& record) { return confirms(exchange, previous, record.http); };
  auto known = take_known(outcome, is_it);
  auto original = known ? std::nullopt : read_stored(previous, &body);
  if (!known && (!original || !is_it(*original))) {
    outcome.cautions.met_damage = !original;
    outcome.kind = Outcome::Kind::refetch;
    return std::nullopt;
  }
  auto& entry = outcome.entry;
  entry.source = storage::Source::not_modified;
  entry.sha256 = previous.sha256;
  // The validators stay those that came with the bytes.
  entry.etag = previous.etag;
  entry.last_modified = previous.last_modified;
  entry.vary = previous.vary;
  entry.downloaded_at = download_time(previous);
  entry.warnings = previous.warnings;
  if (known) return known;
  entry.original = previous.content_record();
  store(outcome, dated_head(*original), body);
  outcome.cautions.holds_secret =
      settings_.has_secrets() && redactor_.finds_secret(body, exchange.request_head, {});
  return original;
}

Outcome Examiner::reuse(std::shared_ptr<Job> job) const {
  Outcome outcome{.job = std::move(job),
                  .kind = Outcome::Kind::refetch,
                  .writes = {.records = Spool{snapshot_.archive().tmp()}}};
  if (std::exchange(outcome.job->is_carried, false)) {
    if (outcome.job->known_redirect != nullptr) {
      carry_redirect(outcome);
    } else {
      carry_over(outcome);
    }
    return outcome;
  }
  const auto& url = outcome.job->url.href();
  const auto page = cache_->find(url);
  if (!page) return outcome;
  Spool body{snapshot_.archive().tmp()};
  if (spool_file(page->file, body) != page->sha256) return outcome;

  outcome.kind = Outcome::Kind::final;
  outcome.entry = {
      .url = url, .fetched_at = page->fetched_at, .sha256 = page->sha256, .source = page->source};
  WarcRecord resource{.warc = {.fields = storage::inherited_fields(page->headers)}};
  resource.warc.fields.push_back({"Content-Type", page->content_type});
  store(outcome, storage::content_headers(resource), body);
  if (outcome.entry.state != storage::State::stored || outcome.body.shows_login_form ||
      outcome.body.lacks_logged_in_text) {  // It was cached signed out.
    storage::discard_file(outcome.writes.file);
    outcome.kind = Outcome::Kind::refetch;
    return outcome;
  }
  outcome.cautions.holds_secret = settings_.has_secrets() && redactor_.finds_secret(body, {}, {});
  auto fields = storage::inherited_fields(page->headers);
  fields.push_back(
      {std::string{kFetchedAtField}, page->fetched_at.empty() ? "unknown" : page->fetched_at});
  record_resource(url, page->content_type.empty() ? outcome.entry.media_type : page->content_type,
                  body, page->sha256, outcome.writes.records, nullptr, std::move(fields));
  return outcome;
}

void Examiner::carry_over(Outcome& outcome) const {
  const auto& previous = outcome.job->previous.value();
  Spool body{snapshot_.archive().tmp()};
  const auto original = read_stored(previous, &body);
  if (!original) return;
  outcome.kind = Outcome::Kind::final;
  outcome.entry = {.url = previous.url,
                   .fetched_at = format_time(current_time()),
                   .sha256 = previous.sha256,
                   .source = storage::Source::carried,
                   .etag = previous.etag,
                   .last_modified = previous.last_modified,
                   .vary = previous.vary,
                   .downloaded_at = download_time(previous),
                   .original = previous.content_record()};
  outcome.entry.accept = previous.accept;
  store(outcome, dated_head(*original), body);
  record_resource(previous.url, previous.media_type, body, previous.sha256, outcome.writes.records,
                  &*original);
}

void Examiner::carry_redirect(Outcome& outcome) const {
  auto& job = *outcome.job;
  const auto& known = *job.known_redirect;
  try {
    storage::copy_record(snapshot_, known.record,
                         [&](std::string_view piece) { outcome.writes.records.append(piece); });
  } catch (const DamageError&) {
    outcome.writes.records = Spool{snapshot_.archive().tmp()};
    return;
  }
  job.withholds_session = false;  // Nothing was asked, so nothing was refused for lack of one.
  outcome.kind = Outcome::Kind::final;
  outcome.entry = {.url = job.url.href(),
                   .state = storage::State::redirect,
                   .status = known.status,
                   .location = known.location,
                   .fetched_at = known.fetched_at,
                   .source = storage::Source::carried,
                   .downloaded_at = known.asked_by,
                   .reason = Reason::redirect,
                   .message = as_sentence(meaning_of(Reason::redirect))};
}

Outcome Examiner::reread(std::shared_ptr<Job> job, storage::ManifestEntry entry) const {
  Outcome outcome{.job = std::move(job), .entry = std::move(entry)};
  if (outcome.entry.state != storage::State::stored) return outcome;
  Spool body{snapshot_.archive().tmp()};
  if (const auto record = read_stored(outcome.entry, &body)) {
    read_body(outcome, dated_head(*record), body, settings_);
  } else {
    outcome.kind = Outcome::Kind::refetch;
  }
  return outcome;
}

Examiner::Original Examiner::read_stored(const storage::ManifestEntry& entry, Spool* body) const {
  if (body != nullptr) body->expect(entry.size);
  try {
    return read_content(snapshot_, entry.content_record(), entry.sha256,
                        [&](std::string_view piece) {
                          if (body != nullptr) body->append(piece);
                        });
  } catch (const DamageError&) {
    return std::nullopt;
  }
}

std::string Examiner::read_bytes(const storage::ManifestEntry& entry) const {
  Spool body{snapshot_.archive().tmp()};
  if (entry.size > content::kMaxDocumentBytes || !read_stored(entry, &body)) return {};
  return body.read(0, body.size());
}

content::Document Examiner::read_words(const storage::ManifestEntry& entry) const {
  const auto bytes = read_bytes(entry);
  if (bytes.empty()) return {};
  return content::read_words({entry.media_type, entry.charset}, bytes);
}

void Examiner::store(Outcome& outcome, const HeaderFields& headers, const Spool& body) const {
  const auto& job = *outcome.job;
  auto& entry = outcome.entry;
  entry.state = storage::State::stored;
  entry.size = body.size();
  read_body(outcome, headers, body, settings_);
  if (const auto& found = outcome.body.stand_in;
      found && found->reason == Reason::bot_challenge && !job.robots_hops) {
    mark_failed(entry, found->reason, found->message);
    outcome.cautions = {};
    return;
  }
  entry.path = storage::variant_path(entry.url, entry.media_type, job.variant);
  if (job.robots_hops) outcome.body.robots_text = body.read(0, web::Robots::kMaxBytes + 1);
  if (job.robots_hops > 0) return;  // Where robots.txt redirects to has no line of its own.
  outcome.writes.file = storage::stage_file(snapshot_, entry, job.earlier_version(entry.sha256),
                                            [&](const ByteSink& sink) { body.read_all(sink); });
}

}  // namespace sitekeep::crawl
