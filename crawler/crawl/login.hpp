#pragma once

#include <map>
#include <optional>
#include <string>

#include "crawler/crawl/page_opener.hpp"
#include "crawler/rules/scope.hpp"

namespace sitekeep::crawl {

/// Signs in, and sees to it that no page is stored as someone signed out would get it.
/// Its functions throw SiteRefused when the login fails or is lost for good.
///
/// The form's hidden fields are kept, and it is posted with the button that signs in. A form that
/// uses GET is refused, and so is one that sends the password to an origin that the user has not
/// named. The body of the login request is redacted in the WARC. For single sign-on, the redirects
/// and self-posting forms of SAML, OpenID Connect and WS-Federation are followed, and exchanges
/// that carry the provider's answer are not recorded.
///
/// The login is checked whenever a page gives the login form, redirects, answers with a 4xx, or
/// lacks --logged-in-text. If the seed is an empty shell, that text is looked for in its DOM.
/// Without the text, that DOM and any that shows a login form are not stored, and are
/// `login_required`.
class Login {
 public:
  /// The arguments must outlive the object.
  Login(const Settings& settings, const Scope& scope, Pipeline& pipeline, PageOpener opener)
      : settings_{settings}, scope_{scope}, pipeline_{pipeline}, opener_{opener} {}

  /// Fills in the form, if there is one, and checks for --logged-in-text.
  void begin();

  /// Returns false if the URL must be fetched again, since the login had been lost. An outcome
  /// that still shows the login page in place of its own becomes a failure.
  [[nodiscard]] bool accept(Outcome& outcome);

  /// What a script has kept of the last login.
  [[nodiscard]] const browser::Session& session() const { return session_; }

 private:
  void sign_in();
  void sign_in_by_script();
  /// Why the page shows that we are signed out, as a phrase; or nothing.
  [[nodiscard]] std::optional<std::string> sign_of_loss(const OpenedPage& page) const;
  [[nodiscard]] bool is_login_address(const web::Url& url) const;
  [[nodiscard]] bool redirects_to_login(const Outcome& outcome);
  /// Returns whether it signed in again.
  bool renew_if_lost(const Outcome& outcome, bool turned_away);

  const Settings& settings_;
  const Scope& scope_;
  Pipeline& pipeline_;
  PageOpener opener_;
  bool is_drawn_ = false;  ///< Whether a script draws the form.
  browser::Session session_;
  std::optional<web::Url> witness_;      ///< A page that tells whether we are signed in.
  Clock::time_point confirmed_at_{};     ///< When it last did so.
  std::map<std::string, bool> is_form_;  ///< By address without query: whether it is a login page.
};

}  // namespace sitekeep::crawl
