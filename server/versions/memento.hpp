#pragma once

#include "server/screen_context.hpp"

namespace sitekeep::server {

/// The fields of RFC 7089 for a version.
///
/// rel="original" is left out if that URL alone is too long for the head. A TimeMap lists an erased
/// version with title="erased", and that version answers 410. If every version was erased, the
/// TimeMap and the TimeGate answer 410 themselves.
void mark_as_memento(Response& response, const ScreenContext& context,
                     const storage::Sighting& sighting);

}  // namespace sitekeep::server
