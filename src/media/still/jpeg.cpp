// jpeglib.h needs FILE and size_t, and jerror.h needs jpeglib.h.
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

#include <cstdlib>
#include <memory>

#include "media/still/codecs.h"
#include "media/still/orientation.h"

namespace halation {
namespace {

/// Encoders write a dozen. Each one costs a pass over the whole picture, however short it is.
constexpr int max_scans = 200;

[[noreturn]] void throw_error(j_common_ptr codec) {
  const int code = codec->err->msg_code;
  if (code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (code == JWRN_JPEG_EOF) throw Damaged(ends_early);
  if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED) {
    throw Unsupported("12-bit and lossless JPEG cannot be read. Export it as PNG.");
  }
  std::array<char, JMSG_LENGTH_MAX> message{};
  codec->err->format_message(codec, message.data());
  throw Damaged(message.data());
}

/// libjpeg only warns of lost data, and fills the gap with grey.
void throw_if_pixels_are_lost(j_common_ptr codec, int level) {
  if (level >= 0) return;
  const int code = codec->err->msg_code;
  const bool in_header = reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number == 0;
  const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_BOGUS_ICC ||
                        code == JWRN_NOT_SEQUENTIAL || (code == JWRN_EXTRANEOUS_DATA && in_header);
  if (!harmless) throw_error(codec);
}

void limit_scans(j_common_ptr codec) {
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > max_scans)
    throw Damaged("it has too many scans");
}

/// One of libjpeg's two state structures, with errors thrown as exceptions.
template <class State>
struct Codec : State {
  Codec() : State{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = throw_error;
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }

  jpeg_error_mgr errors{};
};

void read_metadata(jpeg_decompress_struct& jpeg, Decoded& decoded) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (!data.starts_with("Exif")) continue;
    decoded.orientation = exif_orientation(data);
    break;
  }
  JOCTET* profile = nullptr;
  unsigned size = 0;
  if (jpeg_read_icc_profile(&jpeg, &profile, &size) == FALSE) return;
  const std::unique_ptr<void, void (*)(void*)> owner(profile, std::free);
  decoded.icc_profile.assign(profile, profile + size);
}

/// Collects the compressed bytes in a string.
struct Destination : jpeg_destination_mgr {
  Destination() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr) {};
  }
  static boolean grow(j_compress_ptr jpeg) {
    auto& self = static_cast<Destination&>(*jpeg->dest);
    self.free_in_buffer = 1 << 16;
    self.bytes.resize(self.bytes.size() + self.free_in_buffer);
    self.next_output_byte = reinterpret_cast<JOCTET*>(&self.bytes[self.bytes.size() - self.free_in_buffer]);
    return TRUE;
  }

  std::string bytes;
};

}  // namespace

Decoded decode_jpeg(std::string_view bytes) {
  Codec<jpeg_decompress_struct> jpeg;
  jpeg.errors.emit_message = throw_if_pixels_are_lost;
  jpeg_create_decompress(&jpeg);
  jpeg_progress_mgr progress{.progress_monitor = limit_scans};
  jpeg.progress = &progress;
  jpeg_mem_src(&jpeg, data_of(bytes), bytes.size());
  for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2}) jpeg_save_markers(&jpeg, marker, 0xffff);
  jpeg_read_header(&jpeg, TRUE);
  const Size size = checked_size(jpeg.image_width, jpeg.image_height);
  if (jpeg.out_color_space == JCS_UNKNOWN) throw Damaged("its channels are not grey, colour or CMYK");

  Decoded decoded{.frame = Frame::allocate(size, interleaved_format(jpeg.num_components)),
                  .cmyk = jpeg.out_color_space == JCS_CMYK};
  read_metadata(jpeg, decoded);
  jpeg_start_decompress(&jpeg);
  for (int y = 0; y < size.height; ++y) {
    JSAMPROW row = decoded.frame.row(y);
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
  return decoded;
}

std::string encode_jpeg(const Frame& frame, int quality) {
  Destination destination;
  Codec<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  jpeg.dest = &destination;
  jpeg.image_width = frame.size.width;
  jpeg.image_height = frame.size.height;
  jpeg.input_components = frame.format.channels();
  jpeg.in_color_space = frame.format.model == ColorModel::grey ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  // Halved chroma would smear colour fringes, dither and CRT masks.
  if (quality >= 90) jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < frame.size.height; ++y) {
    JSAMPROW row = frame.row(y);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  destination.bytes.resize(destination.bytes.size() - destination.free_in_buffer);
  return std::move(destination.bytes);
}

}  // namespace halation
