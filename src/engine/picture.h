#pragma once

#include <functional>

#include "engine/resample.h"

namespace halation {

struct Color {
  Value r, g, b;

  Color(Value grey = 0) : r(grey), g(grey), b(grey) {}
  Color(double grey) : Color(Value(grey)) {}
  Color(Value red, Value green, Value blue) : r(red), g(green), b(blue) {}

  Value operator[](int channel) const { return channel == 0 ? r : channel == 1 ? g : b; }
  bool operator==(const Color&) const = default;
};

/// `function` of each channel of the colours. Grey stays one channel's work, since equal formulas merge.
template <class Function, class... Colors>
Color each(const Function& function, const Colors&... colors) {
  return {function(colors.r...), function(colors.g...), function(colors.b...)};
}

inline Color operator+(const Color& a, const Color& b) { return {a.r + b.r, a.g + b.g, a.b + b.b}; }
inline Color operator-(const Color& a, const Color& b) { return {a.r - b.r, a.g - b.g, a.b - b.b}; }
inline Color operator*(const Color& a, const Color& b) { return {a.r * b.r, a.g * b.g, a.b * b.b}; }
inline Color operator/(const Color& a, const Color& b) { return {a.r / b.r, a.g / b.g, a.b / b.b}; }
inline Color mix(const Color& a, const Color& b, const Color& share) {
  return {mix(a.r, b.r, share.r), mix(a.g, b.g, share.g), mix(a.b, b.b, share.b)};
}
inline Color select(Value condition, const Color& yes, const Color& no) {
  return {select(condition, yes.r, no.r), select(condition, yes.g, no.g), select(condition, yes.b, no.b)};
}
inline Color saturate(const Color& a) { return {saturate(a.r), saturate(a.g), saturate(a.b)}; }
inline Color max(const Color& a, const Color& b) { return {max(a.r, b.r), max(a.g, b.g), max(a.b, b.b)}; }
inline Color pow(const Color& a, const Color& b) { return {pow(a.r, b.r), pow(a.g, b.g), pow(a.b, b.b)}; }
inline Value dot(const Color& a, const Color& b) { return a.r * b.r + a.g * b.g + a.b * b.b; }
inline Value brightest(const Color& a) { return max(max(a.r, a.g), a.b); }
/// With the weights of BT.709.
inline Value luma(const Color& a) { return a == Color(a.r) ? a.r : dot(a, {0.2126, 0.7152, 0.0722}); }

/// The sRGB curve, continued above white and below black.
Color to_linear(const Color& display);
Color to_display(const Color& linear);

/// What flows between nodes: display-encoded colour with straight alpha.
struct Picture {
  Size size;
  Color rgb;
  Value alpha = 1;
  /// Holds depths or ids, which mean nothing when blended across an edge.
  bool unblendable = false;

  Picture with(const Color& color) const { return {size, color, alpha}; }
};

/// Runs a linear filter whose weights sum to 1 over each channel, giving a picture of `size`. Colour is
/// weighted by alpha, so transparent pixels leave no fringe.
Picture filtered(const Picture& picture, Size size, const std::function<Value(const Channel&)>& filter);
/// The same for a blur, which runs in fixed point on pictures that are coarse enough.
Picture blurred(Graph& graph, const Picture& picture, const std::function<Channel(const Channel&)>& blur,
                bool draft = false);

Picture resized(Graph& graph, const Picture& picture, Size size, AxisMap::Filter filter);
/// The picture at the size of another that it is combined with.
Picture fitted(Graph& graph, const Picture& picture, Size size);
Picture gaussian_blurred(Graph& graph, const Picture& picture, double sigma);

/// The picture at a position in its own pixels, computed for each pixel of a grid of `size`. Shifts and zooms
/// are recognised and streamed; other positions need the whole picture in memory.
Picture sampled(Graph& graph, const Picture& picture, Value x, Value y, Size size,
                Sampling sampling = Sampling::bilinear);

}  // namespace halation
