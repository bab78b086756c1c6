#include "common/web/links/import_map.hpp"

#include "common/web/links/module_imports.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/json_strings.hpp"

namespace sitekeep::web {
namespace {

/// No real prefix is longer, and each slash before this costs a look-up.
constexpr std::size_t kMaxMappedPrefixBytes = 256;

bool is_url_like(std::string_view specifier) {
  return specifier.starts_with('/') || specifier.starts_with("./") ||
         specifier.starts_with("../") || ascii::starts_with(specifier, "http:") ||
         ascii::starts_with(specifier, "https:");
}

}  // namespace

void ImportMap::read(std::string_view json, const Url& base, LinkCollector& links) {
  for_each_json_string(json, [&](std::span<const std::string> keys, const std::string& target) {
    const bool is_entry =
        (keys.size() == 2 && keys[0] == "imports") || (keys.size() == 3 && keys[0] == "scopes");
    if (!is_entry || !is_url_like(target)) return;
    if (!keys.back().ends_with('/')) {
      links.add(target, base, LinkKind::asset);
    } else if (target.ends_with('/') && keys.back().size() <= kMaxMappedPrefixBytes) {
      folders_.emplace(keys.back(), target);
    }
  });
}

void ImportMap::add_imports(std::string_view script, const Url& base, LinkCollector& links) const {
  for (const std::string& specifier : find_module_specifiers(script)) {
    if (is_url_like(specifier)) links.add(specifier, base, LinkKind::asset);
    std::string_view prefix = std::string_view{specifier}.substr(0, kMaxMappedPrefixBytes);
    while (!prefix.empty() && !(prefix.ends_with('/') && folders_.contains(prefix))) {
      prefix.remove_suffix(1);
    }
    const auto [first, last] = folders_.equal_range(prefix);
    for (auto entry = first; entry != last && links.spend(specifier.size()); ++entry) {
      links.add(entry->second + specifier.substr(prefix.size()), base, LinkKind::asset);
    }
  }
}

}  // namespace sitekeep::web
