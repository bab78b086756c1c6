#pragma once

#include <set>
#include <string>

#include "storage/custody/erasure.hpp"

namespace sitekeep::storage {

/// The SHA-256 of the bodies that an erasure has met in the captures.
struct KnownContents {
  std::set<std::string> erased;
  std::set<std::string> searched;  ///< Of every version, if all of them were searched for words.
};

/// Goes through every file of the archive that is neither one of its WARCs nor a list of a finished
/// capture. Each that holds the content joins the plan, as unwanted or as left, and each that
/// cannot be read joins it as unsearched. The rest of the plan must be done. Writes nothing.
void sweep_other_files(const Snapshot& snapshot, const ErasureRequest& request,
                       const KnownContents& contents, const Progress& progress, ErasurePlan& plan);

}  // namespace sitekeep::storage
