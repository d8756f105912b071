// Digests and checksums. Nettle and ISA-L have code for each CPU's special instructions. They are loaded when the
// compiler first needs them, so a program's start does not pay for them; without them the library's own code runs.

#include <dlfcn.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

#include <algorithm>

#include "jit/build/intrinsics.h"
#include "jit/build/vector_loops.h"
#include "runtime/jdk/signals/faults.h"

namespace shunt::jit {
namespace {

constexpr const char* kNettle = "libnettle.so.8";
constexpr const char* kIsal = "libisal.so.2";

// Code that calls it is built only after `load` has succeeded.
template <typename Function>
struct LibraryFunction {
  const char* library;
  const char* name;
  std::atomic<Function*> address = nullptr;

  bool load() {
    if (address == nullptr) {
      void* handle = dlopen(library, RTLD_NOW);
      address = handle == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(handle, name));
    }
    return address != nullptr;
  }

  auto operator()(auto... arguments) const { return address.load(std::memory_order_relaxed)(arguments...); }
};

constinit LibraryFunction<decltype(nettle_md5_update)> md5Update{kNettle, "nettle_md5_update"};
constinit LibraryFunction<decltype(nettle_sha1_update)> sha1Update{kNettle, "nettle_sha1_update"};
constinit LibraryFunction<decltype(nettle_sha256_update)> sha256Update{kNettle, "nettle_sha256_update"};
constinit LibraryFunction<decltype(nettle_sha512_update)> sha512Update{kNettle, "nettle_sha512_update"};
constinit LibraryFunction<decltype(crc32_gzip_refl)> crc32Update{kIsal, "crc32_gzip_refl"};
constinit LibraryFunction<decltype(crc32_iscsi)> crc32cUpdate{kIsal, "crc32_iscsi"};
constinit LibraryFunction<decltype(isal_adler32)> adler32Update{kIsal, "isal_adler32"};

// A whole block goes straight through the context, whose buffer stays empty.
template <typename Context, auto& Update>
void compressBlock(Ref state, Ref message, int32_t offset) {
  Context context;
  const auto words = elementsOf<std::remove_extent_t<decltype(context.state)>>(state);
  std::memcpy(context.state, words.data(), sizeof(context.state));
  context.index = 0;
  if constexpr (requires { context.count; }) {
    context.count = 0;
  } else {
    context.count_low = 0;
    context.count_high = 0;
  }
  Update(&context, sizeof(context.block), elementsOf<uint8_t>(message).data() + offset);
  std::memcpy(words.data(), context.state, sizeof(context.state));
}

// The library has checked that the block is within the message.
template <typename Context, auto& Update>
IntrinsicResult compress(const IntrinsicCall& call) {
  if (!Update.load()) {
    return std::nullopt;
  }
  const Field& field = *std::ranges::find(call.method.holder->fields, Symbol::find("state"), &Field::name);
  Node* state = call.emit.load(plainFieldOf(call.arguments[0], field));
  call.emit.callLeaf(compressBlock<Context, Update>, Kind::Void,
                     std::array{state, call.arguments[1], call.arguments[2]},
                     elementMemory(BasicType::Int) | elementMemory(BasicType::Long));
  return nullptr;
}

// These take the last two arguments of the methods that they stand for: an offset, and a length or an end.
using Checksum = uint32_t (*)(uint32_t sum, uint8_t* bytes, int32_t offset, int32_t extent);

uint32_t crc32Of(uint32_t sum, uint8_t* bytes, int32_t offset, int32_t length) {
  return length <= 0 ? sum : crc32Update(sum, bytes + offset, length);
}

uint32_t crc32cOf(uint32_t sum, uint8_t* bytes, int32_t offset, int32_t end) {
  return end <= offset ? sum : crc32cUpdate(bytes + offset, end - offset, sum);
}

uint32_t adler32Of(uint32_t sum, uint8_t* bytes, int32_t offset, int32_t length) {
  // libdeflate takes longer to get going than ISA-L, and then is several times as fast.
  constexpr int32_t kLongInput = 256;
  if (length >= kLongInput) {
    return libdeflate_adler32(sum, bytes + offset, length);
  }
  return length <= 0 ? sum : adler32Update(sum, bytes + offset, length);
}

template <Checksum Sum>
uint32_t sumArray(uint32_t sum, Ref array, int32_t offset, int32_t extent) {
  return Sum(sum, elementsOf<uint8_t>(array).data(), offset, extent);
}

// A buffer may be a mapped file.
template <Checksum Sum>
uint32_t sumBuffer(uint32_t sum, uint8_t* address, int32_t offset, int32_t extent) {
  return unlessPageIsLost(sum, [&] { return Sum(sum, address, offset, extent); });
}

// The library has checked the range.
template <Checksum Sum, auto& Update>
IntrinsicResult checksum(const IntrinsicCall& call) {
  if (!Update.load()) {
    return std::nullopt;
  }
  return call.arguments[1]->kind == Kind::Reference ? call.callRoutine(sumArray<Sum>)
                                                    : call.callRoutine(sumBuffer<Sum>);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/util/zip/Adler32", "updateByteBuffer", "", checksum<adler32Of, adler32Update>},
    {"java/util/zip/Adler32", "updateBytes", "", checksum<adler32Of, adler32Update>},
    {"java/util/zip/CRC32", "updateByteBuffer0", "", checksum<crc32Of, crc32Update>},
    {"java/util/zip/CRC32", "updateBytes0", "", checksum<crc32Of, crc32Update>},
    {"java/util/zip/CRC32C", "updateBytes", "", checksum<crc32cOf, crc32cUpdate>},
    {"java/util/zip/CRC32C", "updateDirectByteBuffer", "", checksum<crc32cOf, crc32cUpdate>},
    {"sun/security/provider/MD5", "implCompress0", "", compress<md5_ctx, md5Update>},
    {"sun/security/provider/SHA", "implCompress0", "", compress<sha1_ctx, sha1Update>},
    {"sun/security/provider/SHA2", "implCompress0", "", compress<sha256_ctx, sha256Update>},
    {"sun/security/provider/SHA5", "implCompress0", "", compress<sha512_ctx, sha512Update>},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> hashingIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
