sitekeep_library(sitekeep_storage
  PkgConfig::icu-uc PkgConfig::libbrotlidec PkgConfig::libcrypto PkgConfig::libdeflate
  PkgConfig::libisal PkgConfig::libzstd PkgConfig::sqlite3 PkgConfig::zlib)
