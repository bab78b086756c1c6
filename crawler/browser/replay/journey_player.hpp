#pragma once

#include "crawler/browser/page_driver.hpp"

namespace sitekeep::browser {

// After each step the page is awaited until it is at rest. If the step has set a timer of up to
// twelve seconds, that is awaited too, and the later page is kept if it has new words. A step that
// is followed by waitForElement or waitForExpression gets its page after that wait, under the
// wait's number.
//
// A step waits for its element as long as its `timeout` in the file says, or else for
// Options::timeout. It fails if the element is missing, hidden or covered, or if a menu no longer
// offers its choice.
//
// The window has the recorded size, except on a phone, where a click is also a tap. A link that
// opens a new tab opens in the same tab. emulateNetworkConditions is passed over, and confirmations
// are answered with no.

/// Replays Options::replay once, and takes the page after each step that changes it. If a step
/// fails, the result has that `step` and a `failure`. A journey that signs
/// in gives a `session`, and no pages.
[[nodiscard]] Rendering replay_journey(PageDriver& tab);

}  // namespace sitekeep::browser
