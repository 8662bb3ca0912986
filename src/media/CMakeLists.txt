halation_layer(media halation_image)

add_subdirectory(still)
