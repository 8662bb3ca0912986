halation_layer(base fmt::fmt nlohmann_json::nlohmann_json)
