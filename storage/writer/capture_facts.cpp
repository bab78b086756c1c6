#include "storage/writer/capture_facts.hpp"

#include <filesystem>

#include "common/base/digest.hpp"
#include "storage/record/manifest_tree.hpp"
#include "storage/record/raw/raw_readers.hpp"

namespace sitekeep::storage {
namespace {

class FactsWriter {
 public:
  FactsWriter(const Archive& archive, CaptureInfo& info, const std::function<void()>& before_commit)
      : archive_{archive}, info_{info}, before_commit_{before_commit} {}

  void run(const Witnesses& witnesses) {
    info_.format = kFormatVersion;
    salt_manifest();
    const auto details = details_json(info_);
    info_.files[std::string{kDetailsFile}] = sha256_hex(details);
    write(kDetailsFile, details);
    info_.is_signed = static_cast<bool>(witnesses.sign);
    info_.is_stamped = static_cast<bool>(witnesses.stamp);
    // capture.json says whether it is stamped, so without a stamp it is signed a second time.
    while (!write_proofs(witnesses)) info_.is_stamped = false;
    const auto facts = facts_json(info_);
    info_.digest = sha256_hex(facts);
    write(kFactsFile, facts);
  }

 private:
  void salt_manifest() {
    const std::string name{tree_list(info_)};
    AtomicFile file{folder_ / name, archive_.temporary_name()};
    Hasher hasher;
    ManifestTree tree;
    info_.leaves = 0;
    read_list(folder_ / name, [&](std::string_view written) {
      auto line = leaf_of(written).empty() ? to_json_line(parse_manifest_line(written), new_salt())
                                           : std::string{written};
      line += '\n';
      tree.add(line);
      ++info_.leaves;
      hasher.update(line);
      file.write(line);
    });
    before_commit_();
    file.commit();
    info_.files[name] = hasher.hex();
    info_.root = std::move(tree).build().root;
  }

  /// Returns false if the stamp cannot be had.
  bool write_proofs(const Witnesses& witnesses) {
    auto content = facts_json(info_);
    if (info_.is_signed) content = witnesses.sign(content);
    const auto stamp = info_.is_stamped ? witnesses.stamp(content) : std::nullopt;
    if (info_.is_stamped && !stamp) return false;
    write_or_remove(kNightSignatureFile, info_.is_signed ? std::optional{content} : std::nullopt);
    write_or_remove(kNightStampFile, stamp);
    return true;
  }

  /// An interrupted run may have left such a file.
  void write_or_remove(std::string_view name, const std::optional<std::string>& bytes) const {
    if (bytes) {
      write(name, *bytes);
      return;
    }
    before_commit_();
    std::filesystem::remove(folder_ / name);
  }

  void write(std::string_view name, std::string_view bytes) const {
    AtomicFile file{folder_ / name, archive_.temporary_name()};
    file.write(bytes);
    before_commit_();
    file.commit();
  }

  const Archive& archive_;
  CaptureInfo& info_;
  const std::function<void()>& before_commit_;
  std::filesystem::path folder_ = archive_.capture(info_.id);
};

}  // namespace

void write_capture_facts(const Archive& archive, CaptureInfo& info, const Witnesses& witnesses,
                         const std::function<void()>& before_commit) {
  FactsWriter{archive, info, before_commit}.run(witnesses);
}

}  // namespace sitekeep::storage
