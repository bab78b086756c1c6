#include "crawler/browser/tab_pool.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <thread>

#include "crawler/browser/page_login.hpp"
#include "crawler/browser/page_rendering.hpp"
#include "crawler/browser/replay/journey_player.hpp"

namespace sitekeep::browser {

class TabPool::Workers {
 public:
  struct Order {
    std::string url;
    Purpose purpose;
  };

  Workers(Options options, std::string user_agent, std::function<void()> wake)
      : options_{std::move(options)}, user_agent_{std::move(user_agent)}, wake_{std::move(wake)} {}

  void start() {
    program_ = find_browser(options_.program);
    const auto browser = running_browser();
    const auto check = [&](std::string_view flag, const std::string& text) {
      if (!PageDriver{browser, options_, {}}.is_selector(text))
        throw std::invalid_argument{
            fmt::format(R"(--{} "{}" is not a valid CSS selector)", flag, text)};
    };
    if (!options_.wait_for.empty()) check("render-wait-for", options_.wait_for);
    for (const auto& selector : options_.clicks) check("click", selector);
  }

  ~Workers() {
    {
      const std::scoped_lock lock{starting_, mutex_};
      stopping_ = true;
    }
    has_work_.notify_all();
    if (browser_) browser_->close();
    threads_.clear();
    browser_.reset();
  }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  /// A tab is opened only once there is a page for it.
  void add(Order order, std::size_t under_way) {
    if (threads_.size() < std::min(under_way, static_cast<std::size_t>(options_.tabs))) {
      threads_.emplace_back([this] { work(); });
    }
    const std::scoped_lock lock{mutex_};
    orders_.push_back(std::move(order));
    has_work_.notify_one();
  }

  std::optional<Event> next() {
    const std::scoped_lock lock{mutex_};
    if (error_) std::rethrow_exception(error_);
    if (events_.empty()) return std::nullopt;
    std::optional event{std::move(events_.front())};
    events_.pop_front();
    return event;
  }

  bool has_sandbox() { return running_browser()->has_sandbox(); }

  void set_cookies(const std::vector<Cookie>& cookies) {
    const std::scoped_lock lock{starting_};
    cookies_ = cookies;
    if (browser_) send_cookies(cookies_);
  }

  void set_session(const Session& session) {
    const std::scoped_lock lock{starting_};
    session_ = session;
    if (browser_) send_cookies(session_.cookies);
  }

 private:
  /// Each on its own, since one that the browser refuses would take the others with it.
  void send_cookies(const std::vector<Cookie>& cookies) {
    for (const auto& cookie : cookies) {
      const Json fields{{"name", cookie.name},
                        {"value", cookie.value},
                        {"domain", cookie.domain},
                        {"path", cookie.path},
                        {"secure", cookie.secure}};
      browser_->devtools().post("", "Storage.setCookies", {{"cookies", Json::array({fields})}});
    }
  }

  std::shared_ptr<Traffic> running_browser() {
    const std::scoped_lock lock{starting_};
    if (stopping_) throw BrowserError{"the capture is stopping"};
    if (browser_ && browser_->devtools().is_open()) return browser_;
    if (browser_) browser_->close();
    browser_ = std::make_shared<Traffic>(program_, user_agent_, options_.sandbox,
                                         [this](Request request) { emit(std::move(request)); });
    send_cookies(session_.cookies);
    send_cookies(cookies_);
    return browser_;
  }

  std::string login_storage() {
    const std::scoped_lock lock{starting_};
    return session_.storage;
  }

  void emit(Event event) {
    {
      const std::scoped_lock lock{mutex_};
      events_.push_back(std::move(event));
    }
    wake_();
  }

  std::optional<Order> next_order() {
    std::unique_lock lock{mutex_};
    has_work_.wait(lock, [&] { return stopping_ || !orders_.empty(); });
    if (stopping_) return std::nullopt;
    auto order = std::move(orders_.front());
    orders_.pop_front();
    return order;
  }

  Rendering visit(PageDriver& tab, const std::string& url, Purpose purpose) const {
    if (options_.replay) return replay_journey(tab);
    return options_.login ? sign_in_at(tab, url) : render_page(tab, url, purpose);
  }

  Rendering render(std::optional<PageDriver>& tab, std::shared_ptr<Traffic>& browser,
                   const Order& order) {
    const auto& [url, purpose] = order;
    for (int attempt = 1;; ++attempt) {
      std::string cause;
      try {
        if (!tab) tab.emplace(browser = running_browser(), options_, login_storage());
        auto rendering = visit(*tab, url, purpose);
        rendering.attempts = attempt;
        return rendering;
      } catch (const BrowserError& error) {
        cause = error.what();
      } catch (const Json::exception&) {
        cause = "the page kept its content from being read";
      }
      // The end of the browser may be another page's doing, so that earns one more attempt.
      const int attempts = browser && browser->devtools().is_open() ? 2 : 3;
      tab.reset();
      browser.reset();
      if (attempt >= attempts) return {.url = url, .attempts = attempt, .failure = cause};
    }
  }

  void work() {
    try {
      std::shared_ptr<Traffic> browser;
      std::optional<PageDriver> tab;
      std::string storage;
      for (std::size_t pages = 1; const auto order = next_order(); ++pages) {
        if (const auto now = login_storage(); std::exchange(storage, now) != now) tab.reset();
        emit(render(tab, browser, *order));
        constexpr std::size_t kPagesPerTab = 100;  // Its process grows with each.
        if (pages % kPagesPerTab == 0) tab.reset();
      }
    } catch (...) {
      const std::scoped_lock lock{mutex_};
      error_ = std::current_exception();
    }
  }

  const Options options_;
  std::filesystem::path program_;
  const std::string user_agent_;
  const std::function<void()> wake_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<Order> orders_;
  std::deque<Event> events_;
  std::exception_ptr error_;
  bool stopping_ = false;  ///< Set under both locks.

  std::mutex starting_;
  std::vector<Cookie> cookies_;
  Session session_;
  std::shared_ptr<Traffic> browser_;
  std::vector<std::jthread> threads_;
};

TabPool::TabPool(Options options, std::string user_agent, std::function<void()> wake)
    : workers_{
          std::make_unique<Workers>(std::move(options), std::move(user_agent), std::move(wake))} {}

TabPool::~TabPool() = default;

void TabPool::start() { workers_->start(); }

void TabPool::render(std::string url, Purpose purpose) {
  workers_->add({std::move(url), purpose}, ++under_way_);
}

std::optional<TabPool::Event> TabPool::next() {
  auto event = workers_->next();
  if (event && std::holds_alternative<Rendering>(*event)) --under_way_;
  return event;
}

bool TabPool::has_sandbox() { return workers_->has_sandbox(); }

void TabPool::set_cookies(const std::vector<Cookie>& cookies) { workers_->set_cookies(cookies); }

void TabPool::set_session(const Session& session) { workers_->set_session(session); }

}  // namespace sitekeep::browser
