#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/net/credentials.hpp"
#include "common/web/url/url.hpp"
#include "crawler/browser/rendering.hpp"

namespace sitekeep::crawl {

struct ScopeSettings {
  std::vector<web::Url> seeds;  ///< Canonical.
  /// If there are any, the capture is partial: it takes these and what they need, and follows no
  /// link. The seeds then only decide what belongs to the site.
  std::vector<web::Url> only;
  std::vector<std::string> includes;
  std::vector<std::string> excludes;
  std::vector<std::string> hosts;
  std::int64_t depth = -1;  ///< Negative for any.
  bool no_offsite_assets = false;
  bool keep_session_ids = false;
  bool keep_views = false;
  std::vector<std::string> render_patterns;  ///< Empty for all pages.
  std::vector<std::string> post_patterns;
};

/// Passing one costs a URL or ends the crawl, and is a gap.
struct Limits {
  std::uint64_t max_size = 50'000'000'000;
  std::uint64_t max_decoded_size = 2'000'000'000;
  std::uint64_t max_scan_size = 128'000'000;
  std::int64_t max_urls = 10'000'000;
  std::int64_t max_url_length = 8000;
  std::int64_t max_depth = 1000;
  bool follow_traps = false;
  std::chrono::milliseconds timeout = std::chrono::hours{2};
  std::chrono::milliseconds stall_timeout = std::chrono::minutes{1};
  std::chrono::milliseconds max_time = std::chrono::days{7};
  std::uint64_t max_bytes = 1'000'000'000'000;
};

struct LoginSettings {
  std::string url;  ///< Of the page with the form; empty for no form login.
  std::string user;
  std::string password;
  std::vector<std::string> fields;  ///< "name=value".
  std::string logged_in_text;
  std::optional<browser::Journey> journey;  ///< In place of the form. `url` is its first address.
};

/// Everything that a crawl is told; `sitekeep capture --help-all` describes each by its flag.
struct Settings {
  ScopeSettings scope;
  Limits limits;
  LoginSettings login;
  net::Credentials credentials;  ///< The crawl adds the seeds to `origins`.

  std::string user_agent;
  std::filesystem::path ca_file;
  bool allow_private = false;
  bool outdated_tls = false;
  std::string default_charset;  ///< A label, or empty.
  bool ignore_robots = false;
  std::int64_t concurrency = 4;
  std::chrono::milliseconds delay{};
  std::int64_t attempts = 5;
  std::chrono::milliseconds retry_delay = std::chrono::seconds{1};

  bool refetch = false;
  std::filesystem::path reuse_cache;

  bool render = false;     ///< Every page is rendered.
  bool no_render = false;  ///< None is opened. With neither, a check decides for each kind of page.
  browser::Options browser;  ///< Its `device` is that of the whole crawl.
  std::vector<browser::Journey> journeys;

  /// Whether all requests share one cookie jar, as those of one browser do.
  [[nodiscard]] bool shares_cookies() const { return signed_in() || render; }
  /// Whether the crawl acts as someone, and so must not sign out or store a login page.
  [[nodiscard]] bool signed_in() const;
  /// Whether the site is told anything that must stay out of reports.
  [[nodiscard]] bool has_secrets() const;
  /// Whether a password or a token may go to this address: where the user pointed, on the same port
  /// or over TLS.
  [[nodiscard]] bool may_get_secrets(const web::Url& url) const;
};

/// How `settings` names a journey: with the start of its file's digest, so that an edit shows.
[[nodiscard]] std::string journey_setting(const browser::Journey& journey);

/// The `settings` of details.json. It says which credentials were used, and the login's user, but
/// no secret.
[[nodiscard]] std::string settings_json(const Settings& settings);

/// Equal for two settings that would capture the same URLs, however patiently.
[[nodiscard]] std::string resume_key(const Settings& settings);

}  // namespace sitekeep::crawl
