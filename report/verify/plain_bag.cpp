#include "report/verify/plain_bag.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "common/formats/audit.hpp"
#include "common/formats/bag.hpp"
#include "report/contents/layout.hpp"
#include "report/verify/bag_lists.hpp"

namespace sitekeep::report {
namespace {

using Kind = Problem::Kind;

bool is_bag_manifest(std::string_view path) {
  return (path.starts_with("manifest-") || path.starts_with("tagmanifest-")) &&
         path.ends_with(".txt") && path.find('/') == std::string_view::npos;
}

/// The folder with a declaration or a manifest, at the top or one below.
std::optional<std::string> find_any_bag(const FileSet& files) {
  std::optional<std::string> root;
  files.each_member([&](std::size_t, const auto& member) {
    const std::string_view path = member.name;
    const auto folder = path.substr(0, path.find('/') + 1);
    const auto name = path.substr(folder.size());
    if (name != kBagDeclaration && !is_bag_manifest(name)) return;
    if (!root || folder < *root) root = folder;
  });
  return root;
}

class PlainBag {
 public:
  PlainBag(const FileSet& files, const std::string& root) : files_{files}, audit_{files, root} {
    const auto members = files.members();
    for (std::size_t index = 0; index < members.size(); ++index) {
      const auto& member = members[index];
      if (!member.name.starts_with(root) || member.type != FileSet::Member::Type::file) {
        continue;
      }
      const auto path = member.name.substr(root.size());
      if (!audit_.has(path)) continue;
      members_.emplace(path, BagFile{index});
      by_normal_name_.emplace(to_nfc(path), path);
    }
  }

  /// So that taking files out of a report cannot make it pass as a plain bag.
  bool bears_mark_of_report() {
    const auto has = [&](std::string_view path) { return members_.contains(std::string{path}); };
    if (has(kVerifyPage) || (has(kManifestFile) && has(kHeadersFile))) {
      return true;
    }
    return has(kBagInfo) &&
           audit_.read_text(kBagInfo).value_or("").find("\nCapture-Digest:") != std::string::npos;
  }

  PlainBagVerdict check() {
    parse(kBagDeclaration, [&](const std::string& bytes) { bag_ = parse_bag_declaration(bytes); });
    verdict_.version = bag_.version;
    if (!bag_.version.empty()) {
      read_manifests();
      check_payload();
      check_digests();
    }
    if (!files_.flaw().empty()) audit_.note(Kind::malformed, "the ZIP", files_.flaw());
    verdict_.problems = audit_.finish({});
    return std::move(verdict_);
  }

 private:
  struct BagFile {
    std::size_t index = 0;
    std::map<std::string, std::string> digests;  ///< By manifest.
    std::optional<BadMember> fault;
  };

  /// False, with a problem, unless the file is there and `read` accepts it.
  bool parse(std::string_view path, const std::function<void(const std::string&)>& read) {
    const auto bytes = audit_.read_text(path);
    try {
      if (bytes) read(*bytes);
      return bytes.has_value();
    } catch (const std::invalid_argument& error) {
      audit_.note(Kind::malformed, path, error.what());
      return false;
    }
  }

  void read_manifests() {
    bool has_payload_manifest = false;
    for (const auto& member : members_) {
      const auto& path = member.first;
      if (!is_bag_manifest(path)) continue;
      const bool whole = parse(path, [&](const std::string& bytes) {
        const ManifestDigest known_algorithm{path};
        for (const auto& line : parse_bag_manifest(bytes, bag_)) take(path, line);
      });
      if (path.starts_with("tag")) continue;
      has_payload_manifest = true;
      if (whole) payload_manifests_.push_back(path);
    }
    if (!has_payload_manifest) audit_.note(Kind::missing, "manifest-*.txt", "is not there");
  }

  void take(const std::string& manifest, const BagManifestLine& line) {
    if (line.path.starts_with(kPayloadFolder) == manifest.starts_with("tag")) {
      throw std::invalid_argument{fmt::format("lists {}, which belongs elsewhere", line.path)};
    }
    if (line.is_odd) warn(line.path, "is listed with ./ or * before its name");
    auto file = members_.find(line.path);
    if (file == members_.end()) {
      const auto twin = by_normal_name_.find(to_nfc(line.path));
      if (twin == by_normal_name_.end()) {
        audit_.note(Kind::missing, line.path, "is listed in " + manifest + ", but not there");
        return;
      }
      warn(line.path, "is there, but its name is written in another Unicode form");
      file = members_.find(twin->second);
    }
    const auto [listed, is_new] = file->second.digests.emplace(manifest, line.digest);
    if (is_new) return;
    const auto repeat = "is listed more than once in " + manifest;
    if (bag_.is_draft() && listed->second == line.digest) {
      warn(file->first, repeat);
    } else {
      audit_.note(Kind::duplicated, file->first, repeat);
    }
  }

  void check_payload() {
    for (const auto& [path, file] : members_) {
      if (!path.starts_with(kPayloadFolder)) continue;
      ++verdict_.files;
      verdict_.bytes += files_.size_of(file.index);
      // The drafts are content with one manifest that lists the file.
      if (bag_.is_draft() && !file.digests.empty()) continue;
      for (const auto& manifest : payload_manifests_) {
        if (file.digests.contains(manifest)) continue;
        audit_.note(Kind::added, path, "is not listed in " + manifest);
      }
    }
    if (!members_.contains(std::string{kBagInfo})) return;
    parse(kBagInfo, [&](const std::string& bytes) {
      const auto actual = fmt::format("{}.{}", verdict_.bytes, verdict_.files);
      for (const auto& stated : bag_info_values(bytes, bag_, "Payload-Oxum")) {
        if (stated == actual) continue;
        audit_.note(
            Kind::changed, kBagInfo,
            fmt::format("has the Payload-Oxum (bytes.files) {}, but data/ has {}", stated, actual));
      }
    });
  }

  void check_digests() {
    std::vector<BagFile*> listed;
    for (auto& [path, file] : members_) {
      if (!file.digests.empty()) listed.push_back(&file);
    }
    for_each_parallel(listed.size(), [&](std::size_t i) { check_digest(*listed[i]); });
    for (const auto& [path, file] : members_) {
      if (file.fault) audit_.note(file.fault->kind, path, file.fault->what());
    }
  }

  void check_digest(BagFile& file) const {
    std::map<std::string, ManifestDigest> hashers;
    for (const auto& [manifest, digest] : file.digests) {
      hashers.emplace(manifest, manifest);
    }
    try {
      files_.read(file.index, [&](std::string_view piece) {
        for (auto& [manifest, hasher] : hashers) hasher.update(piece);
      });
    } catch (const BadMember& fault) {
      file.fault = fault;
      return;
    }
    for (auto& [manifest, hasher] : hashers) {
      if (hasher.hex() == file.digests.at(manifest)) continue;
      file.fault.emplace(Kind::changed, "does not match its digest in " + manifest);
    }
  }

  void warn(const std::string& path, const std::string& phrase) {
    verdict_.warnings.push_back(path + " " + phrase + ".");
  }

  const FileSet& files_;
  Audit audit_;
  std::map<std::string, BagFile> members_;
  std::map<std::string, std::string> by_normal_name_;
  BagDeclaration bag_;
  std::vector<std::string> payload_manifests_;
  PlainBagVerdict verdict_;
};

}  // namespace

std::optional<PlainBagVerdict> verify_plain_bag(const FileSet& files) {
  const auto root = find_any_bag(files);
  if (!root) return std::nullopt;
  if (files.has(*root + std::string{kCaptureFile})) return std::nullopt;
  PlainBag bag{files, *root};
  if (bag.bears_mark_of_report()) return std::nullopt;
  return bag.check();
}

}  // namespace sitekeep::report
