#pragma once

#include <string>
#include <string_view>

#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

/// What is known to be wrong with the record, or an empty text. It knows what the last `verify`
/// found, and checks the two chains, but reads no capture's lists or records.
[[nodiscard]] std::string known_damage(const Snapshot& snapshot);

/// The sentences that explain why nothing leaves an archive with that damage.
[[nodiscard]] std::string nothing_is_sent(std::string_view damage);

}  // namespace sitekeep::storage
