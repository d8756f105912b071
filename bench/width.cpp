#include "bench/width.h"

#include <array>
#include <string>

#include "runtime/support/text.h"

namespace shunt::bench {
namespace {

// A class, the method that makes the job, and that method's argument.
constexpr std::array kJobs{
    "Jni/call",
    "Jni/manyArguments",
    "Jni/field",
    "Jni/array/16",
    "Jni/string/16",
    "Jni/string/4096",
    "Jni/upcalls/100",
    "Reflection/invoke",
    "Reflection/construct",
    "Reflection/field",
    "Reflection/lookUp",
    "Reflection/proxy",
    "Exceptions/fresh/1",
    "Exceptions/fresh/50",
    "Exceptions/reused/50",
    "Exceptions/stackTrace/50",
    "Threads/start",
    "Threads/monitor/2",
    "Threads/monitor/8",
    "Threads/waitAndNotify/2",
    "Threads/reentrantLock/4",
    "Threads/hashMap/4",
    "Threads/linkedQueue/4",
    "Threads/blockingQueue/256",
    "Io/file/64",
    "Io/file/65536",
    "Io/channel/64",
    "Io/channel/65536",
    "Io/lines/65536",
    "Io/socket/64",
    "Io/socket/32768",
    "BigNumbers/addAndShift/2048",
    "BigNumbers/multiply/128",
    "BigNumbers/multiply/2048",
    "BigNumbers/multiply/100000",
    "BigNumbers/square/2048",
    "BigNumbers/divide/2048",
    "BigNumbers/modPow/2048",
    "BigNumbers/print/20000",
    "Hashing/md5/16384",
    "Hashing/sha1/16384",
    "Hashing/sha256/32",
    "Hashing/sha256/16384",
    "Hashing/sha512/16384",
    "Hashing/crc32/32",
    "Hashing/crc32/16384",
    "Hashing/crc32c/32",
    "Hashing/crc32c/16384",
    "Hashing/adler32/32",
    "Hashing/adler32/16384",
    "Hashing/array/16384",
    "Hashing/string/32",
    "Coding/deflate/65536",
    "Coding/inflate/256",
    "Coding/inflate/65536",
    "Coding/toBase64/32",
    "Coding/toBase64/16384",
    "Coding/fromBase64/16384",
    "Functions/pow",
    "Functions/square",
    "Functions/exp",
    "Functions/log",
    "Functions/sin",
    "Functions/atan2",
    "Functions/round",
    "Loops/add/20",
    "Loops/add/2000",
    "Loops/scale/1000",
    "Loops/xor/2000",
    "Loops/fill/2000",
    "Loops/sum/20",
    "Loops/sum/2000",
    "Loops/dot/2000",
    "Loops/maximum/2000",
    "Loops/longSum/2000",
    "Loops/brighten/2000",
    "Loops/mix/2000",
    "Loops/quantize/2000",
    "Loops/peak/2000",
};

Words programOf(std::string_view job) {
  Words program{"WidthKernel"};
  while (!job.empty()) {
    program.emplace_back(takeUntil(job, '/'));
  }
  return program;
}

}  // namespace

void addWidthRaces(std::vector<Race>& races) {
  // A small young generation has had all its page faults by the end of the warm-up.
  const Words options{"-Xmx256m", "-Xmn32m", "-DwarmUpMillis=600", "-Djava.library.path=" SHUNT_BENCH_LIBRARIES};
  for (const std::string job : kJobs) {
    races.push_back(
        {.name = "width/" + job, .program = programOf(job), .shuntOptions = options, .hotSpotOptions = options});
  }
}

}  // namespace shunt::bench
