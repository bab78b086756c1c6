#include "tests/end_to_end/capture/listing_sites.hpp"
#include "tests/end_to_end/render/script_app.hpp"

namespace sitekeep::test {

TEST_CASE("pages that only a script tells apart are all rendered", "[views]") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", links({"/item?id=1", "/item?id=2", "/item?id=3"}));
  site.server.serve("/item", ScriptSite::shell("show('Kettle ' + location.search.slice(4))"));

  const auto run = site.render();

  for (const std::string id : {"1", "2", "3"})
    CHECK(has(run.bytes(site.dom_key("/item?id=" + id)), "Kettle " + id));
}

TEST_CASE("a rendered list's orders end, and none is called a duplicate", "[views]") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.handle("/", [](const Request& request) {
    const auto order = "?o=" + parameters_in(request)["o"];
    return html("<p><a href=" + order + ".a>Name</a> <a href=" + order +
                ".b>Date</a> <a href=" + order + ".c>Size</a>");
  });

  const auto run = site.render();

  CHECK(run.exit() == 0);
  CHECK(run.field(site.server.url("/?o=.a.b.c"), "reason") == "not_sampled");
  CHECK_FALSE(has(run.file("manifest.jsonl"), R"("reason":"duplicate")"));
}

}  // namespace sitekeep::test
