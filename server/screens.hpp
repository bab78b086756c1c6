#pragma once

#include "server/screen_context.hpp"

/// What answers each address. ReadingRoom::route() lists the addresses, and docs/reading-room.md
/// has those for scripts. Each may throw an HttpError.
namespace sitekeep::server {

[[nodiscard]] Response sites_screen(ScreenContext& context);
/// Of all the account's sites, where the context has none.
[[nodiscard]] Response search_screen(ScreenContext& context);
/// What replay() gives for the parameter `copy`, with the words of the search `q` marked.
[[nodiscard]] Response marked_copy(ScreenContext& context);

// These need the context's site.
[[nodiscard]] Response calendar_screen(ScreenContext& context);
/// Ticks outlast a change of folder or date until the tab is closed, which needs JavaScript. If the
/// chosen date lacks a ticked page, nothing is downloaded, and each such page is named.
[[nodiscard]] Response tree_screen(ScreenContext& context);
[[nodiscard]] Response versions_screen(ScreenContext& context);
[[nodiscard]] Response step_to_version(ScreenContext& context);
/// It compares every file that a page loads, scripts too. If the earlier capture lacks one, the
/// last version before it stands in. The notice that nothing differs is green only if everything
/// was compared.
[[nodiscard]] Response compare_screen(ScreenContext& context);
/// It says "All reviewed" only if every change has a verdict, and every capture could be read. A
/// key decides nothing while the marked change is out of view, or if it repeats a verdict within
/// 0.6 s. A note stays in the browser, for that account, until a verdict records it.
[[nodiscard]] Response review_screen(ScreenContext& context);
/// `seen` names the entry that the verdict replaces. If another holds by now, nothing is recorded,
/// and the answer is 409. The same post twice gives one entry.
[[nodiscard]] Response add_review(ScreenContext& context);
[[nodiscard]] Response withdraw_entry(ScreenContext& context);
[[nodiscard]] Response ignore_screen(ScreenContext& context);
[[nodiscard]] Response add_rule(ScreenContext& context);
[[nodiscard]] Response rules_screen(ScreenContext& context);
[[nodiscard]] Response reviews_download(ScreenContext& context);
[[nodiscard]] Response ledger_screen(ScreenContext& context);
[[nodiscard]] Response operate_screen(ScreenContext& context);
[[nodiscard]] Response capture_page_now(ScreenContext& context);
[[nodiscard]] Response place_hold(ScreenContext& context);
[[nodiscard]] Response explain_nights(ScreenContext& context);
[[nodiscard]] Response gaps_screen(ScreenContext& context);
[[nodiscard]] Response decide_gap(ScreenContext& context);
[[nodiscard]] Response report_download(ScreenContext& context);
[[nodiscard]] Response exhibit_download(ScreenContext& context);
/// Like an audit, it goes into the ledger with its period and seal, so that a later erasure can
/// name it as a copy. The words that were sought do not.
[[nodiscard]] Response search_exhibit_download(ScreenContext& context);
[[nodiscard]] Response audit_screen(ScreenContext& context);
[[nodiscard]] Response audit_download(ScreenContext& context);
[[nodiscard]] Response download_screen(ScreenContext& context);
[[nodiscard]] Response replay(ScreenContext& context);
[[nodiscard]] Response memento_answer(ScreenContext& context);

}  // namespace sitekeep::server
