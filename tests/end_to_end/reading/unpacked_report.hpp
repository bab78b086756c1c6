#pragma once

#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/support/browser.hpp"

namespace sitekeep::test {

/// Packs the last capture's report and unzips it. Returns the URL of its first page.
inline std::string unpacked_report(const KeptSite& site) {
  site.ask({"report", "--output", site.dir / "report.zip"});
  const auto bag = site.dir / "bag";
  REQUIRE(run_process({"unzip", "-q", site.dir / "report.zip", "-d", bag}).exit_code == 0);
  return file_url(std::filesystem::directory_iterator { bag } -> path() / "index.html");
}

}  // namespace sitekeep::test
