#include "inverses.hpp"

#include <stdexcept>
#include <vector>

#include "edge_matrix.hpp"
#include "math/svd.hpp"
#include "solvers/quasi_newton/matrices.hpp"

namespace stiction::paper {
namespace {

/// As in section 4.3, contacts stay out of the matrix.
class Fitted : public Inverse {
 public:
  Fitted(const Objective& objective, double share) : matrix_(objective, share) {}
  void solve(std::span<Vec3> v) override { matrix_.solve(v); }

 private:
  quasi_newton::ConstantMatrix matrix_;
};

class ScaledIdentity : public Inverse {
 public:
  /// With no pair yet, the scale is that of the fitted matrix's mean diagonal.
  explicit ScaledIdentity(const Objective& objective) : change_(objective.masses.size()) {
    double trace = objective.total_mass / (objective.span * objective.span);
    for (const auto& [a, b, stiffness] : objective.elastic.couplings()) {
      if (a == b) trace += stiffness;
    }
    first_scale_ = static_cast<double>(change_.size()) / trace;
  }

  void follow(const Iterate& now, const Iterate* before) override {
    scale_ = first_scale_;
    if (before == nullptr) return;
    linalg::combine(now.gradient, -1, before->gradient, change_);
    const double curvature = linalg::inner(now.x, change_) - linalg::inner(before->x, change_);
    if (curvature > 0) scale_ = curvature / linalg::inner(change_, change_);
  }

  void solve(std::span<Vec3> v) override {
    for (Vec3& entry : v) entry *= scale_;
  }

 private:
  std::vector<Vec3> change_;
  double first_scale_ = 0;
  double scale_ = 0;
};

class FactoredHessian : public Inverse {
 public:
  FactoredHessian(Objective& objective, std::span<const Vec3> rest, Matrix kind)
      : objective_(objective), matrix_(objective), kind_(kind) {
    factorise(rest);
  }

  void follow(const Iterate& now, const Iterate* before) override {
    if (kind_ == Matrix::projected || (kind_ == Matrix::first && before == nullptr)) {
      factorise(now.x);
    }
  }

  void solve(std::span<Vec3> v) override { matrix_.solve(v); }

 private:
  void factorise(std::span<const Vec3> x) {
    if (!matrix_.factorise(objective_, x)) throw std::runtime_error("the Hessian is singular.");
  }

  Objective& objective_;
  quasi_newton::NewtonMatrix matrix_;
  Matrix kind_;
};

/// Stiffness warping (Mueller et al., 2002). Once a step, each vertex takes the rotation that best
/// fits its edges.
class WarpedHessian : public Inverse {
 public:
  WarpedHessian(Objective& objective, std::span<const Vec3> rest)
      : objective_(objective), rest_(rest), at_rest_(objective, rest, Matrix::rest) {}

  void follow(const Iterate& now, const Iterate* before) override {
    if (before != nullptr) return;
    turns_.assign(rest_.size(), Mat3{});
    objective_.elastic.for_each_pair([&](std::uint32_t a, std::uint32_t b) {
      const Mat3 spread = outer(now.x[a] - now.x[b], rest_[a] - rest_[b]);
      turns_[a] += spread;
      turns_[b] += spread;
    });
    for (Mat3& turn : turns_) {
      const Svd<double> svd = decompose<double>({turn.column(0), turn.column(1), turn.column(2)});
      turn = outer(svd.u.x, svd.v.x) + outer(svd.u.y, svd.v.y) + outer(svd.u.z, svd.v.z);
    }
  }

  void solve(std::span<Vec3> v) override {
    for (std::size_t at = 0; at < v.size(); ++at) v[at] = turns_[at].transposed_times(v[at]);
    at_rest_.solve(v);
    for (std::size_t at = 0; at < v.size(); ++at) v[at] = turns_[at] * v[at];
  }

 private:
  const Objective& objective_;
  std::span<const Vec3> rest_;
  FactoredHessian at_rest_;
  std::vector<Mat3> turns_;
};

class IteratedFit : public Inverse {
 public:
  IteratedFit(const Objective& objective, const Recipe& recipe)
      : matrix_(objective), iterations_(recipe.cg) {
    matrix_.reset(1);
    for (const auto& [a, b, stiffness] : objective.elastic.couplings()) {
      matrix_.add(a, b, recipe.share * stiffness);
    }
  }

  void solve(std::span<Vec3> v) override { matrix_.solve(v, iterations_); }

 private:
  EdgeMatrix<double> matrix_;
  int iterations_;
};

class IteratedHessian : public Inverse {
 public:
  IteratedHessian(Objective& objective, std::span<const Vec3> rest, const Recipe& recipe)
      : objective_(objective), matrix_(objective), recipe_(recipe) {
    assemble(rest);
  }

  void follow(const Iterate& now, const Iterate* /*before*/) override { assemble(now.x); }
  void solve(std::span<Vec3> v) override { matrix_.solve(v, recipe_.cg); }

 private:
  void assemble(std::span<const Vec3> x) {
    matrix_.reset(Mat3::identity());
    objective_.elastic.for_each_hessian_block(
        x, recipe_.matrix == Matrix::projected,
        [&](std::uint32_t a, std::uint32_t b, const Mat3& block) { matrix_.add(a, b, block); });
    for (const quasi_newton::HalfSpace& contact : objective_.contacts) {
      matrix_.add(contact.vertex, contact.vertex, contact.hessian(x[contact.vertex]));
    }
  }

  Objective& objective_;
  EdgeMatrix<Mat3> matrix_;
  Recipe recipe_;
};

}  // namespace

std::unique_ptr<Inverse> make_inverse(const Recipe& recipe, Objective& objective,
                                      std::span<const Vec3> rest) {
  const Matrix kind = recipe.matrix;
  if (recipe.cg > 0) {
    if (kind == Matrix::fitted) return std::make_unique<IteratedFit>(objective, recipe);
    if (kind == Matrix::projected || kind == Matrix::indefinite) {
      return std::make_unique<IteratedHessian>(objective, rest, recipe);
    }
    throw std::runtime_error("cg takes the fitted, projected or indefinite matrix.");
  }
  if (kind == Matrix::indefinite) throw std::runtime_error("the indefinite matrix needs cg.");
  if (kind == Matrix::fitted) return std::make_unique<Fitted>(objective, recipe.share);
  if (kind == Matrix::identity) return std::make_unique<ScaledIdentity>(objective);
  if (kind == Matrix::warped) return std::make_unique<WarpedHessian>(objective, rest);
  return std::make_unique<FactoredHessian>(objective, rest, kind);
}

}  // namespace stiction::paper
