#include "cli/options/capture_arguments.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/input/secret_value.hpp"
#include "cli/input/seed_list.hpp"
#include "cli/input/typed_period.hpp"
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
      {"include", "REGEX",
       "Also capture the pages whose address matches, though they lie outside the seed's folder. "
       "They must be on one of the site's hosts",
       &scope.includes},
      {"exclude", "REGEX",
       "Leave out every address that matches, apart from the seeds. The report lists what was left "
       "out",
       &scope.excludes},
      {"host", "HOST", "Also capture all the pages on this host that links lead to", &scope.hosts},
      {"depth", "N",
       "Follow at most N links from a seed, and read no sitemap. Pages further away are left out, "
       "and do not count as gaps. With 0, only the seeds and their files are captured [no "
       "limit]",
       Number{&scope.depth, 0, 1'000'000}},
      {"no-offsite-assets", "",
       "Leave out the pictures, styles, scripts and documents that lie on other hosts. Pages may "
       "then look wrong in the report",
       &scope.no_offsite_assets},
      {"ignore-robots", "",
       "Also capture what the site's robots.txt forbids. This is meant for the site's owner, and "
       "the report says that it was used",
       &settings.ignore_robots},
      {"keep-views", "",
       "Also capture the addresses that only show a page in another way, such as its print view or "
       "another sort order. Otherwise they are left out, and listed by pattern",
       &scope.keep_views},
      {"keep-session-ids", "",
       "Keep session ids such as PHPSESSID in addresses. Otherwise they are removed, so that a "
       "page has the same address on every night",
       &scope.keep_session_ids},
      {"allow-private", "",
       "Follow links to private and loopback network addresses of any host. Otherwise only the "
       "hosts that you named may have such an address, so that a page cannot lead the capture into "
       "your own network",
       &settings.allow_private}};
}

std::vector<Option> network_options(crawl::Settings& settings) {
  return {
      {"concurrency", "N", "The most requests that one host gets at the same time",
       Number{&settings.concurrency, 1, 256}},
      {"delay", "TIME",
       "Wait this long between two requests to a host, and send it one at a time. A longer "
       "Crawl-delay in robots.txt wins [no wait]",
       &settings.delay},
      {"attempts", "N",
       "How often an address is tried if the network or the server fails. After that it is a gap. "
       "The same number holds for deliveries and the replica",
       Number{&settings.attempts, 1, 100}},
      {"retry-delay", "TIME",
       "The wait before the second try. It doubles with each further try, up to 32 times this "
       "value",
       &settings.retry_delay},
      {"user-agent", "TEXT", "The name that sitekeep gives to the site, in the User-Agent header",
       &settings.user_agent},
      {"default-charset", "NAME",
       "The character set of pages that do not name their own, as euc-kr for an old Korean site "
       "[windows-1252]",
       &settings.default_charset},
      {"ca-file", "FILE",
       "Also trust the certificate authorities in this file. It is in PEM format, and is needed "
       "for an https server whose certificate your own organisation has issued",
       &settings.ca_file},
      {"allow-outdated-tls", "",
       "Accept an old server's weak encryption, such as TLS 1.0 or a short key. The capture "
       "records that it was allowed",
       &settings.outdated_tls},
      {"refetch", "",
       "Fetch everything in full. Otherwise sitekeep asks the server whether each file has "
       "changed, and fetches it in full only if it has, or after 30 days. It also asks for a known "
       "permanent redirect only in every seventh capture",
       &settings.refetch},
      {"reuse-cache", "DIR",
       "Take pages from this folder instead of fetching them. It is another archive, or the cache "
       "of an older crawler. The report marks those pages as not fetched",
       &settings.reuse_cache}};
}

std::vector<Option> limit_options(crawl::Limits& limits) {
  return {{"timeout", "TIME", "The longest time that one request may take", &limits.timeout},
          {"stall-timeout", "TIME",
           "Give up a request that makes no progress for this long. No progress means that it is "
           "still connecting, or gets under 100 bytes a second",
           &limits.stall_timeout},
          {"max-size", "BYTES",
           "The largest file to store, as it is sent. A larger one is a gap. The parts of a film "
           "count together",
           ByteCount{&limits.max_size}},
          {"max-decoded-size", "BYTES",
           "The largest size to which a compressed answer may unpack. A larger one is a gap",
           ByteCount{&limits.max_decoded_size}},
          {"max-scan-size", "BYTES",
           "The largest page in which links are looked for. A larger one is stored, but is a gap, "
           "since its links are not followed",
           ByteCount{&limits.max_scan_size}},
          {"max-urls", "N", "The most addresses to fetch in one capture. Further ones are gaps",
           Number{&limits.max_urls, 1}},
          {"max-url-length", "N", "The longest address to fetch, in bytes. A longer one is a gap",
           Number{&limits.max_url_length, 1}},
          {"max-depth", "N",
           "The most links to follow from a seed, as a guard against endless sites. Pages further "
           "away are gaps. To leave them out on purpose, use --depth",
           Number{&limits.max_depth, 0, 1'000'000'000}},
          {"max-time", "TIME",
           "The longest time that one run may crawl. The capture then ends, and is marked as "
           "incomplete",
           &limits.max_time},
          {"max-bytes", "BYTES",
           "The most bytes that one capture may fetch. It then ends, and is marked as incomplete",
           ByteCount{&limits.max_bytes}},
          {"follow-traps", "",
           "Also follow links that look endless, such as those of a calendar that goes on for "
           "ever. Otherwise they are skipped, and are gaps",
           &limits.follow_traps}};
}

std::vector<Option> login_options(crawl::Settings& settings, JourneyFiles& files) {
  auto& credentials = settings.credentials;
  auto& login = settings.login;
  return {{"cookies", "FILE",
           "Send the cookies in this file, to use a login that you made in a browser. It must be "
           "in the Netscape cookies.txt format, and is never written to",
           &credentials.cookie_file},
          secret({"header", "TEXT",
                  "Send this header to the site, typed as 'Name: value'. It goes only to the "
                  "seeds' servers and to each --auth-origin",
                  &credentials.headers},
                 ":"),
          secret({"basic-auth", "USER:SECRET",
                  "The user and password for a site that makes the browser ask for them (Basic, "
                  "Digest or NTLM authentication)",
                  &credentials.basic_auth},
                 ":"),
          {"client-cert", "FILE",
           "Show this client certificate to the site. It may be in PEM, DER or PKCS #12 format",
           &credentials.client_certificate},
          {"client-key", "FILE",
           "The private key of that certificate [the key in the certificate's file]",
           &credentials.client_key},
          secret({"client-key-password", "SECRET", "The password of that key, if it is encrypted",
                  &credentials.client_key_password}),
          {"auth-origin", "URL",
           "Let this server get the credentials too, as https://login.example.com for single "
           "sign-on. Otherwise only the seeds' servers get them",
           &credentials.origins},
          {"login-url", "URL",
           "The page with the site's login form, which sitekeep fills in before it captures. A "
           "path such as /login will do. It needs --login-password",
           &login.url},
          secret({"login-user", "NAME", "The user name for that form. The report names this user",
                  &login.user}),
          secret({"login-password", "SECRET", "The password for that form", &login.password}),
          secret({"login-field", "NAME=SECRET",
                  "The value for another field of that form, by the field's name", &login.fields},
                 "="),
          {"login-journey", "FILE",
           "Sign in by replaying this recording from the Recorder in Chrome's developer tools. Use "
           "it if the login needs more than a user and a password",
           &files.login},
          {"logged-in-text", "TEXT",
           "Words that the site's pages show only after a login, such as 'Sign out'. With them, "
           "sitekeep can tell for certain whether the login has worked, and whether it still holds",
           &login.logged_in_text}};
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

DeliveryArguments store_settings_of(const CaptureArguments& arguments) {
  auto delivery = arguments.delivery;
  delivery.settings.ca_file = arguments.crawl.ca_file;
  delivery.settings.stall_timeout = arguments.crawl.limits.stall_timeout;
  return delivery;
}

}  // namespace

std::string CaptureArguments::default_user_agent() {
  return "Mozilla/5.0 (compatible; " + net::service_user_agent() + ")";
}

std::vector<Option> capture_options(CaptureArguments& arguments) {
  std::vector<Option> options{
      {"url", "URL",
       "An address, a settings file or a folder of them. The pages at or below an address's folder "
       "are captured, with their pictures, styles and documents. Such a starting address is called "
       "a seed. Each settings file is captured as a site of its own, and one that fails stops no "
       "other",
       &arguments.urls, true},
      typed_only({"only", "URL",
                  "Capture just this page now, with its files. It goes into the archive of a site "
                  "that was captured before, and does not count as that site's nightly capture. A "
                  "path such as /fees will do [the whole site]",
                  &arguments.only}),
      {"dry-run", "",
       "Show what would be captured, and store nothing. It fetches a sample of up to 300 "
       "addresses, for at most a minute and 200 MB, and lists them by pattern. To try the other "
       "settings, use `sitekeep check`",
       &arguments.dry_run},
      {"report", "WHEN",
       "When to pack a report: always, changed or never. A report is a ZIP of the capture that "
       "anyone can open and check. With changed, one is packed for the first capture and whenever "
       "there is a real change or a new gap. `sitekeep report` can pack any capture later",
       Choice{&arguments.report, {"always", "changed", "never"}}},
      {"quiet", "",
       "Print nothing unless something needs attention. That is a warning, a gap, a failure or a "
       "phrase of --alert-on. Use it with cron, which mails whatever is printed",
       &arguments.quiet},
      {"sites-at-once", "N", "How many sites of a folder are captured at once",
       Number{&arguments.parallel, 1, 256}},
      {"resume-within", "TIME",
       "Resume a capture that was interrupted this recently. An older one is closed as incomplete, "
       "and a new one begins",
       &arguments.resume_within}};
  add_group(
      options, "Scope",
      {{"seeds", "FILE",
        "Also start at the addresses in this file. It has one on each line, or is a CSV table with "
        "a column of addresses. The file may be up to 64 MB",
        &arguments.seed_list},
       {"device", "KIND",
        "Capture what a desktop or a phone gets. The value is desktop or phone. An archive keeps "
        "its device, so use two archives for both [that of the last capture, or desktop]",
        Choice{&arguments.device, {"desktop", "phone"}}},
       {"new-scope", "",
        "Allow other starting addresses or another device than last time. Without it, that "
        "is refused, so that two sites are not mixed in one archive by mistake",
        &arguments.new_scope}});
  add_group(options, "Scope", scope_options(arguments.crawl));
  add_group(options, "The report",
            {{"operator", "NAME",
              "The person or office that is responsible for the capture. Reports give this name, "
              "and so do the ledger entries that a capture makes. For other entries, such as a "
              "review or a hold, use --by or the key `by`",
              &arguments.operator_name},
             {"keep-reports", "N",
              "After each capture, delete all but the newest N reports. One that is under a hold, "
              "or that is not yet delivered, stays. The captures stay too, so `sitekeep report` "
              "can pack a report again [keep all]",
              Number{&arguments.keep_reports, 1}}});
  add_group(options, "The report", report_options(arguments.pack));
  add_group(
      options, "Keeping records",
      {{"retention", "PERIOD",
        "Keep each record for at least this long. The capture enters the period in the archive's "
        "ledger (see `sitekeep log`) if it is longer than the one in force. A shorter period only "
        "gives a warning. To shorten the period, use `sitekeep retain --shorten` [leave the ledger "
        "as it is]",
        &arguments.retention},
       {"expire", "",
        "After the capture, remove the captures that are past the retention period. The newest "
        "capture and anything under a hold stay. This cannot be undone",
        &arguments.expire},
       secret({"replicate", "DEST",
               "After the capture, bring the second copy of the archive at this place up to date. "
               "Each site needs a place of its own. The flags for SFTP and S3 under Delivery apply "
               "to it too",
               &arguments.replicate})});
  add_group(options, "Changes", ignore_options(arguments.ignore));
  add_group(options, "Alerts",
            notify_options(arguments.notify, "Tell this address of changes, gaps and failures"));
  add_group(options, "Alerts",
            {{"alert-on", "PHRASE",
              "Report each page or document in which this phrase has appeared or vanished since "
              "the last capture. It is matched as `sitekeep search` matches a phrase",
              &arguments.phrases},
             {"alerts-only", "",
              "Send alerts only for the phrases of --alert-on and for failures, and not for other "
              "changes",
              &arguments.notify.alerts_only}});
  add_group(options, "Fetching", network_options(arguments.crawl));
  add_group(options, "Rendering in a browser", render_options(arguments.crawl));
  add_group(options, "Rendering in a browser",
            {{"journey", "FILE",
              "Replay this recording from the Recorder in Chrome's developer tools in every "
              "capture, and store the pages that it reaches. Use it for a calculator or a form. It "
              "runs every night, so it must not order or pay for anything",
              &arguments.journey_files.journeys}});
  add_group(options, "Limits", limit_options(arguments.crawl.limits));
  add_group(options, "Signing in", login_options(arguments.crawl, arguments.journey_files));
  std::ranges::move(signing_options(arguments.signing), std::back_inserter(options));
  std::ranges::move(delivery_options(arguments.delivery), std::back_inserter(options));
  return options;
}

std::vector<crawl::TypedSeed> prepare_crawl(CaptureArguments& arguments) {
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
  content::check_rules(arguments.ignore);
  settings.browser.masked = arguments.ignore;
  for (const auto& phrase : arguments.phrases) {
    if (report::Query{phrase}.empty())
      throw std::invalid_argument{"--alert-on needs a word to look for, not '" + phrase + "'"};
  }
  return seeds;
}

void prepare_delivery(CaptureArguments& arguments) {
  arguments.destination =
      load_destination(store_settings_of(arguments), !arguments.replicate.empty());
}

void prepare_replica(CaptureArguments& arguments) {
  if (arguments.replicate.empty()) return;
  arguments.replica =
      load_replica(store_settings_of(arguments), "replicate", arguments.replicate,
                   {static_cast<int>(arguments.crawl.attempts), arguments.crawl.retry_delay});
}

std::optional<storage::action::Retain> retention_of(const CaptureArguments& arguments) {
  if (arguments.retention.empty()) return std::nullopt;
  try {
    const auto typed = parse_typed_period(arguments.retention);
    return storage::action::Retain{typed.months, typed.days};
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{std::string{"--retention: "} + error.what()};
  }
}

std::vector<crawl::TypedSeed> prepare(CaptureArguments& arguments) {
  auto seeds = prepare_crawl(arguments);
  arguments.pack.attestors =
      load_attestors(arguments.signing, arguments.crawl.ca_file, arguments.crawl.retry_delay);
  static_cast<void>(retention_of(arguments));
  static_cast<void>(lock_period(arguments.delivery));
  prepare_delivery(arguments);
  prepare_replica(arguments);
  return seeds;
}

NotifyArguments alert_settings_of(const CaptureArguments& arguments) {
  auto notify = arguments.notify;
  notify.language = arguments.pack.language;
  notify.ca_file = arguments.crawl.ca_file;
  notify.retry_delay = arguments.crawl.retry_delay;
  return notify;
}

}  // namespace sitekeep::cli
