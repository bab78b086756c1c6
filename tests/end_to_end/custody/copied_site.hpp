#pragma once

#include "tests/end_to_end/custody/kept_site.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {

/// A copy of a shared fixture's archive, for a case that changes it. The server stays shared.
template <class Fixture>
struct CopyOf : KeptArchive {
  CopyOf() {
    copy(built_once<Fixture>().archive, archive, std::filesystem::copy_options::recursive);
    ids = built_once<Fixture>().ids;
  }

  std::string capture(Words words = {}) { return capture_url(server.url(), std::move(words), 0); }

  const FixtureServer& server = built_once<Fixture>().server;
};

}  // namespace sitekeep::test
