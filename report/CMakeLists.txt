sitekeep_library(sitekeep_report sitekeep_storage)

add_subdirectory(pages)
target_link_libraries(sitekeep_report PUBLIC sitekeep_pages)

add_subdirectory(view)
target_link_libraries(sitekeep_report PUBLIC sitekeep_view)

add_subdirectory(changes)
target_link_libraries(sitekeep_report PUBLIC sitekeep_changes)

add_subdirectory(signing)
target_link_libraries(sitekeep_report PUBLIC sitekeep_signing)

add_subdirectory(wacz)
target_link_libraries(sitekeep_report PUBLIC sitekeep_wacz)

add_subdirectory(delivery)
