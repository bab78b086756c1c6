#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/web/url/url.hpp"
#include "crawler/response/files_under_tokens.hpp"
#include "storage/catalog/frontier.hpp"

namespace sitekeep::crawl {

struct FailedAttempt {
  std::string at;
  int status = 0;
  Reason reason = Reason::none;
  std::string message;
};

/// A permanent redirect, as the server last gave it.
struct KnownRedirect {
  int status = 0;
  std::string location;
  std::string fetched_at;
  std::string asked_by;  ///< The start of the capture that asked then.
  storage::RecordLocation record;
};

/// The work on one URL. One stage at a time owns it.
struct Job {
  storage::FrontierItem item;
  web::Url url;
  std::optional<storage::ManifestEntry> previous;  ///< The URL's last stored version.
  /// Set for a new address that may hold a token.
  std::shared_ptr<const FilesUnderTokens> files_under_tokens;
  bool conditional = false;  ///< Whether `previous` may be confirmed by a 304.
  std::string accept;        ///< In place of a browser's; see ManifestEntry.
  bool is_carried = false;   ///< Whether `previous` stands without a request; see Films.
  bool in_window = false;    ///< See Dispatcher.
  /// What is carried in place of `previous`. It belongs to KnownRedirects.
  const KnownRedirect* known_redirect = nullptr;
  std::vector<FailedAttempt> failures;
  int login = 0;  ///< How many times we had signed in when the request was made.
  int login_retries = 0;
  /// Set when the URL is asked for as the robots.txt of `item.origin`, perhaps after redirects.
  std::optional<int> robots_hops;

  std::string variant;               ///< Empty for the plain GET.
  std::vector<std::string> cookies;  ///< See net::Request.
  bool withholds_session = false;    ///< See VisitorCookies.
  // Where a file was refused, and is asked for again; see StandIns.
  bool is_visitor = false;
  std::string referer;
  std::optional<web::Url> signed_anew;  ///< The same link, as its page gives it to this session.

  bool is_clicked = false;  ///< If it is a page, the browser will click in it.
  // Where a page in the browser waits for the answer: what it sent with its request.
  bool urgent = false;
  std::vector<std::string> headers;
  std::optional<std::string> body;  ///< Of a POST.

  /// `previous` or, for a new address, the file that had these bytes under another token; or null.
  [[nodiscard]] const storage::ManifestEntry* earlier_version(const std::string& sha256) const {
    if (previous) return &*previous;
    return files_under_tokens ? files_under_tokens->find(url.href(), sha256) : nullptr;
  }
};

/// An address that the frontier gave. Throws DamageError.
[[nodiscard]] inline web::Url frontier_url(std::string_view text) {
  auto url = web::Url::parse(text);
  if (!url) storage::throw_damaged_catalog();
  return *std::move(url);
}

}  // namespace sitekeep::crawl
