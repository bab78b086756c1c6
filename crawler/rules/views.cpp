#include "crawler/rules/views.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <map>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "embedded/views_txt.hpp"

namespace sitekeep::crawl {
namespace {

bool is_verb(const web::Parameter& parameter) {
  return web::ascii::is_one_of(parameter.name, {"a", "act", "action", "cmd", "do", "format", "func",
                                                "mode", "op", "tab", "task", "view"}) &&
         web::ascii::kDigits.find(parameter.value) == parameter.value.size();
}

}  // namespace

std::string pattern_of(std::string_view url) {
  std::vector<std::string> parts;
  for (const auto& parameter : web::parameters_of(url)) {
    const bool named = parameter.has_value();
    parts.push_back(
        named ? fmt::format("{}={}", parameter.name, is_verb(parameter) ? parameter.value : "*")
              : "*");
  }
  std::ranges::sort(parts);
  return fmt::format("{}{}{}", web::without_query(url), parts.empty() ? "" : "?",
                     fmt::join(parts, "&"));
}

std::string shown_pattern(std::string_view pattern) {
  static const RE2 kNumber{R"(\d+)"};
  auto shown =
      web::percent_decode(pattern.substr(web::ascii::find(pattern, '/', pattern.find("//") + 2)));
  RE2::GlobalReplace(&shown, kNumber, "*");
  return valid_utf8(cut_text(shown, 200));
}

struct Views::Rules {
  Rules() {
    for (const auto line : split(embedded::kViewsTxt, '\n')) {
      if (line.empty() || line.starts_with('#')) continue;
      const auto rule = split(line, '\t');
      const std::string expression{rule.at(2)};
      const bool is_sound = rule[0] == "sign"
                                ? signs.try_emplace(rule[1], expression).first->second.ok()
                                : all.Add(expression, nullptr) >= 0;
      if (!is_sound) throw std::logic_error{"views.txt has a faulty rule"};
      if (rule[0] != "sign") fields.push_back(rule);
    }
    if (!all.Compile()) throw std::bad_alloc{};
  }

  [[nodiscard]] bool applies(std::string_view when, const web::Link& link,
                             std::span<const web::Link> beside) const {
    if (when == "asset") return true;
    if (link.kind == web::LinkKind::asset) return false;
    if (when == "marked") return link.nofollow;
    return when == "link" || std::ranges::any_of(beside, [&](const web::Link& other) {
             return other.kind == web::LinkKind::asset &&
                    RE2::PartialMatch(other.url.href(), signs.at(when));
           });
  }

  std::map<std::string_view, RE2> signs;  ///< By platform.
  std::vector<std::vector<std::string_view>> fields;
  RE2::Set all{RE2::Options{}, RE2::UNANCHORED};
};

Views::Views(const Settings& settings, const Scope& scope)
    : settings_{settings}, scope_{scope}, rules_{std::make_unique<Rules>()} {}

Views::~Views() = default;

bool Views::is_exempt(const web::Url& url) const {
  return settings_.scope.keep_views || !scope_.is_site_host(url) || scope_.is_included(url);
}

std::optional<Views::Ruling> Views::leaves_out(const web::Link& link,
                                               std::span<const web::Link> beside) const {
  const auto& url = link.url;
  if (is_exempt(url)) return std::nullopt;
  const auto seed = scope_.start_urls().front().path();
  const auto folder = seed.substr(0, seed.rfind('/'));
  const auto below = url.path().starts_with(std::string{folder} + '/')
                         ? url.path().substr(folder.size())
                         : url.path();
  std::vector<int> matches;
  rules_->all.Match(valid_utf8(web::percent_decode(std::string{below}.append(url.query()))),
                    &matches);
  std::ranges::sort(matches);
  for (const int match : matches) {
    const auto& rule = rules_->fields.at(static_cast<std::size_t>(match));
    if (rule[0] == "keep") return std::nullopt;
    if (!rules_->applies(rule[0], link, beside)) continue;
    Ruling ruling{storage::skipped_entry(url.href(), Reason::view)};
    ruling.entry.pattern = rule[1];
    if (auto address = url.href();
        rule.size() > 3 && RE2::Replace(&address, std::string{rule[2]}, std::string{rule[3]})) {
      ruling.instead = web::Url::parse(address);
    }
    return ruling;
  }
  return std::nullopt;
}

bool Views::is_doubtful(const web::Url& url) const {
  return !url.query().empty() && !is_exempt(url);
}

}  // namespace sitekeep::crawl
