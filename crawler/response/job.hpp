#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/net/transfer.hpp"
#include "common/web/links/link.hpp"
#include "common/web/links/scan.hpp"
#include "crawler/rules/politeness.hpp"
#include "storage/catalog/frontier.hpp"
#include "storage/writer/latest_files.hpp"

namespace sitekeep::crawl {

struct FailedAttempt {
  std::string at;
  int status = 0;
  Reason reason = Reason::none;
  std::string message;
};

/// The work on one URL. One stage at a time owns it.
struct Job {
  storage::FrontierItem item;
  web::Url url;
  std::optional<storage::ManifestEntry> previous;  ///< The URL's last stored version.
  bool conditional = false;  ///< Whether `previous` may be confirmed by a 304.
  bool in_window = false;    ///< See Dispatcher.
  std::vector<FailedAttempt> failures;
  int login = 0;  ///< How many times we had signed in when the request was made.
  int login_retries = 0;
  /// Set when the URL is asked for as the robots.txt of `item.origin`, perhaps after redirects.
  std::optional<int> robots_hops;

  std::string variant;               ///< Empty for the plain GET.
  std::vector<std::string> cookies;  ///< See net::Request.
  bool withholds_session = false;    ///< See VisitorCookies.
  bool is_clicked = false;           ///< If it is a page, the browser will click in it.
  // Where a page in the browser waits for the answer: what it sent with its request.
  bool urgent = false;
  std::vector<std::string> headers;
  std::optional<std::string> body;  ///< Of a POST.
};

/// What a worker makes of an exchange, a cached file or a stored record.
struct Outcome {
  enum class Kind {
    final,
    transient,  ///< Asking again may help; `entry` is what stands if it does not.
    refetch,    ///< What was to stand in for the body is unusable: ask the network in full.
  };

  std::shared_ptr<Job> job;
  Kind kind = Kind::final;
  storage::ManifestEntry entry;  ///< Without `record`, if there are `records`.
  Spool records{std::filesystem::path{}};
  std::uint64_t main_record_offset = 0;  ///< Within `records`.
  storage::StagedFile file;
  std::vector<web::Link> links;
  web::IndexHints hints;
  bool is_sitemap = false;                          ///< By its content, whatever its type.
  std::optional<std::vector<std::string>> cookies;  ///< See net::Exchange.
  std::string robots_text;
  bool are_links_as_scanned = false;
  std::string notes;          ///< Encoded VersionNotes, if the version can be known by them.
  bool is_untouched = false;  ///< See storage::KnownVersions.

  std::optional<Reason> error;
  std::optional<std::chrono::seconds> pause;  ///< What Retry-After asked for.
  Clock::time_point answered_at;
  std::uint64_t transferred = 0;
  std::string address;
  std::vector<std::string> certificates;
  std::vector<std::string> warnings;  ///< For the entry, and for the capture as a whole.
  bool sets_cookie = false;

  bool shows_login_form = false;
  bool lacks_logged_in_text = false;
  bool holds_secret = false;
  bool is_script_shell = false;
  bool met_damage = false;  ///< The record of the last stored version is damaged.
  std::size_t weight = 0;   ///< For Fetcher::release.
};

/// An address that the frontier gave. Throws DamageError.
[[nodiscard]] inline web::Url frontier_url(std::string_view text) {
  auto url = web::Url::parse(text);
  if (!url) storage::throw_damaged_catalog();
  return *std::move(url);
}

}  // namespace sitekeep::crawl
