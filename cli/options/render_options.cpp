#include "cli/options/render_options.hpp"

#include <stdexcept>

#include "crawler/browser/chromium_process.hpp"

namespace sitekeep::cli {

std::vector<Option> render_options(crawl::Settings& settings) {
  auto& browser = settings.browser;
  return {
      {"render", "",
       "Open every page in a browser, and store what its scripts draw, with a screenshot. "
       "Otherwise sitekeep opens a few of the pages that load the same scripts, and renders all of "
       "them only if those scripts add content",
       &settings.render},
      {"no-render", "",
       "Open no page in a browser. What scripts add is then not captured, and the report says that "
       "this was not checked",
       &settings.no_render},
      {"render-matching", "REGEX",
       "Render exactly the pages whose address matches. The other pages are not checked in a "
       "browser",
       &settings.scope.render_patterns},
      {"browser", "FILE",
       "The path or name of Chromium or Chrome [the first that is found in PATH]",
       &browser.program},
      {"render-tabs", "N", "How many pages are open in the browser at the same time",
       Number{&browser.tabs, 1, 64}},
      {"render-timeout", "TIME",
       "The longest wait for a page to finish loading in the browser. Raise it if you use --delay",
       &browser.timeout},
      {"render-wait-for", "SELECTOR",
       "Also wait until the page has an element that matches this CSS selector. A page that never "
       "has one is a gap. It needs --render",
       &browser.wait_for},
      {"render-scrolls", "N",
       "The most screens to scroll down, for content that loads only when it comes into view",
       Number{&browser.scrolls, 0, 100'000}},
      {"render-pdf", "", "Also store each rendered page as a PDF. It needs --render", &browser.pdf},
      {"click", "SELECTOR",
       "In each rendered page, also click the elements that match this CSS selector, such as a "
       "button that shows more",
       &browser.clicks},
      {"follow-post", "REGEX",
       "Let clicks, journeys and signed-in pages send forms (POST requests) to the addresses that "
       "match. Others are not sent, and are gaps. Name only addresses that change nothing on the "
       "site",
       &settings.scope.post_patterns}};
}

browser::Sandbox sandbox_for(const crawl::Settings& settings) {
  const bool is_asked = settings.render || !settings.scope.render_patterns.empty();
  return is_asked ? browser::Sandbox::if_possible : browser::Sandbox::required;
}

void prepare_rendering(crawl::Settings& settings) {
  auto& browser = settings.browser;
  if (!settings.scope.render_patterns.empty()) settings.render = true;
  if (settings.no_render && settings.render)
    throw std::invalid_argument{"--no-render cannot go with --render or --render-matching"};
  if (settings.no_render && (!browser.clicks.empty() || !settings.scope.post_patterns.empty() ||
                             !settings.journeys.empty()))
    throw std::invalid_argument{"--click, --journey and --follow-post cannot go with --no-render"};
  if (!settings.render && (browser.pdf || !browser.wait_for.empty()))
    throw std::invalid_argument{"--render-pdf and --render-wait-for need --render"};
  if (browser.timeout <= std::chrono::milliseconds::zero() ||
      browser.timeout > std::chrono::days{1}) {
    throw std::invalid_argument{"--render-timeout must be more than 0, and at most a day"};
  }
  browser.clicks_unasked = !settings.signed_in();
  browser.tells_sight = !settings.render;
  browser.sandbox = sandbox_for(settings);
  if (settings.render || !settings.journeys.empty() || settings.login.journey ||
      (!settings.no_render && !browser.program.empty()))
    browser.program = browser::find_browser(browser.program);
}

}  // namespace sitekeep::cli
