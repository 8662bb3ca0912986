#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <random>

#include "kernels/machine.h"
#include "kernels/simd.h"
#include "kernels/sums.h"
#include "support/catch.h"

namespace halation {
namespace {

std::vector<float> random_floats(std::size_t count, float low, float high, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = low + (high - low) * float(random() >> 8) * 0x1p-24F;
  return values;
}

double by_definition(Op op, double a, double b, double c) {
  const double results[] = {a,
                            std::abs(a),
                            std::floor(a),
                            a - std::floor(a),
                            std::clamp(a, 0.0, 1.0),
                            a * a,
                            std::sqrt(a),
                            std::exp2(a),
                            std::log2(a),
                            a <= 0.0031308 ? a * 12.92 : 1.055 * std::pow(a, 1 / 2.4) - 0.055,
                            std::sin(2 * std::numbers::pi * a),
                            a + b,
                            a - b,
                            a * b,
                            a / b,
                            std::min(a, b),
                            std::max(a, b),
                            double(a < b),
                            double(a <= b),
                            double(a == b),
                            NAN,
                            NAN,
                            a * b + c,
                            a + (b - a) * c,
                            a != 0 ? b : c};
  return results[std::size_t(op)];
}

using Inputs = std::array<std::vector<float>, 3>;

/// `op` over the inputs, with one of them in the accumulator.
std::vector<float> run(Op op, const Inputs& in, int held = 0, unsigned scalars = 0) {
  std::vector<float> out(in[0].size());
  std::vector<Slot> slots(3);
  for (int i = 0; i < 3; ++i) slots[i] = {in[i].data(), (scalars >> i & 1) != 0 ? 0 : 4};
  slots.push_back({out.data(), 4});
  const Instruction code[] = {{Form::load((scalars >> held & 1) != 0), {held}},
                              {Form::of(op, held, scalars), {0, 1, 2}},
                              {Form::store(), {3}}};
  execute(code, slots.data(), 0, static_cast<int>(out.size()));
  return out;
}

std::vector<Op> all_ops() {
  std::vector<Op> ops;
  for (int i = 0; i <= int(Op::select); ++i) ops.push_back(Op(i));
  return ops;
}

}  // namespace

TEST_CASE("each operation matches its definition, with any operands as scalars") {
  for (const Op op : all_ops()) {
    if (op == Op::hash || op == Op::cross_hashes) continue;
    const float low = op == Op::sqrt || op == Op::log2 ? 1e-6F : -8;
    const std::array in = {random_floats(512, low, 8, 1), random_floats(512, -2, 2, 2),
                           random_floats(512, -1, 1, 3)};
    for (int form = 0; form < arity(op) << arity(op); ++form) {
      const unsigned scalars = form / arity(op);
      const std::vector<float> out = run(op, in, form % arity(op), scalars);
      double worst = 0;
      for (int i = 0; i < 512; ++i) {
        const auto operand = [&](int k) { return in[k][(scalars >> k & 1) != 0 ? 0 : i]; };
        const double expected = by_definition(op, operand(0), operand(1), operand(2));
        worst = std::max(worst, std::abs(out[i] - expected) / std::max(1.0, std::abs(expected)));
      }
      CAPTURE(name_of(op), scalars);
      CHECK(worst < 4e-6);
    }
  }
}

TEST_CASE("every target gives the same bits, also for zeros, infinities and NaN") {
  const std::vector<float> odd = {0.0F,  -0.0F,      1,      -1,      0.5F,     -2.5F,     1e-40F, FLT_MAX,
                                  -3e9F, 8388607.5F, 127.5F, -126.7F, INFINITY, -INFINITY, NAN,    -0.3F};
  std::array<std::vector<float>, 3> in;
  for (std::size_t i = 0; i < 4096; ++i) {
    for (std::size_t k = 0; k < 3; ++k) in[k].push_back(odd[i >> 4 * k & 15]);
  }
  for (const Op op : all_ops()) {
    std::vector<std::uint32_t> expected;
    for (const std::string& target : simd_targets()) {
      select_simd(target);
      const std::vector<float> out = run(op, in);
      std::vector<std::uint32_t> bits;
      bits.reserve(out.size());
      for (const float value : out)
        bits.push_back(std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value));
      if (expected.empty()) expected = bits;
      const auto differs = std::mismatch(bits.begin(), bits.end(), expected.begin()).first - bits.begin();
      CAPTURE(name_of(op), target);
      CHECK(differs == 4096);
    }
  }
  select_simd("best");
}

TEST_CASE("hashes are evenly spread and unrelated to their neighbours") {
  std::array<int, 16> buckets{};
  double correlation = 0;
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x) {
      const float value = evaluate(Op::hash, float(x), float(y));
      ++buckets.at(static_cast<std::size_t>(value * 16));
      correlation += (value - 0.5) * (evaluate(Op::hash, float(x + 1), float(y)) - 0.5) * 12 / (128 * 128);
    }
  }
  for (const int count : buckets) CHECK(std::abs(count - 1024) < 110);
  CHECK(std::abs(correlation) < 0.03);
}

TEST_CASE("weighted sums match their definitions") {
  const int count = GENERATE(1, 63, 200);
  const std::vector<float> in = random_floats(1024, 0, 1, 4);
  const std::vector<float> weights = random_floats(1024, -1, 1, 5);
  const std::span<const float> four(weights.data(), 4);
  std::vector<float> out(512);
  const auto check = [&](const std::function<double(int i, int t)>& term) {
    for (int i = 0; i < count; ++i)
      REQUIRE(out[i] == Approx(term(i, 0) + term(i, 1) + term(i, 2) + term(i, 3)).margin(1e-6));
  };

  const std::vector<Term> terms = {{0, 0, four[0]}, {0, 9, four[1]}, {1, -2, four[2]}, {1, 7, four[3]}};
  const void* const starts[] = {in.data(), &in[20]};
  WeightedSum(Precision::floats, terms).run(starts, 5, out.data(), count);
  check([&](int i, int t) { return double(four[t]) * in[9 * t + 5 + i]; });

  sum_halving(Precision::floats, in.data(), four, out.data(), count);
  check([&](int i, int t) { return double(four[t]) * in[2 * i + t]; });

  sum_doubling(Precision::floats, in.data(), in.data() + 3, weights.data(), out.data(), count);
  check([&](int i, int t) { return t < 2 ? double(weights[i % 2 * 2 + t]) * in[i / 2 + i % 2 * 3 + t] : 0; });

  // Neighbours first, then far apart.
  std::vector<std::int32_t> first(256);
  for (int i = 0; i < 256; ++i) first[i] = i < 100 ? i / 3 : i * 37 % 900;
  sum_scattered(in.data(), first.data(), weights.data(), 4, out.data(), count);
  check([&](int i, int t) { return double(weights[t * round_up(count) + i]) * in[first[i] + t]; });
}

TEST_CASE("fixed-point sums stay within half a level, however many and faint their terms") {
  const int size = GENERATE(1, 4, 32, 33, 500, 2048);
  const float least_weight = GENERATE(-0.3F, 1.0F);
  const std::vector<float> weights = random_floats(size, least_weight, 1, size);
  std::vector<Term> terms;
  terms.reserve(size);
  for (int t = 0; t < size; ++t) terms.push_back({0, t % 97, weights[t] / float(size)});
  // Dark and flat is the worst case, since every product then rounds the same way.
  const float brightest = GENERATE(0.004F, 0.02F, 1.0F);
  const float darkest_share = GENERATE(0.0F, 1.0F);
  std::vector<std::int16_t> in;
  for (const float value : random_floats(600, darkest_share, 1, 6))
    in.push_back(static_cast<std::int16_t>(value * brightest * fixed_white));
  std::vector<std::int16_t> out(400);
  const void* const start = in.data();
  WeightedSum(Precision::fixed, terms).run(&start, 0, out.data(), 333);
  for (int i = 0; i < 333; i += 3) {
    double sum = 0;
    for (const Term& term : terms) sum += double(term.weight) * in[i + term.shift];
    REQUIRE(std::abs(out[i] - sum) <= fixed_white / 255 / 2);
  }
}

}  // namespace halation
