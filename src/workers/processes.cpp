// See processes.h.
#include "workers/processes.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

#include "machine/errors.h"

namespace fathom {

pid_t spawn(Spawning spawning) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int stream = 0;
    for (const int source : {spawning.input, spawning.output, spawning.error}) {
        source >= 0 ? posix_spawn_file_actions_adddup2(&actions, source, stream)
                    : posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        ++stream;
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    // A worker that inherited "ignore" could not wait for its children.
    sigset_t restored = none;
    sigaddset(&restored, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char* const no_variables[] = {nullptr};
    pid_t process = 0;
    const int error =
        posix_spawnp(&process, spawning.command.c_str(), &actions, &attributes, to_pointers(spawning.arguments).data(),
                     spawning.inherits_environment ? environ : no_variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error == 0 ? process : 0;
}

void end_process(pid_t process) {
    kill(-process, SIGKILL);  // it leads a group, which the jail lets none leave
    while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::vector<char*> to_pointers(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::pair<Descriptor, Descriptor> make_socket_pair() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        throw UsageError(with_reason("can't make a socket"));
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> make_pipe() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw UsageError(with_reason("can't make a pipe"));
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace fathom
