#include "tests/end_to_end/render/script_app.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

/// Its login form, and then its text, come from scripts. The API wants a token from the storage.
struct DrawnLogin : ScriptSite {
  explicit DrawnLogin(const std::string& api = "") {
    server.serve("/login", shell(R"(setTimeout(() => {
      show('<input id=u><input id=p type=password><button id=eye>Show</button><button id=b>Sign in</button>');
      let typed = ''; p.oninput = () => typed = p.value;
      b.onclick = async () => {
        const answer = await fetch(')" +
                                 api + R"(/session', {method: 'POST', body: u.value + ' ' + typed});
        if (!answer.ok) return;
        localStorage.token = await answer.text();
        document.cookie = 'drawn=yes; path=/';
        location = '/';
      }}, 50))"));
    server.handle("/session", [](const Request& request) {
      return request.body == "ann open-sesame"
                 ? Reply{200, {"Set-Cookie: s=1; HttpOnly"}, "token-4711"}
                 : Reply{401};
    });
    server.serve("/",
                 shell("fetch('/me', {headers: {Authorization: 'Bearer ' + localStorage.token}})"
                       ".then(r => r.text()).then(show)"));
    server.handle("/me", [](const Request& request) {
      const bool known = request.header("Authorization") == "Bearer token-4711" &&
                         has(request.header("Cookie"), "s=1");
      return Reply{200, {}, known ? "Hello Ann <a href=/plain>More</a>" : "Who are you?"};
    });
    server.handle("/plain", [](const Request& request) {
      return html(request.header("Cookie").substr(0, 99));
    });
  }

  [[nodiscard]] Captured sign_in(const std::string& password) const {
    return render({"--login-url", "/login", "--login-user", "ann", "--login-password", password});
  }
};

}  // namespace

TEST_CASE("what lies behind tabs, accordions, a wall and load-more is in the DOM and its copy") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.handle("/part", [](const Request& request) {
    return Reply{200, {}, "Part " + request.target.substr(6)};
  });
  site.server.serve("/", ScriptSite::shell(R"js(
    const part = async name => (await fetch('/part?' + name)).text();
    show(`<div id=wall style="position:fixed;inset:0;background:#000"><button id=accept>Agree</button></div>
      <nav><button aria-expanded=false onclick="show('Menu ' + 'opened')">Menu</button></nav>
      <a role=tab aria-selected=true>One</a><a role=tab id=two>Two</a><div role=tabpanel id=panel>First tab</div>
      <details name=d><summary>A</summary>Fold A</details><details name=d><summary>B</summary>Fold B</details>
      <button aria-expanded=false aria-controls=x>X</button><p id=x hidden>Answer X</p>
      <button aria-expanded=false aria-controls=y>Y</button><p id=y hidden>Answer Y</p>
      <b id=turn onclick="z.hidden = !z.hidden">Z</b><p id=z hidden>Answer Z</p>
      <ul id=rows></ul><button id=more>더보기</button>`);
    accept.onclick = () => wall.remove();
    two.onclick = async () => panel.innerHTML = await part('tab');
    for (const button of document.querySelectorAll('[aria-controls]')) button.onclick = () => {
      for (const answer of [x, y]) answer.hidden = answer.id != button.getAttribute('aria-controls');
    };
    let pages = 0;
    more.onclick = async () => {
      if (pages < 4) rows.insertAdjacentHTML('beforeend', `<li>${await part(++pages)}`);
    };)js"));
  const auto run = site.render({"--click", "#accept", "--click", "#turn"});
  INFO(run.process.err);
  CHECK(run.exit() == 0);
  CHECK(run.bytes(site.server.url("/ unclicked")) != run.bytes(site.server.url("/ screenshot")));
  const auto clicks = Json::parse(run.bytes(site.server.url("/ clicks")));
  CHECK(clicks.at(0) == Json{{"kind", "asked"}, {"element", "button#accept"}, {"label", "Agree"}});
  site.unpack();
  Browser browser;
  browser.open(site.rendered_copy("/"));
  const auto text = browser.evaluate("document.body.innerText");
  for (const auto* shown : {"First tab", "Part tab", "Fold A", "Fold B", "Answer X", "Answer Y",
                            "Answer Z", "Part 1", "Part 4"})
    CHECK_THAT(text, Contains(shown));
  CHECK_THAT(text, !Contains("Agree") && !Contains("Menu opened"));
  CHECK_THAT(site.render({"--click", "a["}).process.err, Contains("not a valid CSS selector"));
}

TEST_CASE("a script's link is followed by GET, and no click changes the site") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.fallback([](const Request& request) { return html("<p>" + request.target); });
  site.server.serve("/", ScriptSite::shell(R"js(
    const go = n => location = '/p' + n;
    const later = () => setTimeout(() => fetch('/late', {method: 'POST', body: 'x'}), 2300);
    function route(n) { history.pushState(0, '', '/r' + n); app.replaceChildren('Gone') }
    show(`<a href="javascript:go(1)">1</a> <a href=# id=two>2</a> <span role=link id=r1>A</span>
      <span role=link id=r2>B</span> <a href="javascript:history.back()">Back</a>
      <form id=f action=/find><input name=q></form><a href="javascript:f.q.value='항구';f.submit()">Q</a>
      <a href=# onclick="if (confirm('Sure?')) go('delete')">Delete</a>
      <a href=# onclick="fetch('/like', {method: 'POST', body: 'x'})">Like</a>
      <a href=# onclick="fetch('/drop', {method: 'DELETE'}); navigator.sendBeacon('/b'); later()">Drop</a>`);
    two.onclick = () => setTimeout(() => open('/p' + 2), 30);
    app.onclick = ({target}) => { if (target.role == 'link') route(target.id[1]) };)js"));
  const auto run = site.render();
  INFO(run.process.out << run.process.err);
  for (const auto* path : {"/p1", "/p2", "/r1", "/r2", "/find?q=%ED%95%AD%EA%B5%AC"})
    CHECK(run.bytes(site.server.url(path)) == std::string{"<p>"} + path);
  CHECK(run.field(site.server.url("/like unsent-post"), "reason") == "post_not_followed");
  CHECK(run.field(site.dom_key("/"), "gap").empty());
  CHECK(site.server.count("/pdelete") == 0);
  for (const auto& request : site.server.requests()) CHECK(request.method == "GET");

  site.server.clear_log();
  site.archive = site.dir / "signed in";
  site.render({"--header", "Cookie: session=abcdefgh", "--click", "#two"});
  CHECK(site.server.count("/p2") == 1);
  CHECK(site.server.count("/p1") == 0);
}

TEST_CASE("a load-more without end is a gap") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", ScriptSite::shell("let n = 0") +
                             "<button onclick='show(`<p>${++n}`)'>Load more</button>");
  const auto run = site.render({"--render-timeout", "3"});
  CHECK(run.field(site.dom_key("/"), "reason") == "render_incomplete");
  CHECK_THAT(run.bytes(site.dom_key("/")), Contains("<p>3</p>"));
}

TEST_CASE("a form that a script draws is signed in at, and no secret is stored") {
  NEED_BROWSER();
  DrawnLogin site;
  const auto refused = site.sign_in("not-the-password");
  CHECK(refused.exit() == 1);
  CHECK_THAT(refused.process.err, Contains("still asks for a password"));
  CHECK(site.server.count("/session") == 1);

  const auto run = site.sign_in("open-sesame");
  INFO(run.process.err);
  CHECK_THAT(run.bytes(site.dom_key("/")), Contains("Hello Ann"));
  CHECK_THAT(run.bytes(site.server.url("/plain")), Contains("drawn=yes"));
  CHECK_THAT(run.file("00000.warc.gz"), !Contains("open-sesame") && !Contains("token-4711"));
}

TEST_CASE("a drawn form does not send the password to an origin that was not named") {
  NEED_BROWSER();
  const FixtureServer other;
  const DrawnLogin site{other.origin()};
  CHECK_THAT(site.sign_in("open-sesame").process.err, Contains("--auth-origin " + other.origin()));
  CHECK(other.requests().empty());
}

}  // namespace sitekeep::test
