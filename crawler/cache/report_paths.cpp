#include "crawler/cache/report_paths.hpp"

#include <fmt/format.h>

#include <vector>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::ingest {

namespace {

/// With its dot. Empty unless it is short and plain.
std::string_view plain_extension(std::string_view path) {
  const auto dot = path.rfind('.');
  if (dot == std::string_view::npos || path.size() - dot > 8 || dot + 1 == path.size()) return {};
  return web::ascii::kAlnum.skip(path, dot + 1) == path.size() ? path.substr(dot) : "";
}

}  // namespace

bool ReportPaths::try_to_take(const std::string& path) {
  if (path.size() > storage::kMaxPathBytes || taken_.contains(fold_name(path))) return false;
  std::vector<std::pair<std::string, std::string>> needed{{fold_name(path), path}};
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const auto& [key, spelling] =
        needed.emplace_back(fold_name(path.substr(0, slash)), path.substr(0, slash + 1));
    const auto known = taken_.find(key);
    if (known != taken_.end() && known->second != spelling) return false;
  }
  taken_.insert(needed.begin(), needed.end());
  return true;
}

std::string ReportPaths::assign(std::string_view cache_path) {
  std::string path = "legacy";
  std::string_view name;
  for (auto rest = cache_path.substr(cache_path.find('/') + 1); !rest.empty();) {
    name = web::ascii::take_until(rest, '/');
    path += "/" + storage::safe_name(name, storage::kMaxPathBytes);
  }
  if (path == "legacy") path = storage::kUnnamedLegacyPath;
  const auto extension = plain_extension(name);
  const auto stem = storage::safe_name(name.substr(0, name.size() - extension.size()), 80);
  while (!try_to_take(path)) {
    const auto salt = fmt::format("{}/{}", cache_path, ++renamed_);
    path = fmt::format("legacy/{}__{:.16}{}", stem, sha256_hex(salt), extension);
  }
  return path;
}

}  // namespace sitekeep::ingest
