#include "common/formats/bag_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "common/base/file.hpp"
#include "common/formats/bag.hpp"

namespace sitekeep {
namespace {

constexpr std::array kBagFiles{kBagDeclaration, kBagInfo, kPayloadManifest, kTagManifest};

/// Our paths hold none of the characters that BagIt encodes, so nothing is decoded.
void promise_manifest_line(Audit& audit, std::string_view manifest, std::string_view line) {
  constexpr std::size_t kDigits = 64;
  const auto is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  const auto start = line.find_first_not_of(" \t", kDigits);
  if (std::ranges::find_if_not(line, is_hex) - line.begin() != kDigits || start == kDigits ||
      start == std::string_view::npos) {
    throw std::invalid_argument{"expected a SHA-256, a space and a path"};
  }
  const std::string path{line.substr(start)};
  if (!stays_inside(path)) throw std::invalid_argument{path + " is not a path inside the bag"};
  if (path.starts_with(kPayloadFolder) != (manifest == kPayloadManifest)) {
    throw std::invalid_argument{path + " belongs in the other manifest"};
  }
  std::string sha256{line.substr(0, kDigits)};
  for (char& digit : sha256) digit = static_cast<char>(std::tolower(digit));
  audit.promise(path, manifest, sha256);
}

void audit_bag_manifest(Audit& audit, std::string_view manifest) {
  const bool whole = audit.read_lines(
      manifest, [&](std::string_view line) { promise_manifest_line(audit, manifest, line); });
  if (!whole) return;  // Else every file would seem added.
  audit.each_path([&](std::string_view path) {
    if (std::ranges::count(kUnlistedFiles, path) > 0) return;
    const auto proper = path.starts_with(kPayloadFolder) ? kPayloadManifest : kTagManifest;
    if (proper == manifest && path != kTagManifest && !audit.is_promised(path, manifest)) {
      audit.note(Problem::Kind::added, path, fmt::format("is not listed in {}", manifest));
    }
  });
}

}  // namespace

std::optional<std::string> find_bag(const FileSet& files) {
  std::optional<std::string> root;
  files.each_member([&](std::size_t, const FileSet::Member& member) {
    const std::string_view name = member.name;
    const auto folder = name.substr(0, name.find('/') + 1);
    if (std::ranges::count(kBagFiles, name.substr(folder.size())) == 0) return;
    if (stays_inside(name) && (!root || folder < *root)) root = folder;
  });
  return root;
}

std::string audit_bag(Audit& audit) {
  audit_bag_manifest(audit, kTagManifest);
  audit_bag_manifest(audit, kPayloadManifest);
  for (const auto name : kBagFiles) audit.require(name);
  return audit.digest(kTagManifest);
}

}  // namespace sitekeep
