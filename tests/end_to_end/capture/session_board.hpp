#pragma once

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {

/// A Korean board that behaves as gnuboard 5 does. Each page starts a session for a visitor who has
/// none, reading a post marks it in the session, and download.php gives a post's file only to a
/// session with that mark. All others get an alert with status 200.
class SessionBoard {
 public:
  static constexpr int kPosts = 4;

  std::atomic<bool> signs_links = false;  ///< With a nonce that holds for one session.
  std::atomic<bool> checks_referer = false;
  std::atomic<bool> refuses_all = false;
  std::atomic<bool> shows_files = true;
  std::atomic<bool> fails_at_first_file = false;  ///< From then on, it answers only 503.

  explicit SessionBoard(ServerOptions options = {}) : server{std::move(options)} {
    for (const auto* path : {"/", "/bbs/board.php", "/bbs/download.php"})
      server.handle(path, [this](const Request& request) { return answer(request); });
  }

  static std::string file(int post) { return fmt::format("%PDF-1.4 공고 {}", post); }
  static std::string post_path(int post) {
    return fmt::format("/bbs/board.php?bo_table=notice&wr_id={}", post);
  }
  static std::string file_path(int post) {
    return fmt::format("/bbs/download.php?bo_table=notice&wr_id={}&no=0", post);
  }

  /// How many of the posts' files the capture holds, under whatever nonce.
  [[nodiscard]] int files_in(const Captured& run) const {
    int held = 0;
    for (int post = 1; post <= kPosts; ++post) {
      held += std::ranges::any_of(run.manifest, [&](const auto& line) {
        return line.first.starts_with(server.url(file_path(post))) &&
               run.bytes(line.first) == file(post);
      });
    }
    return held;
  }

 private:
  static std::string after(const std::string& text, const std::string& name) {
    const auto at = text.find(name);
    if (at == std::string::npos) return {};
    const auto value = text.substr(at + name.size());
    return value.substr(0, value.find_first_of("&;"));
  }

  static Reply page(const std::string& title, const std::string& body) {
    return {200,
            {"Content-Type: text/html; charset=utf-8"},
            fmt::format("<!doctype html><html lang=ko><title>{} | 시청</title>{}", title, body)};
  }

  Reply answer(const Request& request) {
    const std::scoped_lock lock{mutex_};
    is_down_ = fails_at_first_file && (is_down_ || request.path == "/bbs/download.php");
    if (is_down_) return {503};
    auto session = after(request.header("Cookie"), "PHPSESSID=");
    const bool is_new = session.empty();
    if (is_new) session = fmt::format("k3v9q0m7a1b5c8d2e6f4{:06}", ++count_);
    const auto id = after(request.target, "wr_id=");
    const auto reply_with_id = [&] {
      return request.path == "/bbs/board.php" ? post(std::stoi(id), session)
                                              : download(request, std::stoi(id), session);
    };
    auto reply = id.empty() ? list() : reply_with_id();
    if (const auto box = reply.body.find(kLoginBox);
        box != std::string::npos && !request.header("X-Key").empty())
      reply.body.erase(box, kLoginBox.size());
    if (is_new) reply.headers.push_back("Set-Cookie: PHPSESSID=" + session + "; path=/");
    return reply;
  }

  static Reply list() {
    std::string rows;
    for (int id = 1; id <= kPosts; ++id)
      rows += fmt::format("<li><a href='{0}'>{1}번째 공고</a> <a href='{0}&page=1'>새 창</a>",
                          post_path(id), id);
    return page("공지사항", std::string{kLoginBox} + "<ul>" + rows + "</ul>");
  }

  Reply post(int id, const std::string& session) {
    read_.emplace(session, id);
    const auto nonce = signs_links ? fmt::format("&nonce=s{}x{}", ++count_, session) : "";
    const auto link = fmt::format("<a href='{}{}'><strong>공고문 {}.pdf</strong> (1.2K)</a>",
                                  file_path(id), nonce, id);
    return page(fmt::format("{}번째 공고", id),
                fmt::format("{}<p>제{}호를 붙임과 같이 공고합니다.</p>{}<a href=/>목록</a>",
                            kLoginBox, id, shows_files ? link : ""));
  }

  Reply download(const Request& request, int id, const std::string& session) {
    if (refuses_all || !read_.contains({session, id}) ||
        (signs_links && !after(request.target, "nonce=").ends_with(session)) ||
        (checks_referer && !request.header("Referer").starts_with(server.url(post_path(id))))) {
      return page("오류안내 페이지",
                  fmt::format("<script>alert('잘못된 접근입니다.');\n"
                              "document.location.replace(\"{0}\");</script><noscript><p>잘못된 "
                              "접근입니다.<a href='{0}'>돌아가기</a></noscript>",
                              request.header("Referer")));
    }
    return {200,
            {"Content-Type: file/unknown",
             fmt::format("Content-Disposition: attachment; filename=\"notice{}.pdf\"", id)},
            file(id)};
  }

  static constexpr std::string_view kLoginBox =
      "<form method=post action=/bbs/login_check.php><input name=mb_id>"
      "<input type=password name=mb_password><input type=submit value=로그인></form>";

  std::mutex mutex_;
  std::set<std::pair<std::string, int>> read_;
  int count_ = 0;
  bool is_down_ = false;

 public:
  FixtureServer server;  // Last, so that its threads end first.
};

}  // namespace sitekeep::test
