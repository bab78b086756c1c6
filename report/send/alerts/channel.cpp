#include "report/send/alerts/channel.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/net/upload/remote.hpp"
#include "common/web/url/parameters.hpp"

namespace sitekeep::report {
namespace {

std::vector<std::string> mailboxes_in(std::string_view written) {
  static const RE2 kMailbox{R"([\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+)"};
  std::vector<std::string> mailboxes;
  const auto text = replace_all(web::percent_decode(written), ";", ",");
  for (const auto each : split(text, ',')) {
    if (trim(each).empty()) continue;
    if (!RE2::FullMatch(mailboxes.emplace_back(trim(each)), kMailbox))
      throw std::invalid_argument{"--notify: write each mailbox as name@example.org"};
  }
  return mailboxes;
}

/// `url` has "http" in place of its own scheme.
net::MailRoute mail_route(const web::Url& url, bool is_smtps) {
  const bool has_port = url.host() != url.hostname();
  const int usual_port = is_smtps ? 465 : 25;
  net::MailRoute route{fmt::format("{}://{}:{}", is_smtps ? "smtps" : "smtp", url.hostname(),
                                   has_port ? url.port() : usual_port),
                       web::percent_decode(url.username()), web::percent_decode(url.password())};
  route.to = mailboxes_in(url.path().substr(1));
  std::vector<std::string> senders;
  for (const auto& parameter : web::parse_query(trim(url.query(), "?"))) {
    const auto name = to_lower(parameter.name);
    if (parameter.written.empty()) continue;
    if (!parameter.has_value() || (name != "to" && name != "from"))
      throw std::invalid_argument{"--notify: a mail address takes only to= and from="};
    std::ranges::move(mailboxes_in(parameter.value),
                      std::back_inserter(name == "to" ? route.to : senders));
  }
  if (route.to.empty()) {
    throw std::invalid_argument{
        "--notify: name who gets the mail, as in smtp://mail.example.org/?to=web@example.org"};
  }
  if (senders.empty() && route.user.find('@') != std::string::npos)
    senders = mailboxes_in(url.username());
  route.from = (senders.empty() ? route.to : senders).front();
  return route;
}

}  // namespace

Channel::Channel(std::string_view address, const std::filesystem::path& ca_file,
                 std::chrono::milliseconds retry_delay) {
  address = trim(address);
  const auto end = std::min(address.find("://"), address.size());
  const auto scheme = to_lower(address.substr(0, end));
  if (scheme == "slack+https") kind_ = Kind::slack;
  if (scheme == "teams+https") kind_ = Kind::teams;
  if (scheme == "smtp" || scheme == "smtps") kind_ = Kind::mail;
  const auto url = web::Url::parse(
      kind_ == Kind::json
          ? std::string{address}
          : fmt::format("{}{}", kind_ == Kind::mail ? "http" : "https", address.substr(end)));
  if (!url) {
    throw std::invalid_argument{
        "--notify expects an address that starts with https://, http://, slack+https://, "
        "teams+https://, smtp:// or smtps://"};
  }
  service_ = {*url, ca_file, retry_delay};
  if (kind_ == Kind::mail) route_ = mail_route(*url, scheme == "smtps");
  route_.ca_file = ca_file;
  constexpr std::array kNames{"webhook", "Slack", "Teams", "mail"};
  name_ = fmt::format("{} {:.8}", kNames.at(static_cast<std::size_t>(kind_)),
                      sha256_hex(url->canonical(true).href()));
}

void Channel::send(const std::string& summary, const Message& message, const std::string& id,
                   const std::vector<std::size_t>& owed) const {
  if (kind_ == Kind::mail) {
    auto mail = as_mail(message, sha256_hex(name_ + id).substr(0, 32));
    mail.owed = owed;
    const auto outcome = net::send_mail(route_, mail);
    if (outcome.owed.empty()) return;
    if (outcome.may_pass) throw AlertPutOff{outcome.cause, outcome.owed};
    throw net::RemoteError{net::RemoteError::Kind::lasting, outcome.cause};
  }
  try {
    const auto as_post = kind_ == Kind::slack ? as_slack_post : as_teams_post;
    const auto answer = net::post_to(service_, "application/json",
                                     kind_ == Kind::json ? summary : as_post(message));
    // Teams' connectors tell of a refusal in the body of a 200.
    static const RE2 kRefusal{R"(returned HTTP error (\d{3}))"};
    if (int status = 0; kind_ == Kind::teams && RE2::PartialMatch(answer, kRefusal, &status))
      throw net::ServiceError{fmt::format("Teams answered with status {}", status), status};
  } catch (const net::ServiceError& error) {
    // A firewall or a program may answer with these because of the content of this one alert.
    constexpr std::array kPutOff{403, 406, 409, 451, 500};
    if (std::ranges::count(kPutOff, error.status) > 0) throw AlertPutOff{error.what()};
    using Failure = net::RemoteError::Kind;
    const bool is_its_own = error.status == 400 || error.status == 413 || error.status == 422;
    throw net::RemoteError{is_its_own ? Failure::lasting : Failure::transient, error.what()};
  }
}

}  // namespace sitekeep::report
