#include "crawler/stages/stand_ins.hpp"

#include <re2/re2.h>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/site/login_form.hpp"
#include "common/web/url/tokens.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/variant_rows.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kMostWaysTried = 5;

void refuse_outcome(Outcome& outcome, Reason reason, std::string_view phrase) {
  storage::discard_file(outcome.writes.file);
  outcome.writes.file = {};
  mark_failed(outcome.entry, reason, phrase);
}

void note_gap(storage::ManifestEntry& entry, Reason reason, std::string message) {
  entry.gap = true;
  entry.reason = reason;
  entry.message = std::move(message);
}

/// A page may sign its links for one session. This finds `url` among the links that it has `now`.
std::optional<web::Url> renewed_link(const web::Url& url, const std::vector<web::Link>& before,
                                     const std::vector<web::Link>& now) {
  if (std::ranges::count(now, url, &web::Link::url) > 0) return std::nullopt;
  for (const auto& link : now) {
    if (web::without_tokens(link.url.href()) == web::without_tokens(url.href())) return link.url;
  }
  // A token without a telling name: the link has the same place among those of its shape.
  const auto alike = [mask = web::masked_address(url.href())](std::vector<web::Link> links) {
    std::erase_if(links,
                  [&](const auto& link) { return web::masked_address(link.url.href()) != mask; });
    return links;
  };
  const auto old_ones = alike(before);
  const auto new_ones = alike(now);
  const auto place = std::ranges::find(old_ones, url, &web::Link::url);
  if (place == old_ones.end() || old_ones.size() != new_ones.size()) return std::nullopt;
  return new_ones[static_cast<std::size_t>(place - old_ones.begin())].url;
}

/// Whether the page's link to `url` says that a password will be asked for.
bool announces_login(const ReadPage& page, const web::Url& url) {
  static const RE2 kWords{
      "(?i)(log|sign)[ -]?(in|on|up)|account|admin|dashboard|register|edit|delete|anmeld|connexion|"
      "로그인|관리|마이|수정|삭제"};
  const auto body = web::decode_body(page.type, page.bytes);
  web::HtmlTokenizer tokenizer{body.text};
  std::string said;
  bool is_open = false;
  while (const auto* token = tokenizer.next()) {
    if (token->name == "a") {
      const auto target = web::Url::parse(token->value("href"), &page.url, body.charset);
      is_open = token->find("href") != nullptr && target && target->canonical() == url;
    }
    if (!is_open) continue;
    token->append_text(said);
    said += token->value("title") + token->value("alt");
  }
  return RE2::PartialMatch(said, kWords);
}

}  // namespace

std::optional<Outcome> StandIns::judge(Outcome& outcome) {
  const auto& job = *outcome.job;
  const auto& stand_in = outcome.body.stand_in;
  if (job.item.line != nullptr || (job.item.wants & want::kContent & ~want::kSitemap) == 0)
    return std::nullopt;
  const bool is_viewer = stand_in && stand_in->reason == Reason::viewer;
  const auto broken =
      job.body || is_viewer ? std::nullopt : promises_.check(job.item, outcome.entry);
  const bool shows_way = broken && broken->answer == Answer::describes && !broken->ways.empty();
  if (!job.is_visitor && (broken ? !shows_way : is_turned_away(outcome))) {
    if (auto again = ask_as_visitor(outcome)) return again;
  }
  if (outcome.entry.state != storage::State::stored) return std::nullopt;
  const bool is_foreign_page = (job.item.wants & want::kFile) != 0 &&
                               web::is_html(outcome.entry.media_type) &&
                               !scope_.is_site_host(job.url);
  if (broken) {
    mark_broken(outcome, *broken);
  } else if (is_foreign_page && !is_viewer) {
    refuse_outcome(outcome, Reason::other_host, {});
    outcome.entry = storage::skipped_entry(outcome.entry.url, Reason::other_host);
  } else if (stand_in) {
    mark_stand_in(outcome);
  }
  if (is_foreign_page)
    outcome.body.links = is_viewer ? stand_in->wrapped : std::vector<web::Link>{};
  return std::nullopt;
}

bool StandIns::is_turned_away(const Outcome& outcome) const {
  const auto& job = *outcome.job;
  const auto& entry = outcome.entry;
  const int status = entry.status;
  if (job.body || entry.reason == Reason::bot_challenge || !scope_.is_site_host(job.url))
    return false;
  if (entry.state == storage::State::redirect) {
    const auto target = frontier_url(entry.location);
    if (status == 301 || status == 308 || !scope_.is_site_host(target) ||
        looks_like_document(target))
      return false;
    const auto before = capture_.index().latest(entry.location);
    if (before && !web::is_html(before->entry.media_type)) return false;
  } else if (status != 400 && status != 403 &&
             (status != 404 || (job.item.wants & want::kFile) == 0)) {
    return false;
  }
  const auto promise = promises_.promise_of(job.item);
  return promise && promise->kind != Promise::Kind::hint;
}

std::optional<Outcome> StandIns::ask_as_visitor(Outcome& refused) {
  auto& job = *refused.job;
  auto row = promises_.linking_page(job.item);
  if (!row && (job.item.wants & want::kSeed) == 0)
    row = capture_.frontier().find(scope_.start_urls().front().href());
  if (!row || row->wants == 0) return std::nullopt;
  const auto page = frontier_url(storage::requested_url(row->url));
  if (!scope_.is_site_host(page)) return std::nullopt;

  job.is_visitor = true;
  job.withholds_session = false;
  job.conditional = job.conditional && !web::is_html(job.previous->media_type);
  if (job.url.origin() == page.origin()) job.referer = page.href();
  if (!settings_.shares_cookies()) job.cookies = cookies_.all_from(row->setter);
  // The page need not be stored: it may have been left out as a duplicate.
  const auto type = !row->line ? "" : row->entry().media_type;
  if ((type.empty() || web::is_html(type)) && !storage::is_posted(row->url) &&
      robots_.knows(row->origin) && !robots_.refusal(page)) {
    const auto visit = job_for(*row);
    visit->cookies = job.cookies;
    auto seen = pipeline_.fetch_now(visit);
    storage::discard_file(seen.writes.file);
    if (seen.exchange.cookies && !settings_.shares_cookies()) job.cookies = *seen.exchange.cookies;
    // Of an earlier night's page, a link in the same place may be that of another file.
    std::vector<web::Link> before;
    if (!job.item.via.empty()) {
      const auto stored = promises_.page_of(*row);
      before = stored ? promises_.links_of(*stored) : std::vector<web::Link>{{job.url}};
    }
    job.signed_anew = renewed_link(job.url, before, seen.body.links);
  }
  storage::discard_file(refused.writes.file);
  return pipeline_.fetch_now(refused.job);
}

void StandIns::mark_broken(Outcome& outcome, const BrokenPromise& broken) const {
  const auto& job = *outcome.job;
  auto& entry = outcome.entry;
  const auto phrase = broken_promise_phrase(broken.promise, entry.title);
  const auto& stand_in = outcome.body.stand_in;
  const bool forwards = stand_in && stand_in->reason == Reason::forwards;
  if (broken.answer == Answer::refuses ||
      (broken.answer == Answer::other && broken.ways.empty() && !forwards)) {
    refuse_outcome(outcome, Reason::not_the_file, phrase);
    // So does a site say that a file is deleted. That is told once, and not on every later night.
    if ((job.item.wants & want::kContent) == want::kStoredBefore)
      entry.gap = capture_.index().latest(job.item.url)->capture == capture_.index().last_crawl();
    return;
  }
  note_gap(entry, Reason::not_the_file, as_sentence(phrase));
  auto& ways = outcome.body.ways_to_file;
  ways = forwards ? stand_in->wrapped : broken.ways;
  std::erase_if(ways, [&](const web::Link& way) {
    return scope_.is_inside(job.url) && scope_.is_inside(way.url);  // It is followed as any link.
  });
  std::ranges::stable_partition(
      ways, [&](const web::Link& way) { return holds_name(way.url.path(), broken.promise); });
  if (ways.size() > kMostWaysTried) ways.erase(ways.begin() + kMostWaysTried, ways.end());
}

void StandIns::mark_stand_in(Outcome& outcome) const {
  const auto& job = *outcome.job;
  const auto& stand_in = *outcome.body.stand_in;
  const auto reason = stand_in.reason;
  auto message = stand_in.message;
  const bool is_wall = reason == Reason::wall || reason == Reason::login_required;
  if (is_wall) {
    // A frame with a login or a question about cookies is an addition to its page.
    if ((job.item.wants & (want::kSeed | want::kPage | want::kStoredBefore)) == 0) return;
  } else if (reason != Reason::viewer && (job.item.wants & want::kSeed) == 0) {
    return;  // Further in, a forwarding page is as a redirect, and a shell is the browser's to
             // check.
  }
  if (reason == Reason::login_required) {
    if (!is_login_wall(outcome)) return;
    message +=
        " To capture it, sign in with --login-url, --login-user and --login-password, or "
        "with --cookies.";
  }
  const bool replaces_content = job.previous && !job.previous->gap && !settings_.refetch &&
                                job.previous->sha256 != outcome.entry.sha256;
  if (is_wall && replaces_content) {
    const auto was = examiner_.reread(outcome.job, *job.previous).body.stand_in;
    if (!was || was->reason != reason) {
      refuse_outcome(outcome, reason, message);
      return;
    }
  }
  note_gap(outcome.entry, reason, std::move(message));
}

bool StandIns::is_login_wall(const Outcome& outcome) const {
  constexpr int kMostLinksOfLogin = 2;
  static const RE2 kBesideLogin{"(?i)passw|forgot|reset|help|privacy|terms|imprint|contact|lang"};
  const auto& job = *outcome.job;
  // Login watches over a crawl that is signed in. Where a page redirects, that page is the gap.
  if (settings_.signed_in() || (job.item.hops > 0 && (job.item.wants & want::kSeed) == 0))
    return false;
  const auto row = promises_.linking_page(job.item);
  const auto page = row ? promises_.page_of(*row) : std::nullopt;
  if (page && announces_login(*page, job.url)) return false;
  if (!outcome.body.stand_in->is_only_a_form) return true;
  if (page) return !web::find_login_form(page->url, page->type, page->bytes);
  // A seed has no page to be compared with. A home page with a box to sign in has more to offer.
  const auto offers = std::ranges::count_if(outcome.body.links, [&](const web::Link& link) {
    return link.kind != web::LinkKind::asset && link.url != job.url && scope_.is_inside(link.url) &&
           !looks_like_login(link.url) && !RE2::PartialMatch(link.url.href(), kBesideLogin);
  });
  return (job.item.wants & want::kSeed) != 0 && offers <= kMostLinksOfLogin;
}

}  // namespace sitekeep::crawl
