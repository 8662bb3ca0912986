halation_layer(media halation_image)

add_subdirectory(still)

add_subdirectory(clip)
