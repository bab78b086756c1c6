#pragma once

#include <optional>
#include <string>

#include "common/formats/audit.hpp"
#include "common/formats/file_set.hpp"

namespace sitekeep {

/// Where a bag lies among the files: "" or "<folder>/". Any of its own four files gives it away,
/// so that a bag is still found when some are gone. Of several bags, the first.
[[nodiscard]] std::optional<std::string> find_bag(const FileSet& files);

/// Makes the promises of both manifests, and notes each file that neither lists. Returns the seal,
/// or an empty text if the tag manifest cannot be read.
[[nodiscard]] std::string audit_bag(Audit& audit);

}  // namespace sitekeep
