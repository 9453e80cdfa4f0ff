// The viewer's page, followed by all that it would ask a server for.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "io/export/exporters.hpp"
#include "io/recording/deformed.hpp"
#include "io/viewer/frame_coder.hpp"
#include "io/viewer/page.hpp"
#include "io/viewer/resources.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

constexpr double default_megabytes = 50;
/// To show any frame, the page decodes at most this many.
constexpr std::size_t frames_between_keys = 16;

struct Attempt {
  std::vector<FrameInfo> frames;
  std::string note;
  std::string text;   ///< All that depends on which frames are kept.
  double needed = 0;  ///< The size of the whole text, estimated if it was given up.
};

std::string note_on(const ExportJob& job, const std::vector<FrameInfo>& kept, std::size_t stride,
                    double megabytes) {
  std::string note;
  if (stride > 1) {
    note = fmt::format("Thinned from {} to {} to stay within {:g} MB.",
                       counted(job.frames.size(), "frame"), kept.size(), megabytes);
  }
  if (std::any_of(kept.begin(), kept.end(), [](const FrameInfo& frame) {
        return frame.body_count > viewer::most_bodies_in_full;
      })) {
    note += note.empty() ? "" : " ";
    note += "The positions, velocities and forces of copies are rounded.";
  }
  if (has_deforming_body(job.header())) {
    note += note.empty() ? "" : " ";
    note += "Surfaces that deform are rounded.";
  }
  return note;
}

/// Keeps one frame in `stride`, and the last. Gives up once the text is longer than `room`.
Attempt attempt(const ExportJob& job, RunState state, std::size_t stride, double room,
                double megabytes) {
  Attempt made;
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    if (at % stride == 0 || at + 1 == job.frames.size()) made.frames.push_back(job.frames[at]);
  }
  made.note = note_on(job, made.frames, stride, megabytes);
  const auto add = [&](std::string_view name, std::string_view bytes) {
    made.text += viewer::packed_resource(name, bytes);
  };
  add("run", viewer::run_resource(job.header(), made.note));
  add("status/0", viewer::status_resource(state, made.frames, 0));

  const ExportJob thinned{job.reader, job.file, job.options, made.frames};
  viewer::FrameCoder coder(job.header(), viewer::packed_precision);
  const bool contacts = job.header().has_contacts;
  const std::size_t count = made.frames.size();
  for (std::size_t at = 0; at < count; ++at) {
    const RecordedFrame frame = thinned.read(at, {.motion = true, .contacts = contacts});
    add(fmt::format("frame/{}", at), coder.code(frame, at % frames_between_keys == 0));
    if (contacts) add(fmt::format("contacts/{}", at), coder.code_contacts(frame));
    const auto size = static_cast<double>(made.text.size());
    made.needed = size * static_cast<double>(count) / static_cast<double>(at + 1);
    if (size > room && count > 2) break;
  }
  return made;
}

}  // namespace

std::string export_html(const ExportJob& job) {
  const double megabytes = job.options.max_megabytes.value_or(default_megabytes);
  if (!(megabytes > 0)) refuse("--max-megabytes is {:g}, but must be above 0.", megabytes);
  StagedFile file(job.file);
  const RunState state = job.reader.state();
  const std::string opening =
      viewer::page() + viewer::packed_resource("shapes", viewer::shapes_resource(job.header())) +
      viewer::packed_resource("staging", viewer::staging_resource(job.reader, job.frames)) +
      viewer::packed_resource("steps/0", viewer::steps_resource(job.reader, 0));
  const auto fixed = static_cast<double>(opening.size());
  const double room = megabytes * 1e6 - fixed;

  const std::size_t widest = std::max<std::size_t>(job.frames.size() - 1, 1);
  std::size_t stride = 1;
  Attempt made = attempt(job, state, stride, room, megabytes);
  while (made.needed > room) {
    if (stride == widest) {
      refuse("{}: even {} would take more than {:g} MB. Give --max-megabytes {:g} or more.",
             job.file.string(), counted(made.frames.size(), "frame"), megabytes,
             std::ceil((fixed + made.needed) / 1e5 + 0.01) / 10);
    }
    const double wanted = room > 0 ? static_cast<double>(stride) * made.needed / room : infinity;
    const auto guess = static_cast<std::size_t>(std::min(wanted, static_cast<double>(widest)));
    stride = std::max(guess, stride + 1);
    made = attempt(job, state, stride, room, megabytes);
  }
  file.write(opening);
  file.write(made.text);
  const ExportJob kept{job.reader, job.file, job.options, made.frames};
  std::string report = job.publish(file, "the viewer, with " + kept.frames_text());
  if (!made.note.empty()) report += " " + made.note;
  return stride > 1 ? report + " --max-megabytes raises the limit." : report;
}

}  // namespace stiction
