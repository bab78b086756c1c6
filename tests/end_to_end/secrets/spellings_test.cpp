#include <catch2/catch.hpp>

#include "common/base/digest.hpp"
#include "common/content/secret_files.hpp"

namespace sitekeep::test {
namespace {

content::SecretSearch search_for(std::string_view secret) {
  content::SecretSearch secrets;
  secrets.add(secret);
  return secrets;
}

}  // namespace

TEST_CASE("a secret is hidden in each of its escaped spellings") {
  const std::string spelling =
      GENERATE("p<a s/s&é9", "p&lt;a s/s&amp;&eacute;9", "&#112;&#x3c;a s/s&#38;&#233;9",
               R"(p\u003ca s\/s\u0026\u00e99)", "p%3ca%20s%2fs%26%c3%a99", "p%3Ca+s%2Fs%26%C3%A99",
               "p%253Ca%2520s%252Fs%2526%25C3%25A99", R"(p\u0026lt;a s\/s\u0026amp;é9)",
               "p<a s/s&\xE9"
               "9",
               "p%3Ca+s%2Fs%26%E99", "p&lt;a <b>s/s</b>&amp;é9");
  CHECK(search_for("p<a s/s&é9").hide("<p>is " + spelling + " ok") == "<p>is [redacted] ok");
}

TEST_CASE("a secret is hidden as CSV, SQL and a dump of bytes spell it") {
  const std::string spelling =
      GENERATE(R"(it's ""é"" 9)", R"(it''s "é" 9)", R"(it\'s "\xc3\xa9" 9)");
  CHECK(search_for(R"(it's "é" 9)").hide("(" + spelling + ")") == "([redacted])");
}

TEST_CASE("a secret that looks like an escape is hidden when it is escaped") {
  CHECK(search_for("a%41&b-777").hide("(a%41&amp;b-777)") == "([redacted])");
}

TEST_CASE("a secret is found at any place in Base64") {
  const std::string user = GENERATE("a:", "ab:", "abc:");
  CHECK(search_for("open-sesame-7").find_in(to_base64(user + "open-sesame-7;x")).size() == 1);
}

TEST_CASE("a secret that is a plain word is hidden only where it stands as a value") {
  const std::string kept = R"(<input type="password" name=password> passwords /reset-password )"
                           R"({"password": 1} form.password Password )";
  CHECK(search_for("password").hide(kept + "is password.") == kept + "is [redacted].");
}

TEST_CASE("a very short secret is not searched for") {
  CHECK(search_for("admin").hide("admin") == "admin");
}

TEST_CASE("text in UTF-16 gets a redacted copy in UTF-8") {
  std::string bytes = "\xFF\xFE";
  for (const char c : std::string_view{"key k-12345!"}) bytes += {c, '\0'};
  CHECK(without_secrets(search_for("k-12345"), "text/plain", bytes).value().bytes ==
        "\xEF\xBB\xBFkey [redacted]!");
}

}  // namespace sitekeep::test
