#include <catch2/catch.hpp>

#include <array>

#include "common/content/phrase/file_search.hpp"
#include "common/web/text/encoding.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {
namespace {

using content::Phrase;
using PhraseCase = std::array<std::string, 3>;

/// Runs a shell script in an empty folder, and gives what it prints.
std::string made_by_shell(const std::string& script) {
  const TempDir dir;
  const auto result = run_process({"sh", "-ec", "cd \"$0\"; " + script, dir / "."});
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
  return result.out;
}

}  // namespace

TEST_CASE("a phrase is redacted however its text spells it") {
  const auto [words, text, redacted] = GENERATE(values<PhraseCase>({
      {"Ann Lee", "Joann Leeds met ANN LEE's son.", "Joann Leeds met [erased]'s son."},
      {"Zoë Alpha", "ZO&Euml;&nbsp;<b>Al&#112;ha</b>.", "[erased]<b></b>."},
      {"Zoë Alpha", "Zoe\u0308 Al&shy;pha", "[erased]"},
      {"Zoë Alpha", R"(x="a\nZo\u00eb\x20Alpha\n")", R"(x="a\n[erased]\n")"},
      {"Zoë Alpha", R"("{\"a\":\"Zo\\u00eb Alpha\"}")", R"("{\"a\":\"[erased]\"}")"},
      {"Zoë Alpha", R"(content:"Zo\eb  Alpha")", R"(content:"[erased]")"},
      {"Zoë Alpha", "?q=Zo%C3%AB+Alpha&r=Zo%25C3%25AB%2520Alpha", "?q=[erased]&r=[erased]"},
      {"Zoë Alpha", "?q=Zo%EB+Alpha", "?q=[erased]"},
      {"Nancy Lee", R"(C:\Users\nancy lee\a)", R"(C:\Users\[erased]\a)"},
      {"Ann Lee", "<a href=/ann-lee/ title='Ann Lee'>", "<a href=/[erased]/ title='[erased]'>"},
      {"Ann Lee", "<td>By</td><td>Ann</td><td>Lee</td>", "<td>By</td><td>[erased]</td><td></td>"},
      {"Ann Lee", "<b>By</b><b>Ann Lee</b><i>Next</i>", "<b>By</b><b>[erased]</b><i>Next</i>"},
      {"Ann Lee", "&lt;b&gt;Ann&lt;/b&gt; Lee", "&lt;b&gt;[erased]&lt;/b&gt;"},
      {"Ann Lee", R"(["Ann","Lee"])", R"(["[erased]",""])"},
      {"Ann <ann@x.org>", "To: Ann <ann@x.org>.", "To: [erased]<>."},
      {"Ann O'Brien", "Ann O&#8217;Brien", "[erased]"},
      {"Officer Alpha", "Ofﬁcer Al-\npha", "[erased]"},
      {"010-1234-5678", "7,010-1234-5678,9 010.1234.5678", "7,[erased],9 [erased]"},
      {"김민수", "김민수는 김민수님께서 김민수입니다 김 민 수",
       "[erased]는 [erased]님께서 [erased]입니다 [erased]"},
      {"김민수", "&#44608;&#xBBFC;&#49688; %EA%B9%80%EB%AF%BC%EC%88%98%EB%8A%94",
       "[erased] [erased]%EB%8A%94"},
      {"김민수", "?n=%B1%E8%B9%CE%BC%F6&", "?n=[erased]&"},
      {"Ann Lee", "Ann Lee는", "[erased]는"},
      {"山田 太郎", "担当は山田太郎です", "担当は[erased]です"},
      {"𠮷田さん", R"(\ud842\udfb7田さん)", "[erased]"},
      {"Иван Петров", "ИВАН ПЕТРОВ и Иван Петрович", "[erased] и Иван Петрович"},
  }));

  CHECK(Phrase{words}.redact(text) == redacted);
}

TEST_CASE("a phrase does not match other words") {
  const auto [words, text] = GENERATE(values<std::array<std::string, 2>>({
      {"김민수", "&gt;&gt;&gt; &lt;&amp;&quot;"},
      {"김민수", "김민, 수요일"},
      {"Zoë Alpha", "Zo&amp; Alpha"},
      {"Ann Lee", "Joann Leeds, Ann Leeds, Joann Lee"},
      {"Zoe Mart", "Zoe Mart&iacute;nez, Zoe Mart%C3%ADnez"},
      {"Plan B", "Plan <b>ahead</b>"},
      {"Anna", "an naïve <td>Ann</td><td>a</td>"},
      {"Room 12", "Room 12.5, Room 120"},
  }));

  INFO(words << " in " << text);
  CHECK(Phrase{words}.find_in(text).empty());
}

TEST_CASE("letters that may belong to another word are a doubt, and are not redacted") {
  const auto [words, text] = GENERATE(values<std::array<std::string, 2>>({
      {"김민수", "김민수산"},
      {"김민", "김민수는"},
      {"김민수", "담당자김민수"},
      {"アン", "アンケート"},
      {"Ann Lee", "annlee@example.org"},
      {"Ann Lee", "<b>Jo</b>ann Lee"},
      {"01012345678", "010-1234-5678"},
  }));
  const Phrase phrase{words};

  INFO(words << " in " << text);
  CHECK(phrase.find_in(text).size() == 1);
  CHECK(phrase.redact(text) == text);
}

TEST_CASE("a match comes with its ending and its context") {
  const auto matches = Phrase{"김민수"}.find_in("<p>담당 <b>김민</b>수는 &lt;내일&gt; 온다");

  REQUIRE(matches.size() == 1);
  CHECK(matches[0].before == " 담당 ");
  CHECK(matches[0].words == "김민수");
  CHECK(matches[0].ending == "는");
  CHECK(matches[0].after == " <내일> 온다");
}

TEST_CASE("a phrase without enough letters is refused") {
  CHECK_THROWS_AS(Phrase{GENERATE("Ann", ">>>>", "  a  .", "Erased")}, std::invalid_argument);
}

TEST_CASE("a redacted text keeps its charset, whatever its label says") {
  const auto* const type = GENERATE("text/html", "text/plain", "text/html; charset=euc-kr",
                                    "text/html; charset=utf-8", "application/octet-stream");
  const auto* const charset = GENERATE("EUC-KR", "UTF-8");
  const auto bytes = web::encode_text("담당 김민수는 온다", charset);

  const auto copy = redact_file(Phrase{"김민수"}, type, bytes);

  INFO(type << " in " << charset);
  CHECK(search_file(Phrase{"김민수"}, type, bytes).matches.contains("김민수는"));
  REQUIRE(copy);
  CHECK(copy->bytes == web::encode_text("담당 [erased]는 온다", charset));
}

TEST_CASE("a data: URL that holds the words is emptied") {
  const auto copy = redact_file(Phrase{"Ann Lee"}, "text/css",
                                "url(data:text/plain;base64,QW5uIExlZQ==) url(data:;base64,Qm9i)");

  REQUIRE(copy);
  CHECK(copy->bytes == "url(data:text/plain;base64,) url(data:;base64,Qm9i)");
}

TEST_CASE("words are found in nested containers, which then count as searched") {
  const std::string script = GENERATE(
      "gzip -c a.csv", "(echo x | gzip; gzip -c a.csv)", "tar cz a.csv",
      "zip -q z.zip a.csv; cat z.zip", "gzip a.csv; zip -q z.zip a.csv.gz; tar c z.zip",
      "echo x > ann_lee.txt; zip -q z.zip ann_lee.txt; cat z.zip",
      "echo x > b; echo By Ann Lee | zip -qz z.zip b; cat z.zip", "iconv -t UTF-16 a.csv | gzip");
  const auto bytes = made_by_shell("(seq 300; echo '7,Ann Lee') > a.csv; " + script);

  const auto findings = search_file(Phrase{"Ann Lee"}, "text/plain", bytes);

  INFO(script);
  CHECK_FALSE(findings.matches.empty());
  CHECK(findings.unsearched.empty());
  CHECK(search_file(Phrase{"Bob Lee"}, "", bytes).matches.empty());
}

TEST_CASE("a file that was not understood whole says why") {
  const auto [script, why] = GENERATE(values<std::array<std::string, 2>>({
      {"zip -q -P secret z.zip a; cat z.zip", "encrypted"},
      {"gzip -c a | head -c 100", "broken"},
      {"zip -q z.zip a; head -c 200 z.zip", "broken"},
      {"gzip -c a | gzip | gzip | gzip | gzip | gzip | gzip", "too deeply"},
      {R"(printf 'BZh9\1\2\3')", "format is unknown"},
      {R"(printf '{\\rtf1 Ann}')", "format is unknown"},
      {R"(printf 'GIF89a\1\0')", "it is a picture"},
      {R"(printf 'GIF89a\1\0' | gzip)", "it holds a picture"},
  }));

  const auto findings = search_file(Phrase{"Ann Lee"}, "", made_by_shell("seq 300 > a; " + script));

  INFO(script);
  REQUIRE(findings.unsearched.size() == 1);
  CHECK_THAT(*findings.unsearched.begin(), Catch::Contains(why));
}

TEST_CASE("a picture's metadata is searched, but a short word in it may be chance") {
  using namespace std::string_literals;
  const auto jpeg =
      "\xFF\xD8\xFF\xE1\0\0Ann Lee\0\x90\0Z\0o\0\xEB\0 \0A\0l\0p\0h\0a\0\0\0\0Anna\0"s;
  // A zTXt chunk with "Bob Stone".
  const auto png =
      "\x89PNG\r\n\x1A\n\0\0\0\x14zTXtA\0\0"
      "\x78\xDA\x73\xCA\x4F\x52\x08\x2E\xC9\xCF\x4B\x05\x00\x0F\x3E\x03\x3D\0\0\0\0"s;

  CHECK(search_file(Phrase{"ann lee"}, "", jpeg).matches.size() == 1);
  CHECK(search_file(Phrase{"zoë alpha"}, "", jpeg).matches.size() == 1);
  CHECK(search_file(Phrase{"Bob Stone"}, "", png).matches.size() == 1);
  CHECK(search_file(Phrase{"Anna"}, "", jpeg).matches.empty());
  CHECK(search_file(Phrase{"Anna"}, "", jpeg).doubts.size() == 1);
  CHECK_FALSE(redact_file(Phrase{"ann lee"}, "", jpeg));
}

}  // namespace sitekeep::test
