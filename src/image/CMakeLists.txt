halation_layer(image halation_base)
