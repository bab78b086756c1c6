#include "crawler/rules/scope.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <stdexcept>
#include "common/web/links/file_names.hpp"

namespace sitekeep::crawl {
namespace {

std::vector<std::unique_ptr<RE2>> compile_patterns(const std::vector<std::string>& patterns,
                                                   std::string_view flag) {
  std::vector<std::unique_ptr<RE2>> compiled;
  for (const auto& pattern : patterns) {
    const auto& regex = *compiled.emplace_back(std::make_unique<RE2>(pattern, RE2::Quiet));
    if (regex.ok()) continue;
    throw std::invalid_argument{fmt::format(
        R"(--{} "{}" is not a regular expression ({}); for any text write ".*", as in ".*\.pdf$")",
        flag, pattern, regex.error())};
  }
  return compiled;
}

/// People write patterns as they read addresses, so the decoded form counts too.
bool matches_any(const std::vector<std::unique_ptr<RE2>>& patterns, const web::Url& url) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) {
    return RE2::PartialMatch(url.href(), *pattern) ||
           RE2::PartialMatch(web::percent_decode(url.href()), *pattern);
  });
}

std::string path_and_query(const web::Url& url) {
  return std::string{url.path()}.append(url.query());
}

std::string folder_of(const web::Url& url) {
  return std::string{url.path().substr(0, url.path().rfind('/') + 1)};
}

bool is_logout(const web::Url& url) {
  // As a whole segment, parameter or method name, so that /blog-outline is not one.
  static const RE2 pattern{
      R"((?i)(^|[^a-z]|user|member|do)(log|sign)[-_]?(out|off)($|[^a-z]|proc|action|user))"};
  return RE2::PartialMatch(path_and_query(url), pattern);
}

/// Recordings and releases of software may be any number of gigabytes, and are seldom the site's.
bool is_taken_from_any_host(const web::Link& link) {
  using enum web::FileKind;
  const auto kind = web::file_kind(link.url.path());
  if (kind == recording || kind == archive) return false;
  return kind == document || kind == text || kind == picture || promises_file(link);
}

}  // namespace

bool looks_like_document(const web::Url& url) {
  const auto kind = web::file_kind(url.path());
  return kind != web::FileKind::unknown && kind != web::FileKind::code;
}

bool looks_like_download(const web::Url& url) {
  static const RE2 pattern{
      R"((?i)/(\w*download|\w*file_?down|down|getfile)(_?file)?(\.(php|do|jsp|as[ph]x?|cgi))?)"
      R"(\?(.*&)?\w*(id|no|idx|seq|sn|num|file|name)=[^&])"};
  return !url.query().empty() && RE2::PartialMatch(path_and_query(url), pattern);
}

bool promises_file(const web::Link& link) {
  return link.kind == web::LinkKind::download ||
         (link.kind == web::LinkKind::page && looks_like_download(link.url));
}

std::string www_twin(std::string_view hostname) {
  return hostname.starts_with("www.") ? std::string{hostname.substr(4)}
                                      : "www." + std::string{hostname};
}

Scope::Scope(const ScopeSettings& settings, bool signed_in)
    : settings_{settings},
      signed_in_{signed_in},
      start_urls_{settings.seeds},
      includes_{compile_patterns(settings.includes, "include")},
      excludes_{compile_patterns(settings.excludes, "exclude")},
      rendered_{compile_patterns(settings.render_patterns, "render-matching")},
      posted_{compile_patterns(settings.post_patterns, "follow-post")} {
  for (const auto& seed : settings.seeds) {
    named_hosts_.insert({std::string{seed.hostname()}, www_twin(seed.hostname())});
    Root root{std::string{seed.host()}, folder_of(seed)};
    const auto covers = [&](const Root& other) {
      return other.host == root.host && other.folder == root.folder;
    };
    if (std::ranges::none_of(roots_, covers)) roots_.push_back(std::move(root));
  }
  for (const auto& host : settings.hosts) {
    const auto url =
        web::Url::parse(host.find("://") == std::string::npos ? "http://" + host : host);
    if (!url || url->path() != "/" || url->hostname().find('*') != std::string_view::npos) {
      throw std::invalid_argument{fmt::format(
          R"(--host "{}" is not a host name; write one name, such as "docs.example.com")", host)};
    }
    extra_hosts_.emplace_back(url->host());
    named_hosts_.emplace(url->hostname());
  }
}

Scope::~Scope() = default;

Verdict Scope::check(const web::Link& link, int depth) const {
  const auto& url = link.url;
  if (matches_any(excludes_, url)) return Verdict::excluded;
  if (signed_in_ && link.kind != web::LinkKind::asset && is_logout(url)) return Verdict::logout;
  if (link.kind == web::LinkKind::sitemap) return Verdict::sitemap;
  if (link.kind == web::LinkKind::asset) {
    return settings_.no_offsite_assets && !is_site_host(url) ? Verdict::other_host : Verdict::asset;
  }
  auto verdict = Verdict::page;
  if (!is_site_host(url)) {
    if (settings_.no_offsite_assets || !is_taken_from_any_host(link)) return Verdict::other_host;
    verdict = Verdict::asset;
  } else if (!is_inside(url) && !promises_file(link) && !looks_like_document(url)) {
    if (!may_be_document(url, signed_in_)) return Verdict::outside_folder;
    verdict = Verdict::probe;
  }
  return settings_.depth >= 0 && depth > settings_.depth ? Verdict::too_deep : verdict;
}

bool Scope::is_inside(const web::Url& url) const {
  const auto holds = [&](const Root& root) {
    // "/docs" is the folder "/docs/" too.
    return url.host() == root.host &&
           (url.path().starts_with(root.folder) ||
            url.path() == std::string_view{root.folder}.substr(0, root.folder.size() - 1));
  };
  const auto names = [&](const std::string& host) {
    return url.host() == host || url.hostname() == host;
  };
  return std::ranges::any_of(roots_, holds) || std::ranges::any_of(extra_hosts_, names) ||
         (is_site_host(url) && matches_any(includes_, url));
}

bool Scope::is_site_host(const web::Url& url) const {
  return std::ranges::any_of(roots_, [&](const Root& root) { return url.host() == root.host; }) ||
         std::ranges::any_of(extra_hosts_, [&](const std::string& host) {
           return url.host() == host || url.hostname() == host;
         });
}

bool Scope::is_included(const web::Url& url) const { return matches_any(includes_, url); }

bool Scope::may_render(const web::Url& url) const {
  return rendered_.empty() || matches_any(rendered_, url);
}

bool Scope::may_post(const web::Url& url) const { return matches_any(posted_, url.canonical()); }

bool Scope::follow_seed(const web::Url& from, const web::Url& to) {
  const bool twin = to.hostname() == from.hostname() || to.hostname() == www_twin(from.hostname());
  if (!is_site_host(to) && !(twin && is_site_host(from))) return false;
  std::ranges::replace(start_urls_, from, to);

  const auto folder = folder_of(from);
  const auto meant = std::string{from.path()} + "/";
  if (to.path().starts_with(meant)) {
    // The seed was a folder typed without its slash, so its parent was never meant.
    const auto needs_parent = [&](const web::Url& start) {
      return start.host() == from.host() && folder_of(start) == folder;
    };
    if (std::ranges::none_of(start_urls_, needs_parent)) {
      for (auto& root : roots_) {
        if (root.host == from.host() && root.folder == folder) root.folder = meant;
      }
    }
  } else if (to.path().starts_with(folder) && !is_inside(to)) {
    roots_.push_back({std::string{to.host()}, folder});
  }
  if (!is_inside(to)) roots_.push_back({std::string{to.host()}, folder_of(to)});
  return true;
}

bool Scope::leads_away(const web::Link& link) const {
  return link.kind == web::LinkKind::page && !named_hosts_.contains(link.url.hostname()) &&
         !looks_like_document(link.url) && !promises_file(link);
}

bool may_be_document(const web::Url& url, bool signed_in) {
  static const RE2 hint{R"((?i)download|attach|upload|export|document|file|media|pdf|/dl/)"};
  if (RE2::PartialMatch(std::string{url.query()}, hint)) return true;
  if (url.path().ends_with('/') || url.path().ends_with(".html")) return false;
  return (!url.query().empty() && !signed_in) || RE2::PartialMatch(std::string{url.path()}, hint);
}

bool looks_like_login(const web::Url& url) {
  static const RE2 words{
      R"((?i)(^|[^a-z]|user|member)(log[-_]?[io]n|sign[-_]?(in|on|up))(form|page)?($|[^a-z]))"
      R"(|/(register|sso|o?auth2?|authorize|sessions?/new)($|[?.]))"};
  return RE2::PartialMatch(path_and_query(url), words);
}

}  // namespace sitekeep::crawl
