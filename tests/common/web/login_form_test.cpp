#include <catch2/catch.hpp>

#include "common/web/site/login_form.hpp"
#include "tests/common/web/scanning.hpp"

namespace sitekeep::web {

namespace {

std::optional<LoginForm> login_in(std::string_view html, const std::string& charset = "utf-8") {
  return find_login_form(page_url(), {"text/html", charset}, html);
}

std::string sent_with_password(const std::string& controls) {
  const auto form = login_in("<form><input type=password name=p>" + controls).value();
  return encode_form(form.fields, form.charset);
}

}  // namespace

TEST_CASE("the login form is chosen over search and registration forms") {
  const auto form = login_in(
      "<base href=/s/><form><input name=q></form>"
      "<form><input type=password name=a><input type=password name=b></form>"
      "<form><input type=password name=c autocomplete=new-password></form>"
      "<form method=POST action='in;jsessionid=1'><input type=hidden name=t value='a&amp;b'>"
      "<input name=who><input type=password name=pw><input name=code><button name=go "
      "value=1></form>");
  REQUIRE(form);
  CHECK(form->action.href() == "http://a.test/s/in;jsessionid=1");
  CHECK(form->post);
  CHECK(form->user_field == "who");
  CHECK(form->password_field == "pw");
  CHECK(encode_form(form->fields, form->charset) == "t=a%26b&who=&pw=&code=&go=1");
}

TEST_CASE("a page without a usable password form has no login form") {
  CHECK_FALSE(login_in(GENERATE("<form><input name=q></form>", "<input type=password name=p>",
                                "<form><input type=password>",
                                "<form action=javascript:x><input type=password name=p>",
                                "<template><form><input type=password name=p></template>")));
}

TEST_CASE("a form sends what a browser would") {
  const auto [controls, sent] = GENERATE(table<std::string, std::string>({
      {"<input type=checkbox name=a><input type=checkbox name=b checked>", "&b=on"},
      {"<input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>",
       "&r=2"},
      {"<select name=s><option disabled>0<option> a  b <option>c</select>", "&s=a+b"},
      {"<select name=s><option value=1 selected><option value=2 selected></select>", "&s=2"},
      {"<select name=s multiple><option selected>1<option>2<option selected>3</select>",
       "&s=1&s=3"},
      {"<textarea name=t>\na\n&lt;</textarea>", "&t=a%0D%0A%3C"},
      {"<input name=a disabled><fieldset disabled><input name=b></fieldset><input name=c>", "&c="},
      {"<button type=button name=a></button><input type=submit name=b value=B><button name=c>",
       "&b=B"},
      {"<input type=image name=i>", "&i.x=0&i.y=0"},
      {"<input type=hidden name=_charset_>", "&_charset_=UTF-8"},
      {"<input name=a form=other></form><input name=b>", ""},
  }));
  CHECK(sent_with_password(controls) == "p=" + sent);
}

TEST_CASE("controls join a form by its id, and the button may redirect it") {
  const auto form = login_in(
      "<input type=email name=m form=f><form id=f action=/no></form><input type=password name=p "
      "form=f><button form=f formaction=/in formmethod=post>");
  REQUIRE(form);
  CHECK(form->action.path() == "/in");
  CHECK(form->post);
  CHECK(form->user_field == "m");
}

TEST_CASE("a form is encoded in its charset") {
  auto form = login_in("<base href=/no/><form><input type=password name=p>", "euc-kr").value();
  CHECK(form.action == page_url());
  form.fields[0].value = "한 +*~\U0001F600";
  CHECK(encode_form(form.fields, form.charset) == "p=%C7%D1+%2B*%7E%26%23128512%3B");
  CHECK(login_in("<form accept-charset='x sjis'><input type=password name=p>")->charset ==
        "Shift_JIS");
}

}  // namespace sitekeep::web
