#include "common/web/links/script_links.hpp"

#include <re2/re2.h>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::web {
namespace {

constexpr std::size_t kLongestScript = 2000;
constexpr std::size_t kMostCalls = 10'000;

std::string spelled_address(const std::string& script) {
  // What asks first, as "confirm('Delete?')", may change the site.
  if (script.find("confirm") != std::string::npos) return {};
  static const RE2 kGoes{
      R"re((?:\blocation(?:\.href)?\s*=|\blocation\.(?:assign|replace)\s*\(|\bwindow\.open\s*\())re"
      R"re(\s*(?:'([^']+)'|"([^"]+)")\s*(?:[;,)}]|$))re"};
  std::string single;
  std::string twice;
  RE2::PartialMatch(script, kGoes, &single, &twice);
  return replace_all(single + twice, "\\/", "/");
}

[[gnu::noinline]] bool is_menu_address(std::string_view value, bool in_jump_menu) {
  if (ascii::kSpace.find(value) < value.size()) return false;
  static const RE2 kSure{R"(https?://.+|\.{0,2}/.+)"};
  static const RE2 kLikely{R"(.*[?].+=.*|.+\.(html?|php|aspx?|jsp|do|pdf)|/)"};
  const std::string text{value};
  return RE2::FullMatch(text, kSure) || (in_jump_menu && RE2::FullMatch(text, kLikely));
}

}  // namespace

std::string ScriptLinks::read(const HtmlToken& tag) {
  if (tag.name == "select") in_jump_menu_ = tag.find("onchange") != nullptr;
  if (tag.name == "option") {
    const auto value = tag.value("value");
    return is_menu_address(value, in_jump_menu_) ? value : "";
  }
  const auto* href = tag.name == "a" || tag.name == "area" ? tag.find("href") : nullptr;
  const bool scripted = href != nullptr && ascii::starts_with(href->value, "javascript:");
  return scripted || tag.find("onclick") != nullptr ? read_script(tag, href, scripted) : "";
}

[[gnu::noinline]] std::string ScriptLinks::read_script(const HtmlToken& tag,
                                                       const HtmlAttribute* href, bool scripted) {
  const auto script =
      tag.value("onclick") + ";" + (scripted ? percent_decode(tag.value("href")) : "");
  if (script.size() > kLongestScript) return {};
  if (auto address = spelled_address(script); !address.empty()) return address;

  if (tag.find(kLinkAttribute) != nullptr) return {};  // A browser has tried it.

  // A call with a number or a path, in a link that leads nowhere else.
  static const RE2 kCall{R"re((([A-Za-z_$][\w$.]*)\s*\([^()]*[\d/][^()]*\)))re"};
  static const RE2 kStays{
      "(?i)^(void|history|window|_?gaq|ga$|gtag)|tab$|tabs|toggle|font|zoom|slide|scroll|menu|"
      "share|sns|print|close|hide|copy|alert|track|bookmark"};
  std::string call;
  std::string function;
  if ((scripted || (href != nullptr && href->value.starts_with('#'))) &&
      calls_.size() < kMostCalls && RE2::PartialMatch(script, kCall, &call, &function) &&
      !RE2::PartialMatch(function, kStays)) {
    if (auto& calls = calls_[function]; calls.size() < kMostCalls) calls.insert(call);
  }
  return {};
}

std::vector<std::string> ScriptLinks::hidden() const {
  const auto most =
      std::ranges::max_element(calls_, {}, [](const auto& calls) { return calls.second.size(); });
  if (most == calls_.end()) return {};
  return {most->second.begin(), most->second.end()};
}

}  // namespace sitekeep::web
