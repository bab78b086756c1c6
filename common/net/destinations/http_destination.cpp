
#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/net/destinations/destination_kinds.hpp"

namespace sitekeep::net {
namespace {

/// What the server's Repr-Digest (RFC 9530) or Digest (RFC 3230) says of its copy, if anything.
std::optional<Holding> offered_checksum(const UploadAnswer& answer, const OutgoingFile& file) {
  constexpr std::string_view kLabel = "sha-256=";
  if (!answer.headers.first("Content-Encoding").empty()) return std::nullopt;
  const auto digests = answer.headers.joined("Repr-Digest") + "," + answer.headers.joined("Digest");
  for (auto digest : split(digests, ',')) {
    digest = trim(digest);
    if (!equal_ignoring_case(digest.substr(0, kLabel.size()), kLabel)) continue;
    return trim(digest.substr(kLabel.size()), ":") == to_base64(file.sha256) ? Holding::same
                                                                             : Holding::other;
  }
  return std::nullopt;
}

RemoteError hidden_file() {
  return {
      RemoteError::Kind::lasting,
      "the destination already holds a file of this name, but lets sitekeep read neither the file "
      "nor its checksum, so the two cannot be compared. Give the account permission to read it"};
}

UploadOptions with_headers(const web::Url& url, const DestinationSettings& settings) {
  auto options = upload_options(url, settings);
  options.headers = settings.headers;
  return options;
}

class HttpDestination : public Destination {
 public:
  HttpDestination(const web::Url& url, const DestinationSettings& settings)
      : folder_{url.origin().append(url.path())},
        query_{url.query()},
        client_{with_headers(url, settings)} {
    if (!folder_.ends_with('/')) folder_ += '/';
  }

  /// A query may be a secret, and may also be what tells two places apart.
  [[nodiscard]] std::string name() const override {
    return query_.empty() ? folder_ : folder_ + "?#" + sha256_hex(query_).substr(0, 8);
  }

  void check_health(bool) override { require_answer(client_, {"HEAD", url_of("")}); }

  /// A server that takes uploads may answer HEAD with 403 or 404, so those prove nothing.
  bool check_access() override {
    const auto answer = client_.ask({"HEAD", url_of("")});
    if (answer.status == 401) throw answer.refusal("HEAD");
    return false;
  }

  Receipt put(const OutgoingFile& file) override {
    const auto before = look(file);
    if (before.is_hidden) throw hidden_file();
    if (is_there(file, before.holding)) return {before.proof, true};

    auto headers = file.headers();
    headers.insert(headers.end(), {content_digest(file.sha256), "If-None-Match: *"});
    const auto answer = client_.ask({"PUT", url_of(file.name), headers, file.whole()});
    const bool is_taken = answer.status == 412;
    if (!answer.ok() && !is_taken) throw answer.refusal("PUT");
    if (offered_checksum(answer, file) == Holding::same) {
      return {Receipt::Proof::checksum, is_taken};
    }
    // In an answer with a body of its own, the checksum may be that body's.
    if (!is_taken && answer.text.empty() && offered_checksum(answer, file)) throw garbled_copy();

    const auto after = look(file);
    if (is_taken && !is_there(file, after.holding)) throw hidden_file();
    if (after.holding == Holding::other) throw garbled_copy();
    return {after.holding == Holding::same ? after.proof : Receipt::Proof::status, is_taken};
  }

 private:
  struct Sighting {
    Holding holding = Holding::nothing;  ///< Also where the server does not tell.
    Receipt::Proof proof = Receipt::Proof::read_back;
    bool is_hidden = false;  ///< A file is there, and cannot be read.
  };

  [[nodiscard]] web::Url url_of(const std::string& name) const {
    return web::Url::parse(folder_ + encode_segment(name) + query_).value();
  }

  /// A server that takes uploads need not serve them: only a passing refusal is an error.
  UploadAnswer read(const std::string& method, const OutgoingFile& file,
                    const ByteSink& sink = {}) {
    auto answer = client_.ask({.method = method,
                               .url = url_of(file.name),
                               .headers = {"Want-Repr-Digest: sha-256=10",
                                           "Cache-Control: no-cache", "Accept-Encoding: identity"},
                               .download = sink});
    if (answer.status != 501 && answer.refusal(method).kind == RemoteError::Kind::transient) {
      throw answer.refusal(method);
    }
    return answer;
  }

  Sighting look(const OutgoingFile& file) {
    const auto is_absent = [](int status) { return status == 404 || status == 410; };
    const auto head = read("HEAD", file);
    if (is_absent(head.status)) return {};
    if (const auto holding = offered_checksum(head, file); holding && head.ok()) {
      return {*holding, Receipt::Proof::checksum};
    }
    Sighting sighting;
    sighting.holding = compare_with(file, [&](const ByteSink& sink) {
      const auto answer = read("GET", file, sink);
      sighting.is_hidden = head.ok() && !answer.ok() && !is_absent(answer.status);
      return answer.ok();
    });
    return sighting;
  }

  std::string folder_;
  std::string query_;
  UploadClient client_;
};

}  // namespace

std::unique_ptr<Destination> open_http_destination(const DestinationSettings& settings) {
  const auto url = web::Url::parse(settings.address);
  if (!url) throw std::invalid_argument{"the destination is not a valid http or https address"};
  return std::make_unique<HttpDestination>(*url, settings);
}

}  // namespace sitekeep::net
