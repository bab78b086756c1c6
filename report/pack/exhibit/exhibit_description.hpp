#pragma once

#include <string>

#include "report/contents/exhibit.hpp"

namespace sitekeep::report {

/// The text of exhibit.json; docs/evidence.md describes each field. Throws DamageError.
[[nodiscard]] std::string exhibit_json(const Exhibit& exhibit);

}  // namespace sitekeep::report
