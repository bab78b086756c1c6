#include "crawler/crawl/secret_lines.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "crawler/rules/wants.hpp"
#include "crawler/stages/recorder.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {

SecretLines::SecretLines(storage::OpenCapture& capture, const net::Redactor& redactor)
    : capture_{capture}, redactor_{redactor} {
  choose_shown_addresses();
  clean_warnings();
}

/// The result is still an address, so a host gets the mark without its brackets.
std::string SecretLines::hide_in_address(const std::string& url) const {
  auto hidden = hide(url);
  const auto host = url.find("://");
  if (hidden == url || host == std::string::npos) return hidden;
  const auto path = std::min(url.find('/', host + 3), url.size());
  return url.substr(0, host + 3) +
         secrets_.hide(url.substr(host + 3, path - host - 3), "redacted") + url.substr(path, 1) +
         hide(url.substr(std::min(path + 1, url.size())));
}

/// Two addresses may differ only in their secrets. One that is linked to gets the plain name, since
/// the links of a redacted copy lead there.
void SecretLines::choose_shown_addresses() {
  std::map<std::pair<bool, std::string>, std::string> wanted;
  capture_.frontier().each_sorted([&](const storage::FrontierItem& item, std::string_view) {
    const bool is_unlinked = (item.wants & want::kContent) == want::kStoredBefore;
    if (secrets_.empty() && !is_unlinked) return;
    const std::string url{storage::split_key(item.url).first};
    auto shown = hide_in_address(url);
    // An earlier capture knew the secret that has been changed since.
    const auto last = is_unlinked ? capture_.index().latest(url) : std::nullopt;
    if (last && last->entry.secret && !last->entry.secret->shown_url.empty())
      shown = hide_in_address(last->entry.secret->shown_url);
    if (shown != url && !wanted.contains({true, url})) wanted[{is_unlinked, url}] = shown;
  });
  std::set<std::string> taken;
  std::map<std::string, int> numbers;
  for (const auto& [key, name] : wanted) {
    auto shown = name;
    while (capture_.frontier().find(shown) || !taken.insert(shown).second)
      shown = fmt::format("{}-{}", name, ++numbers[name] + 1);
    shown_urls_.emplace(key.second, std::move(shown));
  }
}

void SecretLines::clean_warnings() {
  auto& info = capture_.run().info;
  for (auto& warning : info.warnings) warning = hide(warning);
  for (const auto& seed : info.seeds) {
    if (shown_urls_.contains(seed)) {
      capture_.warn(
          "A seed's address holds a password, token or cookie of this crawl. That address is "
          "written in details.json, and so in every report. Change the secret before you hand a "
          "report on.");
    }
  }
}

storage::ManifestEntry SecretLines::finish(storage::ManifestEntry entry) {
  if (pages_.cover(entry) && entry.record) note_secret(entry).in_body = true;
  if (!secrets_.empty() || !shown_urls_.empty()) {
    if (const auto own = shown_urls_.find(entry.url); own != shown_urls_.end())
      note_secret(entry).shown_url = own->second;
    const auto shown = [&](const std::string& address) {
      const auto known = shown_urls_.find(address);
      return known == shown_urls_.end() ? hide_in_address(address) : known->second;
    };
    entry.via = shown(entry.via);
    entry.location = shown(entry.location);
    for (auto* text : {&entry.title, &entry.etag}) *text = hide(*text);
    for (auto* text : {&entry.filename, &entry.message, &entry.pattern}) *text = hide(*text);
    for (auto& playlist : entry.plays) playlist = hide_in_address(playlist);
    for (auto& warning : entry.warnings) warning = hide(warning);
  }
  if (!entry.secret) return entry;
  constexpr std::size_t kMostNamed = 10;
  if (warned_ == kMostNamed) {
    capture_.warn("More URLs hold a password, token or cookie. The manifest marks each of them.");
  } else if (!storage::is_page_picture(entry.variant)) {
    const auto& shown = entry.secret->shown_url;
    warn_of_secret(capture_, redactor_, shown.empty() ? entry.url : shown);
    ++warned_;
  }
  return entry;
}

}  // namespace sitekeep::crawl
