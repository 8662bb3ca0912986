#include <nlohmann/json.hpp>

#include "engine/functions.h"
#include "preset/reference.h"

namespace halation {
namespace {

using Kind = Parameter::Kind;

Json typed(const char* type, const std::string& description = "") {
  Json schema = Json::object();
  schema["type"] = type;
  if (!description.empty()) schema["description"] = description;
  return schema;
}

Json keyed(const char* key, Json value) {
  Json schema = Json::object();
  schema[key] = std::move(value);
  return schema;
}

Json closed_object(Json properties, const std::vector<std::string>& required = {}) {
  Json schema = typed("object");
  schema["properties"] = std::move(properties);
  schema["additionalProperties"] = false;
  if (!required.empty()) schema["required"] = required;
  return schema;
}

Json named(Json entry) {
  Json schema = typed("object");
  schema["additionalProperties"] = std::move(entry);
  return schema;
}

Json setting_schema(const Parameter& parameter) {
  // Any setting may be a string: an expression, or the name of a preset's parameter.
  Json forms = Json::array({typed("string")});
  if (parameter.kind == Kind::choice) forms.insert(forms.begin(), keyed("enum", parameter.choices));
  if (parameter.kind != Kind::choice && parameter.kind != Kind::picture) forms.push_back(typed("array"));
  if (!parameter.is_word()) {
    Json number = typed(parameter.kind == Kind::integer ? "integer" : "number");
    number["minimum"] = parameter.min;
    number["maximum"] = parameter.max;
    forms.insert(forms.end(), {number, typed("boolean"), keyed("$ref", "#/definitions/keyframes")});
  }
  Json schema = keyed("anyOf", forms);
  schema["description"] = parameter.help + " Takes " + parameter.accepts() + "." +
                          (parameter.initial.empty() ? "" : " Default: " + parameter.initial + ".");
  return schema;
}

/// The keys that a step has when its type is `type`.
Json step_rule(const std::string& type, Json properties) {
  properties["type"] = true;
  properties["id"] = typed("string", "The name by which other nodes read this one.");
  for (const Parameter& parameter : step_parameters()) properties[parameter.name] = setting_schema(parameter);
  Json rule = keyed("if", keyed("properties", keyed("type", keyed("const", type))));
  rule["then"] = closed_object(std::move(properties));
  return rule;
}

Json step_schema() {
  Json types = Json::array();
  Json rules = Json::array();
  const auto add = [&](const std::string& type, const std::string& summary, Json properties) {
    types.emplace_back(keyed("const", type))["description"] = summary;
    rules.push_back(step_rule(type, std::move(properties)));
  };
  for (const NodeType& type : node_types()) {
    Json properties = Json::object();
    for (const Parameter& parameter : type.parameters) properties[parameter.name] = setting_schema(parameter);
    add(type.name, type.summary, std::move(properties));
  }
  Json use = keyed("name", typed("string", "A preset's name, or a file beside this one."));
  use["set"] = typed("object", "Values for its parameters.");
  add("preset", "Another preset, as one node.", use);

  Json schema = typed("object");
  schema["required"] = Json::array({"type"});
  schema["properties"] = keyed("type", keyed("oneOf", types));
  schema["allOf"] = rules;
  return schema;
}

Json keyframes_schema() {
  Json keyframe = keyed("time", true);
  keyframe["value"] = true;
  keyframe["ease"] = keyed("enum", easing_names());
  Json list = typed("array");
  list["items"] = closed_object(keyframe, {"time", "value"});
  return closed_object(keyed("keyframes", list), {"keyframes"});
}

}  // namespace

std::string preset_schema() {
  Json parameter = keyed("default", true);
  parameter["min"] = parameter["max"] = typed("number");
  parameter["help"] = typed("string");
  parameter["type"] = keyed("enum", parameter_type_names());
  parameter["choices"] = typed("array");
  Json pass = keyed("type", keyed("enum", pass_kind_names()));
  pass["optional"] = typed("boolean", "Without it, skip the nodes that need it rather than fail.");
  pass["help"] = typed("string");

  Json root = keyed("$schema", typed("string"));
  root["version"] = keyed("const", Preset::format_version);
  root["description"] = typed("string");
  root["credit"] = typed("string", "Whose look this is.");
  root["reference_height"] = typed("number", "The frame height at which lengths are as written.");
  root["parameters"] = named(closed_object(parameter, {"default"}));
  root["passes"] = named(closed_object(pass));
  root["nodes"] = typed("array");
  root["nodes"]["items"] = step_schema();

  Json schema = keyed("$schema", "http://json-schema.org/draft-07/schema#");
  schema["title"] = "Halation preset";
  schema.update(closed_object(root, {"nodes"}));
  schema["definitions"] = keyed("keyframes", keyframes_schema());
  return schema.dump(1) + "\n";
}

}  // namespace halation
