#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/report/send/servers.hpp"

namespace sitekeep::test {
namespace {

std::string account_line(const std::string& name, const std::string& rights) {
  const auto line = run_process({"htpasswd", "-nbB", name, name + "-pass"}).out;
  return line.substr(0, line.find('\n')) + rights + "\r\n";
}

struct FreePort : Daemon {
  FreePort() = default;
};

struct ReverseProxy : Daemon {
  explicit ReverseProxy(std::uint16_t target) {
    write_bytes(dir_ / "nginx.conf",
                fmt::format(R"(daemon off; master_process off; pid nginx.pid; events {{}}
      http {{
        client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t; access_log off;
        server {{ listen 127.0.0.1:{}; location / {{ proxy_pass http://127.0.0.1:{}; proxy_set_header Host $http_host; }} }}
      }})",
                            port(), target));
    start({find_program("nginx").value(), "-p", dir_.path(), "-c", "nginx.conf", "-e", "stderr"});
  }
};

/// Two captures, between which /a changed.
struct OneChangeToReview : KeptSite {
  OneChangeToReview() {
    page("/a", "Shared words");
    capture();
    page("/a", "Shared words, changed");
    capture();
  }
};

/// A room that asks for its token.
struct RoomWithToken : CopyOf<OneChangeToReview> {
  /// The Set-Cookie field that the token earns.
  [[nodiscard]] std::string cookie_field() const {
    return curl({room.origin + "/?token=" + room.token}).header("Set-Cookie");
  }

  ServedRoom room{{archive}};
  std::string review = "as=approved&capture=" + ids[1] + "&url=" + server.url("/a");
};

std::string cookie_in(const std::string& field) { return field.substr(0, field.find(';')); }

/// The sites "archive" and "private" behind nginx. Ann reads the first; Bo reviews both.
struct RoomBehindNginx : CopyOf<OneChangeToReview> {
  RoomBehindNginx() {
    copy(archive, dir / "private", std::filesystem::copy_options::recursive);
    write_bytes(users, "\xEF\xBB\xBF# Readers\n\n" + account_line("ann", ": archive ") +
                           account_line("bo", ":*:Review"));
    const auto port = FreePort{}.port();
    room.emplace(Words{dir.path(), "--users", users, "--listen", fmt::format("127.0.0.1:{}", port),
                       "--public-url", "https://room.test"});
    proxy.emplace(port);
    cookie_field = get("/-/sign-in", {"-d", "name=ann&password=ann-pass"}).header("Set-Cookie");
    ann = {"-b", cookie_in(cookie_field)};
  }

  [[nodiscard]] Answer get(const std::string& target, Words words) const {
    words.insert(words.end(), {"-H", "Host: room.test", "-H", "Origin: https://room.test",
                               fmt::format("http://127.0.0.1:{}{}", proxy->port(), target)});
    return curl(words);
  }

  std::filesystem::path users = dir / "users";
  std::optional<ServedRoom> room;
  std::optional<ReverseProxy> proxy;
  std::string cookie_field;
  Words ann;  ///< What curl needs to ask in her session.
};

}  // namespace

TEST_CASE("a request without the token is refused") {
  const auto& room = built_once<RoomWithToken>().room;
  for (const auto* target : {"/", "/archive/", "/?token=wrong", "/-/search?q=one"})
    CHECK(curl({room.origin + target}).status == 401);
}

TEST_CASE("the token earns a cookie that scripts and other sites cannot use") {
  const auto& site = built_once<RoomWithToken>();
  const auto field = site.cookie_field();
  CHECK_THAT(field, Contains("HttpOnly") && Contains("SameSite"));
  CHECK(curl({"-b", cookie_in(field), site.room.origin + "/archive/"}).status == 200);
}

TEST_CASE("a request for another Host is refused") {
  const auto& room = built_once<RoomWithToken>().room;
  CHECK(room.get("/", {"-H", "Host: other.test"}).status == 421);
}

TEST_CASE("a post from another origin is refused, and records nothing") {
  const auto& site = built_once<RoomWithToken>();
  const auto cookie = cookie_in(site.cookie_field());
  for (const auto* origin : {"Origin: http://other.test", "Origin: null", "Origin:"})
    CHECK(
        curl({"-b", cookie, "-H", origin, "-d", site.review, site.room.origin + "/archive/review"})
            .status == 403);
  CHECK_FALSE(exists(site.archive / "ledger/000001.json"));
}

TEST_CASE("a request that is too large is refused, and records nothing") {
  const auto& site = built_once<RoomWithToken>();
  CHECK(site.room.get("/archive/review", {"-d", site.review + "&note=" + std::string(20'000, 'n')})
            .status == 413);
  CHECK(site.room.get("/" + std::string(70'000, 'u')).status == 414);
  CHECK_FALSE(exists(site.archive / "ledger/000001.json"));
}

TEST_CASE("the room takes no DELETE") {
  const auto& room = built_once<RoomWithToken>().room;
  CHECK(room.get("/archive/", {"-X", "DELETE"}).status == 405);
}

TEST_CASE("neither a path nor a redirect leads out of the room") {
  const auto& room = built_once<RoomWithToken>().room;
  CHECK(room.get("/../archive/").status == 404);
  CHECK(room.get("/-/language?next=//other.test").header("Location") == "/");
}

TEST_CASE_METHOD(RoomWithToken, "a posted note is no formula in the CSV of reviews") {
  CHECK(room.get("/archive/review", {"-d", review + "&note==1%2B1"}).status == 303);
  CHECK_THAT(room.get("/archive/review.csv").body, Contains(R"("approved","'=1+1")"));
}

TEST_CASE("serve does not listen beyond this machine without accounts") {
  const auto& site = built_once<OneChangeToReview>();
  CHECK_THAT(sitekeep({"serve", site.archive, "--listen", "0.0.0.0:0"}).err, Contains("--users"));
}

TEST_CASE("hundreds of unfinished requests do not keep a reader out") {
  const auto& room = built_once<RoomWithToken>().room;
  sockaddr_in address{.sin_family = AF_INET,
                      .sin_port = htons(std::stoi(room.origin.substr(room.origin.rfind(':') + 1))),
                      .sin_addr = {htonl(INADDR_LOOPBACK)}};
  std::vector<int> slow(800);
  for (auto& client : slow) {
    client = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(::connect(client, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
    ::send(client, "GET / HT", 8, MSG_NOSIGNAL);
  }
  CHECK(room.get("/archive/").status == 200);
  for (const int client : slow) ::close(client);
}

TEST_CASE("an account that names no site stops serve from starting") {
  const CopyOf<OneChangeToReview> site;
  const auto users = site.dir / "users";
  write_bytes(users, account_line("ann", ""));
  CHECK_THAT(sitekeep({"serve", site.archive, "--users", users, "--listen", "127.0.0.1:0"}).err,
             Contains("line 1 (ann) names no site"));
}

TEST_CASE("behind nginx, cookies and redirects follow the public URL") {
  const auto& site = built_once<RoomBehindNginx>();
  CHECK_THAT(site.cookie_field, Contains("Secure"));
  CHECK_THAT(site.get("/archive/timegate/" + site.server.url("/a"), site.ann).header("Location"),
             Catch::StartsWith("https://room.test/archive/2"));
}

TEST_CASE("the overview and the search show an account only its own sites") {
  const auto& site = built_once<RoomBehindNginx>();
  for (const auto* target : {"/", "/-/search?q=shared"}) {
    CHECK_THAT(site.get(target, site.ann).body, Contains("/archive/") && !Contains("private"));
    CHECK_THAT(site.get(target, {"-u", "bo:bo-pass"}).body, Contains("/private/"));
  }
}

TEST_CASE("no screen of another's site exists for an account") {
  const auto& site = built_once<RoomBehindNginx>();
  for (const auto& screen :
       Words{"", "search?q=shared", "report", "review.csv", "2999id_/" + site.server.url("/a"),
             "timemap/link/" + site.server.url()}) {
    CHECK(site.get("/archive/" + screen, site.ann).status == 200);
    CHECK(site.get("/private/" + screen, site.ann).status == 404);
  }
}

TEST_CASE("only an account with the right to review records a verdict, under its name") {
  const RoomBehindNginx site;
  const auto review = "as=flagged&capture=" + site.ids[1] + "&url=" + site.server.url("/a");
  CHECK(site.get("/archive/review", {"-u", "ann:ann-pass", "-d", review}).status == 403);
  CHECK(site.get("/archive/review", {"-u", "bo:bo-pass", "-d", review}).status == 303);
  CHECK_THAT(site.ask({"log"}).at("entries").at(0).at("by"), Catch::StartsWith("bo ("));
}

TEST_CASE("repeated wrong passwords are slowed down") {
  const RoomBehindNginx site;
  std::vector<int> statuses(8);
  for (auto& status : statuses)
    status = site.get("/-/sign-in", {"-d", "name=bo&password=guess"}).status;
  CHECK(statuses.front() == 401);
  CHECK(std::ranges::count(statuses, 429) > 0);
}

TEST_CASE("a session ends when its account is removed") {
  const RoomBehindNginx site;
  REQUIRE(site.get("/archive/", site.ann).status == 200);
  write_bytes(site.users, account_line("bo", ":*"));
  CHECK(site.get("/archive/", site.ann).status == 401);
}

}  // namespace sitekeep::test
