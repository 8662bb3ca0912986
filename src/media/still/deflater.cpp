#include "media/still/deflater.h"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <new>
#include <stdexcept>

#include "image/memory.h"

namespace halation {
namespace {

using Bytes = std::span<std::uint8_t>;

/// The two libraries name these fields alike.
void connect(auto& stream, Bytes in, Bytes out) {
  stream.next_in = in.data();
  stream.avail_in = in.size();
  stream.next_out = out.data();
  stream.avail_out = out.size();
}

std::size_t compress_with_isal(Bytes in, Bytes out, void* tables) {
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 2;
  stream.level_buf = static_cast<std::uint8_t*>(tables);
  stream.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
  stream.flush = FULL_FLUSH;
  connect(stream, in, out);
  if (isal_deflate_stateless(&stream) != COMP_OK) throw std::logic_error("ISA-L could not compress");
  return stream.total_out;
}

std::size_t compress_with_zlib(Bytes in, Bytes out) {
  z_stream stream{};
  if (deflateInit2(&stream, 2, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) throw std::bad_alloc();
  connect(stream, in, out);
  const int status = deflate(&stream, Z_SYNC_FLUSH);
  deflateEnd(&stream);
  if (status != Z_OK || stream.avail_out == 0) throw std::logic_error("zlib could not compress");
  return stream.total_out;
}

}  // namespace

Deflater::Deflater(std::size_t max_bytes)
    : capacity_(max_bytes * 9 / 8 + 1024),
      tables_(allocate_pixels(ISAL_DEF_LVL2_DEFAULT)),
      output_(allocate_pixels(capacity_)) {}

std::string_view Deflater::compress(Bytes bytes, Effort effort) {
  const Bytes out(static_cast<std::uint8_t*>(output_.get()), capacity_);
  return {static_cast<const char*>(output_.get()), effort == Effort::quick
                                                       ? compress_with_isal(bytes, out, tables_.get())
                                                       : compress_with_zlib(bytes, out)};
}

}  // namespace halation
