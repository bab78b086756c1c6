#include "common/content/pictures/picture.hpp"
#include "tests/end_to_end/render/script_app.hpp"

namespace sitekeep::test {

TEST_CASE("a screenshot shows what lies beyond the window, laid out as in the window") {
  NEED_BROWSER();
  const std::string device = GENERATE("desktop", "phone");
  CAPTURE(device);
  ScriptSite site;
  site.server.serve("/", R"(<!doctype html><meta name=viewport content="width=device-width">
    <body style="margin: 0"><div style="height: 100vh; background: #f00">Fares</div>
    <div style="height: 9000px"></div><div style="height: 50px; background: #00f"></div>)");
  const auto png = site.render({"--device", device}).bytes(site.server.url() + " screenshot");
  const auto picture = content::read_picture("image/png", png).value();
  using Pixel = content::Picture::Pixel;
  const int right = picture.width - 1;
  const int window_height = picture.height - 9050;
  CHECK(picture.at(right, window_height - 2) == Pixel{255, 0, 0, 255});
  CHECK(picture.at(right, window_height + 2) == Pixel{255, 255, 255, 255});
  CHECK(picture.at(right, picture.height - 2) == Pixel{0, 0, 255, 255});
}

TEST_CASE("a page sees an ordinary window, also while its screenshot is taken") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", ScriptSite::shell(R"(
    show('<p style="height: 3000px">Fares</p><hr>');
    const say = (name, value) => show(`<p>${name} is ${value}</p>`);
    say('browser', matchMedia('(display-mode: browser)').matches);
    say('motion', matchMedia('(prefers-reduced-motion: no-preference)').matches);
    matchMedia('(width: 1280px) and (height: 800px)').onchange = () => say('size', 'new');
    new IntersectionObserver(([end], observer) => {
      say('end in sight', end.isIntersecting);
      observer.disconnect();
    }).observe(document.querySelector('hr'));)"));
  const auto dom = site.render().bytes(site.dom_key("/"));
  CHECK(has(dom, "browser is true"));
  CHECK(has(dom, "motion is true"));
  CHECK(has(dom, "end in sight is false"));
  CHECK_FALSE(has(dom, "size is new"));
}

}  // namespace sitekeep::test
