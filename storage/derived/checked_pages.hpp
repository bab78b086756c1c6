#pragma once

#include "storage/record/database.hpp"

namespace sitekeep::storage {

/// SQLite does not notice a flipped bit within a page. A database that is always opened with these
/// options has a CRC-32 at the end of each page, and reading a damaged one throws DamageError.
/// Once its file has been deleted or replaced, it also refuses to begin a transaction.
[[nodiscard]] DatabaseOptions with_checked_pages(DatabaseOptions options);

}  // namespace sitekeep::storage
