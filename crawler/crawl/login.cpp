#include "crawler/crawl/login.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "common/web/html/script_shell.hpp"
#include "common/web/site/login_form.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/crawl/browser_login.hpp"
#include "crawler/crawl/stop.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {
namespace {

constexpr int kLoginsPerUrl = 3;

std::string without_query(const web::Url& url) { return url.origin().append(url.path()); }

void set_field(web::LoginForm& form, const std::string& name, const std::string& value) {
  if (name.empty()) return;
  const auto field = std::ranges::find(form.fields, name, &web::Field::name);
  if (field == form.fields.end()) {
    form.fields.push_back({name, value});
  } else {
    field->value = value;
  }
}

LoginRefused cannot_sign_in(const Settings& settings, std::string_view cause) {
  return LoginRefused{fmt::format("cannot sign in at {}: {}", settings.login.url, cause)};
}

/// `sign` is a phrase, and `page` is where the login, or the check after it, came to an end.
LoginRefused login_failed(const Settings& settings, const OpenedPage& page, std::string_view sign) {
  const bool asks_for_more = page.awaits_sign_on && page.status == 200 &&
                             !web::find_login_form(page.url, page.type, page.body);
  std::string_view advice = ". Check the user and the password";
  if (asks_for_more) {
    advice = ". If it asks for more, such as consent, record the login for --login-journey";
  }
  if (!page.unnamed_origin.empty()) advice = {};
  return LoginRefused{
      fmt::format("signing in at {} failed: afterwards {}{}", settings.login.url, sign, advice)};
}

web::LoginForm filled_form(std::optional<web::LoginForm> form, int status,
                           const Settings& settings) {
  const auto& login = settings.login;
  if (!form) {
    throw cannot_sign_in(
        settings, fmt::format("the page (status {}) has no form with a password field", status));
  }
  if (!form->post)
    throw cannot_sign_in(settings, "its form would put the password into an address");
  if (!settings.may_get_secrets(form->action))
    throw cannot_sign_in(settings, foreign_form_phrase(form->action));
  set_field(*form, form->user_field, login.user);
  set_field(*form, form->password_field, login.password);
  for (const auto& field : login.fields) {
    const auto equals = field.find('=');
    set_field(*form, field.substr(0, equals), field.substr(equals + 1));
  }
  return *form;
}

/// Whether the user gave us a session, as opposed to a key that also opens only some doors.
bool holds_session(const net::Credentials& credentials) {
  return !credentials.cookie_file.empty() ||
         std::ranges::any_of(credentials.headers, [](const std::string& line) {
           const auto name = to_lower(line.substr(0, line.find(':')));
           return name == "cookie" || name == "authorization";
         });
}

}  // namespace

void Login::begin() {
  witness_ = scope_.start_urls().front();
  if (!settings_.login.url.empty()) {
    sign_in();
  } else if (!settings_.login.logged_in_text.empty()) {
    if (const auto sign = sign_of_loss(opener_.open({.url = *witness_}))) {
      throw LoginRefused{"we are not signed in: " + *sign};
    }
  }
}

void Login::sign_in() {
  if (settings_.login.journey) {
    sign_in_by_script();
    return;
  }
  const auto url = web::Url::parse(settings_.login.url).value();
  const auto page = opener_.open({.url = url});
  if (!page.unnamed_origin.empty())
    throw cannot_sign_in(settings_, unnamed_origin_phrase(page.unnamed_origin));
  auto found = web::find_login_form(page.url, page.type, page.body);
  // Some sites show no form to someone who is signed in.
  if (!found && (page.was_signed_on || (pipeline_.logins() > 0 && !is_drawn_)) &&
      !sign_of_loss(opener_.open({.url = *witness_}))) {
    if (page.was_signed_on) pipeline_.count_login();
    return;
  }
  if (page.url.path() != "/") is_form_[without_query(page.url)] = true;
  is_drawn_ = (!found || !found->post) &&
              web::ascii::lowered(page.body).find("<script") != std::string::npos;
  if (is_drawn_) {
    sign_in_by_script();
    return;
  }
  const auto form = filled_form(std::move(found), page.status, settings_);
  auto landing = opener_.open(form_request(page.url, form));
  landing.awaits_sign_on |= page.awaits_sign_on && !landing.was_signed_on &&
                            landing.url.origin() == page.url.origin() &&
                            !scope_.is_site_host(landing.url);
  pipeline_.count_login();
  if (landing.awaits_sign_on || !landing.unnamed_origin.empty())
    throw login_failed(settings_, landing, sign_of_loss(landing).value());

  const auto witness = opener_.open({.url = *witness_});
  auto sign = sign_of_loss(witness);
  if (settings_.login.logged_in_text.empty()) {
    if (!sign) sign = sign_of_loss(landing);
  } else if (sign && !sign_of_loss(landing) && landing.url != form.action) {
    witness_ = landing.url;  // The seed looks the same to everyone.
    sign.reset();
  }
  if (sign) throw login_failed(settings_, witness, *sign);
}

void Login::sign_in_by_script() {
  auto result = sign_in_with_browser(settings_, scope_, pipeline_);
  // An identity provider that remembers us shows no form, so a journey's steps find nothing.
  const bool may_be_in = settings_.login.journey && pipeline_.logins() > 0;
  if (!result.failure.empty() && !may_be_in) throw cannot_sign_in(settings_, result.failure);
  if (result.failure.empty()) session_ = std::move(result.session);
  pipeline_.count_login();
  net::Request check{.url = *witness_};
  for (const auto& [domain, path, name, value, secure] : session_.cookies) {
    check.cookies.push_back(fmt::format("{}\t{}\t{}\t{}\t0\t{}\t{}", domain,
                                        domain.starts_with('.') ? "TRUE" : "FALSE", path,
                                        secure ? "TRUE" : "FALSE", name, value));
  }
  const auto witness = opener_.open(std::move(check));
  const auto sign = sign_of_loss(witness);
  if (!sign) return;
  if (!result.failure.empty()) throw cannot_sign_in(settings_, result.failure);
  throw login_failed(settings_, witness, *sign);
}

std::optional<std::string> Login::sign_of_loss(const OpenedPage& page) const {
  const auto& text = settings_.login.logged_in_text;
  const auto address = without_query(page.url.canonical());
  if (!page.unnamed_origin.empty()) return unnamed_origin_phrase(page.unnamed_origin);
  if (page.awaits_sign_on) {
    return fmt::format(
        "{} {}", address,
        shows_login_form(page.url, page.type, page.body)
            ? "shows a login form"
            : fmt::format("answers {}, and does not return to the site with a login", page.status));
  }
  if (page.status == 401 || page.status == 403) {
    return fmt::format("{} answers {}", address, page.status);
  }
  if (!web::is_html(page.type.essence)) return std::nullopt;
  if (!text.empty()) {
    // What a script draws is checked once it is rendered.
    if (page_shows(page.type, page.body, text) ||
        (!settings_.no_render && web::looks_like_script_shell(page.body))) {
      return std::nullopt;
    }
    return fmt::format("{} does not show \"{}\"", address, text);
  }
  if (!shows_login_form(page.url, page.type, page.body)) return std::nullopt;
  return fmt::format("{} shows a login form", address);
}

bool Login::is_login_address(const web::Url& url) const {
  const auto known = is_form_.find(without_query(url));
  return (known != is_form_.end() && known->second) || looks_like_login(url) ||
         web::asks_for_sign_on(url);
}

bool Login::redirects_to_login(const Outcome& outcome) {
  if (outcome.entry.state != storage::State::redirect) return false;
  const auto target = web::Url::parse(outcome.entry.location).value();
  if (target.path() == std::string{outcome.job->url.path()} + "/") return false;
  const auto address = without_query(target);
  if (const auto known = is_form_.find(address); known != is_form_.end()) return known->second;
  if (is_login_address(target)) return true;
  const auto verdict = scope_.check({target}, 0);
  if (!settings_.login.logged_in_text.empty() || looks_like_document(target) ||
      !scope_.is_site_host(target) || verdict == Verdict::logout || verdict == Verdict::excluded) {
    return false;
  }
  // Without a text to look for, only the target can tell. It may show the form just for now.
  const auto page = opener_.open({.url = target});
  if (page.was_signed_on || page.awaits_sign_on || shows_login_form(page.url, page.type, page.body))
    return true;
  is_form_[address] = false;
  return false;
}

bool Login::accept(Outcome& outcome) {
  auto& job = *outcome.job;
  if (!settings_.signed_in() || (job.item.wants & want::kContent) == 0 ||
      outcome.exchange.answered_at == Clock::time_point{} || job.item.line != nullptr ||
      !scope_.is_site_host(job.url)) {
    return true;
  }
  const bool lacks_proof =
      outcome.body.lacks_logged_in_text || settings_.login.logged_in_text.empty();
  const bool form_instead =
      !is_login_address(job.url) &&
      ((outcome.body.shows_login_form && lacks_proof) || redirects_to_login(outcome));
  const bool turned_away = form_instead || outcome.entry.status == 401;
  // Signed out, a site may also answer with any redirect, a 404, or a page in place of a download.
  const bool withheld = outcome.entry.state == storage::State::redirect ||
                        outcome.entry.status / 100 == 4 ||
                        outcome.exchange.error == Reason::outside_folder;
  if (!turned_away && !withheld && !outcome.body.lacks_logged_in_text) return true;

  if (job.login < pipeline_.logins()) return false;
  if (job.login_retries < kLoginsPerUrl && renew_if_lost(outcome, turned_away)) {
    ++job.login_retries;
    return false;
  }
  if (form_instead) {
    storage::discard_file(outcome.writes.file);
    mark_failed(outcome.entry, Reason::login_required,
                "the site gave its login page in place of this one, though we were signed in");
  }
  return true;
}

bool Login::renew_if_lost(const Outcome& outcome, bool turned_away) {
  const bool has_form = !settings_.login.url.empty();
  std::optional<std::string> sign;
  if (outcome.exchange.answered_at > confirmed_at_) {
    const auto asked_at = Clock::now();
    const auto witness = opener_.open({.url = *witness_});
    sign = sign_of_loss(witness);
    if (!sign && witness.was_signed_on) {  // The identity provider has renewed it by itself.
      pipeline_.count_login();
      return true;
    }
    if (!sign) confirmed_at_ = asked_at;
  }
  // Without a text to look for, a witness that is open to everyone proves nothing.
  if (!sign && turned_away && settings_.login.logged_in_text.empty() &&
      (has_form ? outcome.job->login_retries == 0
                : holds_session(settings_.credentials) && outcome.entry.status != 401)) {
    sign = fmt::format("{} gives the login page", outcome.job->url.href());
  }
  if (!sign) return false;
  if (!has_form) {
    throw LoginRefused{fmt::format(
        "we are not signed in, or no longer: {}. Renew the cookies or credentials{}", *sign,
        settings_.login.logged_in_text.empty()
            ? ". If we are signed in, name a text that shows it with --logged-in-text"
            : "")};
  }
  sign_in();
  return true;
}

}  // namespace sitekeep::crawl
