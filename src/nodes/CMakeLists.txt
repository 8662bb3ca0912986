halation_layer(nodes halation_engine)
