#pragma once

#include "server/visit.hpp"

/// What answers each address; docs/reading-room.md lists them. Each may throw a Refusal.
namespace sitekeep::report {

[[nodiscard]] Response sites_screen(Visit& visit);
/// Of all the account's sites, where the visit has none.
[[nodiscard]] Response search_screen(Visit& visit);

// These need the visit's site.
[[nodiscard]] Response calendar_screen(Visit& visit);
[[nodiscard]] Response tree_screen(Visit& visit);
[[nodiscard]] Response versions_screen(Visit& visit);
[[nodiscard]] Response step_to_version(Visit& visit);
[[nodiscard]] Response compare_screen(Visit& visit);
[[nodiscard]] Response review_screen(Visit& visit);
[[nodiscard]] Response add_review(Visit& visit);
[[nodiscard]] Response reviews_download(Visit& visit);
[[nodiscard]] Response ledger_screen(Visit& visit);
[[nodiscard]] Response report_download(Visit& visit);
[[nodiscard]] Response exhibit_download(Visit& visit);
[[nodiscard]] Response replay(Visit& visit);
[[nodiscard]] Response memento_answer(Visit& visit);

}  // namespace sitekeep::report
