#include "trace/draft.hpp"

#include <atomic>
#include <chrono>
#include <ostream>

#include "statelens/detail/text.hpp"
#include "statelens/hook/name.hpp"

namespace statelens::detail {
namespace {

namespace fs = std::filesystem;

class FileBuffer final : public std::streambuf {
 public:
  explicit FileBuffer(File& file) : file_(&file) { setp(buffer_.data(), buffer_.data() + buffer_.size()); }

  Status finish() {
    sync();
    return status_;
  }

 private:
  int sync() override {
    const auto size = static_cast<std::size_t>(pptr() - pbase());
    if (status_) status_ = file_->write(offset_, {pbase(), size});
    offset_ += size;
    setp(pbase(), epptr());
    return status_ ? 0 : -1;
  }
  int_type overflow(int_type next) override {
    if (sync() != 0) return traits_type::eof();
    return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
  }

  File* file_;
  std::string buffer_ = std::string(std::size_t{64} << 10U, '\0');
  std::uint64_t offset_ = 0;
  Status status_;
};

Status write_and_publish(const fs::path& path, const std::function<Status(File&)>& write) {
  if (auto old = File::open(path); old && old->has_writer()) return Error{"a game is recording to it"};
  Result<Draft> draft = Draft::beside(path);
  if (!draft) return draft.error();
  if (Status written = write(draft->file()); !written) return written;
  if (Status synced = draft->file().sync(); !synced) return synced;
  return draft->publish();
}

}  // namespace

Result<Draft> Draft::beside(const fs::path& path) {
  if (!path.has_filename()) return Error{"it has no file name"};
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  fs::path target = path;
  if (fs::exists(old)) {
    if (!fs::is_regular_file(old)) return Error{fs::is_directory(old) ? "it is a folder" : "it is not a regular file"};
    if ((old.permissions() & fs::perms::owner_write) == fs::perms::none) return Error{"it is read-only"};
    if (fs::path resolved = fs::canonical(path, error); !error) target = std::move(resolved);
  }
  fs::path temporary = target.parent_path() / (".statelens-" + std::to_string(unique_number()) + ".tmp");
  Result<File> file = File::create(temporary);
  if (!file) return file.error();
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  return Draft(*std::move(file), std::move(temporary), std::move(target));
}

Draft::Draft(File file, fs::path temporary, fs::path target)
    : file_(std::move(file)), temporary_(std::move(temporary)), target_(std::move(target)) {}

Draft::Draft(Draft&& other) noexcept
    : file_(std::move(other.file_)),
      temporary_(std::exchange(other.temporary_, {})),
      target_(std::move(other.target_)) {}

Draft::~Draft() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

Status Draft::publish() {
  Status renamed = rename_file(temporary_, target_);
  if (renamed) temporary_.clear();
  return renamed;
}

Status replace_file(const fs::path& path, const std::function<Status(File&)>& write) {
  if (Status status = write_and_publish(path, write); !status) return file_error("write", path, status.error());
  return {};
}

Status replace_text_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  return replace_file(path, [&write](File& file) {
    FileBuffer buffer(file);
    std::ostream out(&buffer);
    write(out);
    return buffer.finish();
  });
}

Error file_error(std::string_view verb, const fs::path& path, const Error& cause) {
  return {"cannot " + std::string(verb) + " " + in_quotes(to_utf8(path)) + ": " + cause.message};
}

std::uint32_t unique_number() noexcept {
  static std::atomic<std::uint64_t> calls = 0;
  const auto time = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
  return static_cast<std::uint32_t>(mix(mix(time + ++calls) + process_id()));
}

}  // namespace statelens::detail
