#include <fmt/core.h>

#include <array>
#include <cstdint>

#include "base/errors.hpp"
#include "io/export/exporters.hpp"
#include "io/export/text.hpp"
#include "io/recording/deformed.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

class CsvFile {
 public:
  explicit CsvFile(const std::filesystem::path& file) : staged_(file) {}

  void heading(std::string_view names) { staged_.write(fmt::format("{}\n", names)); }

  template <class... Values>
  void row(const Values&... values) {
    line_.clear();
    (add(values), ...);
    line_.back() = '\n';
    staged_.write(line_);
    ++rows_;
  }

  [[nodiscard]] StagedFile& staged() { return staged_; }
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  template <class Number>
  void add(Number value) {
    append_number(line_, value);
    line_ += ',';
  }
  void add(const std::string& name) { (line_ += csv_field(name)) += ','; }
  void add(const Vec3& vector) { add(to_array(vector)); }
  void add(const Quat& rotation) { add(to_array(rotation)); }
  template <class Number, std::size_t count>
  void add(const std::array<Number, count>& values) {
    for (const Number value : values) add(value);
  }

  StagedFile staged_;
  std::string line_;
  std::uint64_t rows_ = 0;
};

void write_bodies(const ExportJob& job, CsvFile& csv) {
  csv.heading("time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,fx,fy,fz,mass,radius");
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.motion = true});
    for (std::size_t index = 0; index < frame.body_count; ++index) {
      const RecordedBody& body = frame.bodies[index];
      const double scale = frame.scale(index);
      csv.row(frame.time, body_name(job.header(), body), frame.positions[index],
              frame.orientations[index], frame.velocities[index], frame.angular_velocities[index],
              frame.contact_forces[index],
              job.header().kinds[body.kind].mass * scale * scale * scale,
              shape_of(job.header(), body).radius * scale);
    }
  }
}

void write_contacts(const ExportJob& job, CsvFile& csv) {
  if (!job.header().has_contacts) {
    refuse("{}: it holds no contacts. Run its scene again with --set record_contacts=true.",
           job.reader.file().string());
  }
  csv.heading(
      "time,body_a,body_b,x,y,z,nx,ny,nz,normal_force,friction_force,friction_x,friction_y,"
      "friction_z,state,slip_speed");
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.contacts = true});
    for (std::size_t index = 0; index < frame.contacts.size(); ++index) {
      const RecordedContact& contact = frame.contacts[index];
      const auto [a, b] = frame.contact_pairs[index];
      csv.row(frame.time, body_name(job.header(), frame.bodies[a]),
              body_name(job.header(), frame.bodies[b]), frame.contact_point(index), contact.normal,
              contact.normal_force, static_cast<float>(norm(widened(contact.friction_force))),
              contact.friction_force, std::string(contact.slip_speed > 0 ? "slip" : "stick"),
              contact.slip_speed);
    }
  }
}

void write_pairs(const ExportJob& job, CsvFile& csv) {
  csv.heading("time,body_a,body_b,normal_x,normal_y,normal_z,friction_x,friction_y,friction_z");
  const auto name = [&](double kind) {
    return job.header().kinds[static_cast<std::size_t>(kind)].name;
  };
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.forces = true});
    for (const RecordedPairForce& pair : frame.pair_forces) {
      csv.row(frame.time, name(pair.a), name(pair.b), pair.normal, pair.friction);
    }
  }
}

void write_pins(const ExportJob& job, CsvFile& csv) {
  require_deforming_body(job.header(), "that table");
  csv.heading("time,body,fx,fy,fz");
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.forces = true});
    for (std::size_t index = 0; index < frame.pin_forces.size(); ++index) {
      csv.row(frame.time, body_name(job.header(), frame.bodies[frame.deformed[index].body]),
              frame.pin_forces[index]);
    }
  }
}

void write_joints(const ExportJob& job, CsvFile& csv) {
  csv.heading("time,joint,position,velocity,fx,fy,fz,tx,ty,tz");
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.poses = false, .mechanism = true});
    for (std::size_t index = 0; index < frame.joints.size(); ++index) {
      const RecordedJoint& joint = frame.joints[index];
      csv.row(frame.time, job.header().joints[index], joint.position, joint.velocity, joint.force,
              joint.torque);
    }
  }
}

void write_sinks(const ExportJob& job, CsvFile& csv) {
  csv.heading("time,sink,count,mass");
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.poses = false, .mechanism = true});
    for (std::size_t index = 0; index < frame.sinks.size(); ++index) {
      const RecordedSink& sink = frame.sinks[index];
      csv.row(frame.time, job.header().sinks[index], std::llround(sink.count), sink.mass);
    }
  }
}

/// Calls rows(time, name, body) for each soft body and cloth in each frame.
template <class Rows>
void for_each_deformed(const ExportJob& job, const Rows& rows) {
  require_deforming_body(job.header(), "that table");
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.motion = true});
    for (const DeformedBody& body : frame.deformed) {
      rows(frame.time, body_name(job.header(), frame.bodies[body.body]), body);
    }
  }
}

void write_vertices(const ExportJob& job, CsvFile& csv) {
  csv.heading("time,body,vertex,x,y,z,vx,vy,vz");
  for_each_deformed(job, [&](double time, const std::string& name, const DeformedBody& body) {
    for (std::size_t i = 0; i < body.positions.size(); ++i) {
      csv.row(time, name, i, body.positions[i], body.velocities[i]);
    }
  });
}

void write_elements(const ExportJob& job, CsvFile& csv) {
  csv.heading("time,body,element,stress,strain");
  for_each_deformed(job, [&](double time, const std::string& name, const DeformedBody& body) {
    for (std::size_t i = 0; i < body.measures.size(); ++i) {
      csv.row(time, name, i, body.measures[i].stress, body.measures[i].strain);
    }
  });
}

void write_steps(const ExportJob& job, CsvFile& csv) {
  if (job.options.frame || job.options.every) {
    refuse("the table of steps has a row for every step. Leave out --frame and --every.");
  }
  csv.heading(
      "time,step,converged,residual,velocity_error,relaxed_residual,iterations,max_penetration,"
      "contacts,bodies,energy,collision_seconds,solve_seconds");
  std::int64_t step = 0;
  for (const RecordedStep& report : job.reader.steps()) {
    csv.row(static_cast<double>(step) * job.header().time_step, step, report.converged,
            report.residual, report.velocity_error, report.relaxed_residual,
            std::llround(report.iterations), report.max_penetration, std::llround(report.contacts),
            std::llround(report.bodies), report.energy, report.collision_seconds,
            report.solve_seconds);
    ++step;
  }
}

}  // namespace

std::string export_csv(const ExportJob& job) {
  // In the order of Table.
  constexpr std::array writers{write_bodies,   write_contacts, write_joints,
                               write_sinks,    write_steps,    write_vertices,
                               write_elements, write_pairs,    write_pins};
  constexpr std::array subjects{"bodies",   "contacts", "joints", "sinks", "steps",
                                "vertices", "elements", "pairs",  "pins"};
  const auto table = static_cast<std::size_t>(job.options.table);
  CsvFile csv(job.file);
  writers.at(table)(job, csv);
  const std::string span = job.options.table == Table::steps ? "" : " in " + job.frames_text();
  return job.publish(csv.staged(), fmt::format("{} of {}{}", counted(csv.rows(), "row"),
                                               subjects.at(table), span));
}

}  // namespace stiction
