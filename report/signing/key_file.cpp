#include "report/signing/key_file.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/store.h>
#include <openssl/ui.h>

#include <fstream>

#include "common/web/text/encoding.hpp"

namespace sitekeep::report {
namespace {

struct PasswordRequest {
  const std::string& password;
  bool& wanted;
};

int give_password(char* buffer, int size, int, void* data) noexcept {
  const auto& request = *static_cast<PasswordRequest*>(data);
  request.wanted = true;
  return static_cast<int>(request.password.copy(buffer, static_cast<std::size_t>(size)));
}

std::string read_key_bytes(std::string_view flag, const std::filesystem::path& path) {
  constexpr std::size_t kMaxBytes = 4'000'000;
  std::ifstream file{path, std::ios::binary};  // It may be a pipe.
  std::string bytes(kMaxBytes, '\0');
  file.read(bytes.data(), kMaxBytes);
  if (!file.eof()) {
    throw std::invalid_argument{fmt::format("--{}: {} {}", flag, path.string(),
                                            file ? "is larger than 4 MB"
                                                 : "cannot be read. Check the path and the file's "
                                                   "permissions, or put back your copy of it")};
  }
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return web::decode_if_marked(bytes);
}

}  // namespace

KeyFile read_key_file(std::string_view flag, const std::filesystem::path& path,
                      const std::string& password) {
  const auto bytes = read_key_bytes(flag, path);
  const auto reader = openssl::reader_of(bytes);
  KeyFile file;
  PasswordRequest request{password, file.wanted_password};
  const std::unique_ptr<UI_METHOD, decltype(&UI_destroy_method)> prompt{
      UI_UTIL_wrap_read_pem_callback(give_password, 0), UI_destroy_method};
  const std::unique_ptr<OSSL_STORE_CTX, decltype(&OSSL_STORE_close)> store{
      OSSL_STORE_attach(reader.get(), "file", nullptr, nullptr, prompt.get(), &request, nullptr,
                        nullptr, nullptr),
      OSSL_STORE_close};
  openssl::require(store != nullptr);
  // A failed load need not move on in the file.
  for (int failures = 0; failures < 16 && OSSL_STORE_eof(store.get()) == 0;) {
    const std::unique_ptr<OSSL_STORE_INFO, decltype(&OSSL_STORE_INFO_free)> item{
        OSSL_STORE_load(store.get()), OSSL_STORE_INFO_free};
    if (!item) {
      ++failures;
    } else if (OSSL_STORE_INFO_get_type(item.get()) == OSSL_STORE_INFO_PKEY) {
      file.key.reset(OSSL_STORE_INFO_get1_PKEY(item.get()));
    } else if (OSSL_STORE_INFO_get_type(item.get()) == OSSL_STORE_INFO_CERT) {
      openssl::require(X509_add_cert(file.certificates.get(), OSSL_STORE_INFO_get0_CERT(item.get()),
                                     X509_ADD_FLAG_UP_REF | X509_ADD_FLAG_NO_DUP) == 1);
    }
  }
  ERR_clear_error();
  return file;
}

}  // namespace sitekeep::report
