sitekeep_library(sitekeep_view sitekeep_storage sitekeep_web PkgConfig::libcrypto)
sitekeep_embed(sitekeep_view banner.css)
