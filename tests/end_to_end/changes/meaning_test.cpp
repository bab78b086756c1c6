#include <fmt/format.h>

#include "tests/end_to_end/changes/watched_site.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

/// A page with "{}" where it is edited, the two values, and words that its diff must have.
struct PageEdit {
  std::string page;
  std::string before;
  std::string after;
  std::string shown;
};

void check_edits_are_shown(const std::vector<PageEdit>& edits) {
  WatchedSite site;
  Words paths;
  Kinds expected;
  const auto publish = [&](std::string PageEdit::* value) {
    for (std::size_t i = 0; i < edits.size(); ++i) {
      auto html = edits[i].page;
      site.page(paths[i], html.replace(html.find("{}"), 2, edits[i].*value));
    }
  };
  while (paths.size() < edits.size()) {
    paths.push_back(fmt::format("/{}", paths.size()));
    expected[paths.back()] = "changed";
  }
  site.page("/", links_to(paths));
  publish(&PageEdit::before);
  site.capture();
  publish(&PageEdit::after);
  CHECK(site.capture() == expected);
  for (std::size_t i = 0; i < edits.size(); ++i)
    CHECK_THAT(site.run({"diff", paths[i]}).out, Contains(edits[i].shown));
}

std::string cards(const Words& names) {
  std::string html = "<h1>Accounts</h1><div class=cards>";
  for (const auto& name : names) {
    html += fmt::format("<div class=card><h2>{0} account</h2><p>All about {0}.</p></div>", name);
  }
  return html + "</div>";
}

/// As Cloudflare writes it.
std::string hidden_email(const std::string& address, int key) {
  auto hex = fmt::format("{:02x}", key);
  for (const char c : address) hex += fmt::format("{:02x}", c ^ key);
  return fmt::format(
      "<p>Write to <a href='/cdn-cgi/l/email-protection#{0}'>"
      "<span class=__cf_email__ data-cfemail={0}>[email&#160;protected]</span></a>",
      hex);
}

}  // namespace

TEST_CASE("a value in a page's data is a change, and the diff says where it stood") {
  check_edits_are_shown(
      {{R"(<script type=application/ld+json>{"offers":{"price":"{}"}}</script>Shop)", "4.50",
        "5.25", "offers.price (in the page's data): [-4.50-]{+5.25+}"},
       {R"(<script id=__NEXT_DATA__ type=application/json>{"props":{"rate":{}}}</script>Shop)", "3",
        "4", "props.rate (in the page's data)"},
       {R"(<script>self.__next_f.push([1,"5:{\"fee\":\"{}\"}"])</script>Shop)", "10", "12",
        "in the page's data"},
       {"<script>var open = {};</script>Shop", "true", "false", "{+false+}"},
       {"<script>const iban = '{}';</script>Shop", "DE89370400440532013000",
        "DE12500105170648489890", "{+DE12500105170648489890+}"},
       {"<p data-token={}>Our coin", "0xdAC17F958D2ee523a2206206994597C13D831ec7",
        "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", "{+0xA0b8"},
       {R"(<script>x=[{"name":"views","value":7},{"name":"fee","value":{}}]</script>)", "5", "9",
        "at \"fee\""},
       {"<button data-price={}>Buy</button>", "20", "99", "in the page's data"}});
}

TEST_CASE("the value or the state of a control is a change") {
  check_edits_are_shown(
      {{"<input name=amount value={}>", "20.00", "99.00", "in the page's controls"},
       {"<label><input type=checkbox {}>Send me offers</label>", "", "checked", "checked"},
       {"<select><option>Monthly<option {}>Yearly</select>", "", "selected", "selected"},
       {"<button {}>Cancel my plan</button>", "", "disabled", "disabled"},
       {"<input type=hidden name=price value={}>Pay", "20", "99", "{+99+}"},
       {"<input type=number max={}>", "5000", "500", "{+500+}"},
       {"<input id=a><input id=b><label for={}>I agree</label>", "a", "b", "label, for"},
       {"<form><input type=radio name={}></form>", "monthly", "yearly", "{+yearly+}"},
       {"<textarea>{}</textarea>", "I agree", "I waive", "{+waive+}"}});
}

TEST_CASE("an attribute that a person or a search engine reads is a change") {
  check_edits_are_shown(
      {{"<meta name=description content='{} delivery'>Shop", "Free", "Fast", "search engines"},
       {"<meta name=robots content={}>Shop", "index", "noindex", "{+noindex+}"},
       {"<abbr title='{} a year'>APR</abbr>", "4%", "9%", "in the page's attributes"},
       {"<button aria-label={}>x</button>", "Close", "Agree", "{+Agree+}"},
       {"<time datetime={}>Soon</time>", "2031-01-05", "2031-03-05", "datetime"},
       {"<details {}><summary>Risks</summary>Many</details>", "open", "", "open"},
       {"<a href='//pay.test/donate?token={}'>Donate</a>", "a8f3c91d07b2e645", "5be20c7f1d94a863",
        "token=5be2"},
       {"<p never-heard-of={}>Shop", "a", "b", "never-heard-of"}});
}

TEST_CASE("styling that can hide or alter words is a change") {
  check_edits_are_shown(
      {{"<style>.gone{display:none}</style><p class='{}'>At your risk", "", "gone", "At your risk"},
       {"<script>loadIcons()</script>Insured <i class='fa {}'></i>", "fa-check", "fa-times",
        "{+times+}"},
       {"<p>Fee: 1{}5", "<br>", "<video><br></video>", "video"},
       {"<p>Fee: 1<br {}>5", "", "style=display:none", "{+15+}"},
       {"<p>Fee: 1<span {}> </span>5", "", "style=display:none", "{+15+}"},
       {"<p><{}>Capital at risk", "strong", "small", "small"},
       {"<pre>Yes  No\n{}</pre>", "X", "     X", "X"},
       {"<math><{}><mn>1</mn><mn>2</mn></math>", "mfrac", "msup", "msup"},
       {"<p style='color:{}'>At your risk", "black", "white", "in the page's styling"},
       {"<style>p::after{content:'{}'}</style><p>Fee: ", "4", "9", "in the styles"},
       {"<style>.yes::before{content:'y'}.no::before{content:'n'}</style>Insured <i class={}></i>",
        "yes", "no", "i.no"}});
}

TEST_CASE_METHOD(WatchedSite, "a class that no style sheet knows is cosmetic") {
  CHECK_THAT(diff_of("<style>p{margin:0}</style><p class=a1>Hello",
                     "<style>p{margin:0}</style><div><p class=b2>Hello"),
             Contains("1 cosmetic"));
}

TEST_CASE_METHOD(WatchedSite, "names that only tie elements together are cosmetic") {
  const auto tabs = [](const std::string& name) {
    return fmt::format(
        "<input type=radio name={0} id={0}1 checked><label for={0}1>Pier</label>"
        "<input type=radio name={0} id={0}2><label for={0}2>Boat</label>",
        name);
  };
  CHECK_THAT(diff_of(tabs("group-9LqIQ"), tabs("group-V-9-e")), Contains("1 cosmetic"));
}

TEST_CASE_METHOD(WatchedSite, "pages share an edit only if their whole difference is the same") {
  const auto publish = [&](int year, const Words& rates, int fee) {
    const auto footer = fmt::format("<footer>Copyright {}</footer>", year);
    page("/", links_to({"/about", "/rates", "/fees"}) + footer);
    page("/about", "<p>About us" + footer);
    page("/rates", fmt::format("<table><tr><td>Loans<td>{}<tr><td>Savings<td>{}</table>{}",
                               rates[0], rates[1], footer));
    page("/fees", fmt::format("<p>Fees<input value={}>{}", fee, footer));
  };
  publish(1998, {"2.5", "7.5"}, 4);
  capture();
  publish(1999, {"7.5", "2.5"}, 5);
  capture();
  auto changes = lines("changes.jsonl");
  CHECK(changes["/about"]["edit"] == changes["/"]["edit"]);
  CHECK(changes["/rates"]["edit"] != changes["/"]["edit"]);
  CHECK(changes["/fees"]["edit"] != changes["/"]["edit"]);
}

TEST_CASE_METHOD(WatchedSite, "the same figures in other rows are another edit") {
  const auto publish = [&](const std::string& rate) {
    page("/", links_to({"/loans", "/savings"}));
    page("/loans", "<dl><dt>Loan rate<dd>" + rate);
    page("/savings", "<dl><dt>Savings rate<dd>" + rate);
  };
  publish("2.5");
  capture();
  publish("7.5");
  capture();
  auto changes = lines("changes.jsonl");
  CHECK(changes["/loans"]["edit"] != changes["/savings"]["edit"]);
}

TEST_CASE_METHOD(WatchedSite, "cards in another order are said to have only moved") {
  const auto shown = diff_of(cards({"Red", "Blue", "Green", "Gold", "Grey", "Pink"}),
                             cards({"Gold", "Red", "Pink", "Green", "Blue", "Grey"}));
  CHECK_THAT(shown, Contains("1 changed") && Contains("only moved") && !Contains("[-"));
}

TEST_CASE_METHOD(WatchedSite, "an edit among cards that moved is shown") {
  const auto shown = diff_of(cards({"Red", "Blue", "Green", "Gold", "Grey", "Pink"}),
                             cards({"Gold", "Red", "Pink", "Green", "Blue", "Black"}));
  CHECK_THAT(shown, Contains("Black") && Contains("[-Grey"));
}

TEST_CASE_METHOD(WatchedSite, "an e-mail address that is hidden under a new key is cosmetic") {
  CHECK_THAT(diff_of(hidden_email("help@bank.test", 0x21), hidden_email("help@bank.test", 0x5e)),
             Contains("1 cosmetic"));
}

TEST_CASE_METHOD(WatchedSite, "another hidden e-mail address is a change, shown in clear") {
  CHECK_THAT(diff_of(hidden_email("help@bank.test", 0x21), hidden_email("help@evil.test", 0x5e)),
             Contains("1 changed") && Contains("mailto:help@evil.test"));
}

}  // namespace sitekeep::test
