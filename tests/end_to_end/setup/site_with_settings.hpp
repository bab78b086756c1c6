#pragma once

#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {

using Catch::Contains;

/// A small site whose settings lie in a folder of sites.
struct SiteWithSettings : SmallSite {
  SiteWithSettings() { hook.serve("/", "ok"); }

  /// Writes sites/NAME.toml, for the archive archives/NAME.
  std::string write_settings(const std::string& lines = "",  // NOLINT(modernize-use-nodiscard)
                             const std::string& name = "bank") const {
    const auto file = sites / (name + ".toml");
    write_bytes(file, "url = '" + server.url() + "'\narchive = '../archives/" + name +
                          "'\nno-render = true\nreport = 'never'\nretry-delay = 0.01\n" + lines);
    return file;
  }

  std::filesystem::path sites = dir / "sites";
  FixtureServer hook;
};

}  // namespace sitekeep::test
