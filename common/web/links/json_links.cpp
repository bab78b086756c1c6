#include "common/web/links/json_links.hpp"

#include <algorithm>
#include <array>

#include "common/web/text/json_strings.hpp"

namespace sitekeep::web {
namespace {

struct JsonUrlMember {
  std::array<std::string_view, 3> keys;
  LinkKind kind;

  [[nodiscard]] bool is_at(std::span<const std::string> path) const {
    const auto length = static_cast<std::size_t>(std::ranges::find(keys, "") - keys.begin());
    return std::ranges::equal(std::span{keys}.first(length), path);
  }
};

constexpr auto kManifestMembers = std::to_array<JsonUrlMember>({
    {{"start_url"}, LinkKind::page},
    {{"icons", "src"}, LinkKind::asset},
    {{"screenshots", "src"}, LinkKind::asset},
    {{"shortcuts", "url"}, LinkKind::page},
    {{"shortcuts", "icons", "src"}, LinkKind::asset},
});

constexpr auto kJsonFeedMembers = std::to_array<JsonUrlMember>({
    {{"home_page_url"}, LinkKind::page},
    {{"next_url"}, LinkKind::page},
    {{"icon"}, LinkKind::asset},
    {{"favicon"}, LinkKind::asset},
    {{"items", "url"}, LinkKind::page},
    {{"items", "external_url"}, LinkKind::page},
    {{"items", "image"}, LinkKind::asset},
    {{"items", "banner_image"}, LinkKind::asset},
    {{"items", "attachments", "url"}, LinkKind::download},
});

}  // namespace

void add_json_links(std::string_view json, const Url& url, LinkCollector& links) {
  const auto mentions = [json](std::string_view word) {
    return json.find(word) != std::string_view::npos;
  };
  std::span<const JsonUrlMember> members;
  if (mentions("jsonfeed.org")) {
    members = kJsonFeedMembers;
  } else if (mentions("\"icons\"") || mentions("\"start_url\"") || mentions("\"screenshots\"") ||
             mentions("\"shortcuts\"")) {
    members = kManifestMembers;
  } else {
    return;
  }
  for_each_json_string(json, [&](std::span<const std::string> keys, const std::string& value) {
    for (const JsonUrlMember& member : members) {
      if (member.is_at(keys)) links.add(value, url, member.kind);
    }
  });
}

}  // namespace sitekeep::web
