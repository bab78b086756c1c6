#pragma once

#include "server/visit.hpp"

namespace sitekeep::report {

/// The URL that the end of an address stands for, with what our links and proxies do to it undone.
/// Throws a Refusal if it is none.
[[nodiscard]] std::vector<std::string> spellings_of(std::string_view written);

/// The fields of RFC 7089 for a version.
void mark_as_memento(Response& response, const Visit& visit, const storage::Sighting& sighting);

}  // namespace sitekeep::report
