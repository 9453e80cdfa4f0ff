#include "stiction/viewer.hpp"

#include <sys/stat.h>

#include <charconv>
#include <chrono>
#include <mutex>
#include <utility>
#include <vector>

#include "io/viewer/frame_coder.hpp"
#include "io/viewer/page.hpp"
#include "io/viewer/resources.hpp"

namespace stiction {
namespace {

/// "/track/7/0" is the name "track" and the numbers 7 and 0.
struct Request {
  std::string_view name;
  std::vector<std::uint32_t> numbers;

  [[nodiscard]] bool is(std::string_view wanted, std::size_t count) const {
    return name == wanted && numbers.size() == count;
  }
};

std::optional<Request> parse(std::string_view path) {
  if (!path.starts_with('/')) return std::nullopt;
  Request request{path.substr(1, path.find('/', 1) - 1)};
  const char* end = path.data() + path.size();
  for (const char* at = request.name.data() + request.name.size(); at != end;) {
    if (*at != '/') return std::nullopt;
    const std::from_chars_result read =
        std::from_chars(at + 1, end, request.numbers.emplace_back());
    if (read.ec != std::errc{}) return std::nullopt;
    at = read.ptr;
  }
  return request;
}

using FileIdentity = std::optional<std::pair<dev_t, ino_t>>;

FileIdentity identity_of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return std::pair{status.st_dev, status.st_ino};
}

Viewer::Reply json(std::string text) { return {"application/json", std::move(text)}; }

Viewer::Reply binary(std::string bytes) { return {"application/octet-stream", std::move(bytes)}; }

}  // namespace

class Viewer::Site {
 public:
  explicit Site(std::filesystem::path file) : file_(std::move(file)) { open(); }

  std::optional<Reply> get(const Request& request) {
    if (request.is("", 0)) return Reply{"text/html; charset=utf-8", viewer::page()};
    const std::lock_guard lock(mutex_);
    try {
      return answer(request);
    } catch (const DamagedRecording&) {
      // The page can do without one frame.
      if (reader_->is_salvaged() || request.is("frame", 1) || request.is("contacts", 1)) throw;
      open(sql::Access::salvage);
      return answer(request);
    }
  }

 private:
  std::optional<Reply> answer(const Request& request) {
    if (request.is("status", 1)) return status(request.numbers[0]);
    if (request.is("run", 0))
      return json(viewer::run_resource(reader_->header(), reader_->losses()));
    if (request.is("shapes", 0)) return binary(viewer::shapes_resource(reader_->header()));
    if (request.is("staging", 0)) {
      return json(viewer::staging_resource(*reader_, reader_->frame_infos()));
    }
    if (request.is("steps", 1)) return binary(viewer::steps_resource(*reader_, request.numbers[0]));
    if (request.is("track", 2)) {
      return binary(viewer::track_resource(*reader_, request.numbers[0], request.numbers[1]));
    }
    if (request.is("frame", 1) || request.is("contacts", 1)) return frame(request);
    return std::nullopt;
  }

  void open() {
    if (!is_sound([&] { open(sql::Access::read); })) open(sql::Access::salvage);
  }

  void open(sql::Access access) {
    const FileIdentity identity = identity_of(file_);
    reader_ = std::make_unique<RecordingReader>(file_, access);
    resumptions_ = reader_->resumptions();
    identity_ = identity;
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    edition_ = std::chrono::duration_cast<std::chrono::microseconds>(now).count();
  }

  Reply status(std::int64_t first) {
    // A new run of the scene replaces the file. The page then sees a new edition, and starts again.
    if (const FileIdentity now = identity_of(file_); now && now != identity_) open();
    if (reader_->resumptions() != resumptions_) open();
    // The state comes first, so that a run is never called finished before its last frame is
    // listed.
    const RunState state = reader_->state();
    return json(viewer::status_resource(state, reader_->frame_infos(first), edition_));
  }

  std::optional<Reply> frame(const Request& request) {
    const std::int64_t index = request.numbers[0];
    if (index >= reader_->frame_count()) return std::nullopt;
    viewer::FrameCoder coder(reader_->header(), viewer::served_precision);
    return binary(request.name == "frame"
                      ? coder.code(reader_->frame(index, {.motion = true}), true)
                      : coder.code_contacts(reader_->frame(index, {.contacts = true})));
  }

  std::filesystem::path file_;
  std::mutex mutex_;
  std::unique_ptr<RecordingReader> reader_;
  FileIdentity identity_;
  std::int64_t resumptions_ = 0;
  std::int64_t edition_ = 0;
};

Viewer::Viewer(const std::filesystem::path& recording) : site_(std::make_shared<Site>(recording)) {}

std::optional<Viewer::Reply> Viewer::get(std::string_view path) const {
  const std::optional<Request> request = parse(path);
  return request ? site_->get(*request) : std::nullopt;
}

}  // namespace stiction
