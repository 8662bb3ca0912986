// Draws a chequered floor with its depth, lets Halation fog it, and prints the result as a PPM picture.

#include <halation/halation.h>

#include <iostream>

int main() try {
  constexpr int width = 640;
  constexpr int height = 360;
  std::vector<std::uint8_t> colour;
  std::vector<float> depth;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float distance = 2.0F * height / float(y + 1);
      const int square = int(distance) + int(1000 + (float(x) - width / 2.0F) * distance / height);
      const std::uint8_t red = square % 2 == 0 ? 220 : 40;
      colour.insert(colour.end(), {red, 70, 90});
      depth.push_back(distance);
    }
  }

  halation::Effect effect("slumberland");
  effect.set("fog_end", 30);
  halation::FrameInputs inputs;
  inputs.passes["depth"] = {depth.data(), width, height, 1, halation::Samples::f32};
  const halation::Image result = effect.render({colour.data(), width, height}, inputs);

  std::cout << "P6 " << result.width << ' ' << result.height << " 255\n";
  std::cout.write(static_cast<const char*>(result.pixels), result.stride * result.height);
} catch (const halation::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
