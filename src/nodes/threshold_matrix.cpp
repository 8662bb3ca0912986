#include "nodes/threshold_matrix.h"

#include <algorithm>
#include <climits>
#include <map>
#include <random>

#include "engine/value.h"

namespace halation {
namespace {

float threshold(int rank, int count) { return (float(rank) + 0.5F) / float(count) - 0.5F; }

Table bayer(int side) {
  std::vector<float> entries;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      int rank = 0;
      for (int bit = 1; bit < side; bit *= 2)
        rank = rank * 4 + (((x ^ y) & bit) != 0 ? 2 : 0) + ((y & bit) != 0 ? 1 : 0);
      entries.push_back(threshold(rank, side * side));
    }
  }
  return Table(std::move(entries), true);
}

Table playstation() {
  std::vector<float> entries = {-4, 0, -3, 1, 2, -2, 3, -1, -3, 1, -4, 0, 3, -1, 2, -2};
  for (float& entry : entries) entry /= 8;
  return Table(std::move(entries), true);
}

/// Ranks cells by filling the largest void each time, as in Ulichney's void-and-cluster method.
Table blue_noise() {
  constexpr int side = 64;
  constexpr int reach = 7;
  constexpr int taken = INT_MAX / 2;
  std::vector<int> bell;
  for (int squared = 0; squared <= 2 * reach * reach; ++squared) {
    bell.push_back(static_cast<int>(exp(Value(squared / -6.0)).constant() * 1e6F));
  }
  // A little unevenness keeps the first points off a lattice.
  std::mt19937 random(1);
  std::vector<int> crowding(side * side);
  for (int& cell : crowding) cell = static_cast<int>(random() % 30000);
  std::vector<float> entries(crowding.size());
  for (int rank = 0; rank < side * side; ++rank) {
    const auto emptiest =
        static_cast<int>(std::min_element(crowding.begin(), crowding.end()) - crowding.begin());
    entries[emptiest] = threshold(rank, side * side);
    crowding[emptiest] = taken;
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx) {
        crowding[((emptiest / side + dy) & (side - 1)) * side + ((emptiest + dx) & (side - 1))] +=
            bell[dx * dx + dy * dy];
      }
    }
  }
  return Table(std::move(entries), true);
}

}  // namespace

const Table& threshold_matrix(const std::string& name) {
  if (name == "blue_noise") {
    static const Table costly = blue_noise();
    return costly;
  }
  static const std::map<std::string, Table> cheap = {{"psx", playstation()},
                                                     {"bayer2", bayer(2)},
                                                     {"bayer4", bayer(4)},
                                                     {"bayer8", bayer(8)},
                                                     {"bayer16", bayer(16)}};
  return cheap.at(name);
}

}  // namespace halation
