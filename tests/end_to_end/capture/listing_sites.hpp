#pragma once

#include <map>
#include <string>

#include "tests/end_to_end/capture/captured.hpp"

// Sites whose lists can be sorted and filtered without end.
namespace sitekeep::test {

[[nodiscard]] std::map<std::string, std::string> parameters_in(const Request& request);

/// /shop has twelve items, four to a page, with filters and orders that combine freely.
void serve_shop(FixtureServer& site);

/// /documents has twelve, under six facets that its links name in the order of choosing. It says
/// which are chosen, and how many documents are left.
void serve_facets(FixtureServer& site);

/// /bbs/board.php has 40 posts. Each counts its readers, has the list beneath it, and is linked
/// under the state of that list.
void serve_board(FixtureServer& site);

/// /table sorts five rows by any sequence of columns, and offers each order as CSV, Atom and PDF.
/// A row's page has the way back in its query.
void serve_table(FixtureServer& site);

/// How many of `prefix` 1, `prefix` 2 … `prefix` count, each with a full stop, stand in a stored
/// file.
[[nodiscard]] int count_marks(const Captured& run, const std::string& prefix, int count);

}  // namespace sitekeep::test
