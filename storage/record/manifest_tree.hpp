#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/merkle_tree.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/ledger.hpp"

// A capture's `root` is that of a Merkle tree over the lines of the manifest that reports show.
// docs/archive-format.md describes it.

namespace sitekeep::storage {

// Addresses can be guessed, so each leaf has its own salt of 128 bits. `via`, `message`, `pattern`
// and `warnings` may name other addresses, so they stand after the salt and are in no leaf. Only
// the manifest and details.json are salted. Whoever can guess every byte of another list, such as
// an empty one, can confirm that guess from `files` in capture.json.

/// What the tree holds of a line: a line too, which ends with its salt. Empty if it has no salt.
[[nodiscard]] std::string leaf_of(std::string_view line);

/// The name of the list whose lines are the leaves.
[[nodiscard]] std::string_view tree_list(const CaptureInfo& capture);

/// Gathers a capture's leaves from the lines that its manifest has today, and from the hashes that
/// erasures have kept of the others.
class ManifestTree {
 public:
  explicit ManifestTree(const Ledger& ledger = {}, const std::string& capture_id = {});

  /// Takes the manifest's next line, and returns whether that has a leaf.
  bool add(std::string_view line);
  /// The place and the hash of the last leaf that was added.
  [[nodiscard]] std::uint64_t last_index() const { return leaves_.size() - 1; }
  [[nodiscard]] std::string last_hash() const { return merkle::to_text(leaves_.back()); }

  /// After the last line. `wanted` are places of leaves.
  [[nodiscard]] merkle::Tree build(std::vector<std::uint64_t> wanted = {}) &&;

 private:
  void add_erased_leaves();

  std::map<std::uint64_t, merkle::Hash> erased_;
  std::vector<merkle::Hash> leaves_;
};

}  // namespace sitekeep::storage
