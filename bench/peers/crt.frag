// The `crt` node at its defaults, as a game would run it.
#version 130

uniform sampler2D source;  // sRGB, so its texels arrive in linear light
uniform vec2 output_size;
out vec4 colour;

const vec2 warp = vec2(0.031, 0.041);
const float scan_hardness = 8.0;
const float pixel_hardness = 3.0;
const float bloom = 0.15;

float weight(float distance, float hardness) { return exp2(-hardness * distance * distance); }

// The weighted mean of the texels within `reach` of column `hit.x`, in row `hit.y + down`.
vec3 row(vec2 hit, vec2 offset, int down, int reach, float hardness) {
  vec3 sum = vec3(0.0);
  float total = 0.0;
  for (int across = -reach; across <= reach; ++across) {
    float share = weight(offset.x + float(across), hardness);
    sum += share * textureLod(source, (hit + vec2(across, down)) / vec2(textureSize(source, 0)), 0.0).rgb;
    total += share;
  }
  return sum / total;
}

void main() {
  vec2 flat_place = 2.0 * gl_FragCoord.xy / output_size - 1.0;
  vec2 uv = 0.5 + 0.5 * flat_place * (1.0 + warp * flat_place.yx * flat_place.yx);
  vec2 place = uv * vec2(textureSize(source, 0));
  vec2 hit = floor(place) + 0.5;
  vec2 offset = hit - place;

  vec3 light = vec3(0.0);
  for (int down = -1; down <= 1; ++down) {
    light += row(hit, offset, down, down == 0 ? 2 : 1, pixel_hardness) * weight(offset.y + float(down), scan_hardness);
  }
  for (int down = -2; down <= 2; ++down) {
    bool outer = abs(down) == 2;
    light += bloom * row(hit, offset, down, outer ? 2 : 3, outer ? pixel_hardness : 1.5) *
             weight(offset.y + float(down), 2.0);
  }

  ivec2 pixel = ivec2(gl_FragCoord.xy);
  light *= 0.5 + vec3(equal(ivec3((pixel.x + 3 * pixel.y + 2) % 6 / 2), ivec3(0, 1, 2)));
  light *= float(all(greaterThan(uv, vec2(0.0001))) && all(lessThan(uv, vec2(0.9999))));
  colour = vec4(mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)), 1.0);
}
