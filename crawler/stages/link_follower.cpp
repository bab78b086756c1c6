#include "crawler/stages/link_follower.hpp"

#include <fmt/format.h>

#include <utility>

#include "common/web/mime/media_type.hpp"
#include "crawler/response/stand_in.hpp"
#include "crawler/rules/single_pages.hpp"
#include "crawler/rules/traps.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {

void LinkFollower::add_seeds() {
  if (!settings_.scope.only.empty()) {
    follow_recorded_seeds(scope_, capture_.snapshot());
    for (const auto& page : settings_.scope.only)
      admission_.want_url(page, want::kSeed | want::kPage, {});
    return;
  }
  for (const auto& seed : settings_.scope.seeds) {
    admission_.want_url(seed, want::kSeed, {});
    auto url = seed;
    for (int hop = 0; hop < kMaxRedirects; ++hop) {
      const auto entry = settled_entry(url.href());
      if (!entry || entry->state != storage::State::redirect) break;
      const auto target = frontier_url(entry->location);
      follow_seed(url, target);
      url = target;
    }
  }
}

bool LinkFollower::follow(Outcome& outcome) {
  if (outcome.entry.state == storage::State::redirect) return follow_redirect(outcome);
  if (outcome.entry.state == storage::State::stored) follow_links(outcome);
  return false;
}

void LinkFollower::follow_links(const Outcome& outcome) {
  const auto& item = outcome.job->item;
  if (outcome.body.links.empty() && outcome.body.ways_to_file.empty()) return;
  const bool sitemap = (item.wants & (want::kSitemap | want::kGuess)) != 0 &&
                       (outcome.body.is_sitemap || !web::is_html(outcome.entry.media_type));
  if (!sitemap && (item.wants & want::kContent) == 0) return;  // A page in place of a sitemap.
  const bool inside = !sitemap && scope_.is_inside(outcome.job->url);
  const bool unlinked = (item.wants & want::kContent) == want::kStoredBefore && !sitemap;
  Admission::Lead further{
      .via = item.url,
      .depth = item.depth + 1,
      .charset = outcome.entry.charset,
      .echoing = is_echo(outcome) || offers_own_way(outcome.job->url, outcome.body.links),
      .beside = outcome.body.links,
      .setter = item.setter,
      .has_own_cookies = cookies_.are_own(item.setter)};
  // What a page needs is as near as the page. Frames and style sheets that nest do count.
  auto beside = further;
  if ((item.wants & want::kAsset) == 0) beside.depth = item.depth;

  for (const auto& way : outcome.body.ways_to_file)
    admission_.offer({way.url, web::LinkKind::download}, beside, want::kProbe);
  const bool lists_all = (item.wants & want::kSeed) != 0 && leads_only_away(outcome);

  // A sitemap may cover the whole host, and lists each page's images after it.
  bool assets_wanted = true;
  for (const auto& link : outcome.body.links) {
    if (link.kind == web::LinkKind::asset) {
      if (assets_wanted) admission_.offer(link, beside);
      continue;
    }
    if (sitemap) assets_wanted = scope_.is_inside(link.url);
    if (unlinked) continue;  // Its links would make its neighbours look linked.
    if (!settings_.scope.only.empty()) continue;
    if (const auto file = inside ? file_in_viewer_address(link.url) : std::nullopt;
        file && !scope_.is_inside(link.url))
      offer_link({*file, web::LinkKind::download}, further);
    if (scope_.leads_away(link) && !lists_all) continue;
    if (inside || link.kind == web::LinkKind::sitemap || scope_.is_inside(link.url)) {
      further.second_hand = outcome.body.second_hand_links.contains(link.url.href());
      offer_link(link, further);
    }
  }
}

void LinkFollower::offer_link(const web::Link& link, const Admission::Lead& lead) {
  if (link.kind != web::LinkKind::sitemap && !scope_.is_site_host(link.url)) {
    admission_.offer(link, lead, want::kAsset | want::kFile);  // The scope lets only documents by.
  } else {
    admission_.offer(link, lead, promises_file(link) ? want::kPage | want::kFile : 0);
  }
}

bool LinkFollower::leads_only_away(const Outcome& outcome) const {
  return std::ranges::none_of(outcome.body.links, [&](const web::Link& link) {
    return link.kind != web::LinkKind::asset && link.url != outcome.job->url &&
           scope_.is_site_host(link.url);
  });
}

bool LinkFollower::follow_redirect(Outcome& outcome) {
  const auto& job = *outcome.job;
  const auto wants = job.item.wants;
  const auto target = frontier_url(outcome.entry.location);
  const Admission::Lead lead{.via = job.item.url,
                             .depth = job.item.depth,
                             .hops = job.item.hops + 1,
                             .charset = job.item.referrer_charset,
                             .setter = job.item.setter,
                             .has_own_cookies = cookies_.are_own(job.item.setter)};
  // A circle may be a gate that sets a cookie, so it is walked again until the hops run out.
  if (!job.item.line && leads_to(target.href(), job.item.url)) {
    if (lead.hops >= kMaxRedirects) {
      mark_failed(outcome.entry, Reason::redirect_loop,
                  fmt::format("it still redirects in a circle after {} hops", kMaxRedirects));
      return false;
    }
    if (target == job.url) return true;
    auto again = capture_.frontier().find(target.href()).value();
    again.hops = lead.hops;
    again.setter = lead.setter;
    admission_.fetch_again(std::move(again));
  }

  if ((wants & want::kSeed) != 0 && settings_.scope.only.empty()) {
    if (follow_seed(job.url, target)) reconsider_skipped();
    admission_.want_url(target, want::kSeed, lead);
  }
  // A document on another host is wanted as an asset, but a page behind it is not.
  const bool is_foreign_file = (wants & want::kFile) != 0 && !scope_.is_site_host(job.url);
  if ((wants & want::kAsset) != 0 && !is_foreign_file)
    admission_.offer({target, web::LinkKind::asset}, lead);
  if ((wants & want::kSitemap) != 0) admission_.offer({target, web::LinkKind::sitemap}, lead);
  if ((wants & want::kGuess) != 0 && scope_.is_site_host(target) &&
      target.path().find("sitemap") != std::string_view::npos) {
    admission_.offer({target, web::LinkKind::sitemap}, lead, want::kGuess);
  }
  if ((wants & want::kProbe) != 0 &&
      scope_.check({target}, lead.depth) == Verdict::outside_folder) {
    // A download link may lead to an address that gives no hint of its own.
    admission_.want_url(target, want::kProbe, lead);
  }
  if ((wants & (want::kPage | want::kProbe | want::kStoredBefore | want::kFile)) != 0) {
    const bool document = looks_like_document(job.url) || (wants & want::kFile) != 0;
    if (scope_.is_site_host(target)) {
      admission_.offer({target, document ? web::LinkKind::download : web::LinkKind::page}, lead);
    } else if (!looks_like_document(target) &&
               (document || may_be_document(job.url, true) || !scope_.is_site_host(job.url))) {
      // A file host's address need give no hint. What it sends is kept unless it is a page.
      admission_.offer({target, web::LinkKind::download}, lead, want::kProbe);
    } else {
      offer_link({target}, lead);
    }
  }
  return false;
}

bool LinkFollower::follow_seed(const web::Url& from, const web::Url& to) {
  const bool was_inside = scope_.is_inside(to);
  if (scope_.follow_seed(from, to)) {
    if (!was_inside && !to.path().starts_with(from.path().substr(0, from.path().rfind('/') + 1))) {
      capture_.warn(fmt::format("{} redirects to {}, whose folder is captured too.", from.href(),
                                to.origin().append(to.path())));
    }
    return !was_inside;
  }
  capture_.warn(
      fmt::format("{} redirects to another site, {}, of which only that page is captured. To "
                  "capture that site, give it as the seed of another archive.",
                  from.href(), to.href()));
  return false;
}

void LinkFollower::reconsider_skipped() {
  capture_.frontier().each_settled(storage::State::skipped, [&](const storage::FrontierItem& item) {
    if (item.wants != 0) return;
    const auto url = frontier_url(item.url);
    if (scope_.is_site_host(url)) admission_.offer({url}, {item.via, item.depth});
  });
}

std::optional<storage::ManifestEntry> LinkFollower::settled_entry(const std::string& url) {
  const auto item = capture_.frontier().find(url);
  if (!item || !item->line) return std::nullopt;
  return item->entry();
}

bool LinkFollower::is_echo(const Outcome& outcome) {
  auto url = outcome.job->item.url;
  auto via = outcome.job->item.via;
  for (int level = 0; level < 2; ++level) {
    if (via.empty() || !lies_deeper(url, via)) return false;
    const auto above = capture_.frontier().find(via);
    if (!above || !above->line || above->line->sha256 != outcome.entry.sha256) return false;
    url = std::exchange(via, above->via);
  }
  return true;
}

bool LinkFollower::leads_to(std::string url, const std::string& goal) {
  for (int hop = 0; hop < kMaxRedirects && url != goal; ++hop) {
    const auto entry = settled_entry(url);
    if (!entry || entry->state != storage::State::redirect) return false;
    url = entry->location;
  }
  return url == goal;
}

}  // namespace sitekeep::crawl
