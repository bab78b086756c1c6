#include <unistd.h>

#include "tests/end_to_end/journeys/journey_site.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

const std::filesystem::path kRecorderTools = SITEKEEP_BINARY_DIR "/../build/tools/recorder";

#define NEED_RECORDER_TOOLS()                                                              \
  if (!find_program("node") || !exists(kRecorderTools / "node_modules/@puppeteer/replay")) \
  SKIP("@puppeteer/replay is not installed")

/// Writes down what each of its controls is told by a real mouse or keyboard.
constexpr const char* kControls = R"(<pre id=log></pre>
  <button id=one>First</button> <button id=two><span>Second</span></button> <b id=three>Third</b>
  <x-box></x-box> <label>Name <input id=who value=old></label> <input id=day type=date>
  <input id=tick type=checkbox> <select id=menu><option>a<option>b</select>
  <div id=pane style="height: 40px; overflow: auto"><p style="height: 400px">Pane</p></div>
  <iframe srcdoc="<button onclick=&quot;parent.note('framed')&quot;>Framed</button>"></iframe>
  <p style="height: 2000px"></p><button id=far>Far</button>
  <script>
    function note(text) { log.textContent += text + ';'; }
    log.style = 'position: fixed; right: 0; bottom: 0; pointer-events: none';
    const root = document.querySelector('x-box').attachShadow({mode: 'open'});
    root.innerHTML = '<button id=inner>Inner</button>';
    for (const each of [one, two, far, tick, root.firstChild])
      each.onclick = event => note(`${each.id} ${event.isTrusted} ${event.shiftKey}`);
    three.ondblclick = () => note('double');
    three.oncontextmenu = event => (event.preventDefault(), note('context'));
    pane.onmouseenter = () => (pane.onmouseenter = null, note('hover'));
    pane.onscroll = () => note('scrolled ' + pane.scrollTop);
    for (const each of [who, day, menu]) each.onchange = () => note(each.value);
    who.onkeydown = event => { if (event.key === 'Enter') note('enter'); };
    far.addEventListener('click', () => setTimeout(() => far.title = 'late', 2500));
  </script>)";

std::vector<Json> every_kind_of_step() {
  const auto with = [](Json step, const Json& selectors) {
    step["selectors"] = selectors;
    return step;
  };
  return {
      {{"type", "setViewport"},
       {"width", 900},
       {"height", 700},
       {"deviceScaleFactor", 1},
       {"isMobile", false},
       {"hasTouch", false},
       {"isLandscape", false}},
      {{"type", "emulateNetworkConditions"},
       {"download", 9000000},
       {"upload", 9000000},
       {"latency", 1}},
      step_on("hover", "#pane"),
      click("aria/First[role=\"button\"]"),
      click("text/Second"),
      with(click(""), {"#gone", "xpath///*[@id=\"one\"]"}),
      click("pierce/#inner"),
      with(click(""), Json::array({Json::array({"x-box", "#inner"})})),
      step_on("doubleClick", "#three", {{"offsetX", 3}, {"offsetY", 3}}),
      click("#three", {{"button", "secondary"}}),
      fill("#who", "김 O'Neil"),
      key("keyDown", "Enter"),
      key("keyUp", "Enter"),
      fill("#day", "2027-01-31"),
      fill("#menu", "b"),
      key("keyDown", "Shift"),
      click("#tick"),
      key("keyUp", "Shift"),
      step_on("scroll", "#pane", {{"x", 0}, {"y", 120}}),
      click("button", {{"frame", {0}}}),
      {{"type", "scroll"}, {"y", 300}},
      click("#far"),
      step_on("waitForElement", "#far", {{"attributes", {{"title", "late"}}}}),
      step_on("waitForElement", "#gone", {{"visible", false}}),
      {{"type", "waitForExpression"}, {"expression", "Promise.resolve(note(innerWidth) || true)"}}};
}

/// Serves the page on its standard input, replays the journey, and prints the log.
constexpr const char* kPeer = R"(
  import {createServer} from 'http';
  import {readFileSync} from 'fs';
  import puppeteer from 'puppeteer-core';
  import {createRunner, parse, PuppeteerRunnerExtension} from '@puppeteer/replay';
  const [file, port, executablePath] = process.argv.slice(1), markup = readFileSync(0);
  createServer((_, reply) => reply.setHeader('Content-Type', 'text/html').end(markup)).listen(port, '127.0.0.1');
  const browser = await puppeteer.launch({executablePath, pipe: true, args: ['--no-sandbox']});
  const page = await browser.newPage();
  const flow = parse(JSON.parse(readFileSync(file)));
  await (await createRunner(flow, new PuppeteerRunnerExtension(browser, page))).run();
  console.log(await page.$eval('#log', log => log.textContent));
  await browser.close();
  process.exit();)";

std::string log_in(const std::string& dom) {
  const auto start = dom.find('>', dom.find("<pre id=\"log\"")) + 1;
  return dom.substr(start, dom.find("</pre>") - start);
}

}  // namespace

TEST_CASE("every kind of step and selector does what it does in @puppeteer/replay") {
  NEED_BROWSER();
  NEED_RECORDER_TOOLS();
  JourneySite site;
  site.server.serve("/loan", JourneySite::page(kControls));
  site.record(every_kind_of_step());

  const auto run = site.night();
  const auto peer = run_process(
      {"unshare", ::geteuid() == 0 ? "-n" : "-rn", "sh", "-c", R"(ip link set lo up && exec "$@")",
       "sh", "node", "--input-type=module", "-e", kPeer, site.file,
       std::to_string(site.server.port()), find_program("chromium").value()},
      without_proxies({.cwd = kRecorderTools, .input = JourneySite::page(kControls)}));

  INFO(run.process.err << run.process.out << peer.err);
  REQUIRE(run.exit() == 0);
  CHECK(log_in(run.bytes(site.dom(kept_steps(run).back()))) + "\n" == peer.out);
  CHECK_THAT(peer.out,
             Contains("enter;김 O'Neil;") && Contains("tick true true") && Contains("900;"));
}

TEST_CASE("a step that cannot be made is a gap that names the step, its selector and the cause") {
  NEED_BROWSER();
  JourneySite site;
  site.patience = 500;
  site.server.serve("/loan", JourneySite::page(R"(<button id=off disabled>Off</button>
      <select id=years><option>1</select><button id=idle>Idle</button>
      <div style="position: relative"><button id=under>Under</button>
      <div id=banner style="position: absolute; inset: 0">We use cookies</div></div>)"));
  const auto [step, cause] = GENERATE(table<Json, std::string>(
      {{click("#gone"), "(click #gone): nothing on the page matches"},
       {click("#off"), "(click #off): its element is hidden or disabled"},
       {click("#under"), R"(covered by div#banner, which says "We use cookies")"},
       {fill("#years", "5"), "(change #years): its menu no longer offers that choice"},
       {follow("#idle"), "led to another page when it was recorded"},
       {step_on("waitForElement", "#result"), "(waitForElement #result): what it waits for"}}));
  site.record({step, click("#idle")});

  const auto run = site.night();

  CHECK(run.exit() == 3);
  CHECK(run.field(site.dom(2), "gap") == "true");
  CHECK_THAT(run.field(site.dom(2), "message"), Contains("step 2 ") && Contains(cause));
  CHECK(kept_steps(run) == std::vector{1});
}

TEST_CASE("what a journey brings about in another origin's frame is kept, and compared") {
  NEED_BROWSER();
  JourneySite site;
  FixtureServer vendor;
  const auto offer = [&](const std::string& price) {
    vendor.serve(
        "/widget",
        JourneySite::page("<p style='height: 60px'></p><button id=go>Go</button><p id=out></p>"
                          "<script>go.onclick = () => out.textContent = 'It co' + 'sts " +
                          price + "'</script>"));
  };
  offer("412");
  site.server.serve(
      "/loan",
      JourneySite::page("<h1>Loans</h1><iframe src=" + vendor.url("/widget") + "></iframe>"));
  site.record({click("aria/Go")});
  auto recording = Json::parse(read_bytes(site.file));
  recording["steps"][1]["target"] = vendor.url("/widget?session=1");
  write_bytes(site.file, recording.dump());

  CHECK_THAT(site.night().bytes(site.dom(2)), Contains("It costs 412"));
  offer("530");
  site.night();
  CHECK_THAT(site.say({"diff", site.after(2)}), Contains("412") && Contains("530"));
  CHECK_THAT(site.say({"search", R"("It costs 530")"}), Contains("#journey:loan/02"));
}

TEST_CASE("a result that comes late is kept, and so is a notice that goes away") {
  NEED_BROWSER();
  JourneySite site;
  const auto [first, later, kept] = GENERATE(table<std::string, std::string, std::string>(
      {{"Working", "It is 412", ">It is 412<"}, {"Saved", "", ">Saved<"}}));
  site.server.serve("/loan",
                    JourneySite::page(fmt::format(R"(<button id=go>Go</button><p id=out></p><script>
      go.onclick = () => {{ out.textContent = '{}'; setTimeout(() => out.textContent = '{}', 3000) }}</script>)",
                                                  first, later)));
  site.record({click("#go")});

  CHECK_THAT(site.night().bytes(site.dom(2)), Contains(kept));
}

TEST_CASE("a selector by text does not match the code of a script") {
  NEED_BROWSER();
  JourneySite site;
  site.patience = 500;
  site.server.serve(
      "/loan", JourneySite::page("<p>Loans</p><script>const text = 'Monthly payment'</script>"));
  site.record({step_on("waitForElement", "text/Monthly payment")});

  CHECK(site.night().field(site.dom(2), "reason") == "step_failed");
}

TEST_CASE("on a phone, a journey taps, and keeps the phone's window") {
  NEED_BROWSER();
  JourneySite site;
  const std::string head = GENERATE("<meta name=viewport content='width=device-width'>", "");
  site.server.serve("/loan", JourneySite::page(head + R"(<p style="height: 2500px"></p>
      <button id=go style="margin-left: 250px">Go</button>
      <script>go.onclick = event => go.after(`${event.pointerType} at ${screen.width}`)</script>)"));
  site.record({{{"type", "setViewport"}, {"width", 1100}, {"height", 700}}, click("#go")});

  CHECK_THAT(site.night({"--device", "phone"}).bytes(site.dom(3)), Contains("touch at 360"));
}

TEST_CASE("a journey's pages share their storage, and a new tab takes the place of the first") {
  NEED_BROWSER();
  JourneySite site;
  site.server.serve(
      "/loan",
      JourneySite::page(
          "<a id=on target=_blank href=/next onclick=\"localStorage.sum = 7 * 6\">On</a>"));
  site.server.serve(
      "/next", JourneySite::page(
                   "<p id=out></p><script>out.textContent = 'Sum ' + localStorage.sum</script>"));
  site.record({click("#on")});

  CHECK_THAT(site.night().bytes(site.dom(2)), Contains("Sum 42"));
}

TEST_CASE("a file that cannot be replayed is refused before the crawl") {
  JourneySite site;
  const auto [step, cause] = GENERATE(table<Json, std::string>(
      {{{{"type", "swipe"}}, R"(step 2: a step of the type "swipe" cannot be replayed)"},
       {{{"type", "customStep"}, {"name", "x"}}, R"("customStep" cannot be replayed)"},
       {{{"type", "click"}}, R"(step 2: it needs "selectors")"},
       {step_on("change", "#a", {{"value", 10000}}), R"(it needs "value", as a text)"},
       {click("#a", {{"frame", "top"}}), "step 2: a field is of the wrong kind"},
       {click("#a", {{"timeout", 0}}), "from 1 to 30000"},
       {go_to("file:///etc/hostname"), "not an http or https address"},
       {fill("#a", "env:NO_SUCH_NAME"), "step 2: the variable NO_SUCH_NAME is not set"}}));
  site.record({step});

  const auto run = site.night();

  CHECK(run.exit() == 2);
  CHECK_THAT(run.process.err, Contains("loan.json") && Contains(cause));
  CHECK(site.server.requests().empty());
}

TEST_CASE("a journey's page is scored in the window that the journey set") {
  NEED_BROWSER();
  JourneySite site;
  site.server.serve("/loan", JourneySite::page("<h1 style='text-align:center'>Loans</h1><p id=go "
                                               "onclick='this.append(\" granted\")'>Apply</p>"));
  site.record({{{"type", "setViewport"}, {"width", 900}, {"height", 700}}, click("#go")});
  REQUIRE(site.night().exit() == 0);

  const auto scored = sitekeep({"score", site.after(3), "--archive", site.archive, "--json"});

  CHECK(Json::parse(scored.out).at("scores").at(0).at("score") >= 90);
}

TEST_CASE("each page is scored in its own window, though a journey changes it twice") {
  NEED_BROWSER();
  JourneySite site;
  const auto centred = JourneySite::page(
      "<h1 style='text-align:center'>Loans</h1><p id=go "
      "onclick='this.append(\" granted\")'>Apply</p>");
  for (const auto* path : {"/", "/loan"}) site.server.serve(path, centred);
  site.record({{{"type", "setViewport"}, {"width", 900}, {"height", 700}},
               click("#go"),
               {{"type", "setViewport"}, {"width", 1600}, {"height", 700}},
               click("#go")});
  REQUIRE(site.night({"--render"}).exit() == 0);

  const auto scored = Json::parse(sitekeep({"score", "--archive", site.archive, "--json"}).out);

  std::map<std::string, int> scores;
  for (const auto& page : scored.at("scores")) scores[page.at("url")] = page.at("score");
  for (const auto& url : {site.server.url(), site.after(1), site.after(3), site.after(5)}) {
    CAPTURE(url);
    CHECK(scores[url] >= 90);
  }
}

TEST_CASE("a journey's page on a phone is scored in the phone's window, whatever the journey set") {
  NEED_BROWSER();
  JourneySite site;
  site.server.serve("/loan", JourneySite::page("<meta name=viewport content='width=device-width'>"
                                               "<h1 style='text-align:center'>Loans</h1><p id=go "
                                               "onclick='this.append(\" granted\")'>Apply</p>"));
  site.record({{{"type", "setViewport"}, {"width", 900}, {"height", 700}}, click("#go")});
  REQUIRE(site.night({"--device", "phone"}).exit() == 0);

  const auto scored = sitekeep({"score", site.after(3), "--archive", site.archive, "--json"});

  CHECK(Json::parse(scored.out).at("scores").at(0).at("score") >= 90);
}

TEST_CASE("a file that is no journey of this site is refused, and not quoted") {
  JourneySite site;
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"const page = 'hunter22';", "line 1 is not JSON"},
       {"{\"title\": \"x\",\n\"steps\": [{\"value\": \"hunter22}]}", "line 2 is not JSON"},
       {R"({"title": "x"})", R"(no list of "steps")"},
       {R"({"steps": []})", "opens no page"},
       {R"({"steps": [{"type": "navigate", "url": "https://other.test/"}]})", "--host other.test"},
       {std::string(100'000, '['), "nested more deeply"}}));
  write_bytes(site.file, text);

  const auto run = site.night();

  CHECK(run.exit() == 2);
  CHECK_THAT(run.process.err, Contains(cause) && !Contains("hunter22"));
}

}  // namespace sitekeep::test
