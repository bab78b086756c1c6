#pragma once

#include "storage/record/change.hpp"

namespace sitekeep::report {

// Nearly every part of a report speaks of these.
using storage::Change;
using storage::ChangeKind;
using storage::PixelDifference;
using storage::Version;

}  // namespace sitekeep::report
