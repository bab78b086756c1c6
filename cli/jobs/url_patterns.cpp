#include "cli/jobs/url_patterns.hpp"

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/web/mime/media_type.hpp"
#include "crawler/rules/views.hpp"

namespace sitekeep::cli {
namespace {

/// The first folder and the extension, or else the names of the parameters: "/docs/*.html".
std::string rough_pattern(const storage::ManifestEntry& entry) {
  const auto url = web::Url::parse(entry.url);
  if (!url || entry.offsite) return url ? url->origin() + "/*" : entry.url;
  auto pattern = crawl::shown_pattern(crawl::pattern_of(entry.url));
  if (!url->query().empty() && (entry.media_type.empty() || web::is_html(entry.media_type)))
    return pattern;
  const std::filesystem::path path{pattern.substr(0, pattern.find('?'))};
  const auto& text = path.native();
  const auto second_slash = text.find('/', 1);
  const bool has_folder = second_slash != std::string::npos && second_slash + 1 < text.size();
  return text.substr(0, has_folder ? second_slash + 1 : 1) + '*' + path.extension().string();
}

}  // namespace

std::vector<UrlPattern> read_patterns(const storage::Snapshot& snapshot,
                                      const storage::CaptureInfo& capture, bool all) {
  std::map<std::pair<Reason, std::string>, UrlPattern> found;
  snapshot.each_entry(capture, [&](const storage::ManifestEntry& entry) {
    if (entry.pattern.empty() && (!all || !entry.variant.empty())) return;
    const auto pattern = entry.pattern.empty() ? rough_pattern(entry) : entry.pattern.str();
    ++found.try_emplace({entry.reason, pattern}, UrlPattern{pattern, entry.reason, 0, entry.url})
          .first->second.count;
  });
  std::vector<UrlPattern> patterns;
  patterns.reserve(found.size());
  for (auto& item : found) patterns.push_back(std::move(item.second));
  std::ranges::stable_sort(patterns, std::greater{}, &UrlPattern::count);
  return patterns;
}

void print_patterns(const std::vector<UrlPattern>& patterns, std::size_t most) {
  for (const auto& [pattern, reason, count, example] : patterns | std::views::take(most)) {
    print_line(fmt::format("{:>8}  {}{}", format_count(count), pattern,
                           reason == Reason::none ? "" : fmt::format("  ({})", to_string(reason))));
  }
  if (patterns.size() > most)
    print_line("          and " + format_count(patterns.size() - most, "more pattern"));
}

Json patterns_json(const std::vector<UrlPattern>& patterns) {
  constexpr std::size_t kMostListed = 200;
  auto list = Json::array();
  for (const auto& [pattern, reason, count, example] : patterns | std::views::take(kMostListed)) {
    list.push_back({{"pattern", pattern},
                    {"reason", reason == Reason::none ? Json{} : Json(to_string(reason))},
                    {"count", count},
                    {"example", example}});
  }
  return list;
}

}  // namespace sitekeep::cli
