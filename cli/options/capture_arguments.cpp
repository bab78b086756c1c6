#include "cli/options/capture_arguments.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/input/secret_value.hpp"
#include "cli/input/seed_list.hpp"
#include "cli/options/ignore_options.hpp"
#include "cli/options/render_options.hpp"
#include "cli/options/report_options.hpp"
#include "common/net/service.hpp"
#include "common/web/text/encoding.hpp"
#include "crawler/crawl/crawl.hpp"
#include "report/search/query.hpp"

namespace sitekeep::cli {
namespace {

void add_group(std::vector<Option>& options, const std::string& group,
               std::vector<Option> members) {
  for (auto& option : members) {
    option.group = group;
    options.push_back(std::move(option));
  }
}

std::vector<Option> scope_options(crawl::Settings& settings) {
  auto& scope = settings.scope;
  return {
      {"include", "REGEX", "Also capture matching pages on the site's hosts", &scope.includes},
      {"exclude", "REGEX", "Skip matching URLs", &scope.excludes},
      {"host", "HOST", "Also capture the pages on this host", &scope.hosts},
      {"depth", "N", "Follow at most N links from a seed", Number{&scope.depth, 0, 1'000'000}},
      {"no-offsite-assets", "", "Skip images, styles and scripts on other hosts",
       &scope.no_offsite_assets},
      {"ignore-robots", "", "For the site's owner; the report says so", &settings.ignore_robots},
      {"keep-views", "", "Also capture views, tools and duplicates of pages", &scope.keep_views},
      {"keep-session-ids", "", "Keep PHPSESSID and the like in URLs", &scope.keep_session_ids},
      {"allow-private", "", "Reach private addresses of hosts that you did not name",
       &settings.allow_private}};
}

std::vector<Option> network_options(crawl::Settings& settings) {
  return {{"concurrency", "N", "Connections per host", Number{&settings.concurrency, 1, 256}},
          {"delay", "SECONDS", "Wait between requests to a host", &settings.delay},
          {"attempts", "N", "Tries per URL", Number{&settings.attempts, 1, 100}},
          {"retry-delay", "SECONDS", "The first wait; it doubles", &settings.retry_delay},
          {"user-agent", "TEXT", "How we name ourselves", &settings.user_agent},
          {"default-charset", "NAME",
           "For pages that name none, as a browser's locale is [windows-1252]",
           &settings.default_charset},
          {"ca-file", "FILE", "Also trust these authorities (PEM)", &settings.ca_file},
          {"allow-outdated-tls", "", "Accept weak encryption; the capture says so",
           &settings.outdated_tls},
          {"refetch", "", "Fetch everything in full, trusting no 304 and no known redirect",
           &settings.refetch},
          {"reuse-cache", "DIR", "Take pages from this folder", &settings.reuse_cache}};
}

std::vector<Option> limit_options(crawl::Limits& limits) {
  return {{"timeout", "SECONDS", "Time per request", &limits.timeout},
          {"stall-timeout", "SECONDS", "Time with next to no data", &limits.stall_timeout},
          {"max-size", "BYTES", "A body as sent", ByteCount{&limits.max_size}},
          {"max-decoded-size", "BYTES", "A compressed body, unpacked",
           ByteCount{&limits.max_decoded_size}},
          {"max-scan-size", "BYTES", "A page read for links", ByteCount{&limits.max_scan_size}},
          {"max-urls", "N", "URLs to fetch", Number{&limits.max_urls, 1}},
          {"max-url-length", "N", "Bytes in a URL", Number{&limits.max_url_length, 1}},
          {"max-depth", "N", "Links from a seed; more is a gap",
           Number{&limits.max_depth, 0, 1'000'000'000}},
          {"max-time", "SECONDS", "The whole crawl", &limits.max_time},
          {"max-bytes", "BYTES", "The whole crawl", ByteCount{&limits.max_bytes}},
          {"follow-traps", "", "Follow links that look endless", &limits.follow_traps}};
}

std::vector<Option> login_options(crawl::Settings& settings, JourneyFiles& files) {
  auto& credentials = settings.credentials;
  auto& login = settings.login;
  return {
      {"cookies", "FILE", "A cookies.txt file", &credentials.cookie_file},
      secret({"header", "TEXT", "Send this header, as 'Name: SECRET'", &credentials.headers}, ":"),
      secret({"basic-auth", "USER:SECRET", "Basic authentication", &credentials.basic_auth}, ":"),
      {"client-cert", "FILE", "A client certificate", &credentials.client_certificate},
      {"client-key", "FILE", "Its key, if in a file of its own", &credentials.client_key},
      secret({"client-key-password", "SECRET", "The key's password",
              &credentials.client_key_password}),
      {"auth-origin", "URL", "Send credentials to this origin too", &credentials.origins},
      {"login-url", "URL", "The page with the login form", &login.url},
      secret({"login-user", "NAME", "The user for that form; may be a SECRET", &login.user}),
      secret({"login-password", "SECRET", "The password for that form", &login.password}),
      secret({"login-field", "NAME=SECRET", "Another field of that form", &login.fields}, "="),
      {"login-journey", "FILE", "Sign in by a recording of Chrome's Recorder", &files.login},
      {"logged-in-text", "TEXT", "What pages show only when signed in", &login.logged_in_text}};
}

void read_secrets(crawl::Settings& settings) {
  auto& credentials = settings.credentials;
  auto& login = settings.login;
  for (auto& header : credentials.headers) header = secret_pair("header", header, ':');
  for (auto& field : login.fields) field = secret_pair("login-field", field, '=');
  if (!credentials.basic_auth.empty()) {
    credentials.basic_auth = secret_pair("basic-auth", credentials.basic_auth, ':');
  }
  credentials.client_key_password =
      secret_value("client-key-password", credentials.client_key_password);
  login.user = secret_value("login-user", login.user);
  login.password = secret_value("login-password", login.password);
}

void check_login(crawl::Settings& settings, const web::Url& seed) {
  auto& login = settings.login;
  if (!login.journey && (login.url.empty() != login.password.empty() ||
                         (login.url.empty() && (!login.user.empty() || !login.fields.empty())))) {
    throw std::invalid_argument{"a form login needs both --login-url and --login-password"};
  }
  if (!login.url.empty()) {
    const auto url = login.url.starts_with('/') ? web::Url::parse(login.url, &seed)
                                                : crawl::parse_seed(login.url).url;
    if (!url) throw std::invalid_argument{"--login-url is no http or https address"};
    login.url = url->canonical(true).href();
  }
  for (auto& origin : settings.credentials.origins) origin = crawl::parse_seed(origin).url.origin();
}

}  // namespace

std::string CaptureArguments::default_user_agent() {
  return "Mozilla/5.0 (compatible; " + net::service_user_agent() + ")";
}

std::vector<Option> capture_options(CaptureArguments& arguments) {
  std::vector<Option> options{
      {"url", "URL",
       "Where to start: the pages at or below its folder. Or settings files, or a folder of them",
       &arguments.urls, true},
      {"seeds", "FILE", "More URLs: a list, or a CSV file", &arguments.seed_list},
      typed_only({"only", "URL", "Capture just this page now, with the files that it needs",
                  &arguments.only}),
      {"report", "WHEN", "Pack the report: always, changed or never",
       Choice{&arguments.report, {"always", "changed", "never"}}},
      {"keep-reports", "N", "Remove our older ZIPs, all but the newest N",
       Number{&arguments.keep_reports, 1}},
      {"operator", "NAME", "Who runs the capture, for the report", &arguments.operator_name},
      {"device", "KIND", "Capture as a desktop or a phone; the archive keeps it",
       Choice{&arguments.device, {"desktop", "phone"}}},
      {"new-scope", "", "Allow other seeds or another device than before", &arguments.new_scope},
      {"resume-within", "SECONDS", "Resume a capture that stopped this recently",
       &arguments.resume_within},
      {"dry-run", "", "Sample the site, store nothing, and show its URLs by pattern",
       &arguments.dry_run},
      {"expire", "", "Afterwards, remove the captures past the retention period",
       &arguments.expire},
      secret({"replicate", "DEST", "Afterwards, bring this replica up to date; may be a SECRET",
              &arguments.replicate}),
      {"sites-at-once", "N", "Of several settings files", Number{&arguments.parallel, 1, 256}},
      {"quiet", "", "Print nothing but warnings and gaps", &arguments.quiet}};
  add_group(options, "The report", report_options(arguments.pack));
  add_group(options, "Changes", ignore_options(arguments.ignore));
  add_group(
      options, "Alerts",
      notify_options(arguments.notify, "Tell this webhook, chat or mailbox of news and failures"));
  add_group(options, "Alerts",
            {{"alert-on", "PHRASE", "Report where this appears or vanishes", &arguments.phrases},
             {"alerts-only", "", "Notify only of those phrases, and of failures",
              &arguments.notify.alerts_only}});
  add_group(options, "Scope", scope_options(arguments.crawl));
  add_group(options, "Fetching", network_options(arguments.crawl));
  add_group(options, "Rendering in a browser", render_options(arguments.crawl));
  add_group(options, "Rendering in a browser",
            {{"journey", "FILE", "Replay this recording of Chrome's Recorder",
              &arguments.journey_files.journeys}});
  add_group(options, "Limits", limit_options(arguments.crawl.limits));
  add_group(options, "Signing in (a SECRET may be env:NAME or file:PATH)",
            login_options(arguments.crawl, arguments.journey_files));
  std::ranges::move(signing_options(arguments.signing), std::back_inserter(options));
  std::ranges::move(delivery_options(arguments.delivery), std::back_inserter(options));
  return options;
}

std::vector<crawl::TypedSeed> prepare(CaptureArguments& arguments) {
  if (!arguments.seed_list.empty()) {
    std::ranges::move(read_seed_list(arguments.seed_list), std::back_inserter(arguments.urls));
  }
  if (arguments.urls.empty()) {
    throw std::invalid_argument{"name the site, as in: sitekeep capture https://example.com/docs/"};
  }
  auto& settings = arguments.crawl;
  read_secrets(settings);
  std::vector<crawl::TypedSeed> seeds;
  for (const auto& typed : arguments.urls) {
    const auto& url = seeds.emplace_back(crawl::parse_seed(typed)).url;
    if (url.username().empty()) continue;
    if (arguments.urls.size() > 1 || !settings.credentials.basic_auth.empty()) {
      throw std::invalid_argument{"give the user and password once, with --basic-auth"};
    }
    settings.credentials.basic_auth =
        web::percent_decode(url.username()) + ":" + web::percent_decode(url.password());
  }
  load_journeys(arguments.journey_files, seeds, settings);
  check_login(settings, seeds.front().url);
  prepare_rendering(settings);
  crawl::check_settings(settings);
  if (!settings.default_charset.empty() && !web::charset_for_label(settings.default_charset)) {
    throw std::invalid_argument{"--default-charset: no browser knows the charset " +
                                settings.default_charset};
  }
  arguments.pack.attestors =
      load_attestors(arguments.signing, settings.ca_file, settings.retry_delay);
  content::check_rules(arguments.ignore);
  settings.browser.masked = arguments.ignore;
  for (const auto& phrase : arguments.phrases) {
    if (report::Query{phrase}.empty())
      throw std::invalid_argument{"--alert-on needs a word to look for, not '" + phrase + "'"};
  }
  arguments.delivery.settings.ca_file = settings.ca_file;
  arguments.delivery.settings.stall_timeout = settings.limits.stall_timeout;
  static_cast<void>(lock_period(arguments.delivery));
  arguments.destination = load_destination(arguments.delivery, !arguments.replicate.empty());
  if (!arguments.replicate.empty())
    arguments.replica = load_replica(arguments.delivery, "replicate", arguments.replicate,
                                     {static_cast<int>(settings.attempts), settings.retry_delay});
  return seeds;
}

}  // namespace sitekeep::cli
