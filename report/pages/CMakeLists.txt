sitekeep_library(sitekeep_pages sitekeep_changes sitekeep_view PkgConfig::libcrypto)

file(GLOB files CONFIGURE_DEPENDS ../templates/* ../messages/* ../scripts/*.js)
sitekeep_embed(sitekeep_pages ${files})
