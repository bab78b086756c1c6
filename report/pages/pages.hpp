#pragma once

#include <string>

#include "report/contents.hpp"
#include "report/signing/attestation_claim.hpp"
#include "storage/bag.hpp"

namespace sitekeep::report {

struct PageOptions {
  std::string language;  ///< "en" or "ko".
  AttestationClaim attestation;
};

/// Adds what an auditor reads: index.html with its files in data/index, verify.html,
/// statement.html and README.txt. They load nothing from outside the bag, open no original as a
/// live page, and show captured text as text. The same capture and options give the same bytes.
/// Runs on all cores; `advance` is told of no bytes, but may abort. Throws DamageError or
/// StorageError.
void add_pages(storage::BagWriter& bag, const storage::Archive& archive, const Contents& contents,
               const PageOptions& options, const storage::Advance& advance);

}  // namespace sitekeep::report
