#pragma once

#include <map>
#include <string>
#include <vector>

namespace sitekeep::content {

/// What a file is made of, by name: each part's bytes, or anything that is equal when they are.
using Parts = std::map<std::string, std::string, std::less<>>;

/// The names that only one has, or that stand for other bytes in each.
[[nodiscard]] std::vector<std::string> differing_parts(const Parts& before, const Parts& after);

/// What a member of a ZIP or a stream of an OLE file holds, as a plural in plain words.
[[nodiscard]] std::string plain_name_of_part(const std::string& part);

/// A sentence for each distinct plural, as "The text is the same, but hidden rows differ."
[[nodiscard]] std::vector<std::string> sentences_about(const std::vector<std::string>& plurals);

}  // namespace sitekeep::content
