#include "storage/record/renames.hpp"

#include <array>
#include <utility>

#include "common/web/mime/media_type.hpp"
#include "common/web/url/tokens.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::storage {
namespace {

bool is_script_or_style(const ManifestEntry& entry) {
  return web::is_javascript(entry.media_type) || entry.media_type == "text/css";
}

// Each of these gives what two addresses of one file share, or an empty text.

std::string by_bytes_and_mask(const ManifestEntry& entry) {
  return entry.sha256 + web::masked_address(entry.url);
}

std::string by_bytes(const ManifestEntry& entry) {
  if (is_page_part(entry)) return entry.sha256;
  return web::is_html(entry.media_type) ? ""
                                        : entry.sha256 + std::string{web::without_query(entry.url)};
}

std::string by_named_token(const ManifestEntry& entry) {
  const auto plain = web::without_tokens(entry.url);
  return plain == entry.url ? "" : plain;
}

std::string by_name(const ManifestEntry& entry) {
  if (is_script_or_style(entry)) return web::masked_address(web::without_query(entry.url));
  const auto masked = web::masked_address(entry.url);
  if (masked == entry.url || is_page_part(entry)) return {};
  // With no name of its own, it must have an id beside the token, or a name in its address.
  const auto name = entry.title + '\n' + entry.filename.str();
  const bool is_named = name.size() > 1 ||
                        masked.find('.', masked.rfind('/')) != std::string::npos ||
                        masked.find('&') != std::string::npos;
  return is_named ? masked + '\n' + name : "";
}

struct Evidence {
  std::string (*key_of)(const ManifestEntry&);
  bool must_be_unique;
};

}  // namespace

bool is_page_part(const ManifestEntry& entry) {
  const std::string_view type = entry.media_type;
  return is_script_or_style(entry) || type.starts_with("image/") ||
         type.find("font") != std::string_view::npos || type == "application/wasm";
}

bool may_be_renamed(const ManifestEntry& entry) {
  return entry.state == State::stored && entry.variant.empty() &&
         (!web::is_html(entry.media_type) || web::masked_address(entry.url) != entry.url);
}

std::unordered_map<std::size_t, std::size_t> find_renames(const std::vector<ManifestEntry>& gone,
                                                          const std::vector<ManifestEntry>& come) {
  constexpr std::array kEvidence{Evidence{by_bytes_and_mask, false}, Evidence{by_bytes, false},
                                 Evidence{by_named_token, true}, Evidence{by_name, true}};
  std::unordered_map<std::size_t, std::size_t> renames;
  std::vector<bool> is_taken(gone.size());
  for (const auto& evidence : kEvidence) {
    std::unordered_map<std::string, std::array<std::vector<std::size_t>, 2>> groups;
    for (std::size_t i = 0; i < gone.size(); ++i) {
      if (!is_taken[i]) groups[evidence.key_of(gone[i])][0].push_back(i);
    }
    groups.erase("");
    for (std::size_t i = 0; i < come.size() && !groups.empty(); ++i) {
      const auto group = renames.contains(i) ? groups.end() : groups.find(evidence.key_of(come[i]));
      if (group != groups.end()) group->second[1].push_back(i);
    }
    for (const auto& [key, group] : groups) {
      const auto& [old_ones, new_ones] = group;
      if (evidence.must_be_unique && (old_ones.size() != 1 || new_ones.size() != 1)) continue;
      for (std::size_t i = 0; i < new_ones.size(); ++i) {
        const auto old_one = old_ones[std::min(i, old_ones.size() - 1)];
        renames[new_ones[i]] = old_one;
        is_taken[old_one] = true;
      }
    }
  }
  return renames;
}

}  // namespace sitekeep::storage
