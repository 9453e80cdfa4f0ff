// The reports of a run's steps as plots, one below the other, on one time axis.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/export/exporters.hpp"
#include "io/export/text.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

constexpr double page_width = 860;
constexpr double plot_left = 84;
constexpr double plot_width = 750;
constexpr double plot_height = 104;
constexpr double plot_pitch = 160;
constexpr double first_top = 88;
constexpr std::size_t columns = 1500;

enum class Scale { any, from_zero, whole, logarithmic };

struct Plot {
  const char* title;
  double RecordedStep::*value;
  Scale scale;
  std::size_t first_step;
};

struct Axis {
  double low = 0;
  double high = 1;
  double step = 1;

  [[nodiscard]] double share(double value) const { return (value - low) / (high - low); }
  [[nodiscard]] int intervals() const { return static_cast<int>((high - low) / step + 1e-3); }
  [[nodiscard]] std::string label(double value) const {
    const double digits = std::log10(std::max(std::abs(low), std::abs(high)) / step);
    return fmt::format("{:.{}g}", std::abs(value) < step / 2 ? 0 : value,
                       std::max(6, static_cast<int>(digits) + 2));
  }
};

Axis axis_for(const std::vector<double>& values, Scale scale) {
  double low = infinity;
  double high = -infinity;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) return scale == Scale::logarithmic ? Axis{-16, 0, 4} : Axis{};
  if (scale == Scale::from_zero || scale == Scale::whole) low = 0;
  // Rounding noise on a constant is not worth a plot of its own.
  if (high - low <= 1e-9 * std::abs(high)) {
    low -= 1e-3 * std::abs(low);
    high += high == 0 ? 1 : 1e-3 * std::abs(high);
  }
  double step = round_step((high - low) / 4);
  if (scale == Scale::whole || scale == Scale::logarithmic) step = std::max(step, 1.0);
  return {step * std::floor(low / step), step * std::ceil(high / step), step};
}

class Page {
 public:
  Page(const std::vector<RecordedStep>& steps, double time_step) : steps_(steps) {
    time_.high = time_step * static_cast<double>(last_step());
    time_.step = round_step(time_.high / 10);
  }

  void add(const Plot& plot) {
    std::vector<double> values;
    for (std::size_t step = plot.first_step; step < steps_.size(); ++step) {
      const double value = steps_[step].*plot.value;
      values.push_back(plot.scale == Scale::logarithmic ? std::log10(value) : value);
    }
    const Axis axis = axis_for(values, plot.scale);
    text(plot_left, top_ - 9, R"(font-weight="bold")", plot.title);
    draw_grid(axis, plot.scale);
    draw_curve(values, plot.first_step, axis);
    svg_ += fmt::format("<use xlink:href=\"#unconverged\" y=\"{}\"/>\n", top_ + plot_height);
    top_ += plot_pitch;
  }

  [[nodiscard]] std::string finish(const std::string& title) {
    const auto failures = std::count_if(
        steps_.begin(), steps_.end(), [](const RecordedStep& step) { return step.converged == 0; });
    text(plot_left, 30, R"(font-size="17" font-weight="bold")", title);
    text(plot_left, 50, failures > 0 ? R"(fill="#c4372d")" : "",
         failures > 0 ? counted(failures, "step") + " did not converge, marked in red."
                      : "Every step converged.");
    text(plot_left + plot_width / 2, top_ - 18, R"(text-anchor="middle")", "time (s)");
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "viewBox=\"0 0 {0} {1}\" width=\"{0}\" height=\"{1}\" font-family=\"sans-serif\" "
        "font-size=\"12\" fill=\"#2b313a\">\n"
        "<defs><path id=\"unconverged\" stroke=\"#dc3f35\" d=\"{2}\"/></defs>\n"
        "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n{3}</svg>\n",
        page_width, top_, unconverged_marks(), svg_);
  }

 private:
  [[nodiscard]] std::size_t last_step() const {
    return std::max<std::size_t>(steps_.size(), 2) - 1;
  }
  [[nodiscard]] std::size_t column_of(std::size_t step) const {
    return step * columns / last_step();
  }
  [[nodiscard]] double x_of(std::size_t step) const {
    return plot_left + plot_width * static_cast<double>(step) / static_cast<double>(last_step());
  }
  [[nodiscard]] double y_of(double share) const {
    return top_ + plot_height * (1 - (share > 0 ? std::min(share, 1.0) : 0));
  }

  void text(double x, double y, std::string_view style, std::string_view words) {
    svg_ +=
        fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, xml_text(words));
  }

  void draw_grid(const Axis& axis, Scale scale) {
    std::string lines;
    for (int tick = 0; tick <= axis.intervals(); ++tick) {
      const double value = axis.low + tick * axis.step;
      const double y = y_of(axis.share(value));
      lines += fmt::format("M{} {:.1f}h{}", plot_left, y, plot_width);
      text(plot_left - 7, y + 4, R"(text-anchor="end" font-size="11")",
           (scale == Scale::logarithmic ? "1e" : "") + axis.label(value));
    }
    for (int tick = 0; tick <= time_.intervals(); ++tick) {
      const double x = plot_left + plot_width * time_.share(tick * time_.step);
      lines += fmt::format("M{:.1f} {}v{}", x, top_, plot_height);
      text(x, top_ + plot_height + 19, R"(text-anchor="middle" font-size="11")",
           time_.label(tick * time_.step));
    }
    svg_ += fmt::format("<path stroke=\"#e0e3e8\" d=\"{}\"/>\n", lines);
  }

  /// Of the steps in one column, the lowest and the highest are drawn, so no spike is lost.
  void draw_curve(const std::vector<double>& values, std::size_t first_step, const Axis& axis) {
    std::string points;
    const auto point = [&](auto at) {
      points += fmt::format("{:.1f},{:.1f} ", x_of(first_step + (at - values.begin())),
                            y_of(axis.share(*at)));
    };
    for (std::size_t begin = 0, end = 0; begin < values.size(); begin = end) {
      const std::size_t column = column_of(first_step + begin);
      while (end < values.size() && column_of(first_step + end) == column) ++end;
      const auto [lowest, highest] =
          std::minmax_element(values.begin() + begin, values.begin() + end);
      point(std::min(lowest, highest));
      if (lowest != highest) point(std::max(lowest, highest));
    }
    svg_ += fmt::format(
        "<polyline fill=\"none\" stroke=\"#3a6bbf\" stroke-width=\"1.4\" "
        "stroke-linejoin=\"round\" points=\"{}\"/>\n",
        points);
  }

  [[nodiscard]] std::string unconverged_marks() const {
    std::string marks;
    std::size_t next_column = 0;
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      if (steps_[step].converged != 0 || column_of(step) < next_column) continue;
      marks += fmt::format("M{:.1f} 1v5", x_of(step));
      next_column = column_of(step) + 1;
    }
    return marks;
  }

  const std::vector<RecordedStep>& steps_;
  Axis time_;
  double top_ = first_top;
  std::string svg_;
};

}  // namespace

std::string export_svg(const ExportJob& job) {
  StagedFile staged(job.file);
  const RecordingHeader& header = job.header();
  const std::vector<RecordedStep> steps = job.reader.steps();
  std::vector<Plot> plots{
      {"energy (J)", &RecordedStep::energy, Scale::any, 0},
      {"residual", &RecordedStep::residual, Scale::logarithmic, 1},
      {"iterations", &RecordedStep::iterations, Scale::whole, 1},
      {"deepest penetration (m)", &RecordedStep::max_penetration, Scale::from_zero, 1},
      {"contacts", &RecordedStep::contacts, Scale::whole, 1}};
  if (std::any_of(steps.begin(), steps.end(),
                  [&](const RecordedStep& step) { return step.bodies != steps[0].bodies; })) {
    plots.push_back({"bodies", &RecordedStep::bodies, Scale::whole, 0});
  }
  Page page(steps, header.time_step);
  for (const Plot& plot : plots) page.add(plot);
  const std::string taken = counted(steps.size() - 1, "step");
  staged.write(page.finish(fmt::format("{}{}{} of {:g} s by {}", header.scene,
                                       header.scene.empty() ? "" : ": ", taken, header.time_step,
                                       header.method)));
  return job.publish(staged, fmt::format("{} of {}", counted(plots.size(), "plot"), taken));
}

}  // namespace stiction
