#include "report/changes/stored_files.hpp"

#include "common/web/mime/media_type.hpp"
#include "report/changes/spots/wording.hpp"

namespace sitekeep::report {
namespace {

void add_own_parts(std::string_view url, std::string_view other,
                   std::unordered_set<std::string>& parts) {
  constexpr std::size_t kShortestHash = 8;
  for (const auto word : pieces_of(url)) {
    if (word.size() >= kShortestHash && other.find(word) == std::string_view::npos) {
      parts.emplace(word);
      // Of "page-3f2a9c1e", a script may hold the hash alone.
      const auto hash = word.substr(word.rfind('-') + 1);
      if (hash.size() >= kShortestHash) parts.emplace(hash);
    }
  }
}

}  // namespace

void StoredFiles::add(Side side, const std::string& url, const Version& version) {
  auto& files = side == before ? before_ : after_;
  if (!web::is_html(version.media_type)) files.digests[url] = version.sha256;
  if (version.media_type == "text/css") files.style_sheets[url] = version;
}

void StoredFiles::add_rename(const std::string& old_url, const std::string& new_url) {
  old_addresses_[new_url] = old_url;
  add_own_parts(old_url, new_url, before_.renamed_parts);
  add_own_parts(new_url, old_url, after_.renamed_parts);
}

std::string_view StoredFiles::digest(Side side, const std::string& url) const {
  const auto found = files(side).digests.find(url);
  return found == files(side).digests.end() ? std::string_view{} : found->second;
}

const Version* StoredFiles::style_sheet(Side side, const std::string& url) const {
  const auto found = files(side).style_sheets.find(url);
  return found == files(side).style_sheets.end() ? nullptr : &found->second;
}

std::string_view StoredFiles::old_address(const std::string& url) const {
  const auto found = old_addresses_.find(url);
  return found == old_addresses_.end() ? std::string_view{} : found->second;
}

bool StoredFiles::is_renamed_part(Side side, std::string_view word) const {
  return files(side).renamed_parts.contains(std::string{word});
}

}  // namespace sitekeep::report
