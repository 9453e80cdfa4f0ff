#include "io/recording/database.hpp"

#include <sqlite3.h>

#include <system_error>
#include <utility>

#include "base/errors.hpp"
#include "io/wording.hpp"
#include "stiction/recording.hpp"

namespace stiction::sql {
namespace {

constexpr int lock_patience_milliseconds = 30'000;

}  // namespace

Database::Database(const std::filesystem::path& file, std::string name, Access access)
    : name_(std::move(name)), access_(access), handle_(nullptr, &sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  // A reader asks for write access too, which it needs to undo the half-made commit of a killed
  // run. SQLite falls back to reading alone. An absolute path is never taken for a URI.
  const int code = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(code);
  sqlite3_busy_timeout(opened, lock_patience_milliseconds);
  if (access == Access::salvage) execute("PRAGMA writable_schema = ON");
  if (access != Access::write) {
    // The file may be anyone's, and a view could stand in for a table and never end.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    execute("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON");
  }
}

void Database::execute(const char* statements) {
  check(sqlite3_exec(handle_.get(), statements, nullptr, nullptr, nullptr));
}

bool Database::commit(int patience_milliseconds) {
  sqlite3_busy_timeout(handle_.get(), patience_milliseconds);
  const int code = sqlite3_exec(handle_.get(), "COMMIT", nullptr, nullptr, nullptr);
  if (code != SQLITE_BUSY) check(code);
  sqlite3_busy_timeout(handle_.get(), lock_patience_milliseconds);
  return code == SQLITE_OK;
}

bool Database::is_being_written() {
  sqlite3_file* file = nullptr;
  check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
  int reserved = 0;
  check(file->pMethods->xCheckReservedLock(file, &reserved));
  return reserved != 0;
}

void Database::refuse_as_damaged(std::string_view reason) const {
  const char* advice =
      access_ == Access::salvage
          ? "Copy it again, or run its scene again."
          : "`stiction export` and a Recording's `salvage` give what it still holds.";
  throw DamagedRecording(fmt::format("{}: the recording is damaged ({}). {}", name_,
                                     valid_utf8(printable(reason)), advice));
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  std::string reason = sqlite3_errmsg(handle_.get());
  if (code == SQLITE_FULL) reason = "the disk is full";
  if (int cause = 0; code == SQLITE_IOERR) {
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    if (cause != 0) reason = std::generic_category().message(cause);
  }
  if (access_ == Access::write && code != SQLITE_CORRUPT) {
    if (sqlite3_extended_errcode(handle_.get()) == SQLITE_READONLY_DBMOVED) {
      reason = "it was moved or deleted during the run";
    }
    fail("{}: cannot write the recording: {}.", name_, reason);
  }
  switch (code) {
    case SQLITE_NOTADB:
      refuse("{}: this is not a recording. `stiction run SCENE` makes one.", name_);
    case SQLITE_CANTOPEN:
      refuse("{}: cannot open the recording. Check its permissions.", name_);
    case SQLITE_READONLY:
      refuse("{}: its run was killed. Open it once with write access, which mends it.", name_);
    case SQLITE_BUSY:
      fail("{}: another program keeps the recording locked. Close it and try again.", name_);
    case SQLITE_NOMEM:
    case SQLITE_IOERR:
      fail("{}: cannot read the recording: {}.", name_, reason);
    default:
      refuse_as_damaged(reason);
  }
}

Statement::Statement(Database& database, const char* text)
    : database_(&database), handle_(nullptr, &sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), text, -1, &prepared, nullptr));
  handle_.reset(prepared);
}

bool Statement::next() {
  const int code = sqlite3_step(handle_.get());
  database_->check(code);
  return code == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string Statement::text(int column) const {
  const std::span<const std::byte> bytes = blob(column);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::span<const std::byte> Statement::blob(int column) const {
  const auto* data = static_cast<const std::byte*>(sqlite3_column_blob(handle_.get(), column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void Statement::reset() { sqlite3_reset(handle_.get()); }

void Statement::bind(int index, std::int64_t value) {
  database_->check(sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind(int index, double value) {
  database_->check(sqlite3_bind_double(handle_.get(), index, value));
}

// SQLite takes a null pointer for NULL, and an empty view may hold one.
void Statement::bind(int index, std::string_view value) {
  database_->check(sqlite3_bind_text64(handle_.get(), index, value.empty() ? "" : value.data(),
                                       value.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int index, std::span<const std::byte> value) {
  database_->check(value.empty() ? sqlite3_bind_zeroblob(handle_.get(), index, 0)
                                 : sqlite3_bind_blob64(handle_.get(), index, value.data(),
                                                       value.size(), SQLITE_STATIC));
}

}  // namespace stiction::sql
