#include "view_server.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <httplib.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "console.hpp"
#include "stiction/error.hpp"

namespace stiction::app {
namespace {

constexpr const char* loopback = "127.0.0.1";

/// A web site can point its own name at 127.0.0.1, and would then be free to read the answers. The
/// port may be any, since a forwarded one need not be ours.
bool is_addressed_to_us(const httplib::Request& request) {
  if (request.get_header_value_count("Host") != 1) return false;
  std::string host = request.get_header_value("Host");
  const std::size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string::npos && host[colon] == ':') host.erase(colon);
  return host == loopback || host == "[::1]" || strcasecmp(host.c_str(), "localhost") == 0;
}

void turn_down(httplib::Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(reason + "\n", "text/plain; charset=utf-8");
}

/// Through a provider, since the library would spend longer compressing a plain body than sending.
void send(httplib::Response& response, Viewer::Reply reply) {
  response.status = 200;
  if (reply.body.empty()) return;
  const auto body = std::make_shared<std::string>(std::move(reply.body));
  response.set_content_provider(
      body->size(), reply.content_type,
      [body](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        return offset < body->size() &&
               sink.write(body->data() + offset, std::min(length, body->size() - offset));
      });
}

void answer(const Viewer& viewer, const httplib::Request& request, httplib::Response& response) {
  if (!is_addressed_to_us(request)) {
    return turn_down(response, 403, "The viewer answers to 127.0.0.1 and localhost only.");
  }
  if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    return turn_down(response, 405, "The viewer only reads.");
  }
  if (!request.ranges.empty()) return turn_down(response, 416, "The viewer sends no ranges.");
  try {
    std::optional<Viewer::Reply> reply = viewer.get(request.path);
    if (!reply) return turn_down(response, 404, "The recording has no such part.");
    send(response, std::move(*reply));
  } catch (const std::exception& error) {
    turn_down(response, 500, error.what());
  }
}

int open_port(httplib::Server& server, std::optional<int> asked) {
  // The library's default would let two servers share a port, and its requests.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  const int wanted = asked.value_or(usual_port);
  if (wanted != 0 && server.bind_to_port(loopback, wanted)) return wanted;
  if (asked && wanted != 0) {
    throw Error(Error::Kind::failed,
                fmt::format("port {} is taken or not allowed. Choose another --port.", wanted));
  }
  const int port = server.bind_to_any_port(loopback);
  if (port < 0) {
    throw Error(Error::Kind::failed, "cannot listen on 127.0.0.1. Export to .html instead.");
  }
  return port;
}

}  // namespace

void serve(const Viewer& viewer, std::optional<int> port, const std::function<void(int)>& on_open) {
  httplib::Server server;
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(1000);
  server.set_keep_alive_timeout(1);  // Seconds. Stopping waits for idle connections.
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Cross-Origin-Resource-Policy", "same-origin"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    answer(viewer, request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  on_open(open_port(server, port));

  std::atomic<bool> ended = false;
  const std::jthread watcher([&] {
    while (!ended) {
      if (interrupted()) server.stop();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  server.listen_after_bind();
  ended = true;
  if (!interrupted()) throw Error(Error::Kind::failed, "the viewer's port has closed.");
}

}  // namespace stiction::app
