sitekeep_library(sitekeep_http
  sitekeep_storage sitekeep_web PkgConfig::libcrypto PkgConfig::libcurl PkgConfig::libssl)
