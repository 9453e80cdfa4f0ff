#include "io/fclib/problem.hpp"

#include <limits>
#include <utility>

#include "base/errors.hpp"
#include "linalg/block.hpp"

namespace stiction::fclib {
namespace {

using linalg::block_size;
using linalg::Vec6;

constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

class Builder {
 public:
  explicit Builder(const Problem& problem)
      : problem_(problem), first_freedom_(problem.bodies.size(), absent) {}

  MatrixProblem build() {
    for (std::size_t body = 0; body < problem_.bodies.size(); ++body) {
      if (problem_.bodies[body].moves()) add_body(body);
    }
    for (const ContactPair& pair : problem_.pairs) add_contacts(pair);
    for (const RowBlock& block : problem_.blocks) add_limits(block);
    for (const RowBlock& block : problem_.blocks) {
      for (const Row& row : problem_.rows_of(block)) {
        if (row.low == -infinity && row.high == infinity) {
          add_row(block.a, row.on_a, block.b, row.on_b, row.bias);
        }
      }
    }
    if (result_.friction.empty()) refuse("it has no contacts. Choose a step in which bodies touch");
    return std::move(result_);
  }

 private:
  void add_body(std::size_t index) {
    const ProblemBody& body = problem_.bodies[index];
    const auto first = static_cast<std::uint32_t>(result_.force.size());
    first_freedom_[index] = first;
    const Mat3 inertia = to_mat3(to_sym3(inverse(to_mat3(body.inverse_inertia))));
    for (int i = 0; i < 3; ++i) {
      result_.matrix.push_back({first + i, first + i, 1 / body.inverse_mass});
      for (int j = 0; j < 3; ++j) {
        if (inertia[i][j] == 0) continue;
        result_.matrix.push_back({first + 3 + i, first + 3 + j, inertia[i][j]});
      }
    }
    const Vec6 momentum(body.free.linear / body.inverse_mass, inertia * body.free.angular);
    for (std::size_t i = 0; i < block_size; ++i) result_.force.push_back(momentum[i]);
  }

  // Returns the row's velocity from this body, if that is known beforehand.
  double add_side(std::uint32_t body, const Twist& on_body) {
    if (first_freedom_[body] == absent) return dot(on_body, problem_.bodies[body].free);
    const Vec6 entries(on_body.linear, on_body.angular);
    for (std::uint32_t i = 0; i < block_size; ++i) {
      if (entries[i] == 0) continue;
      result_.jacobian.push_back({result_.rows(), first_freedom_[body] + i, entries[i]});
    }
    return 0;
  }

  void add_row(std::uint32_t a, const Twist& on_a, std::uint32_t b, const Twist& on_b,
               double bias) {
    bias += add_side(a, on_a);
    bias += add_side(b, on_b);
    result_.offset.push_back(bias);
  }

  void add_contacts(const ContactPair& pair) {
    const ContactLaw& law = problem_.laws[pair.law];
    if (law.resists_turning() || law.needs_ellipsoid()) {
      refuse(
          "the format has no rolling, spinning or anisotropic friction. Remove it from the scene");
    }
    for (const Contact& contact : problem_.contacts_of(pair)) {
      const Vec3 tangent = perpendicular(contact.normal);
      double bias = contact.bias;
      for (const Vec3& axis : {contact.normal, tangent, cross(contact.normal, tangent)}) {
        add_row(pair.a, {axis, cross(contact.arm_a, axis)}, pair.b,
                {-axis, cross(axis, contact.arm_b)}, std::exchange(bias, 0));
      }
      result_.friction.push_back(law.friction);
    }
  }

  void add_limits(const RowBlock& block) {
    for (const Row& row : problem_.rows_of(block)) {
      const bool pushes = row.low == 0 && row.high == infinity;
      const bool pulls = row.low == -infinity && row.high == 0;
      const bool unbounded = row.low == -infinity && row.high == infinity;
      if (row.compliance != 0 || !(pushes || pulls || unbounded)) {
        refuse(
            "the format has no joint springs, joint friction or motors of limited force. "
            "Remove them from the scene");
      }
      if (unbounded) continue;
      const double sign = pushes ? 1 : -1;
      add_row(block.a, row.on_a * sign, block.b, row.on_b * sign, row.bias * sign);
      result_.offset.insert(result_.offset.end(), 2, 0.0);
      result_.friction.push_back(0);
    }
  }

  const Problem& problem_;
  std::vector<std::uint32_t> first_freedom_;
  MatrixProblem result_;
};

}  // namespace

MatrixProblem global_form(const Problem& problem) { return Builder(problem).build(); }

}  // namespace stiction::fclib
