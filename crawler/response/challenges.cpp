#include "crawler/response/challenges.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <array>
#include <deque>

namespace sitekeep::crawl {
namespace {

struct Guard {
  std::string_view name;
  std::string_view field;  ///< A header field that only its challenges have.
  /// What only its challenges have in their tags and scripts. Each of these products also puts a
  /// script into pages that it lets through.
  const char* code;
  std::string_view way_in;
};

constexpr std::string_view kAnyWayIn = "a rule that allows";
constexpr auto kGuards = std::to_array<Guard>({
    {"Cloudflare", "cf-mitigated",
     R"(_cf_chl_opt|cf-browser-verification|/challenge-platform/h/\w/orchestrate/|"cf-error-details")"
     R"((?s:.*)block_headline)",
     "a WAF custom rule with the action Skip for"},
    {"Anubis", "", R"(anubis_challenge|/\.within\.website/x/cmd/anubis/static/js/)",
     "a rule with the action ALLOW in its bot policy for"},
    {"AWS WAF", "x-amzn-waf-action", R"(window\.gokuProps|AwsWafIntegration\.checkForceRefresh)",
     "an Allow rule at the top of the web ACL for"},
    {"Imperva", "", R"(<iframe[^>]*/_Incapsula_Resource|distil_r_captcha|reeseSkipExpiration)",
     "an entry in the allowlist for"},
    {"DataDome", "x-dd-b", R"(captcha-delivery\.com)", "a custom rule that allows"},
    {"Akamai", "",
     "sec-if-cpt-container|/_sec/cp_challenge/|bm-verify=", "a custom bot category that allows"},
    {"HUMAN", "", R"(id=.?px-captcha|captcha\.px-cdn\.net)", kAnyWayIn},
    {"Vercel", "x-vercel-mitigated", R"(/\.well-known/vercel/security/)",
     "a firewall rule with the action Bypass for"},
    {"Sucuri", "", "sucuri_cloudproxy_js", kAnyWayIn},
    {"DDoS-Guard", "", R"(/\.well-known/ddos-guard/js-challenge)", kAnyWayIn},
});

const Guard* guard_by_code(const web::PageShape& page) {
  static const auto kCodes = [] {
    std::deque<RE2> codes;
    for (const auto& guard : kGuards) codes.emplace_back(guard.code);
    return codes;
  }();
  for (std::size_t i = 0; i < kGuards.size(); ++i) {
    if (RE2::PartialMatch(page.tags, kCodes[i]) || RE2::PartialMatch(page.scripts, kCodes[i]))
      return &kGuards.at(i);
  }
  return nullptr;
}

/// Of any make: a page with nothing to do on it but to prove that one is no program.
bool is_unnamed_challenge(const web::PageShape& page, int status) {
  constexpr std::size_t kLongestPlea = 800;
  constexpr std::size_t kLongestCaption = 150;
  static const RE2 kPlea{
      R"((?i)(verify|verifying|confirm|prove|making sure)( that)? you(.re| are) (a |not a )?(human|(ro)?bot))"
      R"(|are you (a )?(human|robot)|human verification|checking (your browser|if the site connection))"
      R"(|unusual traffic|enable javascript and cookies to continue|pardon our interruption)"
      R"(|(complete|solve) the (captcha|security check)|errors\.edgesuite\.net|incapsula incident)"
      R"(|로봇이 아|사람인지 확인|자동 ?(입력|등록) ?방지|보안 ?문자)"};
  static const RE2 kWidget{R"((?i)captcha|cf-turnstile|altcha)"};
  static const RE2 kTriesAgain{R"((?s)document\.cookie\s*=.*location\.reload|slowAES\.decrypt)"};
  if (page.links > 5 || page.passwords > 0 || page.has_text_area || page.fields > 1 ||
      page.text.size() > kLongestPlea)
    return false;
  const bool has_widget = RE2::PartialMatch(page.tags, kWidget);
  if (RE2::PartialMatch(page.title + '\n' + page.text, kPlea))
    return has_widget || status >= 400 || (page.has_script && page.links <= 1);
  if (page.links > 0 || page.fields > 0 || page.text.size() > kLongestCaption) return false;
  static const RE2 kShownWidget{R"(data-sitekey=)"};
  return (has_widget && (status >= 400 || RE2::PartialMatch(page.tags, kShownWidget))) ||
         (page.buttons == 0 && page.scripts.size() < 4000 &&
          RE2::PartialMatch(page.scripts, kTriesAgain));
}

std::string challenge_sentences(std::string_view name, std::string_view way_in) {
  return fmt::format(
      "{} gave a challenge for bots in its place, and sitekeep does not solve those. The site's "
      "owner can let it in with {} this machine's IP address, or a secret header field. Send such "
      "a field with --header.",
      name, way_in);
}

}  // namespace

std::optional<std::string> find_challenge(const HeaderFields& head, const web::PageShape* page) {
  constexpr int kMostLinks = 15;
  for (const auto& guard : kGuards) {
    if (!guard.field.empty() && !head.first(guard.field).empty())
      return challenge_sentences(guard.name, guard.way_in);
  }
  if (page == nullptr || page->links > kMostLinks) return std::nullopt;
  if (const auto* guard = guard_by_code(*page))
    return challenge_sentences(guard->name, guard->way_in);
  if (!is_unnamed_challenge(*page, head.start_line.empty() ? 0 : head.status()))
    return std::nullopt;
  return challenge_sentences("The site", kAnyWayIn);
}

}  // namespace sitekeep::crawl
