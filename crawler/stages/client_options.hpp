#pragma once

#include <filesystem>

#include "common/net/client.hpp"
#include "common/net/redaction.hpp"
#include "crawler/rules/scope.hpp"

namespace sitekeep::crawl {

[[nodiscard]] net::ClientOptions client_options(const Settings& settings, const Scope& scope,
                                                const std::filesystem::path& spool_folder);

[[nodiscard]] net::Redactor make_redactor(const Settings& settings);

}  // namespace sitekeep::crawl
