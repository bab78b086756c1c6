#include "crawler/crawl/phone_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/net/retry_hints.hpp"
#include "common/web/url/tokens.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/response/revalidation.hpp"
#include "crawler/response/unstored.hpp"
#include "crawler/stages/variant_rows.hpp"

namespace sitekeep::crawl {
namespace {

using web::Device;

/// What one request for a page brought.
struct SeedAnswer {
  int status = 0;
  std::string location;              ///< Without its query, which often holds a token.
  std::map<std::string, int> words;  ///< How often each occurs.
  bool is_signed_out = false;
};
using SeedAnswers = std::vector<SeedAnswer>;

/// A page that shows its visitor's user agent says nothing else to a phone.
std::map<std::string, int> count_words(const content::Document& page, std::string_view agent) {
  auto text = replace_all(page.title + ' ' + page.text, "\n", " ");
  if (!agent.empty()) text = replace_all(text, agent, "");
  std::map<std::string, int> counts;
  for (const auto word : split(text, ' ')) {
    if (!word.empty()) ++counts[std::string{word}];
  }
  return counts;
}

/// How many words each of `these` has more often than any of `those`.
std::uint64_t words_only_in(const SeedAnswers& these, const SeedAnswers& those) {
  return static_cast<std::uint64_t>(
      std::ranges::count_if(these.front().words, [&](const auto& word) {
        const auto count = [&](const SeedAnswer& answer) {
          const auto found = answer.words.find(word.first);
          return found == answer.words.end() ? 0 : found->second;
        };
        return count(*std::ranges::min_element(these, {}, count)) >
               count(*std::ranges::max_element(those, {}, count));
      }));
}

/// What sets every answer to a phone apart from every answer to a desktop, as a phrase; or empty.
std::string steady_difference(const SeedAnswers& phone, const SeedAnswers& desktop) {
  const auto way = [](const SeedAnswer& answer) {
    return answer.location.empty() ? std::to_string(answer.status) : answer.location;
  };
  const auto& first = phone.front();
  if (std::ranges::none_of(phone, [&](const auto& answer) {
        return std::ranges::count(desktop, way(answer), way) > 0;
      })) {
    // Where desktops are sent to a new address each time, that of a phone shows nothing.
    if (std::ranges::count(desktop, way(desktop.front()), way) < std::ssize(desktop)) return {};
    return first.location.empty()
               ? fmt::format("get the status {}", first.status)
               : "are redirected to " + std::string{cut_text(first.location, 200)};
  }
  const auto more = words_only_in(phone, desktop);
  const auto fewer = words_only_in(desktop, phone);
  if (more + fewer == 0) return {};
  return fmt::format("are sent other words ({} more, {} fewer)", format_count(more),
                     format_count(fewer));
}

class PhoneCheck {
 public:
  explicit PhoneCheck(const CrawlParts& crawl) : crawl_{crawl} {}

  std::optional<std::string> run() {
    constexpr int kMostHops = 5;
    auto url = crawl_.settings.scope.seeds.front().href();
    for (int hop = 0; hop <= kMostHops; ++hop) {
      const auto item = crawl_.capture.frontier().find(url);
      if (!item || !item->line) break;
      const auto entry = item->entry();
      const bool is_page = entry.state == storage::State::stored && came_from_network(entry) &&
                           web::is_html(entry.media_type);
      if (!is_page && entry.state != storage::State::redirect) break;
      if (auto warning = compare(*item, entry)) return crawl_.redactor.redact_text(*warning);
      if (is_page) break;
      url = entry.location;
    }
    return std::nullopt;
  }

 private:
  /// One request is enough where a phone gets the same. A difference must last through the other
  /// turns, whose order no server that alternates, or changes at some moment, can match.
  std::optional<std::string> compare(const storage::FrontierItem& item,
                                     const storage::ManifestEntry& entry) {
    using enum Device;
    SeedAnswers to_phone;
    SeedAnswers to_desktop{{entry.status == 304 ? 200 : entry.status,
                            std::string{web::without_query(entry.location)}}};
    if (entry.state == storage::State::stored)
      to_desktop.front().words =
          count_words(crawl_.examiner.read_words(entry), crawl_.settings.user_agent);
    std::string difference;
    for (const auto device :
         {phone, desktop, desktop, phone, desktop, phone, phone, desktop, phone}) {
      const auto job = job_for(item);
      const auto exchange = crawl_.pipeline.fetch_now(request_as(device, *job, entry));
      if (exchange.failure || net::is_transient(exchange)) {
        return fmt::format("It is not known whether phones get the same at {}: {}.", item.url,
                           miss_phrase(job->url, exchange));
      }
      auto answer = read(device, job->url, exchange);
      if (answer.is_signed_out) {
        return fmt::format(
            "It is not known whether phones get the same at {}: the site ended the login when "
            "sitekeep asked as a phone.",
            item.url);
      }
      (device == phone ? to_phone : to_desktop).push_back(std::move(answer));
      difference = steady_difference(to_phone, to_desktop);
      if (difference.empty()) return std::nullopt;
    }
    return fmt::format(
        "At {}, phones {}, which this capture does not hold. To keep that too, capture with "
        "--device phone into another --archive.",
        item.url, difference);
  }

  net::Request request_as(Device device, Job& job, const storage::ManifestEntry& entry) {
    // A cookie such as "view=mobile" must not reach the desktop's next request.
    net::Request request{.url = job.url, .has_own_jar = true, .accept = entry.accept};
    if (crawl_.settings.shares_cookies()) {
      int no_version = 0;
      request.cookies = crawl_.pipeline.changed_cookies(no_version).value_or(request.cookies);
    } else {
      crawl_.cookies.prepare(job);
      request.cookies = job.cookies;
    }
    request.headers = web::client_hints(device);
    if (device == Device::phone) request.headers.push_back("User-Agent: " + phone_agent_);
    return request;
  }

  [[nodiscard]] SeedAnswer read(Device device, const web::Url& url,
                                const net::Exchange& exchange) const {
    const bool signed_in = crawl_.settings.signed_in();
    SeedAnswer answer{exchange.status};
    if (const auto target = redirect_target(url, exchange)) {
      answer.location =
          web::without_query(target->canonical(crawl_.settings.scope.keep_session_ids).href());
      answer.is_signed_out = signed_in && looks_like_login(*target);
      return answer;
    }
    // The crawl's own reader finds the charset, so that both pages are read alike.
    const auto bytes = readable_part(exchange, content::kMaxDocumentBytes);
    Spool body{crawl_.capture.archive().tmp()};
    body.append(bytes);
    Outcome page{.job = std::make_shared<Job>(Job{.url = url})};
    read_body(page, dated_head(exchange), body, crawl_.settings);
    answer.is_signed_out = signed_in && (exchange.status == 401 || page.body.shows_login_form ||
                                         page.body.lacks_logged_in_text);
    answer.words =
        count_words(content::read_words({page.entry.media_type, page.entry.charset}, bytes),
                    device == Device::phone ? phone_agent_ : crawl_.settings.user_agent);
    return answer;
  }

  const CrawlParts& crawl_;
  std::string phone_agent_ = web::phone_agent_for(crawl_.settings.user_agent);
};

}  // namespace

std::optional<std::string> check_seed_as_phone(const CrawlParts& crawl) {
  const auto& settings = crawl.settings;
  // The session in a cookie file must last for later captures too.
  if (settings.browser.device == Device::phone || web::is_phone_agent(settings.user_agent) ||
      !settings.credentials.cookie_file.empty())
    return std::nullopt;
  return PhoneCheck{crawl}.run();
}

}  // namespace sitekeep::crawl
