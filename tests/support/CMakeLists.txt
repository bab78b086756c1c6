sitekeep_library(test_support PkgConfig::libcrypto PkgConfig::libssl PkgConfig::zlib)
