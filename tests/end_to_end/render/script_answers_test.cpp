#include <fmt/format.h>

#include "tests/end_to_end/render/script_app.hpp"

namespace sitekeep::test {
namespace {

/// A page whose script shows the price from an answer that also holds the night's number.
struct PriceApp : ScriptSite {
  /// Returns the changes that are not cosmetic, by URL.
  std::map<std::string, std::string> night(const std::string& price) {
    const auto answer = fmt::format("/api/price?_rsc=n{}", ++nights % 2);
    server.serve("/", shell("fetch('/api/where').then(r => r.json()).then(r => fetch(r.at))"
                            ".then(r => r.json()).then(r => show(`<p>${r.price} euros`))"));
    serve_json("/api/where", fmt::format(R"({{"at":"{}"}})", answer));
    serve_json("/api/price", fmt::format(R"({{"price":"{}","night":{}}})", price, nights));
    std::map<std::string, std::string> changes;
    for (const auto& line : json_lines(render().file("changes.jsonl"))) {
      if (line["change"] != "cosmetic") changes[line["url"]] = line["change"];
    }
    return changes;
  }

  int nights = 0;
};

}  // namespace

TEST_CASE("answers to a script that leave its page as it was are no change") {
  NEED_BROWSER();
  PriceApp app;
  app.night("4.50");
  CHECK(app.night("4.50").empty());
}

TEST_CASE("a price in an answer to a script is a change of the page that shows it") {
  NEED_BROWSER();
  PriceApp app;
  app.night("4.50");
  const auto changes = app.night("5.25");
  CHECK(changes.size() == 1);
  CHECK(changes.at(app.server.url()) == "changed");
  CHECK(has(sitekeep({"diff", "--archive", app.archive}).out, "{+5.25+}"));
}

TEST_CASE("an edit to a script that another script loads is a change, though no page shows it") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", ScriptSite::shell("import('/p' + 'ay.js').then(() => show('Pay'))"));
  site.server.serve("/pay.js", "export const account = 1111", "text/javascript");
  site.render();
  site.server.serve("/pay.js", "export const account = 9999", "text/javascript");
  CHECK(site.render().summary["changes"] == Json{{"changed", 1}});
}

TEST_CASE("a page with visible noise says that its screenshots were not compared") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", "<p>Posted 3 hours ago");
  site.render();
  site.server.serve("/", "<p>Posted 4 hours ago");
  CHECK(site.render().summary["changes"] == Json{{"cosmetic", 1}});
  const auto shown = sitekeep({"diff", "--all", "--archive", site.archive}).out;
  CHECK(has(shown, "[-3-]{+4+} hours"));
  CHECK(has(shown, "screenshots were not compared"));
}

}  // namespace sitekeep::test
