#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

/// Whether the file is a part of pages, such as a script or a picture, whose address no reader
/// notes.
[[nodiscard]] bool is_page_part(const ManifestEntry& entry);

/// Whether a site may give the same file another address from one night to the next.
[[nodiscard]] bool may_be_renamed(const ManifestEntry& entry);

/// For each file in `come` that is one in `gone` under a new address: the index of that one. The
/// evidence is, in this order: the same bytes; an address that differs only in a named token; or an
/// address that differs only in parts that look random, with a name that no other file has.
[[nodiscard]] std::unordered_map<std::size_t, std::size_t> find_renames(
    const std::vector<ManifestEntry>& gone, const std::vector<ManifestEntry>& come);

}  // namespace sitekeep::storage
