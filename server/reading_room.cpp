#include "server/reading_room.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/web/text/ascii.hpp"
#include "common/web/url/url.hpp"
#include "embedded/room_sign_in_html.hpp"
#include "report/view/viewing_copies.hpp"
#include "server/screens.hpp"

namespace sitekeep::report {
namespace {

using Screen = Response (*)(Visit&);

Response in_turn(std::counting_semaphore<>& turns, Screen screen, Visit& visit) {
  turns.acquire();
  const std::unique_ptr<std::counting_semaphore<>, decltype([](auto* taken) { taken->release(); })>
      turn{&turns};
  return screen(visit);
}

/// A name that is not ours may be an attacker's, made to resolve to our address.
std::string own_origin(const Request& request, const std::string& public_url) {
  static const RE2 kAddress{R"((localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?)"};
  const auto host = web::ascii::lowered(request.header("host"));
  const auto known = web::Url::parse(public_url);
  if (known && (host == known->host() || host == known->hostname())) return known->origin();
  if (!RE2::FullMatch(host, kAddress)) throw Refusal{421, "room_wrong_host"};
  return "http://" + host;
}

/// Every browser names the origin of a post. A program names none, and sends no cookie by itself.
void require_own_post(const Visit& visit) {
  const auto origin = visit.request.header("origin");
  const auto known = web::Url::parse(visit.options.public_url);
  if (origin.empty() ? visit.request.header("authorization").empty()
                     : origin != visit.origin && (!known || origin != known->origin()))
    throw Refusal{403, "room_foreign_post"};
}

std::string cookie_field(const Visit& visit, std::string_view name, std::string_view value,
                         std::string_view more) {
  return fmt::format("{}={}; Path=/; HttpOnly; SameSite=Lax{}{}", name, value,
                     visit.origin.starts_with("https:") ? "; Secure" : "", more);
}

Response choose_language(const Visit& visit) {
  auto response = redirect_to(own_address(visit.query.get("next")));
  response.headers["Set-Cookie"] = cookie_field(
      visit, kLanguageCookie, visit.query.get("to") == "ko" ? "ko" : "en", "; Max-Age=31536000");
  return response;
}

Response sign_in_page(const Visit& visit, unsigned status, std::string_view problem,
                      std::string_view next) {
  Fields fields{{"problem", visit.words.say(problem)}, {"next", next}};
  fields.flag("has_users", !visit.options.users.empty());
  auto response = visit.page(visit.words.say("room_sign_in"), embedded::kRoomSignInHtml, fields);
  response.status = status;
  if (status == 401) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

}  // namespace

// Browsers keep no cookies apart by port.
ReadingRoom::ReadingRoom(RoomOptions options)
    : options_{std::move(options)},
      cookie_name_{"sitekeep-" + options_.authority.substr(options_.authority.rfind(':') + 1)} {}

Response ReadingRoom::answer(const Request& request) {
  Visit visit{request, options_, shelf_};
  Response response;
  try {
    response = admit(visit);
  } catch (const Refusal& refusal) {
    response = visit.notice(refusal.status, visit.words.say(refusal.what()));
  } catch (const std::exception& error) {
    options_.log(error.what());
    response = visit.notice(500, visit.account ? error.what() : visit.words.say("room_failed"));
  }
  // No captured file runs a script, whatever its type. Our own pages have a policy of their own.
  response.headers.insert({{"Content-Security-Policy", "sandbox; default-src 'none'"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Referrer-Policy", "same-origin"},
                           {"Cross-Origin-Resource-Policy", "same-origin"},
                           {"Cache-Control", "private, no-cache"}});
  return response;
}

Response ReadingRoom::with_session(Response response, const Visit& visit,
                                   std::string_view session) const {
  response.headers["Set-Cookie"] =
      cookie_field(visit, cookie_name_, session, session.empty() ? "; Max-Age=0" : "");
  return response;
}

Response ReadingRoom::admit(Visit& visit) {
  const auto& request = visit.request;
  visit.origin = own_origin(request, options_.public_url);
  const bool is_post = request.method == "POST";
  if (!is_post && request.method != "GET" && request.method != "HEAD")
    throw Refusal{405, "room_not_found"};
  if (is_post) require_own_post(visit);
  const auto path = web::without_query(request.target);
  const auto session = request.cookie(cookie_name_);
  if (path == "/-/language") return choose_language(visit);
  if (path == "/-/sign-in" && is_post) return sign_in(visit);
  if (path == "/-/sign-out" && is_post) {
    access_.sign_out(session);
    return with_session(redirect_to("/", 303), visit, "");
  }
  if (path == "/" && !token().empty() && is_same_secret(visit.query.get("token"), token()))
    return with_session(redirect_to("/"), visit, token());
  visit.account = access_.account_of(request, session);
  return visit.account ? route(visit)
                       : sign_in_page(visit, 401, "", is_post ? "/" : request.target);
}

Response ReadingRoom::sign_in(Visit& visit) {
  const Parameters form{visit.request.body};
  const auto next = own_address(form.get("next"));
  try {
    const auto session = access_.sign_in(form.get("name"), form.get("password"));
    return session.empty() ? sign_in_page(visit, 401, "room_wrong_password", next)
                           : with_session(redirect_to(next, 303), visit, session);
  } catch (const Refusal& refusal) {
    return sign_in_page(visit, refusal.status, refusal.what(), next);
  }
}

Response ReadingRoom::route(Visit& visit) {
  static const std::map<std::string_view, Screen> kPages{{"", calendar_screen},
                                                         {"pages", tree_screen},
                                                         {"versions", versions_screen},
                                                         {"step", step_to_version},
                                                         {"ledger", ledger_screen}};
  static const std::map<std::string_view, Screen> kSearches{{"search", search_screen},
                                                            {"compare", compare_screen},
                                                            {"review", review_screen},
                                                            {"review.csv", reviews_download}};
  static const std::map<std::string_view, Screen> kPackings{{"report", report_download},
                                                            {"exhibit", exhibit_download}};
  const auto path = web::without_query(visit.request.target);
  if (path == "/") return in_turn(searches_, sites_screen, visit);
  if (path == "/-/search") return in_turn(searches_, search_screen, visit);
  if (path == kBannerAddress) return {.type = "text/css", .body = std::string{banner_style()}};

  std::string_view rest = visit.request.target;
  web::ascii::take_until(rest, '/');
  const auto name = web::percent_decode(web::ascii::take_until(rest, '/'));
  if (visit.account && visit.account->reads(name)) visit.site = shelf_.open(name);
  if (!visit.site) throw Refusal{404, "room_not_found"};
  const auto screen = web::without_query(rest);
  if (visit.request.method == "POST") {
    if (screen != "review") throw Refusal{405, "room_not_found"};
    return in_turn(searches_, add_review, visit);
  }
  if (kPages.contains(screen)) return in_turn(pages_, kPages.at(screen), visit);
  if (kSearches.contains(screen)) return in_turn(searches_, kSearches.at(screen), visit);
  if (kPackings.contains(screen)) return in_turn(packings_, kPackings.at(screen), visit);
  visit.rest = rest;
  return in_turn(pages_, rest.starts_with("time") ? memento_answer : replay, visit);
}

}  // namespace sitekeep::report
