#include <fmt/format.h>

#include "common/base/text.hpp"
#include "tests/end_to_end/changes/watched_site.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

/// Gives `count` copies of a page, each with one random edit, and says of each whether Chromium
/// shows another text or another state of a control.
constexpr std::string_view kRandomEditor = R"js(async (source, seed, count) => {
  const random = n => (seed = seed * 48271 % 2147483647) % n;
  const pick = list => list[random(list.length)];
  const any = (page, selector = 'body *') => pick(page.querySelectorAll(selector)) ?? any(page);
  const textIn = page => {
    for (;;) {
      const text = [...any(page).childNodes].find(node => node.nodeType == 3 && node.data.trim());
      if (text) return text;
    }
  };
  const tag = page => page.createElement(pick(
      ['div', 'span', 'details', 'dialog', 'template', 'noscript', 'textarea', 'pre', 'video', 'q']));
  const edits = {
    letter(page) { const text = textIn(page); text.replaceData(random(text.length), 1, pick('7x -')); },
    space(page) { const text = textIn(page); text.data = text.data.replace(/\s/, ''); },
    remove(page) { any(page).remove(); },
    repeat(page) { const node = any(page); node.after(node.cloneNode(true)); },
    swap(page) { const node = any(page); node.previousElementSibling?.before(node); },
    move(page) { textIn(page).after(textIn(page).cloneNode()); },
    hide(page) { any(page).hidden = true; },
    style(page) {
      any(page).style = pick(['display:none', 'visibility:hidden', 'text-transform:uppercase']);
    },
    otherClass(page) { any(page).className = any(page, '[class]').className; },
    noClass(page) { any(page, 'body [class]').removeAttribute('class'); },
    otherId(page) { any(page).id = any(page, '[id]').id; },
    otherTag(page) {
      const [node, other] = [any(page), tag(page)];
      other.append(...node.childNodes);
      node.replaceWith(other);
    },
    wrap(page) {
      const [node, outer] = [any(page), tag(page)];
      node.replaceWith(outer);
      outer.append(node);
    },
    value(page) { any(page, 'input').setAttribute('value', random(100)); },
    state(page) { any(page, 'input').toggleAttribute(pick(['checked', 'disabled', 'readonly'])); },
  };
  const edited = edit => {
    const page = new DOMParser().parseFromString(source, 'text/html');
    edit(page);
    return '<!doctype html>' + page.documentElement.outerHTML;
  };
  const frame = document.body.appendChild(document.createElement('iframe'));
  frame.sandbox = 'allow-same-origin';
  frame.width = 1200;
  const shown = async html => {
    await new Promise(loaded => Object.assign(frame, {onload: loaded, srcdoc: html}));
    const page = frame.contentDocument;
    const controls = [...page.querySelectorAll('input, select, textarea')];
    return page.body.innerText.replace(/\s+/g, ' ').trim() +
           JSON.stringify(controls.map(c => [c.value, c.checked, c.disabled, c.readOnly]));
  };
  const before = edited(() => {});
  const was = await shown(before);
  const copies = [];
  while (copies.length < count) {
    const edit = pick(Object.keys(edits));
    const html = edited(edits[edit]);
    copies.push({edit, html, differs: await shown(html) != was});
  }
  return {before, copies};
})js";

/// So that neither the browser nor the crawl leaves this machine.
std::string without_other_hosts(const std::string& html) {
  return replace_all(replace_all(html, "https://", "/elsewhere/"), "http://", "/elsewhere/");
}

/// SITEKEEP_EDIT_SEED tries other edits.
int seed_of_edits() {
  const auto* seed = std::getenv("SITEKEEP_EDIT_SEED");  // NOLINT(concurrency-mt-unsafe)
  return seed != nullptr ? std::stoi(seed) : 1;
}

}  // namespace

TEST_CASE_METHOD(WatchedSite, "no random edit to a real page that Chromium shows is cosmetic") {
  constexpr int kEdits = 60;
  const std::filesystem::path manuals = "/usr/share/doc";
  const std::filesystem::path original =
      GENERATE("python3.11/html/library/getpass.html", "apache2-doc/manual/en/stopping.html",
               "postgresql-doc-15/html/datatype-money.html");
  if (!exists(manuals / original)) SKIP("Debian's " << *original.begin() << " is not installed");
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  Browser browser;
  browser.open(file_url(manuals / original));
  const auto made = Json::parse(browser.evaluate(fmt::format(
      "({})({}, {}, {})", kRandomEditor,
      Json(without_other_hosts(read_bytes(manuals / original))).dump(), seed_of_edits(), kEdits)));
  const auto& copies = made.at("copies");

  server.fallback([&](const Request& request) {
    const auto file = manuals.string() + request.target.substr(0, request.target.find('?'));
    if (!file.ends_with(".css") || !std::filesystem::exists(file)) return Reply{404};
    return Reply{200, {"Content-Type: text/css"}, without_other_hosts(read_bytes(file))};
  });
  Words paths;
  while (paths.size() < copies.size()) {
    paths.push_back(fmt::format("/{}/copy-{}.html", original.parent_path().string(), paths.size()));
    page(paths.back(), made.at("before"));
  }
  page("/", links_to(paths));
  capture();
  for (std::size_t i = 0; i < paths.size(); ++i) page(paths[i], copies[i].at("html"));
  auto verdicts = capture();

  int shown = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (copies[i].at("differs") == false) continue;
    const std::string html = copies[i].at("html");
    const auto same =
        std::ranges::mismatch(html, made.at("before").get_ref<const std::string&>()).in1 -
        html.begin();
    INFO(copies[i].at("edit") << " at: "
                              << html.substr(static_cast<std::size_t>(std::max(same, 80L) - 80),
                                             240));
    CHECK(verdicts[paths[i]] == "changed");
    ++shown;
  }
  CHECK(shown > kEdits / 5);
}

}  // namespace sitekeep::test
