sitekeep_library(sitekeep_report sitekeep_storage)

file(GLOB templates CONFIGURE_DEPENDS templates/*)
sitekeep_embed(sitekeep_report ${templates})

add_subdirectory(view)
target_link_libraries(sitekeep_report PUBLIC sitekeep_view)

add_subdirectory(changes)
target_link_libraries(sitekeep_report PUBLIC sitekeep_changes)
