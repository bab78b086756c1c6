#pragma once

#include <functional>
#include <string>

#include "report/contents.hpp"
#include "report/signing/attestation_claim.hpp"
#include "storage/bag.hpp"

namespace sitekeep::report {

struct PageOptions {
  std::string language;  ///< "en" or "ko".
  AttestationClaim attestation;
  /// Gives the bytes of the entry with this number. It is called exactly once, from any thread, for
  /// each entry that is_read_for_pages, so the caller can pack that entry from the same reading.
  std::function<std::string(std::size_t)> read_entry;
};

/// Whether the entry is read for search text or findings.
[[nodiscard]] bool is_read_for_pages(const storage::ManifestEntry& entry);

/// Adds what an auditor reads: index.html with its files in data/index, verify.html,
/// statement.html and README.txt. They load nothing from outside the bag, open no original as a
/// live page, and show captured text as text. The same capture and options give the same bytes.
/// Runs on all cores; `advance` is told of no bytes, but may abort. Throws DamageError or
/// StorageError.
void add_pages(storage::BagWriter& bag, const storage::Archive& archive, const Contents& contents,
               const PageOptions& options, const storage::Advance& advance);

}  // namespace sitekeep::report
