#include "report/changes/address_diff.hpp"

#include <map>
#include <set>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::report {
namespace {

std::string_view fragment_of(std::string_view url) {
  return url.substr(web::ascii::find(url, '#'));
}

bool is_token(const web::Parameter& parameter) {
  const auto name = web::ascii::lowered(parameter.name);
  return name.ends_with("nonce") || name.find("csrf") != std::string::npos ||
         name.find("xsrf") != std::string::npos || name == "_token" || name == "authenticity_token";
}

/// One address, with what makes it the same as another.
struct Target {
  std::string plain;
  std::string by_bytes;  ///< Empty if its bytes are not known.
  std::string unversioned;
};

Target target_of(const std::string& url, const DigestOf& digest_of) {
  const auto fragment = fragment_of(url);
  Target target{without_tokens(url), digest_of(url.substr(0, url.size() - fragment.size()))};
  if (!target.by_bytes.empty()) target.by_bytes.append(web::without_query(url)).append(fragment);
  target.unversioned = web::without_parameters(target.plain, [](const web::Parameter& parameter) {
    return web::ascii::equals(parameter.name, "ver");
  });
  return target;
}

bool is_same_target(const Target& a, const Target& b) {
  if (a.plain == b.plain) return true;
  if (a.by_bytes.empty() || b.by_bytes.empty()) return a.unversioned == b.unversioned;
  return a.by_bytes == b.by_bytes;
}

/// The `urls` whose target is the same as none of `others`, each once.
std::vector<std::string> unmatched(const std::vector<std::string>& urls,
                                   const std::vector<Target>& targets,
                                   const std::vector<Target>& others) {
  std::set<std::string_view> exact;
  std::map<std::string_view, bool> has_unknown_bytes;  // By `unversioned`.
  for (const auto& other : others) {
    exact.insert(other.plain);
    if (!other.by_bytes.empty()) exact.insert(other.by_bytes);
    has_unknown_bytes[other.unversioned] |= other.by_bytes.empty();
  }
  std::vector<std::string> result;
  for (std::size_t i = 0; i < urls.size(); ++i) {
    const auto& target = targets[i];
    const auto similar = has_unknown_bytes.find(target.unversioned);
    if (!target.by_bytes.empty() && exact.contains(target.by_bytes)) continue;
    if (similar != has_unknown_bytes.end() && (similar->second || target.by_bytes.empty()))
      continue;
    if (exact.insert(target.plain).second) result.push_back(urls[i]);
  }
  return result;
}

}  // namespace

std::string without_tokens(std::string_view url) { return web::without_parameters(url, is_token); }

AddressDiff diff_addresses(const std::vector<std::string>& before,
                           const std::vector<std::string>& after, const StoredDigests& digests) {
  if (before == after) return {};
  const auto targets_of = [](const std::vector<std::string>& urls, const DigestOf& digest_of) {
    std::vector<Target> targets;
    targets.reserve(urls.size());
    for (const auto& url : urls) targets.push_back(target_of(url, digest_of));
    return targets;
  };
  const auto old_targets = targets_of(before, digests.before);
  const auto new_targets = targets_of(after, digests.after);
  AddressDiff diff{unmatched(before, old_targets, new_targets),
                   unmatched(after, new_targets, old_targets)};
  diff.reordered = diff.empty() && !std::ranges::equal(old_targets, new_targets, is_same_target);
  return diff;
}

}  // namespace sitekeep::report
