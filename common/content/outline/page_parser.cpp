#include "common/content/outline/page_parser.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "common/content/outline/gumbo_outline.hpp"

namespace sitekeep::content {
namespace {

/// Texts and lists of them over a socket, each after its length. Once the other end is gone,
/// nothing is sent, what is received is empty, and ok() is false.
class Wire {
 public:
  explicit Wire(int socket) : socket_{socket} {}

  [[nodiscard]] bool ok() const { return ok_; }

  void put(std::string_view text) {
    put_number(text.size());
    out_ += text;
  }
  void put_list(const std::vector<std::string>& texts) {
    put_number(texts.size());
    for (const auto& text : texts) put(text);
  }
  void flush() {
    for (std::string_view rest = out_; ok_ && !rest.empty();) {
      rest.remove_prefix(moved(::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL)));
    }
    out_.clear();
  }

  std::string get() { return take(get_number()); }
  std::vector<std::string> get_list() {
    std::vector<std::string> texts;
    for (auto count = get_number(); ok_ && count > 0; --count) texts.push_back(get());
    return texts;
  }

  void put_number(std::size_t number) {
    out_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  std::size_t get_number() {
    std::size_t number = 0;
    const auto bytes = take(sizeof number);
    std::memcpy(&number, bytes.data(), bytes.size());
    return number;
  }

 private:
  std::string take(std::size_t size) {
    std::string bytes;
    while (ok_ && bytes.size() < size) {
      if (unread_.empty()) unread_ = {in_.data(), moved(::read(socket_, in_.data(), in_.size()))};
      const auto piece = unread_.substr(0, size - bytes.size());
      bytes += piece;
      unread_.remove_prefix(piece.size());
    }
    return ok_ ? bytes : std::string{};
  }

  std::size_t moved(ssize_t result) {
    if (result > 0) return static_cast<std::size_t>(result);
    ok_ = result < 0 && errno == EINTR;
    return 0;
  }

  int socket_;
  bool ok_ = true;
  std::string out_;
  std::array<char, 65536> in_{};
  std::string_view unread_;
};

void put_outline(Wire& wire, const Outline& outline) {
  wire.put(outline.title);
  wire.put(outline.base);
  wire.put_number(outline.spots.size());
  for (const auto& spot : outline.spots) {
    wire.put_number(static_cast<std::size_t>(spot.kind));
    wire.put_number(spot.hidden ? 1 : 0);
    wire.put_number(spot.node);
    wire.put(spot.lead);
    wire.put(spot.value);
  }
  wire.put_number(outline.nodes.size());
  for (const auto& node : outline.nodes) {
    wire.put_number(node.parent);
    wire.put_number(node.position);
    wire.put(node.names);
  }
}

Outline get_outline(Wire& wire) {
  const auto get_index = [&] { return static_cast<std::uint32_t>(wire.get_number()); };
  Outline outline{.title = wire.get(), .base = wire.get(), .nodes = {}};
  for (auto count = wire.get_number(); wire.ok() && count > 0; --count) {
    outline.spots.push_back({static_cast<Spot::Kind>(wire.get_number()), wire.get_number() != 0,
                             get_index(), wire.get(), wire.get()});
  }
  for (auto count = wire.get_number(); wire.ok() && count > 0; --count)
    outline.nodes.push_back({get_index(), get_index(), wire.get()});
  return outline;
}

/// Processor time, so that a busy machine gives the same result. SIGPROF ends the process.
void limit_processor_time(std::size_t page_bytes) {
  const itimerval timer{.it_value = {.tv_sec = static_cast<time_t>(2 + page_bytes / 1'000'000)}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

void serve_page_parser() {
  ::prctl(PR_SET_DUMPABLE, 0);  // A crash here is expected, and leaves no core file.
  Wire wire{STDIN_FILENO};
  while (true) {
    const Selectors ignored{wire.get_list()};
    const auto html = wire.get();
    if (!wire.ok()) return;
    limit_processor_time(html.size());
    put_outline(wire, outline_of_tree(html, ignored));
    limit_processor_time(html.size());  // Afresh, so that the rest cannot run out on the next page.
    wire.flush();
  }
}

std::optional<Outline> PageParser::parse(std::string_view html) {
  if (!child_) start();
  Wire wire{socket_->descriptor()};
  wire.put_list(selectors_);
  wire.put(html);
  wire.flush();
  auto outline = get_outline(wire);
  if (wire.ok()) return outline;
  child_.reset();
  return std::nullopt;
}

void PageParser::start() {
  auto [ours, theirs] = File::socket_pair();
  child_.emplace(std::vector<std::string>{"sitekeep", std::string{kPageParserArgument}},
                 ChildOptions{.files = {&theirs, &theirs, nullptr}, .blocks_interrupts = true});
  socket_ = std::move(ours);
}

}  // namespace sitekeep::content
