#include "runtime/jdk/agents/attach_refusal.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>

namespace shunt {
namespace {

// A request is a version, a command and three arguments, each ended by a zero. A reply is a status and a text.
constexpr int kPartsOfRequest = 5;
constexpr std::string_view kReply = "1\nShunt does not support the attach mechanism; start agents with -javaagent.\n";

// The tools look in /tmp, whatever java.io.tmpdir is.
std::string socketPath() {
  return fmt::format("/tmp/.java_pid{}", getpid());
}

bool isRequested() {
  const std::string name = fmt::format(".attach_pid{}", getpid());
  return access(name.c_str(), F_OK) == 0 || access(("/tmp/" + name).c_str(), F_OK) == 0;
}

// Negative if it fails. The tools insist on a socket that only its owner can use, so it gets that mode from the start.
int openSocket() {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const std::string draft = socketPath() + ".tmp";
  draft.copy(address.sun_path, sizeof(address.sun_path) - 1);
  unlink(draft.c_str());
  const int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fchmod(server, S_IRUSR | S_IWUSR) != 0 ||
      bind(server, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0 ||
      listen(server, SOMAXCONN) != 0 || rename(draft.c_str(), socketPath().c_str()) != 0) {
    close(server);
    return -1;
  }
  return server;
}

void refuse(int client) {
  char next = 0;
  for (int parts = 0; parts < kPartsOfRequest && read(client, &next, 1) == 1;) {
    parts += next == '\0' ? 1 : 0;
  }
  send(client, kReply.data(), kReply.size(), MSG_NOSIGNAL);
  close(client);
}

void serve(int server) {
  while (true) {
    const int client = accept4(server, nullptr, nullptr, SOCK_CLOEXEC);
    if (client >= 0) {
      refuse(client);
    } else if (errno != EINTR && errno != ECONNABORTED) {
      return;
    }
  }
}

}  // namespace

bool refuseAttachIfRequested() {
  static bool isServing = false;
  if (!isRequested()) {
    return false;
  }
  if (const int server = isServing ? -1 : openSocket(); server >= 0) {
    isServing = true;
    const auto removeSocket = [] { unlink(socketPath().c_str()); };
    std::atexit(removeSocket);
    std::at_quick_exit(removeSocket);
    std::thread(serve, server).detach();
  }
  return isServing;
}

}  // namespace shunt
