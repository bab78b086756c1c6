#pragma once

/// Ends the test case and reports it as skipped, with the reason.
#define SKIP(reason)                                                      \
  do {                                                                    \
    WARN("skipped: " << reason); /* NOLINT(bugprone-macro-parentheses) */ \
    return;                                                               \
  } while (false)
